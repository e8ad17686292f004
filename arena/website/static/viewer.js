// Steps through one seat's stops, loading a few at a time.
"use strict";

const [viewer, seats, stops, parts, previous, next] = ["viewer", "seat", "stop", "parts", "previous", "next"].map(
  (id) => document.getElementById(id),
);
let latestRequest = 0;
// What is on show, so that a reader keeps their place when the record of a live match grows elsewhere.
const drawn = new Map();

const loadPart = (name) => load(`${viewer.dataset.folder}${name}.js`);

function draw(parent, data, make) {
  const text = JSON.stringify(data);
  if (drawn.get(parent) !== text) parent.replaceChildren(...data.map(make));
  drawn.set(parent, text);
}

const say = (text) => draw(parts, [text], () => element("p", "empty", text));

// Shows the seat's first stop from `wanted` on, so that changing seats keeps the place in the match.
// Only what the reader has chosen goes into the address, or a copy of it would open at the viewer.
async function show(wanted, isChosen = true) {
  const request = ++latestRequest;
  stops.parentElement.hidden = "silent" in seats.selectedOptions[0].dataset;
  if (stops.parentElement.hidden) {
    say("Nothing more is on record for this seat.");
    return isChosen && remember({ seat: seats.value, stop: "" });
  }
  try {
    const index = await loadPart(seats.value);
    const visit = index.find(({ stop }) => stop >= wanted) ?? index.at(-1);
    const recorded = (await loadPart(visit.file))[visit.stop];
    if (request !== latestRequest) return;
    draw(stops, index, ({ stop, label }) => new Option(`Stop ${stop}${label && ": "}${label}`, stop));
    stops.value = visit.stop;
    previous.disabled = visit === index[0];
    next.disabled = visit === index.at(-1);
    draw(parts, recorded, ([kind, text]) => part(kind, text));
    if (isChosen) remember({ seat: seats.value, stop: visit.stop, as: "" });
  } catch (error) {
    say(error.message);
  }
}

function step(by) {
  const option = stops.options[stops.selectedIndex + by];
  if (!option || stops.parentElement.hidden) return;
  stops.value = option.value;
  show(Number(option.value));
}

function openLink() {
  const link = address();
  // One seat's view of the transcript is never opened beside another's secrets.
  if (link.get("as")) return false;
  if (![...seats.options].some((option) => option.value === link.get("seat"))) return false;
  seats.value = link.get("seat");
  // A link to a seat alone opens at the result.
  show(Number(link.get("stop")), false).then(() => link.has("stop") && viewer.scrollIntoView());
  return true;
}

seats.onchange = stops.onchange = () => show(Number(stops.value));
previous.onclick = () => step(-1);
next.onclick = () => step(1);
addEventListener("hashchange", openLink);
addEventListener("recordchange", () => {
  loads.clear();
  // A stop that is still loading is not yet in the list, but the address has it.
  if (latestRequest) show(Number(address().get("stop") ?? stops.value), false);
});
// A link to the address that is open already causes no hashchange.
addEventListener("click", ({ target }) => target.closest("a")?.getAttribute("href") === location.hash && openLink());
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && event.target.tagName !== "SELECT") step(by);
});

// Nothing is loaded until the reader scrolls down to the viewer, or follows a link into it.
if (!openLink()) {
  new IntersectionObserver(([entry], observer) => {
    if (!entry.isIntersecting) return;
    observer.disconnect();
    if (!latestRequest) show(0, false);
  }).observe(viewer);
}
