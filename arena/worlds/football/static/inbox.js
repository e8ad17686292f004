// What has happened and what awaits an answer: offers, sponsors, news and other managers' words.
import { aboutRound, dealingsCard, waitingCard } from "./deals.js";
import { h } from "./dom.js";
import { isLeague } from "./fit.js";
import { count, words } from "./format.js";
import { Draft, selectField, submitButton, textField, withoutBlanks } from "./forms.js";
import { openBids } from "./market.js";
import { messageField } from "./messages.js";
import { exact, money, moneyField, payments, shortfall, sum } from "./money.js";
import { decision, moveForm, notesCard, play } from "./moves.js";
import { answered, button, card, columns, dialogCard, empty, flag, grid, list, pairs, remark } from "./parts.js";
import { isPro } from "./players.js";
import { ask, openDialog, seat } from "./seat.js";

const HINTS = {
  preseason: "The window is open. Plan the season: fill gaps, and renew contracts.",
  window: "The window is open. Bid for players, and list those you don't need.",
  deadline: "The window's last day. Make final bids, and set your lineup.",
  review: "Rest tired players, and renew contracts.",
  youth_intake: "New youths have come. See them under Club.",
  season_end: "Your last chance to renew expiring contracts.",
  follow_up: "Offers await your answer. Unanswered ones lapse.",
  alert: "Something needs your attention.",
};

// A purchase goes on the terms of the seat's first bid.
function purchase(offer, fee) {
  const { briefing, facts } = seat.server;
  const { wage, years, instalments, interest } = facts.countered[offer.offer_id];
  const given = facts.answers[offer.offer_id];
  const reserved = given && given.action !== "reject" ? payments(given.fee || offer.fee, instalments, interest).now : 0;
  const [cost, means] = [payments(fee, instalments, interest), briefing.spendable + reserved];
  const earns = `${exact(wage)} a year, to season ${briefing.season + years}`;
  return {
    facts: { "He would earn": earns, ...cost.facts, "You can spend": money(means) },
    obstacle: shortfall(cost.now, means),
  };
}

function acceptance(offer) {
  const draft = new Draft(`accept ${offer.offer_id}`, { title: `Buy ${offer.name}` });
  const { facts, obstacle } = purchase(offer, offer.fee);
  const toCalls = () => [["respond_to_offer", { offer_id: offer.offer_id, action: "accept" }]];
  return decision(draft, toCalls, `Accept ${exact(offer.fee)}`, {
    facts: pairs({ Value: exact(offer.value), ...facts }),
    obstacle,
  });
}

function counter(offer) {
  const isSale = offer.deal === "sell";
  const [min, max] = [isSale ? offer.fee + 1 : 1, offer.max_counter];
  const fee = Math.min(Math.round(offer.fee * (isSale ? 1.1 : 0.9)), max ?? Infinity);
  const draft = new Draft(`counter ${offer.offer_id}`, { title: `Counter for ${offer.name}`, base: { fee } });
  const { fee: typed, message } = draft.values;
  const terms = withoutBlanks({ offer_id: offer.offer_id, action: "counter", fee: Number(typed), message });
  const { facts, obstacle } = isSale ? {} : purchase(offer, terms.fee);
  const theirs = { [isSale ? "They bid" : "They ask"]: exact(offer.fee), Value: exact(offer.value) };
  return decision(draft, () => [["respond_to_offer", terms]], `${isSale ? "Ask" : "Bid"} ${exact(terms.fee)}`, {
    facts: pairs({ ...theirs, ...(isSale && max && { "The league allows": `Up to ${exact(max)}` }), ...facts }),
    fields: [moneyField(draft, "fee", "Fee", { min, max }), messageField(draft, offer.club)],
    obstacle,
  });
}

// An answer can be changed until the stop ends.
function answers(offer) {
  const given = seat.server.facts.answers[offer.offer_id];
  const isSale = offer.deal === "sell";
  const respond = (action) => () => play([["respond_to_offer", { offer_id: offer.offer_id, action }]]);
  const answer = (action, press) => button(words(action), press, { disabled: given?.action === action });
  const mayCounter = isSale ? (offer.max_counter ?? Infinity) > offer.fee : offer.max_counter !== null;
  const states = { accept: "accepted", reject: "rejected", counter: `countered at ${exact(given?.fee)}` };
  return [
    answer("accept", isSale ? respond("accept") : () => openDialog(() => acceptance(offer))),
    answer("reject", respond("reject")),
    mayCounter && button("Counter", () => openDialog(() => counter(offer))),
    " ",
    given && flag(states[given.action]),
  ];
}

