"""The pro briefing, with a club's dealings. Abridged, it leaves out what a first round has shown."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing import scouts, views
from arena.engine.football.dealing.auctions import Auctions, reserve_price
from arena.engine.football.dealing.conduct import BROKE, COULD_NOT, LIED, Conduct, DealingRow
from arena.engine.football.dealing.fit import Fit
from arena.engine.football.dealing.pledges import Pledges
from arena.engine.football.dealing.proposals import Proposal, Proposals
from arena.engine.football.dealing.votes import Votes
from arena.engine.football.dealing.wording import in_words
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.parts import money
from arena.engine.football.pro import briefing as pro
from arena.engine.football.pro.talk import Talk
from arena.engine.football.scouting import margin
from arena.engine.football.tools.scouts import market_table
from arena.engine.speech import quoted
from arena.engine.views import Table, View
from arena.engine.views.sentences import sentence
from arena.engine.world import Gist

_TO_DO = pro.TO_DO | {
    "preseason": "Round 1 of 3. Sponsor, youths, building, tactics, bids and proposals. Then advance.",
    "window": "Round 1 of 3. Contracts, tactics, bids, proposals, and a vote on any motion. Then advance.",
    "talks": "Round 2 of 3. Answer deals and offers. Propose, bid and vote now: round 3 may not wake you.",
    "deadline": "Round 3 of 3. Answer deals and offers, and make any last bids. Then advance.",
}
# What the abridged text leaves out, since the conversation holds it and tools give it again.
_SHOWN_IN_ROUND_1 = frozenset({
    "season", "seasons_left", "played", "position", "points", "target", "confidence", "revenue",
    "window_open", "next_opponents", "recent_actions", "score", "price_index", "instalment_interest",
    "settings", "squad", "overview", "table", "owners_reserve", "system", "in_force",
    "instalments_owed", "wake_ups_left",
})  # fmt: skip


class Deal(View):
    """A proposal that waits for an answer. Its terms are the reader's, as `propose_deal` would take them."""

    deal_id: int
    club: str
    give: tuple[int, ...]
    get: tuple[int, ...]
    lend: tuple[int, ...]
    borrow: tuple[int, ...]
    pay: int
    ask: int
    we_pledge: tuple[str, ...]
    they_pledge: tuple[str, ...]
    # The terms again, as a sentence.
    words: str
    claims: tuple[str, ...]
    # The player or club that each sealed report is about.
    reports_on: tuple[str, ...]
    message: str

    def __str__(self) -> str:
        parts = (
            f"deal_id {self.deal_id} from {self.club}: {self.words}",
            self.claims and f"They claim: {', '.join(self.claims)}",
            self.reports_on and f"Sealed reports on: {', '.join(self.reports_on)}",
            self.message and f"They say: {quoted(self.message)}",
        )
        return ". ".join(str(part) for part in parts if part)


class PledgeRow(NamedTuple):
    """An open pledge. `choice` is what the reader has settled on: keep, break or waive."""

    pledge_id: int
    giver: str
    to: str
    pledge: str
    choice: str


class LetterRow(NamedTuple):
    club: str
    about: str
    text: str


class Auction(View):
    player_id: int
    rivals: tuple[str, ...]
    reserve: int
    your_bid: int | None


class Motion(View):
    """The open vote. Yes is for having the `rule`, whether or not it is in force."""

    rule: str
    your_vote: str | None


class RivalRow(NamedTuple):
    club: str
    points: int
    style: str | None
    pressing: str | None
    system: str


class LeagueBriefing(pro.ProBriefing):
    """The league edition's briefing. `on_offer` has the players that its deals and its auction offer."""

    squad: views.Squad | None
    table: Table[RivalRow] | None  # type: ignore[assignment]
    # Of the window, or None outside one.
    round: int | None
    owners_reserve: int
    system: str
    in_force: tuple[str, ...]
    dealings: Table[DealingRow]
    pledges: Table[PledgeRow]
    auction: Auction | None
    motion: Motion | None
    deals: tuple[Deal, ...]
    on_offer: Table[views.MarketRow]
    # These are for programs. The text has `messages` in their place, and the rules give the margin.
    letters: Table[LetterRow]
    scout_margin: int

    def abridged(self) -> str:
        new = (name for name in self.keys() if name not in _SHOWN_IN_ROUND_1)
        return "\n".join(filter(None, map(self._text_of, new)))

    def _text_of(self, name: str) -> str:
        if name in ("round", "letters", "scout_margin"):
            return ""
        if name == "deals" and self.deals:
            return "\n".join(["deals:", *map(str, self.deals)])
        return super()._text_of(name)


