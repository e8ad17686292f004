// How the desk shows a player: ability as the band within which the scouts place it.
import { h } from "./dom.js";
import { fitFacts, isLeague, marks, typeCell } from "./fit.js";
import { count } from "./format.js";
import { exact } from "./money.js";
import { answered, button, dialogCard, pairs } from "./parts.js";
import { ask, openDialog, seat } from "./seat.js";

export const POSITIONS = ["GK", "DF", "MF", "FW"];
export const BANDS = "A bar is where true ability lies, and its tick is potential.";
const [LEAST, MOST] = [35, 100];

// The pro edition's briefing holds these, and the classic one's must be asked for.
const known = (part, tool) => (seat.server.briefing[part] ? { view: seat.server.briefing[part] } : ask(tool));
export const getSquad = () => known("squad", "get_squad");
export const getClub = () => known("overview", "get_club_overview");
export const getAcademy = () => known("academy", "get_youth_academy");
export const getDraftPool = () => known("draft_pool", "get_draft_pool");
export const getReport = (player) => ask("get_player", { player_id: player.id });

export const isPro = () => "set_selection" in seat.server.tools;
export const isTired = (player) =>
  player.fatigue >= (seat.server.briefing.settings?.rest_at ?? seat.server.facts.rules.tired);

const range = (player, margin) => `${player.ability - margin}–${Math.min(player.ability + margin, MOST)}`;

function band(player, margin) {
  const at = (points) => Math.min(Math.max((100 * (points - LEAST)) / (MOST - LEAST), 0), 100);
  const [low, high] = [at(player.ability - margin), at(player.ability + margin)];
  const bar = [
    h("i", { style: `left: ${low}%; width: ${high - low}%` }),
    h("b", { style: `left: ${at(player.potential)}%` }),
  ];
  return [h("span", { class: "ends" }, range(player, margin)), h("span", { class: "band" }, bar)];
}

export function playerColumns(margin, { isLinked = true } = {}) {
  const link = (player) =>
    button(player.name, () => openDialog(() => report(player)), { class: "link", title: "His report, for one query" });
  return {
    Player: (player) => [
      h("span", { class: `pos ${player.pos}` }, player.pos),
      isLinked ? link(player) : player.name,
      marks(player),
    ],
    Age: "age",
    Ability: (player) => band(player, margin),
    Potential: "potential",
    ...(isLeague() && seat.server.briefing.stop !== "draft" && { Type: typeCell }),
  };
}

function report(player) {
  const facts = (found) => {
    const asks = found.asks_by_years.map((wage, at) => `${exact(wage)} for ${count(at + 1, "season")}`);
    const terms = {
      ...(isLeague() && fitFacts(found)),
      Injured: found.injured && count(found.injured, "day"),
      Wage: found.wage && `${exact(found.wage)} a year`,
      Contract: found.until && `To the end of season ${found.until}`,
      "Asks a year": asks.join("\n"),
      "Listed at": found.listed_at && exact(found.listed_at),
      "Fees allowed": found.allowed_fees.map(exact).join(" to "),
      "Signing fee": found.signing_fee && exact(found.signing_fee),
      Severance: found.severance && exact(found.severance),
    };
    return pairs({
      Who: `${found.pos}, ${found.age}, ${found.club === "free" ? "a free agent" : found.club}`,
      Ability: `${range(found, found.margin)}, with potential of about ${found.potential}`,
      Record: `${count(found.games, "game")}, ${count(found.goals, "goal")}, rating ${found.rating ?? "–"}`,
      Value: exact(found.value),
      ...Object.fromEntries(Object.entries(terms).filter(([, value]) => value)),
    });
  };
  return dialogCard(player.name, answered(getReport(player), facts));
}
