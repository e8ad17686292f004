// A football manager's desk. Each tab makes the queries that a model would, on the same budget.
import {
  button,
  card,
  el,
  empty,
  form,
  grid,
  list,
  notesCard,
  popUp,
  stats,
  toolForms,
  replies,
  view,
  words,
} from "./parts.js";
import { decide, money, playerColumns, sum } from "./players.js";
import { act, ask, seat, toast } from "./seat.js";
import { draft, getClub, lineup, squad } from "./team.js";

const SPENDING = [
  "invest",
  "release_player",
  "offer_contract",
  "promote_youth",
  "make_transfer_offer",
  "respond_to_offer",
  "submit_draft",
];
const HINTS = {
  preseason: "The window is open. Choose a sponsor, fill gaps, and renew contracts.",
  window: "The window is open. Bid for players, and list those you don't need.",
  deadline: "The window's last day. Make final bids, and set your lineup.",
  review: "Rest tired players, and renew contracts.",
  youth_intake: "New youths have come. See them under Club.",
  season_end: "Your last chance to renew expiring contracts.",
  follow_up: "Offers await your answer. Unanswered ones lapse.",
  alert: "Something needs your attention.",
};
const pair = (...cards) => el("div", { className: "pair" }, cards);
let search = {};

const show = (title, tool, args) =>
  ask(tool, args).then(
    (data) => popUp(title, view(data)),
    (error) => toast(error.message),
  );

function answers({ offer_id, deal, name, fee }) {
  const given = seat.state.made.findLast(
    (call) => call.ok && call.tool === "respond_to_offer" && call.arguments.offer_id === offer_id,
  );
  if (given) return el("span", { className: "flag" }, given.arguments.action);
  const answer = (action) => button(words(action), () => act("respond_to_offer", { offer_id, action }));
  const counter = () =>
    decide(`Your price for ${name}, in thousands`, "respond_to_offer", {
      fixed: { offer_id, action: "counter" },
      values: { fee },
    });
  return [answer("accept"), deal && answer("reject"), deal === "sell" && button("Counter", counter)];
}

function inbox() {
  const {
    stop,
    warnings,
    inbox: news,
    offers,
    sponsors,
    next_opponents: opponents,
    recent_actions: actions,
    messages = [],
  } = seat.state.briefing;
  const deal = (offer) => (offer.deal === "sell" ? "Bid from" : "Price from");
  const offerColumns = { Player: "name", " ": deal, Club: "club", Fee: sum("fee"), Value: sum("value"), "": answers };
  const sponsorColumns = { Yearly: sum("yearly"), "Per win": sum("per_win"), Seasons: "seasons", "": answers };
  const older = button("Older messages", () => show("Messages", "get_inbox"));
  return [
    offers.length > 0 && card("Offers", "", grid(offers, offerColumns)),
    sponsors.length > 0 && card("Sponsors", "Accept one.", grid(sponsors, sponsorColumns)),
    pair(
      card("Inbox", older, list([HINTS[stop]], "hint"), list(warnings, "warnings"), list([...news, ...messages])),
      card(
        "Next up",
        "",
        opponents.length ? list(opponents) : empty("No fixture before your next stop."),
        el("h3", {}, "Lately"),
        list(actions),
      ),
    ),
  ];
}

async function market() {
  const submit = (args) => ((search = args), seat.redraw());
  const filters = form("get_transfer_market", { values: search, label: "Search", submit });
  const found = await ask("get_transfer_market", search).catch((error) => toast(error.message));
  const approach = ({ id: player_id, name, club, value, listed_at: asking }) =>
    club === "free"
      ? button("Offer terms", () =>
          decide(`Sign ${name}`, "offer_contract", { fixed: { player_id }, values: { years: 3 } }),
        )
      : button("Bid", () =>
          decide(`Bid for ${name}, in thousands`, "make_transfer_offer", {
            fixed: { player_id },
            values: { fee: asking ?? value, years: 3 },
          }),
        );
  if (!found) return card("Transfer market", "", filters);
  const columns = {
    ...playerColumns(found.margin),
    Club: "club",
    Value: sum("value"),
    Asking: sum("listed_at"),
    Wage: sum("wage"),
    "": approach,
  };
  const hint = `${seat.state.briefing.window_open ? "Bids are sealed" : "The window is shut"}. Page ${found.page} of ${found.pages}. Filters are in thousands.`;
  return card("Transfer market", hint, filters, grid(found.players, columns));
}