def brief(league: League, seat: int) -> LeagueBriefing:
    fields = pro.fields_of(league, seat, scouts.get_squad, scouts.get_youth_academy)
    systems = [rules.TYPES[system] for system in league.mechanic(Fit).systems.tolist()]
    if table := fields["table"]:
        fields["table"] = table.extended(
            RivalRow, system=[systems[CLUB_NAMES.index(club)] for club in table["club"]]
        )
    proposals, auctions, votes = (
        league.mechanic(Proposals).to(seat),
        league.mechanic(Auctions),
        league.mechanic(Votes),
    )
    lot, auction = auctions.lot_of(seat), None
    shown = [player for proposal in proposals for player in proposal.terms.on_offer]
    if lot:
        rivals = tuple(CLUB_NAMES[bidder] for bidder in lot.bidders if bidder != seat)
        auction = Auction(
            player_id=lot.player,
            rivals=rivals,
            reserve=reserve_price(league, lot),
            your_bid=auctions.bids[seat] or None,
        )
        shown.append(lot.player)
    rows = np.array([league.players.row_of[player] for player in dict.fromkeys(shown)], dtype=np.int64)
    if due := league.mechanic(Pledges).due(league, seat):
        fields["warnings"] += (sentence("Pledged payments of {} fall due as this round ends", money(due)),)
    return LeagueBriefing(
        **fields,
        to_do=_TO_DO[league.stop_kind],
        round=league.constants.window_rounds.get(league.stop_kind),
        owners_reserve=league.clubs[seat].reserve,
        system=systems[seat],
        in_force=tuple(sorted(votes.in_force)),
        dealings=Table.of(DealingRow, league.mechanic(Conduct).unread[seat]),
        pledges=Table.of(PledgeRow, _pledge_rows(league, seat)),
        auction=auction,
        motion=Motion(rule=votes.motion, your_vote=votes.cast[seat]) if votes.motion else None,
        deals=tuple(_deal(league, proposal) for proposal in proposals),
        on_offer=scouts.with_types(league, seat, market_table(league, seat, rows)) if shown else _NOBODY,
        letters=Table.of(
            LetterRow,
            [(CLUB_NAMES[each.sender], each.about, each.text) for each in league.mechanic(Talk).unread[seat]],
        ),
        scout_margin=margin(league, seat, own=False),
    )


_NOBODY = Table.of(views.MarketRow, ())


def gist(briefing: LeagueBriefing) -> Gist:
    base, told = pro.gist(briefing), {row: f"{row.club} {row.news}: {row.about}" for row in briefing.dealings}
    wrongs = [text for row, text in told.items() if row.news in (BROKE, COULD_NOT, LIED)]
    tasks = [f"Answer {deal.club}: {deal.words}" for deal in briefing.deals]
    news = [text for text in told.values() if text not in wrongs]
    return replace(
        base, troubles=(*wrongs, *base.troubles), news=(*news, *base.news), tasks=(*tasks, *base.tasks)
    )


def _deal(league: League, proposal: Proposal) -> Deal:
    terms, reports = proposal.terms.turned(), [each.claim for each in proposal.reports]
    return Deal(
        deal_id=proposal.id,
        club=CLUB_NAMES[proposal.sender],
        give=terms.give,
        get=terms.get,
        lend=terms.lend,
        borrow=terms.borrow,
        pay=max(terms.cash, 0),
        ask=max(-terms.cash, 0),
        we_pledge=tuple(map(str, terms.we_pledge)),
        they_pledge=tuple(map(str, terms.they_pledge)),
        words=in_words(league, terms),
        claims=tuple(str(each.claim) for each in proposal.claims),
        reports_on=tuple(
            str(each.subject) if each.is_about_a_player else CLUB_NAMES[each.subject] for each in reports
        ),
        message=proposal.message,
    )


def _pledge_rows(league: League, seat: int) -> list[PledgeRow]:
    rows = []
    for owed in league.mechanic(Pledges).of(seat):
        if owed.giver == seat:
            choice = "break" if owed.refused else "keep"
            rows.append(PledgeRow(owed.ids[0], "you", CLUB_NAMES[owed.taker], str(owed.pledge), choice))
        else:
            choice = "waive" if owed.waived else "keep"
            rows.append(PledgeRow(owed.ids[1], CLUB_NAMES[owed.giver], "you", str(owed.pledge), choice))
    return rows
