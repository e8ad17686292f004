// The terms of a contract, for a renewal, a bid and a free agent alike.
import { count } from "./format.js";
import { selectField } from "./forms.js";
import { exact } from "./money.js";
import { getReport } from "./players.js";
import { seat } from "./seat.js";

// Years count the seasons after this one. A renewal must run past `until`, and none past retirement.
export function lengths(player, until = seat.server.briefing.season) {
  const { longest_contract: longest, retirement_age: retires } = seat.server.facts.rules;
  const all = Array.from({ length: Math.max(Math.min(longest, retires - 1 - player.age), 0) }, (_, at) => at + 1);
  return all.filter((years) => seat.server.briefing.season + years > until);
}

export const usualLength = (options) =>
  options.find((years) => years >= seat.server.facts.rules.usual_contract) ?? options.at(-1);

export function lengthField(draft, options) {
  const text = (years) => `${count(years, "more season")}, to season ${seat.server.briefing.season + years}`;
  return options.length > 0 && selectField(draft, "years", "Length", options, { text });
}

// His report costs a query. Without one to spend, an offer can still be made.
export function demands(player, years) {
  const { view: report, isWaiting } = getReport(player);
  const wage = report?.asks_by_years[years - 1];
  const unknown = isWaiting
    ? "…"
    : report
      ? `About ${exact(player.wage)} a year`
      : "Not known: you have no queries left";
  return { report, wage, isReady: !isWaiting, text: wage ? `${exact(wage)} a year` : unknown };
}
