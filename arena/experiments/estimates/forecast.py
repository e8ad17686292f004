"""Gives a range for what an entrant's seats will take, from its trial if it had one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal, NamedTuple

from arena.agents.models.pricing import cost_of
from arena.experiments.estimates.habits import (
    Habits,
    SeenStop,
    assumed_habits,
    measured_habits,
    steady_stops,
)
from arena.experiments.estimates.seat_load import SeatLoad
from arena.experiments.estimates.seat_use import Use, use_of_seat
from arena.tournaments.config.file import Entrant

# What a range rests on: a trial that was enough, one that left it wider than `_SPAN`, or no trial.
Basis = Literal["measured", "partly measured", "assumed"]

# A measured range is widened to span this factor, since a few stops are a small sample of a model's play.
_SPAN = 2.99
# It is widened each way by at least this factor, even if the length of its matches is in much doubt.
_LEAST_MARGIN = 1.25
# A long world's range allows for seats that end early by this factor. An earlier end is told apart.
_EARLY_END = 1.25
_ENOUGH_STOPS = 3
# One match places a model between the idle seat and the script to within this share of the gap.
_DOUBT_OF_A_MATCH = 0.3


class Seats(NamedTuple):
    """An entrant's seats in one variant of one game."""

    load: SeatLoad
    # How many matches' worth it plays.
    matches: float
    # False for positions and forks, which begin after the first stop.
    is_from_start: bool = True
    # How many seats of such a match are hosted.
    speakers: float = 1

    def use(self, entrant: Entrant, habits: Habits, *, idle: bool = False) -> Use:
        """Return what they take over as many stops as the house's script meets, or an `idle` seat."""
        if not self.is_from_start:
            habits = replace(habits, stops={**habits.stops, "first": habits.stops["usual"]})
        stops = self.load.idle if idle else self.load.played
        return use_of_seat(self.load, stops, entrant, habits, self.speakers).times(self.matches)


class Forecast(NamedTuple):
    low: Use
    high: Use
    basis: Basis
    # The low end if its seats end as early as idle ones do, as when a manager is dismissed.
    if_out_early: Use


def forecast(
    entrant: Entrant,
    seats: Sequence[Seats],
    seen: Sequence[SeenStop] = (),
    lengths: Mapping[str, Sequence[float]] = {},
) -> Forecast:
    """Return the range of what `seats` take of an entrant.

    Args:
        entrant: Who plays them.
        seats: Its seats in each variant of each game.
        seen: The stops that its trial played.
        lengths: By game, the length of each match that its trial played out: 0 for an idle seat's, and 1 for
            the script's.
    """
    seen = [stop for stop in seen if stop.is_whole or stop.requests]
    long_worlds = {each.load.game.name for each in seats if each.load.game.notes}
    low = high = early = Use()
    for each in seats:
        game = each.load.game
        alike = [stop for stop in seen if (stop.game in long_worlds) == game.notes]
        terse, wordy, doubt = _habits(each.load, entrant, alike, seen)
        least, most = (
            _by_length(each, entrant, habits, lengths.get(game.name, ())) for habits in (terse, wordy)
        )
        early = early.plus(least[0].times(1 / doubt))
        lasting = Use(*map(max, least[0], least[1].times(1 / _EARLY_END))) if game.notes else least[0]
        low, high = low.plus(lasting.times(1 / doubt)), high.plus(most[1].times(doubt))
    if not any(stop.requests for stop in seen):
        return Forecast(low, high, "assumed", early)
    low, high, early = (_as_charged(use, entrant, seen) for use in (low, high, early))
    span = high.cost_usd / low.cost_usd if low.cost_usd > 0 else high.input_tokens / max(low.input_tokens, 1)
    margin = math.sqrt(_SPAN / max(span, 1))
    basis: Basis = "measured" if margin >= _LEAST_MARGIN else "partly measured"
    margin = max(margin, _LEAST_MARGIN)
    return Forecast(low.times(1 / margin), high.times(margin), basis, early.times(1 / margin))


def _by_length(seats: Seats, entrant: Entrant, habits: Habits, lengths: Sequence[float]) -> list[Use]:
    """Return what `seats` take if their matches are short, and if they are long."""
    idle, played = (seats.use(entrant, habits, idle=each) for each in (True, False))
    ends = [idle, played]
    if lengths:
        doubt = _DOUBT_OF_A_MATCH / math.sqrt(len(lengths))
        places = (min(max(fmean(lengths) + each, 0), 1) for each in (-doubt, doubt))
        ends = [idle.times(1 - place).plus(played.times(place)) for place in places]
    return [Use(*map(min, *ends)), Use(*map(max, *ends))]


def _habits(
    load: SeatLoad, entrant: Entrant, alike: Sequence[SeenStop], seen: Sequence[SeenStop]
) -> tuple[Habits, Habits, float]:
    """Return the habits behind each end of a game's range, and the factor by which too few stops widen it.

    A game with too few stops of its own takes those of the games that are `alike`.
    """
    own = [stop for stop in alike if stop.game == load.game.name and stop.is_whole]
    pooled = [stop for stop in alike if stop.is_whole and stop.briefed.kind != "first"]
    sample = own if _later(own) >= min(_ENOUGH_STOPS, len(pooled)) else pooled
    if _later(sample) and any(stop.requests for stop in sample):
        habits = measured_habits(sample)
        return habits, habits, max(_ENOUGH_STOPS / _later(sample), 1)
    terse, wordy = assumed_habits(load, entrant)
    if not (requests := [request for stop in seen for request in stop.requests]):
        return terse, wordy, 1
    # The size of its replies is known, but not how many a stop takes.
    reply = fmean(request.usage.output_tokens for request in requests)
    rate = measured_habits(seen).tokens_per_byte
    most = max([wordy.stops["usual"].requests, *(len(stop.requests) for stop in alike)])
    return (
        replace(terse, stops=steady_stops(load, 1, reply), tokens_per_byte=rate),
        replace(wordy, stops=steady_stops(load, most, reply), tokens_per_byte=rate),
        _LEAST_MARGIN,
    )


def _later(stops: Sequence[SeenStop]) -> int:
    return sum(stop.briefed.kind != "first" for stop in stops)


def _as_charged(use: Use, entrant: Entrant, seen: Sequence[SeenStop]) -> Use:
    """Correct the cost by what the trial was charged, which may be another tier's or a gateway's price."""
    requests = [request for stop in seen for request in stop.requests if request.charged_usd is not None]
    charged = sum(request.charged_usd or 0 for request in requests)
    if listed := sum(cost_of(entrant, request.usage) or 0 for request in requests):
        return use._replace(cost_usd=use.cost_usd * charged / listed)
    if tokens := sum(request.usage.input_tokens + request.usage.output_tokens for request in requests):
        return use._replace(cost_usd=(use.input_tokens + use.output_tokens) * charged / tokens)
    return use
