// The pages that are only read: the table, fixtures and finances.
import { h } from "./dom.js";
import { isLeague, systemOf } from "./fit.js";
import { count, words } from "./format.js";
import { money, sum } from "./money.js";
import { answered, button, card, columns, dialogCard, grid, pairs } from "./parts.js";
import { ask, openDialog, seat } from "./seat.js";

const goals = (row) => `${row.scored}:${row.conceded}`;
const opens = (label, title, query, show, props) =>
  button(label, () => openDialog(() => dialogCard(title, answered(ask(...query), show))), props);

function matchReport({ home, away }) {
  const sheet = ({ club, goals, tactics, players }) => [
    h("h3", { class: "loss" }, `${club} ${goals} `, h("small", {}, tactics)),
    grid(players, { Player: "name", As: "played_as", Rating: "rating", Goals: (row) => row.goals || "" }),
  ];
  return [home, away].map(sheet);
}

function pastSeasons({ seasons }) {
  const cells = { Season: "season", Champions: "champion", Position: "position", Target: "target", Points: "points" };
  return grid(seasons, { ...cells, Cash: sum("cash"), "Net worth": sum("net_worth") });
}

const transfers = ({ transfers }) =>
  grid(transfers, { Player: "name", From: "seller", To: "buyer", Fee: sum("fee"), Value: sum("value") });

export function table() {
  const { club, table: rivals, played } = seat.server.briefing;
  const tactics = (row) =>
    rivals
      .filter((each) => each.club === row.club && each.style)
      .map((each) => `${each.style}, ${each.pressing} press`);
  const cells = {
    "#": "position",
    Club: "club",
    ...(isLeague() && { System: (row) => words(systemOf(row.club)) }),
    Goals: goals,
    Points: "points",
    ...(rivals && { "Last played": tactics }),
  };
  const standings = ({ clubs }) => grid(clubs, cells, (row) => (row.club === club ? "ours" : ""));
  const score = (row) =>
    row.scored !== null &&
    opens(goals(row), `Round ${row.round}`, ["get_match_report", { round: row.round }], matchReport, { class: "link" });
  const fixtures = ({ fixtures }) =>
    grid(fixtures, { Date: "date", Opponent: "opponent", Venue: "venue", Style: "their_style", Score: score });
  const history = [
    opens("Past seasons", "Past seasons", ["get_history"], pastSeasons),
    opens("Latest transfers", "Latest transfers", ["get_history", { topic: "transfers" }], transfers),
  ];
  return columns(
    card("League table", `${count(played, "round")} played`, answered(ask("get_league_table"), standings)),
    card("Fixtures", history, answered(ask("get_fixtures"), fixtures)),
  );
}

export function finances() {
  const found = ask("get_finances");
  const standing = ({ accounts, instalments_due: bills, sponsor, price_index: index, ...sums }) => [
    pairs({
      ...Object.fromEntries(Object.entries(sums).map(([name, value]) => [words(name), money(value)])),
      ...(isLeague() && {
        "Owners' reserve": `${money(seat.server.briefing.owners_reserve)}. It counts in net worth, but can't be spent. Pledged payments to you go into it.`,
      }),
      Sponsor: sponsor ?? "None",
      "Price index": index.toFixed(2),
    }),
    bills.length > 0 && [h("h3", {}, "Instalments due"), grid(bills, { Season: "season", Amount: sum("amount") })],
  ];
  // At a season's end its books have been closed.
  const years =
    seat.server.briefing.stop === "season_end"
      ? { "This season": sum("last_year"), "Since it ended": sum("this_year") }
      : { "This year": sum("this_year"), "Last year": sum("last_year") };
  const cells = { Account: (row) => words(row.account), ...years };
  return columns(
    card("Finances", "", answered(found, standing)),
    card(
      "Accounts",
      "",
      answered(found, ({ accounts }) => grid(accounts, cells)),
    ),
  );
}
