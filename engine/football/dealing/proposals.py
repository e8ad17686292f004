"""A club proposes a deal in one round, and its rival answers in the next. Nothing crosses within a round."""

from dataclasses import dataclass
from random import Random
from typing import Any

from arena.engine.football import constants as c
from arena.engine.football.club import Offer
from arena.engine.football.dealing import exchange
from arena.engine.football.dealing.claims import Claims, Heard, Statement
from arena.engine.football.dealing.events import DealEvent
from arena.engine.football.dealing.pledges import Acts, Pledges
from arena.engine.football.dealing.terms import Terms
from arena.engine.football.dealing.wording import in_words
from arena.engine.football.dealing.worth import true_worth
from arena.engine.football.edition import Mechanic
from arena.engine.football.events import MessageEvent
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import SETBACK
from arena.engine.football.players import is_league_club
from arena.engine.football.pro.talk import Letter, Talk
from arena.engine.views.sentences import sentence


@dataclass
class Proposal:
    sender: int
    reader: int
    # As the sender sees them.
    terms: Terms
    claims: tuple[Statement, ...]
    # Claims that the reader is shown only once the deal is done.
    reports: tuple[Statement, ...]
    message: str
    made: int
    # From the counter of whoever holds it: the sender until the stop ends, and then the reader.
    id: int
    # The proposal that it answers. That one's claims are settled with this one, whose price may rest on them.
    counters: "Proposal | None" = None
    # Its number in the record.
    number: int = 0
    # Written by the reader, and read by nobody else until the stop ends.
    answer: str = "lapsed"
    reply: str = ""
    answered_at: Acts | None = None


class Proposals(Mechanic):
    def __init__(self, league: League) -> None:
        self.unsent: list[list[Proposal]] = [[] for _ in range(c.CLUBS)]
        self.waiting: list[Proposal] = []
        self.sent = 0
        # The seats for which a deal was done, or fell through, as the last round ended.
        self.affected: set[int] = set()

    def to(self, seat: int) -> list[Proposal]:
        return [proposal for proposal in self.waiting if proposal.reader == seat]

    def close_stop(self, league: League) -> None:
        """Settle the answers, and send the new proposals.

        Clubs take their turns by lot. Each one's proposals go in the order that it made them in, so that a
        player who was offered to several clubs goes to the first of them that accepts.
        """
        lots = league.luck["deal order"].permutation(c.CLUBS, league.today).tolist()
        answered, self.waiting, self.affected = (
            sorted(self.waiting, key=lambda each: lots[each.sender]),
            [],
            set(),
        )
        for proposal in answered:
            self._end(league, proposal)
        for seat in league.awake:
            for proposal in self.unsent[seat]:
                self._send(league, proposal)
            self.unsent[seat] = []

    def end_day(self, league: League) -> None:
        """Take back the proposals whose players moved as they were being sent, so that nobody weighs them."""
        for proposal in [each for each in self.waiting if _is_stale(league, each)]:
            self.waiting.remove(proposal)
            _record(league, proposal, "void")
            _settle_countered(league, proposal, is_done=False)
            if proposal.counters is not None:
                words = "{} countered your proposal, but a player in it has since moved."
                league.tell(proposal.reader, sentence(words, CLUB_NAMES[proposal.sender]))
            words = "Your proposal to {} ({}) was not sent, as a player in it has moved."
            league.tell(
                proposal.sender,
                sentence(words, CLUB_NAMES[proposal.reader], in_words(league, proposal.terms)),
            )

    def after_signing(self, league: League, offer: Offer, row: int) -> None:
        """Put a bid between league clubs on record as a deal."""
        if (
            is_league_club(offer.buyer)
            and is_league_club(offer.seller)
            and not isinstance(offer, exchange.Move)
        ):
            terms = Terms(get=(offer.player,), cash=offer.fee)
            bid = Proposal(offer.buyer, offer.seller, terms, (), (), "", league.today, 0)
            _record(league, bid, "done")
            _count_earlier_claims(league, bid)

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        rival = (seat + 1) % c.CLUBS
        self.unsent[rival].append(
            Proposal(rival, seat, Terms(cash=1), (), (), "Not sent yet", league.today, 1)
        )
        for proposal in self.waiting:
            proposal.claims = tuple(each._replace(verdict="", known="") for each in proposal.claims)
            if proposal.sender != seat:
                proposal.reports = tuple(
                    each._replace(claim=each.claim._replace(figure=1)) for each in proposal.reports
                )
            if proposal.reader != seat:
                proposal.answer = rng.choice(["done", "rejected"])

    def _send(self, league: League, proposal: Proposal) -> None:
        self.sent += 1
        proposal.number, proposal.id = self.sent, league.clubs[proposal.reader].next_offer_id()
        self.waiting.append(proposal)
        if proposal.message:
            league.record(
                MessageEvent, proposal.sender, to=proposal.reader, about="a deal", text=proposal.message
            )

    def _end(self, league: League, proposal: Proposal) -> None:
        sender, reader, terms, outcome = proposal.sender, proposal.reader, proposal.terms, proposal.answer
        if proposal.reply:
            league.mechanic(Talk).deliver(league, Letter(reader, sender, "your proposal", proposal.reply))
        obstacle = None
        if outcome == "done":
            self.affected |= {sender, reader}
            obstacle = exchange.obstacle(league, sender, reader, terms)
            obstacle = obstacle or exchange.obstacle(league, reader, sender, terms.turned())
            outcome = "void" if obstacle else outcome
        _record(league, proposal, outcome)
        if outcome != "countered":
            _pass_on_claims(league, proposal, terms, is_done=outcome == "done")
        _settle_countered(league, proposal, is_done=outcome == "done")
        for seat, other, side in ((sender, reader, terms), (reader, sender, terms.turned())):
            parts = CLUB_NAMES[other], in_words(league, side)
            if obstacle:
                league.tell(
                    seat,
                    sentence("The deal with {} ({}) fell through, as {}.", *parts, obstacle, topic=SETBACK),
                )
            elif outcome == "done":
                league.tell(
                    seat,
                    sentence(
                        "Deal done with {}: {}{}.", *parts, ", with reports" if proposal.reports else ""
                    ),
                )
            elif seat == sender and outcome != "countered":
                verb = "rejected" if outcome == "rejected" else "did not answer"
                league.tell(seat, sentence("{} {} your proposal: {}.", parts[0], verb, parts[1]))
        if outcome == "done":
            _count_earlier_claims(league, proposal)
            _carry_out(league, proposal)


