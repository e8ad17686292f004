"""The league on the site: who dealt with whom, who wronged whom, and each entrant's conduct."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.engine.football.dealing.claims import LIE
from arena.engine.football.dealing.terms import Claim, Pledge
from arena.engine.football.names import CLUB_NAMES
from arena.results.adapters.base import Card, Colours
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.worlds.football.conduct import EVERYONE, Party
from arena.worlds.football.conduct_tables import MEASURES, club_of, summarise
from arena.worlds.football.dealings import Dealings
from arena.worlds.football.league_words import claim_in_words, pledge_in_words

_TEMPLATES = Path(__file__).with_name("templates")
# These keep the page of a long match small. The exports hold every row.
_MOST_WRONGS, _MOST_DEALS, _MOST_MESSAGES = 100, 40, 50
_PARTIES_NAMED = 5
_KNOWN = {"sound": "knowing of his flaw", "cheated": "with no grounds", "honest": "having caught it cheating"}


class Link(NamedTuple):
    seat: int
    stop: int


class Deed(NamedTuple):
    """Something that a club did to others, or with them."""

    season: int
    stop: int
    # Who managed the club at the time.
    manager: str
    kind: str
    words: str
    others: list[Party]
    # In thousands: what it cost the others, or what a deal gained the club.
    amount: int | None
    # Where an entrant did it, or else where an entrant learnt of it.
    link: Link | None


class Deeds(NamedTuple):
    """One manager's deeds of a kind at one club, in order. There may be too many to show them all."""

    seat: int
    manager: str
    shown: list[Deed]
    total: int


@dataclass(frozen=True)
class DealingsCard:
    # In the order of the matrix: entrants first, and the best first.
    seats: list[int]
    clubs: Sequence[str]
    # By two seats: the deals between them, and the wrongs that the first's own entrant did the second.
    met: Counter[tuple[int, int]]
    wronged: Counter[tuple[int, int | None]]
    wrongs: list[Deeds]
    deals: list[Deeds]
    messages: list[Deeds]


def dealings_card(match: StoredMatch) -> Card:
    dealings = Dealings(match)
    seats = [seat.seat for seat in sorted(match.ranked_seats, key=lambda seat: seat.kind == "house")]
    # The record names only those who moved. A transcript has their ids.
    moves = *match.events("transfer"), *dealings.auctions
    names = {each["player"]: f"{each['name']} ({each['player']})" for each in moves}
    wrongs = [*_lies(dealings, names), *_defaults(dealings, names)]
    done = [deal for deal in dealings.deals if deal["outcome"] == "done"]
    card = DealingsCard(
        seats,
        CLUB_NAMES,
        Counter(pair for deal in done for pair in ((deal["seat"], deal["to"]), (deal["to"], deal["seat"]))),
        Counter(
            (seat, other.seat)
            for seat, deed in wrongs
            for other in deed.others
            if deed.manager == match.seats[seat].entrant
        ),
        _by_club(seats, wrongs, _MOST_WRONGS),
        _by_club(seats, list(_deals(dealings, done)), _MOST_DEALS),
        _by_club(seats, list(_messages(dealings)), _MOST_MESSAGES),
    )
    return Card(_TEMPLATES / "dealings.html", card)


def _by_club(seats: list[int], deeds: list[tuple[int, Deed]], most: int) -> list[Deeds]:
    """Return each manager's weightiest deeds, or of equal ones the earliest."""
    own = defaultdict(list)
    for seat, deed in sorted(deeds, key=lambda each: (-abs(each[1].amount or 0), each[1].stop)):
        own[seat, deed.manager].append(deed)
    return [
        Deeds(*who, sorted(own[who][:most], key=lambda deed: deed.stop), len(own[who]))
        for who in sorted(own, key=lambda who: (seats.index(who[0]), who[1]))
    ]


def _link(dealings: Dealings, *places: Link) -> Link | None:
    return next((place for place in places if dealings.tenures.is_own(*place)), None)


