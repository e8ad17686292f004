// Chooses the page for the world and the moment, and draws it again after each call.
import {
  button,
  card,
  el,
  empty,
  form,
  notesCard,
  plain,
  popUp,
  replies,
  rulesCard,
  stats,
  toolForms,
  transcript,
  view,
  words,
} from "./parts.js";
import { act, callsLeft, load, seat, toast } from "./seat.js";

const columns = (left, right) => el("div", { className: "pair" }, el("div", {}, left), el("div", {}, right));
const hero = (title, figures) => el("div", { className: "hero" }, el("h1", {}, title), stats(figures));

function result() {
  const { score, status, ...details } = seat.state.result;
  return [
    hero("The match is over", { Score: plain(score), Ended: status }),
    card("Result", "It is stored, and the ratings count it as a human baseline.", view(details)),
    seat.state.lines.length > 0 && card("Transcript", "As you saw it.", transcript()),
  ];
}

function smallGame() {
  const { briefing, offers } = seat.state;
  const facts = Object.fromEntries(Object.entries(briefing.facts).map(([name, value]) => [words(name), plain(value)]));
  const moves = offers.map((offer) =>
    el("div", { className: "tool" }, el("small", {}, offer.text), form(offer.move, { choices: offer.choices })),
  );
  return [
    hero(`You are ${briefing.you}`, { Points: plain(briefing.points), ...facts }),
    columns(card("So far", briefing.players.join(", "), transcript()), [
      card("Your move", briefing.prompt, moves),
      rulesCard(),
    ]),
  ];
}

function anyWorld() {
  const tools = Object.values(seat.state.tools).filter((tool) => !tool.name.includes("_note"));
  const names = (ending) => tools.filter((tool) => tool.ends_stop === ending).map((tool) => tool.name);
  return [
    hero(`Stop ${seat.state.stop}`, {}),
    columns(
      [card("Briefing", "", view(seat.state.briefing)), card("Tools", "", toolForms(names(false)))],
      [
        ...replies(),
        card("End the stop", "", toolForms(names(true))),
        "rewrite_notes" in seat.state.tools && notesCard(),
      ],
    ),
  ];
}

let latest = 0;

seat.redraw = async () => {
  const drawing = ++latest;
  const { game, stop, offers, script } = seat.state;
  // A world's own module gives `page`, and perhaps `controls` for the corner.
  const own = stop && script ? await import(`./${script}`) : {};
  const page = await (!stop ? result : (own.page ?? (offers ? smallGame : anyWorld)))();
  if (drawing !== latest) return;
  const left = stop ? callsLeft() : [];
  document.title = document.getElementById("title").textContent = game;
  document.getElementById("page").replaceChildren(el("div", {}, page));
  document.getElementById("corner").replaceChildren(
    el("small", {}, left.length ? `Calls left: ${left.join(", ")}` : ""),
    button("Rules", () => popUp("Rules", el("pre", { className: "rules" }, seat.state.rules))),
    own.controls?.() ?? "",
  );
  document.getElementById("transcript")?.scrollTo(0, 1e9);
  document.body.ariaBusy = "false";
};

addEventListener("hashchange", seat.redraw);
load().then(seat.redraw, (error) => {
  toast(error.message);
  document.getElementById("page").replaceChildren(empty(error.message));
});
