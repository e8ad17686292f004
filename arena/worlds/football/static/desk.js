// A football manager's desk. Each tab makes the queries that a model would, on the same budget.
import { club } from "./club.js";
import { dealCautions, deals } from "./deals.js";
import { h } from "./dom.js";
import { draft } from "./draft.js";
import { isLeague } from "./fit.js";
import { count, words } from "./format.js";
import { inbox } from "./inbox.js";
import { lineup } from "./lineup.js";
import { market } from "./market.js";
import { money } from "./money.js";
import { notesCard, play } from "./moves.js";
import { button, hero, shortcut } from "./parts.js";
import { getClub, getSquad } from "./players.js";
import { finances, table } from "./reports.js";
import { seat } from "./seat.js";
import { squad } from "./squad.js";

const TABS = { inbox, squad, lineup, market, table, finances, club };
const LEAGUE_TABS = { inbox, deals, ...TABS };
const DRAFT_TABS = { draft, notes: notesCard };

function standing({ position, target, points, confidence, cash, spendable, wage_bill: wages, revenue, score }) {
  return {
    Position: position ?? "–",
    Target: target ?? "–",
    Points: points,
    Board: confidence,
    Cash: money(cash),
    ...(spendable !== cash && { Spendable: money(spendable) }),
    Wages: money(wages),
    Revenue: money(revenue),
    ...(score && { Score: score.score.toFixed(1) }),
  };
}

export function page() {
  const { briefing } = seat.server;
  const isDraft = briefing.stop === "draft";
  const tabs = isDraft ? DRAFT_TABS : isLeague() ? LEAGUE_TABS : TABS;
  // Asked for first, so that no amount of scouting can lock the squad and the lineup.
  if (!isDraft) for (const get of [getSquad, getClub]) get();
  const current = Object.hasOwn(tabs, location.hash.slice(1)) ? location.hash.slice(1) : Object.keys(tabs)[0];
  const link = (name) => h("a", { href: `#${name}`, "aria-current": name === current && "page" }, words(name));
  const seasons = briefing.season + briefing.seasons_left;
  const stop = briefing.round ? `Round ${briefing.round} of 3` : words(briefing.stop);
  const eyebrow = `Season ${briefing.season} of ${seasons} · ${briefing.date} · ${stop}`;
  return [
    hero(briefing.club, isDraft ? {} : standing(briefing), { eyebrow }),
    h("nav", { class: "tabs" }, Object.keys(tabs).map(link)),
    h("div", { key: current }, tabs[current]()),
  ];
}

// What is lost for good if the stop ends now.
function cautions() {
  const { briefing, facts } = seat.server;
  const unanswered = briefing.offers.filter((offer) => !facts.answers[offer.offer_id]).length;
  return [
    briefing.stop === "draft" &&
      !facts.picks.length &&
      "You have submitted no draft, so the board will pick your squad.",
    briefing.stop === "deadline" &&
      briefing.sponsors.length > 0 &&
      "You have chosen no sponsor, so the board will settle for less.",
    unanswered > 0 && `${count(unanswered, "offer has", "offers have")} no answer, and will lapse.`,
    ...(isLeague() ? dealCautions() : []),
  ].filter(Boolean);
}

export const controls = () =>
  button("Continue", () => play([["advance"]], { cautions: cautions() }), { class: "primary", ...shortcut("N") });

// Back to the inbox, without the query that showing the present tab again would cost.
export function onNewStop() {
  history.replaceState(null, "", location.pathname);
  scrollTo(0, 0);
}
