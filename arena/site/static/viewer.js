// Steps through one seat's stops, loading a few at a time. Recorded text only ever goes into textContent.
"use strict";

const TITLES = {
  briefing: "Briefing",
  notes: "Remembered",
  thought: "Reasoning",
  said: "Said",
  call: "Call",
  reply: "Reply",
  refusal: "Refused",
  slips: "Slips",
  remark: "Remark",
  lost: "Lost the stop",
};
const [viewer, seats, stops, parts, previous, next] = ["viewer", "seat", "stop", "parts", "previous", "next"].map(
  (id) => document.getElementById(id),
);
const files = new Map();
const arrivals = new Map();
let latestRequest = 0;

// Each transcript file calls this.
function arenaLoaded(name, data) {
  arrivals.get(name)(data);
}

function load(name) {
  if (!files.has(name)) {
    const loading = new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      const script = Object.assign(document.createElement("script"), { src: `${viewer.dataset.folder}${name}.js` });
      script.onerror = () => {
        files.delete(name);
        reject(new Error("This part of the transcript could not be loaded."));
      };
      document.head.append(script);
    });
    files.set(name, loading);
  }
  return files.get(name);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// A world writes a table as lines of cells between bars. What a model wrote is never laid out.
function part(kind, text) {
  const pieces = ["briefing", "reply"].includes(kind) ? text.split(/\n?((?:^[^ \n]*\|.*\n)(?:^.*\|.*(?:\n|$))+)/m) : [text];
  const blocks = pieces.map((piece, at) => (at % 2 ? table(piece) : element("pre", "", piece)));
  return element("div", `part ${kind}`, element("h3", "", TITLES[kind]), element("div", "", ...blocks));
}

function table(text) {
  const [head, ...body] = text.trimEnd().split("\n");
  const row = (tag, line) => element("tr", "", ...line.split("|").map((cell) => element(tag, "", cell)));
  const rows = body.map((line) => row("td", line));
  return element("table", "", element("thead", "", row("th", head)), element("tbody", "", ...rows));
}

// Shows the seat's first stop from `wanted` on, so that changing seats keeps the place in the match.
async function show(wanted, { linkable = true } = {}) {
  const request = ++latestRequest;
  try {
    const index = await load(seats.value);
    const visit = index.find(({ stop }) => stop >= wanted) ?? index.at(-1);
    const recorded = (await load(visit.file))[visit.stop];
    if (request !== latestRequest) return;
    stops.replaceChildren(...index.map(({ stop, label }) => new Option(`Stop ${stop}${label && ": "}${label}`, stop)));
    stops.value = visit.stop;
    previous.disabled = visit === index[0];
    next.disabled = visit === index.at(-1);
    parts.replaceChildren(...recorded.map(([kind, text]) => part(kind, text)));
    if (linkable) history.replaceState(null, "", `#seat=${seats.value}&stop=${visit.stop}`);
  } catch (error) {
    parts.replaceChildren(element("p", "empty", error.message));
  }
}

function step(by) {
  const option = stops.options[stops.selectedIndex + by];
  if (!option) return;
  stops.value = option.value;
  show(Number(option.value));
}

function openLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (![...seats.options].some((option) => option.value === link.get("seat"))) return false;
  seats.value = link.get("seat");
  show(Number(link.get("stop"))).then(() => viewer.scrollIntoView());
  return true;
}

seats.onchange = stops.onchange = () => show(Number(stops.value));
previous.onclick = () => step(-1);
next.onclick = () => step(1);
addEventListener("hashchange", openLink);
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && event.target.tagName !== "SELECT") step(by);
});

// Nothing is loaded until the reader scrolls down to the viewer, or follows a link into it.
if (!openLink()) {
  new IntersectionObserver(([entry], observer) => {
    if (!entry.isIntersecting) return;
    observer.disconnect();
    if (!latestRequest) show(0, { linkable: false });
  }).observe(viewer);
}
