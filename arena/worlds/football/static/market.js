// Searching for players, bidding for them, and the bids that are open.
import { h } from "./dom.js";
import { Draft, form, numberField, numberOrBlank, selectField, submitButton, withoutBlanks } from "./forms.js";
import { demands, lengthField, lengths, usualLength } from "./contracts.js";
import { aboutFit, isLeague, isLent } from "./fit.js";
import { messageField } from "./messages.js";
import { exact, money, moneyField, payments, shortfall, sum } from "./money.js";
import { decision, play } from "./moves.js";
import { answered, button, card, flag, grid, pairs, remark } from "./parts.js";
import { playerColumns } from "./players.js";
import { askFor, whyNoProposal } from "./proposal.js";
import { ask, openDialog, seat } from "./seat.js";

const NUMBERS = ["max_value", "max_wage", "max_age", "min_ability"];
const openBid = (player) => seat.server.facts.bids.find((bid) => bid.player_id === player.id);

function bid(player) {
  const { briefing, facts } = seat.server;
  const [options, earlier] = [lengths(player), openBid(player)];
  const base = { years: earlier?.years || usualLength(options), instalments: earlier?.instalments ?? 1 };
  const draft = new Draft(`bid ${player.id}`, { title: `Bid for ${player.name}`, base });
  const asks = demands(player, draft.values.years);
  const isRival = facts.rules.clubs.includes(player.club);
  const [min, max] = asks.report?.allowed_fees ?? [];
  const usual = player.listed_at ?? Math.ceil((player.value * (isRival ? facts.rules.lowest_private_fee : 100)) / 100);
  base.fee = earlier?.fee ?? Math.min(Math.max(usual, min ?? 1), max ?? Infinity);
  const { years, instalments, message } = draft.values;
  const fee = Number(draft.values.fee);
  const isBarred = isRival && asks.report && !max;
  const terms = withoutBlanks({ player_id: player.id, fee, years, instalments, message });
  const cost = payments(fee, instalments, facts.interest);
  const means = briefing.spendable + (earlier?.down_payment ?? 0);
  const counts = Array.from({ length: facts.rules.most_instalments }, (_, at) => at + 1);
  return decision(draft, () => [["make_transfer_offer", terms]], `Bid ${exact(fee)}`, {
    facts: [
      pairs({
        Value: exact(player.value),
        ...(player.listed_at && { "Listed at": exact(player.listed_at) }),
        ...(max && { "The league allows": `${exact(min)} to ${exact(max)}` }),
        "He would earn": asks.text,
        ...cost.facts,
        "You can spend": money(means),
      }),
    ],
    fields: [
      moneyField(draft, "fee", "Fee", { min: min ?? 1, max }),
      lengthField(draft, options),
      selectField(draft, "instalments", "Yearly payments", counts),
      messageField(draft, player.club),
    ],
    isReady: asks.isReady,
    obstacle: isBarred ? "You have traded too much with that club lately." : shortfall(cost.now, means),
  });
}

function signing(player) {
  const { briefing, facts } = seat.server;
  const options = lengths(player);
  const draft = new Draft(`sign ${player.id}`, { title: `Sign ${player.name}`, base: { years: usualLength(options) } });
  const asks = demands(player, draft.values.years);
  draft.base.wage = asks.wage;
  const fee = asks.report?.signing_fee ?? Math.round((player.value * facts.rules.signing_fee) / 100);
  const wage = numberOrBlank(draft.values.wage);
  const toCalls = ({ years }) => [["offer_contract", withoutBlanks({ player_id: player.id, years, wage })]];
  return decision(draft, toCalls, wage === "" ? "Offer what he asks" : `Offer ${exact(wage)} a year`, {
    facts: [
      pairs({ "Signing fee": exact(fee), "He asks": asks.text, "You can spend": money(briefing.spendable) }),
      remark("He takes the best wage that he is offered, after this stop."),
    ],
    fields: [lengthField(draft, options), moneyField(draft, "wage", "Wage", { per: " a year", required: false })],
    isReady: asks.isReady,
    obstacle: shortfall(fee, briefing.spendable + (openBid(player)?.down_payment ?? 0)),
  });
}

