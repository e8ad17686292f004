// What the league's clubs decide together: an auction, and a vote on a motion.
import { h } from "./dom.js";
import { words } from "./format.js";
import { Draft, submitButton } from "./forms.js";
import { exact, money, moneyField } from "./money.js";
import { moveForm, play } from "./moves.js";
import { button, card, grid, list, pairs } from "./parts.js";
import { systemOf } from "./fit.js";
import { playerColumns } from "./players.js";
import { seat } from "./seat.js";

// The open pledges of one kind, which the bid or the vote decides.
function pledged(kind) {
  const line = ({ giver, to, pledge }) =>
    giver === "you" ? `You have given ${to} a pledge ${pledge}.` : `${giver} has given you a pledge ${pledge}.`;
  return list(seat.server.facts.pledges.filter((each) => each.kind === kind).map(line));
}

export function auctionCard() {
  const { auction, on_offer: players, scout_margin: margin, spendable } = seat.server.briefing;
  if (!auction) return null;
  const { player_id: id, rivals, reserve, your_bid: bid } = auction;
  const star = players.find((player) => player.id === id);
  const draft = new Draft("auction", { title: "Your bid at the auction", base: { fee: bid ?? "" } });
  const bidding = (fee) => [["bid_at_auction", { fee: Number(fee) }]];
  return card(
    "Auction",
    "A bid is sealed, and binds. After round 3 the highest wins, and pays the second highest or the reserve.",
    grid([star], { ...playerColumns(margin), Ability: (player) => `${player.ability} ±${margin}` }),
    h("div", { class: "tool" }),
    pairs({
      Value: `${money(star.value)}, on a wage of about ${money(star.wage)} a year`,
      "Other bidders": rivals.map((club) => `${club} (${systemOf(club)})`).join(", "),
      "Reserve price": exact(reserve),
      "You can spend": `${money(spendable)}. A bid counts up to what you have after round 3.`,
      "Your bid": bid ? exact(bid) : "None",
    }),
    pledged("skip"),
    moveForm(
      draft,
      ({ fee }) => bidding(fee),
      moneyField(draft, "fee", "Bid", { min: reserve }),
      submitButton(bid ? "Change bid" : "Place bid", { class: "" }),
      bid && button("Withdraw bid", () => (draft.discard(), play(bidding(0)))),
    ),
  );
}

export function motionCard() {
  const { motion, in_force: rules } = seat.server.briefing;
  if (!motion) return null;
  const vote = (side) =>
    button(`Vote ${side}`, () => play([["vote", { side }]]), { disabled: motion.your_vote === side });
  return card(
    "Vote",
    "It is secret. Your last vote counts, and the majority binds every club from this season on.",
    pairs({
      Motion: `That the league ${rules.includes(motion.rule) ? "keeps" : "brings in"} ${motion.rule}`,
      "The rule": seat.server.facts.motions[motion.rule],
      "Your vote": words(motion.your_vote ?? "none yet"),
    }),
    pledged("vote"),
    h("div", { class: "buttons" }, ["yes", "no"].map(vote)),
  );
}

export function rulesCard() {
  const { briefing, facts } = seat.server;
  const rules = briefing.in_force.map((rule) => [words(rule), facts.motions[rule]]);
  return rules.length > 0 && card("Rules in force", "The clubs voted for these.", pairs(Object.fromEntries(rules)));
}
