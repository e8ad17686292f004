// How the desk shows a player: ability as the band within which the scouts place it.
import { button, el, form, popUp, view } from "./parts.js";
import { act, ask, toast } from "./seat.js";

const [LEAST, MOST] = [35, 100];
export const SQUAD_CHANGES = [
  "set_lineup",
  "set_tactics",
  "offer_contract",
  "list_player",
  "release_player",
  "promote_youth",
  "submit_draft",
];

// The world counts in thousands.
export function money(thousands) {
  if (thousands === null) return "–";
  return Math.abs(thousands) < 1000 ? `${thousands}k` : `${(thousands / 1000).toFixed(1)}M`;
}

export const sum = (field) => Object.assign((row) => money(row[field]), { isFigure: true });

function band(player, margin) {
  const at = (points) => Math.min(Math.max((100 * (points - LEAST)) / (MOST - LEAST), 0), 100);
  const [range, potential] = [el("i"), el("b")];
  range.style.left = `${at(player.ability - margin)}%`;
  range.style.width = `${at(player.ability + margin) - at(player.ability - margin)}%`;
  potential.style.left = `${at(player.potential)}%`;
  const track = el("span", { className: "band", title: `Potential about ${player.potential}` }, range, potential);
  return [
    el("span", { className: "ends" }, `${player.ability - margin}–${Math.min(player.ability + margin, MOST)}`),
    track,
  ];
}

export function playerColumns(margin, isLinked = true) {
  return {
    Pos: (player) => el("span", { className: `pos ${player.pos}` }, player.pos),
    Player: (player) => (isLinked ? button(player.name, () => report(player.id), "link") : player.name),
    Age: "age",
    Ability: (player) => band(player, margin),
    Potential: "potential",
  };
}

// A form in a dialog, which closes once the call is accepted.
export function decide(title, tool, options, ...more) {
  const submit = async (args) => (await act(tool, args)).ok && document.getElementById("dialog").close();
  popUp(title, ...more, form(tool, { ...options, submit }));
}

async function report(id) {
  try {
    const player = await ask("get_player", { player_id: id }, SQUAD_CHANGES);
    popUp(player.name, view(player), el("p", { className: "notes" }, "Sums are in thousands."));
  } catch (error) {
    toast(error.message);
  }
}
