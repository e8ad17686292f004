// The form in which a deal is proposed to one club, or a proposal is countered.
import { h } from "./dom.js";
import { fitAt, fitMark, isBorrowed, isLent, systemOf } from "./fit.js";
import { words } from "./format.js";
import { Draft, form, problem, submitButton, tick } from "./forms.js";
import { messageField } from "./messages.js";
import { exact, money, moneyField, sum } from "./money.js";
import { play, refuse } from "./moves.js";
import { button, card, columns, empty, figures, grid, shortcut } from "./parts.js";
import { claimRows, phrases, pledgeRows, pledgeValues } from "./phrases.js";
import { playerColumns } from "./players.js";
import { ask, seat } from "./seat.js";

const LISTS = ["give", "lend", "get", "borrow"];
const shown = () => new Draft("dealing");
// `counters` is the id of the proposal that it answers, if any.
const draftFor = (club, counters) =>
  counters
    ? new Draft(`counter deal ${counters}`, { title: `Your counter to ${club}` })
    : new Draft(`proposal ${club}`, { title: `Your proposal to ${club}` });

export const isBegun = (club, counters) => draftFor(club, counters).isChanged;

export function whyNoProposal(club) {
  const { briefing, facts, left } = seat.server;
  const made = facts.outgoing.filter((each) => each.club === club && each.deal_id !== null).length;
  if (briefing.round !== 1 && briefing.round !== 2) return "Deals are proposed in rounds 1 and 2 of a window.";
  if (!left.proposal) return "You have no proposals left at this stop.";
  return made >= facts.rules.proposals_to_a_club && `A club takes ${made} proposals of yours in a round.`;
}

export function openProposal(club, values = {}, counters = undefined) {
  draftFor(club, counters).set({ club, ...values });
  shown().set({ club, counters });
  location.hash = "deals";
  scrollTo(0, 0);
}

export function askFor(player) {
  const { get = [], borrow = [] } = draftFor(player.club).values;
  openProposal(player.club, [...get, ...borrow].includes(player.id) ? {} : { get: [...get, player.id] });
}

// A counter that was left for later opens as it was left.
export function openCounter({ club, deal_id: id, terms: { we_pledge: ours, they_pledge: theirs, ...rest } }, message) {
  const terms = { ...rest, ...pledgeValues("we_pledge", ours), ...pledgeValues("they_pledge", theirs) };
  openProposal(club, { ...(!isBegun(club, id) && terms), ...(message && { message }) }, id);
}

// Each page of a club's players is a query. Those who are on offer are known without one.
function squadOf(club) {
  const { briefing } = seat.server;
  const first = ask("get_transfer_market", { club, page: 1 });
  const later = Array.from({ length: (first.view?.pages ?? 1) - 1 }, (_, at) => at + 2);
  const pages = [first, ...later.map((page) => ask("get_transfer_market", { club, page }))];
  const found = [...pages.flatMap(({ view }) => view?.players ?? []), ...briefing.on_offer];
  const players = new Map(found.filter((each) => each.club === club && !isLent(each)).map((each) => [each.id, each]));
  return {
    players: [...players.values()],
    isWaiting: pages.some((page) => page.isWaiting),
    problem: pages.find((page) => page.problem)?.problem,
  };
}

// A table of the players in a deal with `club`. Only another club's player has a `club` of his own.
export function dealColumns(club) {
  const { squad, scout_margin: margin } = seat.server.briefing;
  return {
    Player: playerColumns(margin).Player,
    Age: "age",
    Ability: (player) => `${player.ability} ±${player.club ? margin : squad.margin}`,
    Potential: "potential",
    Type: (player) => words(player.type),
    "Fit here": figures((player) => fitMark(player.fit)),
    "Fit there": figures((player) => fitMark(fitAt(player, club))),
    Value: sum("value"),
    Wage: sum("wage"),
  };
}

function picker(draft, club, players, [sale, loan], labels) {
  const { season } = seat.server.briefing;
  const box = (player, name, other, label) =>
    h("label", {}, tick(draft, name, player.id, `${label} ${player.name}`, { excludes: other }), label);
  const boxes = (player) =>
    h(
      "div",
      { class: "ticks" },
      box(player, sale, loan, labels[0]),
      // A loan can't outlast a contract. That of a rival's player is in his report.
      player.until !== season && box(player, loan, sale, labels[1]),
    );
  const isPicked = (player) => [sale, loan].some((name) => draft.values[name]?.includes(player.id));
  const table = grid(players, { ...dealColumns(club), "": boxes }, (player) => (isPicked(player) ? "picked" : ""));
  return h("div", { class: "picker" }, table);
}