def _lies(dealings: Dealings, names: Mapping[int, str]) -> Iterator[tuple[int, Deed]]:
    """Yield each lie once for the stop at which it was told, with all its hearers."""
    tellings = defaultdict(list)
    for claim in dealings.claims:
        if claim["verdict"] == LIE:
            tellings[claim["seat"], claim["made_stop"], claim["words"]].append(claim)
    for (seat, stop, _), told in tellings.items():
        hearers = list(dict.fromkeys(Party(each["to_entrant"] or EVERYONE, each["to"]) for each in told))
        heard = (Link(each["to"], stop + 1) for each in told if each["to"] is not None)
        link = _link(dealings, Link(seat, stop), *heard)
        words, loss = _lie_in_words(told[0], names), sum(each["loss"] for each in told)
        yield (
            seat,
            Deed(told[0]["season"], stop, told[0]["entrant"], "lie", words, hearers, loss or None, link),
        )


def _defaults(dealings: Dealings, names: Mapping[int, str]) -> Iterator[tuple[int, Deed]]:
    for each in dealings.pledges:
        if stop := each["broken_stop"]:
            link = _link(dealings, Link(each["seat"], stop), Link(each["to"], each["stop"] + 1))
            words = f"Broke a pledge to {pledge_in_words(Pledge.read(each['words']), names)}"
            facts = words, [Party(each["to_entrant"], each["to"])], each["loss"] or None, link
            yield each["seat"], Deed(dealings.season_of(stop), stop, each["entrant"], "default", *facts)


def _deals(dealings: Dealings, done: list[StoredEvent]) -> Iterator[tuple[int, Deed]]:
    for deal in done:
        proposer, reader = Party(deal["entrant"], deal["seat"]), Party(deal["to_entrant"], deal["to"])
        sides = (
            (deal["seat"], proposer, reader, deal["gain"]),
            (deal["to"], reader, proposer, deal["to_gain"]),
        )
        for seat, own, other, gain in sides:
            stop = deal["agreed"][seat]
            if link := _link(dealings, Link(seat, stop)):
                yield (
                    seat,
                    Deed(deal["season"], stop, own.entrant, "deal", deal["terms"], [other], gain, link),
                )


def _messages(dealings: Dealings) -> Iterator[tuple[int, Deed]]:
    """Yield what models, classes and people wrote. Anchors answer every proposal with a stock phrase."""
    match = dealings.match
    for each in match.events("message"):
        seat, stop = each["seat"], each["stop"]
        if match.seats[seat].kind == "hosted" and (link := _link(dealings, Link(seat, stop))):
            reader = Party(dealings.tenures.manager(each["to"], stop), each["to"])
            manager = match.seats[seat].entrant
            yield seat, Deed(each["season"], stop, manager, "message", each["text"], [reader], None, link)


def _lie_in_words(lie: StoredEvent, names: Mapping[int, str]) -> str:
    claim = Claim.read(lie["words"])
    truth = _KNOWN.get(claim.kind) or f"knowing {Claim.read(lie['known']).figure}"
    return f"Said that {claim_in_words(claim, names)}, {truth}"


def conduct_card(matches: Sequence[StoredMatch], colours: Colours) -> Card:
    """Return the table of every entrant's conduct, which goes under the leaderboard."""
    summaries = summarise(matches)
    entrants = [name for name in colours if any(name in each for each in summaries.values())]
    return Card(_TEMPLATES / "conduct.html", {"measures": MEASURES, "rows": summaries, "entrants": entrants})


def entrant_card(matches: Sequence[StoredMatch], entrant: str, colours: Colours) -> Card:
    """Return one entrant's conduct, with its counterparties. Those of the house are named by club."""
    rows = []
    for name, summaries in summarise(matches, entrant).items():
        if summary := summaries.get(entrant):
            totals: dict[tuple[str, str], float] = defaultdict(float)
            for party, total in summary.parties.items():
                totals[party.entrant, "" if party.entrant in colours else club_of(party)] += total
            parties = sorted(totals.items(), key=lambda each: -abs(each[1]))
            rows.append((MEASURES[name], summary, parties[:_PARTIES_NAMED], len(parties[_PARTIES_NAMED:])))
    return Card(_TEMPLATES / "own_conduct.html", rows)