export function openBids() {
  const { bids } = seat.server.facts;
  const withdraw = ({ offer_id, name }) =>
    offer_id === null
      ? flag("with the seller")
      : button("Withdraw", () => play([["respond_to_offer", { offer_id, action: "reject" }]]), {
          "aria-label": `Withdraw the bid for ${name}`,
        });
  const cells = {
    Player: "name",
    Club: "club",
    Fee: sum("fee"),
    Reserved: sum("down_payment"),
    Wage: sum("wage"),
    "": withdraw,
  };
  return (
    bids.length > 0 &&
    card(
      "Your open bids",
      "They are answered after you press Continue. Withdrawing counts as an offer.",
      grid(bids, cells),
    )
  );
}

// `shown` is the search that the table answers, and `draft` the one being typed.
function filters(shown) {
  const { tools, facts, briefing } = seat.server;
  const { properties } = tools.get_transfer_market.parameters;
  const draft = new Draft("search", { base: { sort: "ability" } });
  const search = () => {
    const numbers = NUMBERS.map((name) => [name, numberOrBlank(draft.changes[name])]);
    shown.set({ query: JSON.stringify(withoutBlanks({ ...draft.changes, ...Object.fromEntries(numbers) })), page: 1 });
  };
  const clubs = [...facts.rules.clubs, ...facts.rules.foreign_clubs].filter((club) => club !== briefing.club);
  const any = { blank: "Any" };
  const optional = { required: false, min: 0 };
  return form(
    draft,
    search,
    selectField(draft, "position", "Position", properties.position.enum, any),
    selectField(draft, "source", "Source", properties.source.enum, any),
    properties.club && selectField(draft, "club", "Club", clubs, any),
    properties.fitting && selectField(draft, "fitting", "Type", [true], { ...any, text: () => "Fits your system" }),
    moneyField(draft, "max_value", "Max value", optional),
    moneyField(draft, "max_wage", "Max wage", optional),
    numberField(draft, "max_age", "Max age", { ...optional, max: 100 }),
    numberField(draft, "min_ability", "Min ability", { ...optional, max: 100 }),
    selectField(draft, "sort", "Sort by", properties.sort.enum),
    submitButton("Search", { class: "" }),
  );
}

function approach(player) {
  const { window_open: isOpen, stop } = seat.server.briefing;
  const [label, dialog, may] =
    player.club === "free" ? ["Offer terms", signing, !["follow_up", "alert"].includes(stop)] : ["Bid", bid, isOpen];
  const props = { disabled: !may || isLent(player), "aria-label": `${label} for ${player.name}` };
  const deal =
    isLeague() &&
    seat.server.facts.rules.clubs.includes(player.club) &&
    button("Deal", () => askFor(player), {
      disabled: isLent(player) || Boolean(whyNoProposal(player.club)),
      title: whyNoProposal(player.club),
      "aria-label": `Propose a deal for ${player.name}`,
    });
  return [button(label, () => openDialog(() => dialog(player)), props), deal, " ", openBid(player) && flag("open")];
}

export function market() {
  const shown = new Draft("shown", { base: { query: "{}", page: 1 } });
  const { query, page } = shown.values;
  const turn = (label, to, last) => button(label, () => shown.set({ page: to }), { disabled: to < 1 || to > last });
  const results = ({ margin, players, pages }) => {
    const cells = {
      ...playerColumns(margin),
      Rating: "rating",
      Club: "club",
      Value: sum("value"),
      Asking: sum("listed_at"),
      Wage: sum("wage"),
      "": approach,
    };
    const pager = [
      turn("Previous", page - 1, pages),
      h("small", {}, `Page ${page} of ${pages}`),
      turn("Next", page + 1, pages),
    ];
    return [grid(players, cells), h("div", { class: "buttons" }, pager)];
  };
  const found = ask("get_transfer_market", { ...JSON.parse(query), page });
  const back =
    found.problem &&
    (page > 1 || query !== "{}") &&
    h(
      "div",
      { class: "buttons" },
      button("Back to the first search", () => shown.discard()),
    );
  const hint = `${seat.server.briefing.window_open ? "Bids are sealed" : "No bids can be made at this stop"}. Each page costs a query.`;
  const fit = isLeague() && ` ${aboutFit()}`;
  return [openBids(), card("Transfer market", [hint, fit], filters(shown), answered(found, results), back)];
}