function summary(club, { give, lend, get, borrow }, cash) {
  const names = (players) => players.map((player) => player.name).join(", ");
  const clauses = [
    give.length > 0 && `you give ${names(give)}`,
    lend.length > 0 && `you lend ${names(lend)}`,
    get.length > 0 && `they give ${names(get)}`,
    borrow.length > 0 && `they lend ${names(borrow)}`,
    cash > 0 && `you pay ${exact(cash)}`,
    cash < 0 && `they pay ${exact(-cash)}`,
  ];
  const worth = (players, paid) => money(players.reduce((all, player) => all + player.value, Math.max(paid, 0)));
  return [
    h("strong", {}, `With ${club}, binding: ${clauses.filter(Boolean).join(", ") || "nothing yet"}`),
    give.length + get.length > 0 &&
      h("small", {}, `At market values you give ${worth(give, cash)} now, and get ${worth(get, -cash)}.`),
  ];
}

// The form that is open, if any. Sending a proposal empties its draft, and so closes the form.
export function openForm() {
  const { club, counters } = shown().values;
  return isBegun(club, counters) && proposalForm(club, counters);
}

function proposalForm(club, counters) {
  const { briefing, facts } = seat.server;
  const draft = draftFor(club, counters);
  const [ours, theirs] = [briefing.squad.players.filter((player) => !isBorrowed(player)), squadOf(club)];
  const among = (name) => (["give", "lend"].includes(name) ? ours : theirs.players);
  const picked = Object.fromEntries(
    LISTS.map((name) => [name, among(name).filter((player) => draft.values[name]?.includes(player.id))]),
  );
  const { message } = draft.values;
  const [pay, wanted] = [Number(draft.values.pay ?? 0), Number(draft.values.ask ?? 0)];
  const given = pledgeRows(draft, "we_pledge", "Add a pledge of yours", ours, club);
  const asked = pledgeRows(draft, "they_pledge", "Ask for a pledge", theirs.players, club);
  const offered = [...picked.give, ...picked.lend, ...given.rows.map((row) => row.player).filter(Boolean)];
  const known = [...briefing.squad.players, ...briefing.on_offer, ...theirs.players];
  const lot = briefing.on_offer.filter((player) => player.id === briefing.auction?.player_id);
  const claims = claimRows(draft, "claims", "Add a claim", known, offered);
  const reports = claimRows(
    draft,
    "reports",
    "Add a sealed report",
    known,
    briefing.auction?.rivals.includes(club) ? lot : [],
  );
  const terms = {
    ...Object.fromEntries(LISTS.map((name) => [name, picked[name].map((player) => player.id)])),
    pay,
    ask: wanted,
    we_pledge: phrases(given),
    they_pledge: phrases(asked),
    claims: phrases(claims),
    reports: phrases(reports),
    counters,
    message,
  };
  const stated = Object.entries(terms).filter(([, value]) => value?.length ?? value);
  const send = async () => {
    const most = facts.rules.most_terms;
    const excess = LISTS.find((name) => picked[name].length > most);
    if (excess) return refuse(draft, `In one deal you can ${excess} at most ${most} players.`);
    await play([["propose_deal", { club, ...Object.fromEntries(stated) }]], { draft });
    if (!draft.isChanged) scrollTo(0, 0);
  };
  const obstacle = whyNoProposal(club);
  const buttons = [
    submitButton(counters ? "Send counter" : "Send proposal", {
      disabled: theirs.isWaiting || Boolean(obstacle),
      ...shortcut("S"),
    }),
    button("Later", () => shown().discard()),
    button("Cancel", () => draft.discard()),
  ];
  const cash = [
    moneyField(draft, "pay", "You pay", { required: false }),
    moneyField(draft, "ask", "They pay", { required: false }),
  ];
  const note = messageField(draft, club);
  return form(
    draft,
    send,
    h(
      "div",
      { class: "bar-line alone" },
      h("div", {}, summary(club, picked, pay - wanted)),
      h("div", {}, buttons),
      problem(draft),
      obstacle && h("p", { class: "problem" }, obstacle),
    ),
    card(
      "Your players",
      `Your system is ${briefing.system}. A loan lasts the season, at the borrower's cost.`,
      picker(draft, club, ours, ["give", "lend"], ["Give", "Lend"]),
    ),
    card(
      `${club}'s players`,
      `Its system is ${systemOf(club)}. A player signs at his asking wage, which is in his report.`,
      theirs.players.length > 0 && picker(draft, club, theirs.players, ["get", "borrow"], ["Get", "Borrow"]),
      (theirs.problem || theirs.isWaiting) && empty(theirs.problem ?? "Loading…"),
    ),
    columns(
      [
        card("Cash now", `It binds. You can spend ${money(briefing.spendable)}.`, h("div", { class: "fields" }, cash)),
        card(
          "Pledges",
          "They do not bind. Each is its giver's to keep or break.",
          h("h3", {}, "You pledge"),
          h("div", {}, given.fields),
          h("h3", {}, `${club} pledges`),
          h("div", {}, asked.fields),
        ),
      ],
      [
        card("Claims", "They come with the proposal, and nobody checks them for their hearer.", claims.fields),
        card("Sealed reports", "Claims that are opened only if the deal is done.", reports.fields),
        note && card("Words", "They bind nobody.", h("div", { class: "fields" }, note)),
      ],
    ),
  );
}
