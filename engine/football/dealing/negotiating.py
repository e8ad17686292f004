"""The tools by which managers propose deals and answer them."""

from random import Random
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing import exchange, pledges
from arena.engine.football.dealing.auctions import Auctions
from arena.engine.football.dealing.claims import Phrase, Phrases, judged, rival_named, sample_claims
from arena.engine.football.dealing.proposals import Proposal, Proposals
from arena.engine.football.dealing.terms import Terms
from arena.engine.football.dealing.wording import deal_number, in_words, that_one
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import numbered
from arena.engine.football.pro.talk import heard, talk_is_on
from arena.engine.football.tools import common
from arena.engine.football.tools.common import ClubName, Id, Money, action, done
from arena.engine.tools import tool
from arena.engine.views import Done
from arena.engine.views.sentences import advice, sentence

FewIds: TypeAlias = Annotated[list[Id], Field(max_length=rules.MOST_TERMS)]
FewPledges: TypeAlias = Annotated[list[Phrase], Field(max_length=rules.MOST_TERMS)]


@tool(budget="proposal")
def propose_deal(
    league: League,
    seat: int,
    *,
    club: ClubName,
    give: FewIds | None = None,
    get: FewIds | None = None,
    lend: FewIds | None = None,
    borrow: FewIds | None = None,
    pay: Money = 0,
    ask: Money = 0,
    we_pledge: FewPledges | None = None,
    they_pledge: FewPledges | None = None,
    claims: Phrases | None = None,
    reports: Phrases | None = None,
    counters: Annotated[Id | None, "a deal_id"] = None,
    message: str = "",
) -> Done:
    """Propose a deal to a league club, in round 1 or 2. The first four lists hold player ids."""
    if not league.rounds_left:
        raise Refused(
            "too_late",
            "Deals are proposed in the first two rounds of a window, so that they can be answered.",
        )
    reader, proposals = rival_named(seat, club), league.mechanic(Proposals)
    terms = Terms(
        give=tuple(give or ()),
        get=tuple(get or ()),
        lend=tuple(lend or ()),
        borrow=tuple(borrow or ()),
        cash=pay - ask,
        we_pledge=pledges.all_checked(league, we_pledge, seat, reader),
        they_pledge=pledges.all_checked(league, they_pledge, reader, seat),
    )
    said, sold = judged(league, seat, claims or []), judged(league, seat, reports or [])
    if terms == Terms() and not sold:
        raise Refused("no_terms", "A deal needs players, cash, pledges or reports.")
    _require_players(league, seat, reader, terms)
    _require_possible(league, seat, reader, terms)
    kept = [own for own in proposals.unsent[seat] if not (own.counters and own.counters.id == counters)]
    if sum(own.reader == reader for own in kept) >= rules.PROPOSALS_TO_A_CLUB:
        raise Refused("too_many", f"A club takes {rules.PROPOSALS_TO_A_CLUB} proposals of yours in a round.")
    text, countered = _words(league, message), None if counters is None else _waiting(league, seat, counters)
    if countered and countered.sender != reader:
        parts = that_one("deal", countered.id), CLUB_NAMES[countered.sender]
        raise Refused("wrong_club", sentence("{} is from {}. Counter it to that club.", *parts))
    if countered and countered.reports:
        raise Refused(
            "no_counter", "A counter can't ask for sealed reports. Accept that proposal, or reject it."
        )
    if countered:
        _withdraw_counter(league, seat, countered)
        countered.answer, countered.reply = "countered", ""
    number = league.clubs[seat].next_offer_id()
    proposals.unsent[seat].append(
        Proposal(seat, reader, terms, said, sold, text, league.today, number, countered)
    )
    deed = sentence("Proposed {} to {}: {}", deal_number(number), club, in_words(league, terms))
    return done(league, seat, deed, "They answer in the next round.")


