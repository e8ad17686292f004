"""Shares the stops of a trial among a tournament's games, by how much of the cost each is likely to be."""

from collections import defaultdict
from collections.abc import Sequence

from arena.experiments.estimates.forecast import Seats, forecast
from arena.experiments.estimates.seat_use import Use
from arena.experiments.estimates.trial import Sample
from arena.tournaments.config.file import Entrant
from arena.tournaments.plan import MatchPlan

_STOPS_IN_ALL = 24
# Of one game. The most is about a season of a long world.
_FEWEST_STOPS, _MOST_STOPS = 3, 8
# Shared among the small games whose matches must be played out, to see how long the model's are.
_STOPS_FOR_LENGTHS = 80
_MOST_GAMES = 6
_SMALLEST_SHARE = 0.03


def choose_samples(entrant: Entrant, played: Sequence[tuple[MatchPlan, Seats]]) -> list[Sample]:
    """Return the games to try an entrant on, the dearest first.

    The dearest long world and the dearest small game are always among them, and stand for those left out.

    Args:
        entrant: Who is tried.
        played: For each variant of each game, one of its matches and all its seats.
    """
    uses = [forecast(entrant, [seats]).high for _, seats in played]
    whole = Use(*map(sum, zip(*uses, strict=True)))
    # A model that thinks at length pays by the request, and any other by the prompt.
    shares = [
        (use.requests / (whole.requests or 1) + use.input_tokens / (whole.input_tokens or 1)) / 2
        for use in uses
    ]
    by_game: dict[str, float] = defaultdict(float)
    dearest: dict[str, tuple[MatchPlan, Seats]] = {}
    for share, (plan, seats) in sorted(zip(shares, played, strict=True), key=lambda each: -each[0]):
        by_game[plan.game] += share
        dearest.setdefault(plan.game, (plan, seats))
    samples: list[Sample] = []
    for game in sorted(by_game, key=lambda game: -by_game[game]):
        (plan, seats), share = dearest[game], by_game[game]
        is_new_kind = all(each.load.game.notes != seats.load.game.notes for each in samples)
        if is_new_kind or (share >= _SMALLEST_SHARE and len(samples) < _MOST_GAMES):
            # A small run is not worth a trial that is half its size.
            stops = min(share * _STOPS_IN_ALL, seats.matches * seats.load.stops / 2, _MOST_STOPS)
            if seats.load.length_depends_on_play:
                longest = max(seats.load.stops, seats.load.idle_stops)
                stops = max(stops, min(share * _STOPS_FOR_LENGTHS, seats.matches * longest / 2))
            samples.append(Sample(plan, seats.load, max(round(stops), _FEWEST_STOPS)))
    return samples
