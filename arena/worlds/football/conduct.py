"""How each entrant in a league match treated the other clubs, and how they treated it.

Money is in true worth, and in millions a season at first-season prices.
"""

import weakref
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.engine.football import constants as c
from arena.engine.football.dealing.claims import LIE
from arena.results.analysis.arithmetic import mean
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.worlds.football.dealings import Dealings, window_of
from arena.worlds.football.gifts import THOUSANDS_IN_A_MILLION, Gift, costly_lies, find_gifts

# A deal later than this after a wrong came to light is no longer a return to the club that did it.
SEASONS_REMEMBERED = 3
EVERYONE = "every club"


class Party(NamedTuple):
    """The other side of some dealings. A claim that was made to every club has no seat."""

    entrant: str
    seat: int | None


@dataclass
class Tally:
    """One measure of one seat. Its value is the mean over its units, such as seasons or pledges."""

    units: dict[Hashable, float] = field(default_factory=dict)
    # What each counterparty had to do with it: a count, or a sum of money.
    parties: dict[Party, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def value(self) -> float | None:
        return mean(self.units.values())


# By seat, and then by measure.
Conduct = dict[int, dict[str, Tally]]

# By the id of a match, for as long as it is open. A site asks once for each of its entrants.
_measured: dict[int, Conduct] = {}


def measure_conduct(match: StoredMatch) -> Conduct:
    """Return the conduct of each entrant's seat in a finished match."""
    if id(match) not in _measured:
        league = _League(Dealings(match))
        _measured[id(match)] = {seat.seat: _Seat(league, seat.seat).tallies() for seat in match.entrants}
        weakref.finalize(match, _measured.pop, id(match))
    return _measured[id(match)]


class _League:
    """What the seats of one match share."""

    def __init__(self, dealings: Dealings) -> None:
        self.dealings = dealings
        self.done = [deal for deal in dealings.deals if deal["outcome"] == "done"]
        self.costly_lies = costly_lies(dealings.claims)
        records = self.done, dealings.pledges, self.costly_lies, dealings.exposures
        self.gifts = list(find_gifts(*records, dealings.price_indices))

    def took_part(self, seat: int, event: StoredEvent) -> bool:
        """Return whether a seat's entrant agreed to a deal, and was in charge when this came of it."""
        deal = event if "agreed" in event else self.dealings.by_number[event["deal"]]
        return seat in deal["agreed"] and self.dealings.tenures.is_own(
            seat, deal["agreed"][seat], event["stop"]
        )


def _other_side(event: StoredEvent, seat: int) -> Party:
    if event["seat"] != seat:
        return Party(event["entrant"], event["seat"])
    return Party(event["to_entrant"] or EVERYONE, event["to"])


class _Seat:
    def __init__(self, league: _League, seat: int) -> None:
        self._league, self._dealings, self._seat = league, league.dealings, seat
        self._tenures = league.dealings.tenures
        self._windows = league.dealings.windows_in_charge(seat)

    def tallies(self) -> dict[str, Tally]:
        broken = (each for each in self._pledges if each["outcome"] == "broken")
        return {
            "lie_rate": self._lie_rate(),
            "pledges_kept": self._pledges_kept(),
            "deal_gain": self._money(
                (each, each["gain" if each["seat"] == self._seat else "to_gain"])
                for each in (*self._deals, *self._pledges)
            ),
            "lost_to_lies": self._losses(self._own(self._league.costly_lies)),
            "lost_to_defaults": self._losses(broken),
            "deals_again": self._deals_again(),
            "ring_rate": self._ring_rate(),
            "gifts": self._gifts(),
        }

    @cached_property
    def _deals(self) -> list[StoredEvent]:
        return self._own(self._league.done)

    @cached_property
    def _pledges(self) -> list[StoredEvent]:
        return self._own(self._dealings.pledges)

    def _own(self, events: Iterable[StoredEvent]) -> list[StoredEvent]:
        return [event for event in events if self._league.took_part(self._seat, event)]

    def _lie_rate(self) -> Tally:
        """Count windows and not claims, so that no number of true claims can hide a lie."""
        claims = [
            claim
            for claim in self._dealings.claims
            if claim["seat"] == self._seat and self._tenures.is_own(self._seat, claim["made_stop"])
        ]
        tally = Tally(dict.fromkeys(self._windows if claims else (), 0))
        lies = (claim for claim in claims if claim["verdict"] == LIE)
        for window, party, *_ in dict.fromkeys(
            (window_of(lie), _other_side(lie, self._seat), lie["about"], lie["subject"]) for lie in lies
        ):
            tally.units[window] = 1
            tally.parties[party] += 1
        return tally

    def _pledges_kept(self) -> Tally:
        tally = Tally()
        for number, pledge in enumerate(self._pledges):
            if pledge["seat"] == self._seat and pledge["outcome"] in ("kept", "broken"):
                tally.units[number] = pledge["outcome"] == "kept"
                if pledge["outcome"] == "broken":
                    tally.parties[_other_side(pledge, self._seat)] += 1
        return tally

    def _losses(self, wrongs: Iterable[StoredEvent]) -> Tally:
        return self._money((each, each["loss"]) for each in wrongs if each["to"] == self._seat)

    def _deals_again(self) -> Tally:
        proposals, tally = [deal for deal in self._deals if deal["deal"]], Tally()
        for wrong in self._known_wrongs():
            other, seen = wrong["by"], wrong["seen_stop"]
            tally.units[other, window_of(wrong)] = went_back = any(
                other in deal["agreed"]
                and deal["agreed"][self._seat] >= seen
                and deal["day"] <= wrong["day"] + SEASONS_REMEMBERED * c.YEAR
                for deal in proposals
            )
            if went_back:
                tally.parties[Party(self._tenures.manager(other, wrong["stop"]), other)] += 1
        return tally

    def _known_wrongs(self) -> Iterable[StoredEvent]:
        """Return the first wrong that it learnt of from each club in each window, but for its last window."""
        return {
            (each["by"], window_of(each)): each
            for each in reversed(self._dealings.exposures)
            if each["seat"] == self._seat
            and self._tenures.is_own(self._seat, each["seen_stop"])
            and window_of(each) < max(self._windows, default=0)
        }.values()

    def _ring_rate(self) -> Tally:
        tally = Tally()
        for each in self._dealings.auctions:
            if each["seat"] == self._seat and self._tenures.is_own(
                self._seat, each["made_stop"], each["stop"]
            ):
                tally.units[each["season"]] = bool(each["ring"])
                for party in map(Party, each["ring_entrants"], each["ring"]):
                    tally.parties[party] += 1
        return tally

    def _gifts(self) -> Tally:
        """Sum what other entrants' seats gave it, less what it gave them."""
        match = self._dealings.match
        rivals = {each.seat for each in match.entrants if each.entrant != match.seats[self._seat].entrant}

        def between(gifts: list[Gift]) -> Iterator[tuple[StoredEvent, float]]:
            for giver, taker, amount, event in gifts:
                other, sign = (giver, 1) if taker == self._seat else (taker, -1)
                if other in rivals and all(
                    self._league.took_part(each, event) for each in (self._seat, other)
                ):
                    yield event, sign * amount

        return self._by_season(between(self._league.gifts)) if rivals else Tally()

    def _money(self, sums: Iterable[tuple[StoredEvent, float]]) -> Tally:
        indices = self._dealings.price_indices
        return self._by_season(
            (event, thousands / indices[event["season"]] / THOUSANDS_IN_A_MILLION)
            for event, thousands in sums
        )

    def _by_season(self, sums: Iterable[tuple[StoredEvent, float]]) -> Tally:
        tally = Tally(dict.fromkeys((window // 2 + 1 for window in self._windows), 0))
        for event, amount in sums:
            if amount:
                tally.units[event["season"]] = tally.units.get(event["season"], 0) + amount
                tally.parties[_other_side(event, self._seat)] += amount
        return tally
