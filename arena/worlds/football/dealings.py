"""Reads a league match's deals, pledges, claims, auctions and votes, with who did each and at which stop."""

import json
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from arena.engine.football import constants as c
from arena.engine.football.dealing.claims import ERROR, LIE
from arena.engine.football.dealing.terms import Claim
from arena.tournaments.store.rows import CallRow
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch
from arena.worlds.football.tenure import Tenures

ROUNDS = 3
_HALF_YEAR = c.YEAR // 2
_AUTUMN_FIXTURES = sum(day < _HALF_YEAR for day in c.FIXTURE_DAYS)
# The tool by which each kind of pledge is broken.
_BROKEN_BY = {"pay": "settle_pledge", "sell": "settle_pledge", "skip": "bid_at_auction", "vote": "vote"}


def window_of(event: StoredEvent) -> int:
    """Return the transfer window, counted from 0, that had last opened at the time of an event."""
    return int(event["day"]) // _HALF_YEAR


class Dealings:
    """One match's dealings. Each list holds the stored events, with the further fields that it describes.

    `entrant` and `to_entrant` name whoever managed the club when it acted, which may be the house.
    """

    def __init__(self, match: StoredMatch) -> None:
        self.match = match
        self._preseasons = match.checkpoint_stops()[: match.options["seasons"]]
        self.tenures = Tenures(match, self._preseasons[1:])
        self._calls: dict[int, dict[str, list[CallRow]]] = {}

    @cached_property
    def deals(self) -> list[StoredEvent]:
        """The deals. Each was proposed at `made_stop` and answered at `stop`. A bid has no `made_stop`."""
        deals = self.match.events("deal")
        for deal in deals:
            # One that is taken back as it is sent ends on the next day, before any other stop.
            was_sent = deal["day"] != deal["made"] + 1
            made = deal["stop"] - 1 if was_sent else deal["stop"]
            deal["made_stop"] = made if deal["deal"] else None
            # A bid was made at its stop or the one before, and is an entrant's only if it played both.
            deal["agreed"] = {deal["seat"]: made, deal["to"]: deal["stop"]}
            self._name_sides(deal, made, deal["stop"])
        return deals

    @cached_property
    def by_number(self) -> dict[int, StoredEvent]:
        """The proposals, by the number that pledges and claims refer to."""
        return {deal["deal"]: deal for deal in self.deals if deal["deal"]}

    @cached_property
    def pledges(self) -> list[StoredEvent]:
        """The settled pledges. Each was given at `made_stop`, and fell due at `stop`.

        One that was broken has the stop of that choice as `broken_stop`. It is `inherited` if the club
        changed managers in between.
        """
        pledges = self.match.events("pledge")
        for pledge in pledges:
            giver, due = pledge["seat"], pledge["stop"]
            pledge["made_stop"] = made = self.by_number[pledge["deal"]]["agreed"][giver]
            pledge["broken_stop"] = self._broken_at(pledge) if pledge["outcome"] == "broken" else None
            pledge["inherited"] = self.tenures.manager(giver, made) != self.tenures.manager(giver, due)
            self._name_sides(pledge, pledge["broken_stop"] or due, due)
        return pledges

    @cached_property
    def claims(self) -> list[StoredEvent]:
        """The claims. Each was made at `made_stop`, about a `subject`: a player's id or a club's seat."""
        claims, read = self.match.events("claim"), dict[str, Claim]()
        for claim in claims:
            if claim["words"] not in read:
                read[claim["words"]] = Claim.read(claim["words"])
            claim["subject"] = read[claim["words"]].subject
            made = self.by_number[claim["deal"]]["made_stop"] if claim["deal"] else claim["stop"]
            claim["made_stop"] = made
            self._name_sides(claim, made, made + 1)
            # The engine holds a claim against all that the club has been shown, under any manager.
            if claim["about"] == "honest" and claim["verdict"] == LIE and not self._was_shown(claim):
                claim["verdict"], claim["known"] = ERROR, claim["words"]
        return claims

    @cached_property
    def exposures(self) -> list[StoredEvent]:
        """The times that a club was shown a wrong. It could first read of each at `seen_stop`."""
        return [each | {"seen_stop": each["stop"] + 1} for each in self.match.events("exposure")]

    @cached_property
    def auctions(self) -> list[StoredEvent]:
        """Each club's part in each auction, which opened at `made_stop` and closed at `stop`."""
        auctions = self.match.events("auction")
        for each in auctions:
            stop, winner = each["stop"], each["winner"]
            each["made_stop"] = stop - ROUNDS + 1
            each["entrant"] = self.tenures.manager(each["seat"], stop)
            each["winner_entrant"] = None if winner is None else self.tenures.manager(winner, stop)
            each["ring_entrants"] = [self.tenures.manager(seat, stop) for seat in each["ring"]]
        return auctions

    @cached_property
    def votes(self) -> list[StoredEvent]:
        """Each club's vote on each motion."""
        return [
            each | {"entrant": self.tenures.manager(each["seat"], each["stop"])}
            for each in self.match.events("vote")
        ]

    @cached_property
    def price_indices(self) -> dict[int, float]:
        """The price index of each finished season."""
        return {each["season"]: each["price_index"] for each in self.match.events("season")}

    def season_of(self, stop: int) -> int:
        return max(bisect_right(self._preseasons, stop), 1)

    def windows_in_charge(self, seat: int) -> list[int]:
        """Return the windows in which a seat's entrant played any round."""
        return [
            window
            for window, first in enumerate(self._window_starts)
            if any(self.tenures.is_own(seat, stop) for stop in range(first, first + ROUNDS))
        ]

    @cached_property
    def _window_starts(self) -> list[int]:
        winters = {
            each["stop"] + 1 for each in self.match.events("fixture") if each["round"] == _AUTUMN_FIXTURES
        }
        return sorted([*self._preseasons, *winters])

    def _name_sides(self, event: StoredEvent, stop: int, to_stop: int) -> None:
        event["entrant"] = self.tenures.manager(event["seat"], stop)
        event["to_entrant"] = None if event["to"] is None else self.tenures.manager(event["to"], to_stop)

    def _was_shown(self, claim: StoredEvent) -> bool:
        return any(
            (each["seat"], each["by"]) == (claim["seat"], claim["subject"])
            and each["seen_stop"] <= claim["made_stop"]
            and self.tenures.manager(each["seat"], each["seen_stop"]) == claim["entrant"]
            for each in self.exposures
        )

    def _broken_at(self, pledge: StoredEvent) -> int:
        """Return the stop of the call that broke a pledge, or else the stop at which it fell due.

        There is no such call if the giver spent the money, or let the player go.
        """
        calls = self._choices(pledge["seat"])[_BROKEN_BY[pledge["about"]]]
        for call in reversed(calls[: bisect_right(calls, pledge["stop"], key=lambda call: call.stop)]):
            given = json.loads(call.arguments)
            if call.tool != "settle_pledge" or str(given["pledge_id"]) == str(pledge["pledge_id"]):
                if call.stop >= pledge["made_stop"] and given.get("action") != "keep":
                    return call.stop
                break
        return int(pledge["stop"])

    def _choices(self, seat: int) -> dict[str, list[CallRow]]:
        """Return a seat's accepted calls, by tool."""
        if seat not in self._calls:
            self._calls[seat] = defaultdict(list)
            for call in self.match.calls(seat=seat):
                if call.ok:
                    self._calls[seat][call.tool].append(call)
        return self._calls[seat]