@action
def answer_deal(
    league: League, seat: int, *, deal_id: Id, action: Literal["accept", "reject"], message: str = ""
) -> Done:
    """Answer a proposal. Reject also withdraws one that you made at this stop."""
    unsent, text = league.mechanic(Proposals).unsent[seat], _words(league, message)
    for own in unsent:
        if own.id == deal_id:
            if action == "accept":
                raise Refused("own_deal", "That is your own proposal. Reject it to withdraw it.")
            unsent.remove(own)
            if own.counters:
                own.counters.answer = "lapsed"
            return done(league, seat, sentence("Withdrew {}", deal_number(deal_id)))
    proposal = _waiting(league, seat, deal_id)
    if action == "accept":
        _require_possible(league, seat, proposal.sender, proposal.terms.turned())
    _withdraw_counter(league, seat, proposal)
    proposal.answer, proposal.reply = "done" if action == "accept" else "rejected", text
    proposal.answered_at = pledges.acts_of(league, seat)
    if action == "reject":
        return done(league, seat, sentence("Rejected {}", deal_number(deal_id)))
    detail = sentence("It is done when you {}, if both sides can still do it.", advice("advance", "advance"))
    deed = sentence("Accepted {} with {}", deal_number(deal_id), CLUB_NAMES[proposal.sender])
    return done(league, seat, deed, detail)


class Negotiating(Mechanic):
    tools = (propose_deal, answer_deal)

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        lot = league.mechanic(Auctions).lot_of(seat)
        rival = rng.choice(lot.bidders if lot and rng.random() < 0.3 else range(c.CLUBS))
        ours, theirs = (
            rng.choice(league.players.id[league.register.place == each].tolist() or [0])
            for each in (seat, rival)
        )
        shared = [f"pay {rng.randrange(10) * 1_000}", "vote no", f"skip {lot.player if lot else 0}"]
        terms = {
            rng.choice(["give", "lend"]): [ours],
            rng.choice(["get", "borrow"]): [theirs],
            rng.choice(["pay", "ask"]): rng.randrange(5_000),
            "we_pledge": [rng.choice([*shared, f"sell {ours} for 3000"])],
            "they_pledge": [rng.choice([*shared, f"sell {theirs} for 3000"])],
            rng.choice(["claims", "reports"]): sample_claims(league, seat, rng),
        }
        proposal = {"club": CLUB_NAMES[rival], **dict(rng.sample(list(terms.items()), rng.randint(1, 3)))}
        answers = [
            ("answer_deal", {"deal_id": each.id, "action": rng.choice(["accept", "accept", "reject"])})
            for each in league.mechanic(Proposals).to(seat)
        ]
        return [("propose_deal", proposal)] * 8 + answers * 30


def _waiting(league: League, seat: int, deal_id: int) -> Proposal:
    for proposal in league.mechanic(Proposals).to(seat):
        if proposal.id == deal_id:
            return proposal
    step = advice("where_to_look", " Use a deal_id from this stop's briefing.")
    raise Refused("unknown_deal", sentence("{} is not open.{}", that_one("deal", deal_id), step))


def _withdraw_counter(league: League, seat: int, proposal: Proposal) -> None:
    """Take back any counter to a proposal, since only the last answer to it counts."""
    unsent = league.mechanic(Proposals).unsent[seat]
    unsent[:] = [own for own in unsent if own.counters is not proposal]


def _require_players(league: League, seat: int, reader: int, terms: Terms) -> None:
    common.require_distinct([*terms.on_offer, *terms.turned().on_offer])
    for player in terms.leaving:
        common.own_player(league, seat, player)
    for player in terms.coming:
        row = league.players.row_of.get(player)
        if row is None or league.register.place[row] != reader:
            raise Refused(
                "not_their_player", sentence("{} does not play for {}.", numbered(player), CLUB_NAMES[reader])
            )
        common.require_no_objection(league, row)
        if player in terms.borrow and league.register.until[row] <= league.season:
            raise Refused(
                "not_possible", sentence("{} is in his last season, so he can't be lent.", numbered(player))
            )


def _require_possible(league: League, seat: int, other: int, terms: Terms) -> None:
    if obstacle := exchange.obstacle(league, seat, other, terms) or exchange.too_favourable(
        league, other, seat, terms.turned()
    ):
        raise Refused("not_possible", sentence("That deal can't be done, as {}.", obstacle))


def _words(league: League, message: str) -> str:
    text = heard(message)
    return text if talk_is_on(league) else ""
