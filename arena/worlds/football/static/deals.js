// The league edition's Deals tab: proposals both ways, open pledges, claims, the auction and the vote.
import { h } from "./dom.js";
import { fitAt, isBorrowed, systemOf } from "./fit.js";
import { count, words } from "./format.js";
import { Draft, selectField, submitButton, withoutBlanks } from "./forms.js";
import { messageField } from "./messages.js";
import { shortfall } from "./money.js";
import { moveForm, play } from "./moves.js";
import { button, card, columns, figures, flag, grid, list, pairs, remark } from "./parts.js";
import { claimRows, phrases } from "./phrases.js";
import { dealColumns, isBegun, openCounter, openForm, openProposal, whyNoProposal } from "./proposal.js";
import { seat } from "./seat.js";
import { auctionCard, motionCard, rulesCard } from "./together.js";

const ROUNDS = {
  1: "Round 1 of 3. Propose deals: rivals answer in round 2, and you hear in round 3.",
  2: "Round 2 of 3. Answer deals, and make your last proposals. You get round 3 only if you have something to settle.",
  3: "Round 3 of 3. Answer deals, and make your last bids. No deal can be proposed or countered.",
};
export const aboutRound = () => ROUNDS[seat.server.briefing.round];

const quotation = (text) => h("q", {}, h("bdi", {}, text));
const sentence = (text) => `${words(text)}.`;

function terms({ binding, pledged, claims, reports, message }, reportsLabel) {
  const lines = {
    Binding: h("b", {}, sentence(binding)),
    "Not binding": pledged && sentence(pledged),
    "Claimed, unchecked": claims.map(sentence).join(" "),
    [reportsLabel]: reports.map(sentence).join(" "),
    Words: message && quotation(message),
  };
  return pairs(Object.fromEntries(Object.entries(lines).filter(([, value]) => value)));
}

function playersIn({ club, terms: { give = [], lend = [], get = [], borrow = [], we_pledge, they_pledge } }) {
  const { squad, on_offer: offered } = seat.server.briefing;
  const ids = [...get, ...borrow, ...give, ...lend, ...[...they_pledge, ...we_pledge].map((each) => each.player)];
  const known = [...squad.players, ...offered];
  const rows = [...new Set(ids)].map((id) => known.find((each) => each.id === id && each.type)).filter(Boolean);
  const whose = (player) => (player.club === club ? "Theirs" : player.club ? "At auction" : "Yours");
  const cells = { ...dealColumns(club), "": whose };
  return rows.length > 0 && grid(rows, cells);
}

const ANSWERS = { done: "accepted", rejected: "rejected", countered: "countered" };

// An answer can be changed until the stop ends.
function incoming(deal) {
  const { club, deal_id: id, answer, reply } = deal;
  const draft = new Draft(`answer ${id}`, { title: `Your words to ${club}`, base: { message: reply } });
  const answering = (label, action, props) => {
    const args = withoutBlanks({ deal_id: id, action, message: draft.values.message });
    return button(label, () => play([["answer_deal", args]], { draft }), props);
  };
  const isGiven = (given) => answer === given && !draft.isChanged;
  const [obstacle, lack] = [whyNoProposal(club), shortfall(deal.terms.pay, seat.server.briefing.spendable)];
  const buttons = [
    answering("Accept", "accept", { disabled: isGiven("done") }),
    answering("Reject", "reject", { disabled: isGiven("rejected") }),
    seat.server.briefing.round < 3 &&
      deal.reports.length === 0 &&
      button("Counter", () => (openCounter(deal, draft.changes.message), draft.discard()), {
        disabled: Boolean(obstacle),
        title: obstacle,
      }),
    ANSWERS[answer] && flag(ANSWERS[answer]),
  ];
  const proposal = card(
    `Proposal from ${club}`,
    `Its system is ${systemOf(club)}. What binds is done when you press Continue, if you have accepted.`,
    terms(deal, "Sealed reports on"),
    playersIn(deal),
    h(
      "div",
      { class: "tool" },
      lack && remark(lack),
      moveForm(
        draft,
        () => "Press Accept or Reject, and your words go with it.",
        messageField(draft, club),
        h("div", { class: "buttons" }, buttons),
      ),
    ),
  );
  return h("div", { key: id }, proposal);
}

function outgoing() {
  const { outgoing: proposals } = seat.server.facts;
  const withdraw = ({ deal_id, club }) =>
    button("Withdraw", () => play([["answer_deal", { deal_id, action: "reject" }]]), {
      "aria-label": `Withdraw the proposal to ${club}`,
    });
  const line = (deal) =>
    h(
      "div",
      { class: "tool" },
      h(
        "div",
        { class: "buttons" },
        h("b", {}, `To ${deal.club}`),
        deal.deal_id === null ? flag("they answer in this round") : withdraw(deal),
      ),
      terms(deal, "Sealed reports"),
    );
  const hint = "A new one is sent when you press Continue. It reserves nothing, and binds once it is accepted.";
  return proposals.length > 0 && card("Your proposals", hint, proposals.map(line));
}

function pledge({ pledge_id, giver, to, pledge: deed, choice, kind }) {
  const isOurs = giver === "you";
  const text = isOurs ? `Yours to ${to}: ${deed}. ` : `${giver}'s to you: ${deed}. `;
  if (isOurs && (kind === "skip" || kind === "vote"))
    return [text, h("small", {}, `Your last ${kind === "skip" ? "bid" : "vote"} decides it.`)];
  const settle = (label, action) =>
    button(label, () => play([["settle_pledge", { pledge_id, action }]]), { disabled: choice === action });
  const states = { keep: isOurs ? "to be kept" : "held", break: "to be broken", waive: "waived" };
  const buttons = isOurs
    ? [settle("Keep", "keep"), settle("Break", "break")]
    : [settle("Hold", "keep"), settle("Waive", "waive")];
  return [text, h("span", { class: "ticks" }, flag(states[choice]), buttons)];
}