function offersCard(offers) {
  const deal = (offer) => (offer.deal === "sell" ? `Sell to ${offer.club}` : `Buy from ${offer.club}`);
  const cells = { Player: "name", Deal: deal, Fee: sum("fee"), Value: sum("value"), "": answers };
  return offers.length > 0 && card("Offers", "Your answers take effect when you press Continue.", grid(offers, cells));
}

function sponsorsCard(sponsors) {
  const accept = ({ offer_id }) => button("Accept", () => play([["respond_to_offer", { offer_id, action: "accept" }]]));
  const cells = { Yearly: sum("yearly"), "Per win": sum("per_win"), Seasons: "seasons", "": accept };
  const hint = `Accept one by ${isLeague() ? "round 3" : "1 August"}. It is final.`;
  return sponsors.length > 0 && card("Sponsors", hint, grid(sponsors, cells));
}

function older(page) {
  const show = ({ messages, pages }) => [
    list(messages.map(({ season, date, text }) => [h("small", {}, `Season ${season}, ${date} `), text])),
    page < pages &&
      h(
        "div",
        { class: "buttons" },
        button("Earlier", () => openDialog(() => older(page + 1))),
      ),
  ];
  return dialogCard("Older messages", answered(ask("get_inbox", { page }), show));
}

function talk() {
  const { facts, briefing, left } = seat.server;
  const letter = (lead) => (each) => [
    h("b", {}, `${lead} ${each.club}${each.about && `, about ${each.about}`}: `),
    h("q", {}, h("bdi", {}, each.text)),
  ];
  const draft = new Draft("letter", { title: "Your message to a manager" });
  const address = new Draft("address");
  const write = moveForm(
    draft,
    ({ message }) => [["send_message", { club: address.values.club, message }]],
    selectField(
      address,
      "club",
      "To",
      facts.rules.clubs.filter((club) => club !== briefing.club),
    ),
    textField(draft, "message", "Message", { most: facts.rules.longest_message, required: true }),
    submitButton("Send", { class: "", disabled: !left.message }),
  );
  const earlier = facts.written.toReversed().map((each) => letter(`Season ${each.season}, to`)(each));
  const letters = [...facts.received.map(letter("From")), ...facts.sent.map(letter("To"))];
  return card(
    "Other managers",
    "Words bind nobody.",
    list(letters),
    h("div", { class: "tool" }, write),
    earlier.length > 0 && [h("h3", {}, "What you wrote before"), h("div", { class: "scroll brief" }, list(earlier))],
  );
}

function scoreCard({ score, ...terms }) {
  const figures = Object.entries({ ...terms, score }).map(([name, value]) => [words(name), value.toFixed(1)]);
  return card("Your score so far", "Wealth moves at each season's end.", pairs(Object.fromEntries(figures)));
}

export function inbox() {
  const { briefing, tools } = seat.server;
  const { stop, warnings, inbox: news, next_opponents: opponents, recent_actions: actions } = briefing;
  const archive = isPro() ? "Each is shown once." : button("Older messages", () => openDialog(() => older(1)));
  const fixtures = opponents.length ? remark(opponents.join(", ")) : empty("No fixture before your next stop.");
  return [
    offersCard(briefing.offers),
    openBids(),
    columns(
      [
        isLeague() && waitingCard(),
        card("Inbox", archive, list([aboutRound() ?? HINTS[stop]], "hint"), list(warnings, "warnings"), list(news)),
        isLeague() && dealingsCard(),
        sponsorsCard(briefing.sponsors),
        "send_message" in tools && talk(),
      ],
      [
        notesCard(),
        briefing.score && scoreCard(briefing.score),
        card("Next up", opponents.length > 0 && count(opponents.length, "fixture"), fixtures),
        actions.length > 0 && card("Your latest moves", "", list(actions.toReversed())),
      ],
    ),
  ];
}