async function table() {
  const [{ played, clubs }, { fixtures }] = [await ask("get_league_table"), await ask("get_fixtures")];
  const goals = (row) => `${row.scored}:${row.conceded}`;
  const score = (row) =>
    row.scored === null
      ? ""
      : button(goals(row), () => show(`Round ${row.round}`, "get_match_report", { round: row.round }), "link");
  const ours = (row) => (row.club === seat.state.briefing.club ? "ours" : "");
  return pair(
    card(
      "League table",
      `${played} played`,
      grid(clubs, { "#": "position", Club: "club", Goals: goals, Points: "points" }, ours),
    ),
    card(
      "Fixtures",
      button("Past seasons", () => show("Past seasons", "get_history")),
      grid(fixtures, { Date: "date", Opponent: "opponent", Venue: "venue", Style: "their_style", Score: score }),
    ),
  );
}

async function finances() {
  const { accounts, instalments_due: bills, sponsor, price_index, ...sums } = await ask("get_finances", {}, SPENDING);
  const figures = Object.fromEntries(Object.entries(sums).map(([name, value]) => [name, money(value)]));
  return pair(
    card(
      "Finances",
      "",
      view({ ...figures, sponsor, price_index }),
      el("h3", {}, "Instalments due"),
      grid(bills, { Season: "season", Amount: sum("amount") }),
    ),
    card(
      "Accounts",
      "",
      grid(accounts, {
        Account: (row) => words(row.account),
        "This year": sum("this_year"),
        "Last year": sum("last_year"),
      }),
    ),
  );
}

async function club() {
  const [{ facilities, ...overview }, academy] = [
    await getClub(),
    await ask("get_youth_academy", {}, ["promote_youth"]),
  ];
  const { formation, style, pressing, intent, lineup: eleven, ...standing } = overview;
  const build = ({ facility, upgrade_cost: cost, ready_in_days: days }) =>
    days
      ? `Ready in ${days} days`
      : cost &&
        button(`Upgrade for ${money(cost)}`, () =>
          decide(`Upgrade the ${facility}?`, "invest", { fixed: { facility } }),
        );
  const promote = (youth) => button("Promote", () => act("promote_youth", { player_id: youth.id }));
  return [
    pair(
      card(
        "Facilities",
        "",
        grid(facilities, { Facility: (row) => words(row.facility), Level: "level", "": build }),
        toolForms(["set_standing_order"]),
      ),
      card("Club", "", view(standing)),
    ),
    card(
      "Academy",
      "",
      grid(academy.players, { ...playerColumns(academy.margin), Value: sum("value"), Wage: sum("wage"), "": promote }),
    ),
  ];
}

const tools = () =>
  pair(
    card("Every tool", "Sums are in thousands.", toolForms(Object.keys(seat.state.tools))),
    el("div", {}, replies()),
  );
const TABS = { inbox, squad, lineup, market, table, finances, club, notes: notesCard, tools };

export async function page() {
  const briefing = seat.state.briefing;
  const tabs = briefing.stop === "draft" ? { draft, notes: notesCard, tools } : TABS;
  const current = Object.hasOwn(tabs, location.hash.slice(1)) ? location.hash.slice(1) : Object.keys(tabs)[0];
  const link = (name) => el("a", { href: `#${name}`, ariaCurrent: name === current ? "page" : null }, words(name));
  const body = await Promise.resolve()
    .then(tabs[current])
    .catch((error) => card(words(current), "", empty(error.message)));
  const when = `Season ${briefing.season} of ${briefing.season + briefing.seasons_left} · ${briefing.date} · ${words(briefing.stop)}`;
  const figures = {
    Position: briefing.position ?? "–",
    Target: briefing.target ?? "–",
    Points: briefing.points,
    Board: briefing.confidence,
    Cash: money(briefing.cash),
    Wages: money(briefing.wage_bill),
    Revenue: money(briefing.revenue),
    ...(briefing.score && { Score: briefing.score.score.toFixed(1) }),
  };
  return [
    el(
      "div",
      { className: "hero" },
      el("div", {}, el("p", { className: "eyebrow" }, when), el("h1", {}, briefing.club)),
      stats(figures),
    ),
    el("nav", { className: "tabs" }, Object.keys(tabs).map(link)),
    ...[body].flat(),
  ];
}

// Back to the inbox, without the query that showing the present tab again would cost.
function goOn() {
  history.replaceState(null, "", location.pathname);
  act("advance");
}

export const controls = () => button("Continue", goOn, "primary");