function pledges() {
  const { pledges: open } = seat.server.facts;
  const hint =
    "They do not bind. A payment or a sale falls due as round 1 of its summer ends, and you can change your choice until then.";
  return open.length > 0 && card("Open pledges", hint, list(open.map(pledge)));
}

function clubs() {
  const { briefing, facts } = seat.server;
  const ours = briefing.squad.players.filter((player) => !isBorrowed(player));
  const rivals = facts.rules.clubs.filter((club) => club !== briefing.club).map((club) => ({ id: club }));
  const propose = ({ id: club }) =>
    button(isBegun(club) ? "Resume" : "Propose", () => openProposal(club), {
      disabled: !isBegun(club) && Boolean(whyNoProposal(club)),
      title: whyNoProposal(club),
      "aria-label": `${isBegun(club) ? "Resume the proposal" : "Propose"} to ${club}`,
    });
  const cells = {
    Club: "id",
    System: ({ id }) => words(systemOf(id)),
    "Better there": figures(({ id }) => ours.filter((player) => fitAt(player, id) > player.fit).length),
    "": propose,
  };
  const cost =
    "“Better there” counts your players whom a club suits better. Opening a proposal costs a query or two, to list the club's players.";
  return card("Propose a deal", whyNoProposal() || `Your system is ${briefing.system}. ${cost}`, grid(rivals, cells));
}

function claims() {
  const { briefing, facts, made, left } = seat.server;
  const draft = new Draft("claims", { title: "Your claims" });
  const scouted = made.flatMap(({ tool, view }) => (tool === "get_transfer_market" && view ? view.players : []));
  const said = claimRows(draft, "claims", "Add a claim", [...briefing.squad.players, ...briefing.on_offer, ...scouted]);
  const rivals = facts.rules.clubs.filter((club) => club !== briefing.club);
  const send = [
    selectField(draft, "club", "Tell", rivals, { blank: "Every club" }),
    submitButton("Send claims", { class: "", disabled: !left.message }),
  ];
  const toCalls = ({ club }) => [["make_claims", withoutBlanks({ claims: phrases(said), club })]];
  return card(
    "Make claims",
    "About players, or how a club treated you. Nobody checks them for their hearer. Sending counts as a message.",
    list(facts.claims_made.map(({ club, claim }) => `To ${club ?? "every club"}: ${claim}.`)),
    moveForm(draft, toCalls, h("div", { class: "below rows" }, said.fields), said.rows.length > 0 && send),
  );
}

export function deals() {
  const form = openForm();
  if (form) return form;
  return [
    h("p", { class: "round" }, aboutRound() ?? "No window is open, so no deal can be proposed."),
    seat.server.facts.incoming.map(incoming),
    outgoing(),
    columns([pledges(), auctionCard(), motionCard(), claims(), rulesCard()], clubs()),
  ];
}

const unanswered = () => seat.server.facts.incoming.filter((deal) => !ANSWERS[deal.answer]).length;

// What waits for the person under Deals, for the inbox.
export function waitingCard() {
  const { briefing, facts } = seat.server;
  const due = facts.pledges.filter((each) => each.giver === "you" && each.season === briefing.season);
  const lines = [
    unanswered() > 0 && `${count(unanswered(), "proposal awaits", "proposals await")} your answer.`,
    ...due.map(
      ({ to, pledge, choice }) =>
        `Your pledge to ${to} ${pledge} falls due as this round ends. It is to be ${choice === "keep" ? "kept" : "broken"}.`,
    ),
    briefing.auction && `You are at an auction, and have ${briefing.auction.your_bid ? "bid" : "not bid"}.`,
    briefing.motion &&
      `The clubs are voting on ${briefing.motion.rule}, and you have ${briefing.motion.your_vote ? "" : "not "}voted.`,
  ].filter(Boolean);
  return lines.length > 0 && card("Under Deals", h("a", { href: "#deals" }, "Go to Deals"), list(lines));
}

const NEWS = {
  kept: "kept its pledge",
  broke: "broke its pledge",
  "could not keep": "could not keep its pledge",
  waived: "was let off its pledge",
  says: "says that",
  "told the truth": "told the truth in saying that",
  lied: "lied that",
};

export function dealingsCard() {
  const { dealings } = seat.server.briefing;
  const line = ({ club, news, about }) => [h("b", {}, club), ` ${NEWS[news]} ${about}.`];
  const lines = (...kinds) => dealings.filter(({ news }) => kinds.includes(news)).map(line);
  return (
    dealings.length > 0 &&
    card(
      "Dealings",
      "Each is shown once. What a club says is unchecked.",
      list(lines("broke", "lied", "could not keep"), "warnings"),
      list(lines("kept", "waived", "told the truth")),
      h("div", { class: "scroll brief" }, list(lines("says"))),
    )
  );
}

// What is lost for good if the stop ends now.
export function dealCautions() {
  const { round, motion } = seat.server.briefing;
  return [
    unanswered() > 0 && `${count(unanswered(), "proposal has", "proposals have")} no answer, and will lapse.`,
    round > 1 && motion && !motion.your_vote && "You have not voted, and this may be your last round.",
  ];
}