def _is_stale(league: League, proposal: Proposal) -> bool:
    players, sides = (
        league.players,
        ((proposal.sender, proposal.terms), (proposal.reader, proposal.terms.turned())),
    )
    return any(players.place[players.row_of[each]] != seat for seat, side in sides for each in side.on_offer)


def _carry_out(league: League, proposal: Proposal) -> None:
    sender, reader, terms = proposal.sender, proposal.reader, proposal.terms
    exchange.carry_out(league, sender, reader, terms)
    for giver, taker, pledges in ((sender, reader, terms.we_pledge), (reader, sender, terms.they_pledge)):
        agreed_at = proposal.answered_at if giver == reader else None
        for pledge in pledges:
            league.mechanic(Pledges).give(league, pledge, giver, taker, proposal.number, agreed_at)


def _settle_countered(league: League, counter: Proposal, *, is_done: bool) -> None:
    if counter.counters:
        _pass_on_claims(league, counter.counters, counter.terms.turned(), is_done=is_done)


def _pass_on_claims(league: League, proposal: Proposal, terms: Terms, *, is_done: bool) -> None:
    """Record a proposal's claims, given the terms on which its talks have ended, as its sender sees them."""
    claims = league.mechanic(Claims)
    for statement in proposal.claims + proposal.reports if is_done else proposal.claims:
        heard = Heard(proposal.sender, proposal.reader, statement)
        claims.record(league, heard, proposal.number, exchange.prices(league, terms) if is_done else {})
        if is_done:
            claims.relied_on(league, heard, terms.leaving)
        if statement not in proposal.claims:
            claims.pass_on(league, heard)


def _count_earlier_claims(league: League, proposal: Proposal) -> None:
    """Let what either side said of its players outside a done deal count as if it had been said in it."""
    within = proposal.claims + (proposal.counters.claims if proposal.counters else ())
    sender, reader, claims = proposal.sender, proposal.reader, league.mechanic(Claims)
    for seller, buyer, terms in ((sender, reader, proposal.terms), (reader, sender, proposal.terms.turned())):
        for statement in claims.earlier_claims(seller, buyer, terms.give):
            if all(statement.claim[:2] != each.claim[:2] for each in within):
                claims.record(league, Heard(seller, buyer, statement), prices=exchange.prices(league, terms))
                claims.relied_on(league, Heard(seller, buyer, statement), terms.give)


def _record(league: League, proposal: Proposal, outcome: str) -> None:
    sender, reader, terms = proposal.sender, proposal.reader, proposal.terms
    words = in_words(league, terms, CLUB_NAMES[sender], CLUB_NAMES[reader])
    figures: dict[str, Any] = {"gain": 0, "to_gain": 0, "size": 0, "favour": 0}
    if outcome == "done":
        moved = true_worth(league, terms.give, sender) + true_worth(league, terms.get, reader)
        gains = exchange.gain(league, sender, terms), exchange.gain(league, reader, terms.turned())
        figures = {"gain": gains[0], "to_gain": gains[1], "size": moved + abs(terms.cash_in_all)}
        figures["favour"] = exchange.favour(league, terms)
    league.record(
        DealEvent,
        sender,
        deal=proposal.number,
        to=reader,
        made=proposal.made,
        terms=str(words),
        outcome=outcome,
        cash=terms.cash_in_all,
        **figures,
    )
