"""What one seat of one match will take of a model: from a pilot run if there is one, else from a script."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from arena.agents import Usage
from arena.agents.memory.tokens import count_tokens
from arena.agents.models.pricing import cost_of
from arena.engine import Game
from arena.engine.registry import find_game
from arena.experiments.estimates.forecast import Seats, forecast
from arena.experiments.estimates.seat_load import load_of_seat
from arena.tournaments.config.file import Entrant
from arena.tournaments.store.reader import Run
from arena.tournaments.store.rows import Pace
from arena.tournaments.store.stored_match import StoredMatch

ASSUMED_SECONDS = 5


@dataclass(frozen=True)
class Seat:
    requests: float
    tokens: float
    seconds: float
    # NaN without a known price.
    cost_usd: float


def guess_seat(entrant: Entrant, game: Game, options: dict[str, Any]) -> Seat:
    """Estimate what a seat takes, as the geometric mean of the ends that `arena check --offline` gives."""
    if not (entrant.model or entrant.price):
        return Seat(0, 0, 0, np.nan)
    guess = forecast(entrant, [Seats(load_of_seat(game, options), 1)])
    figures = [
        (end.requests, end.input_tokens + end.output_tokens, end.cost_usd) for end in (guess.low, guess.high)
    ]
    requests, tokens, cost = np.sqrt(np.prod(figures, axis=0))
    return Seat(requests, tokens, requests * ASSUMED_SECONDS, cost)


class Pilot:
    def __init__(self, run: Run) -> None:
        self._models = {name: entrant.get("model") for name, entrant in run.entrants().items()}
        self._matches = list(run.finished())
        self._paces = run.paces()

    def seat(self, entrant: Entrant, game: Game, variant: str, options: dict[str, Any]) -> Seat | None:
        """Return what a seat took in the pilot, or None if this entrant's model finished no such match."""
        played = [match for match in self._matches if match.game == game.name]
        alike = [match for match in played if match.variant == variant] or played
        seats = [
            self._scaled(entrant, match, row.seat, game, options)
            for match in alike
            for row in match.entrants
            if row.entrant == entrant.name
            and row.status != "withdrawn"
            and any((match.id, row.seat, first) in self._paces for first in (True, False))
        ]
        if not seats or self._models[entrant.name] != entrant.model:
            return None
        return Seat(*np.mean(seats, axis=0))

    def _scaled(
        self, entrant: Entrant, match: StoredMatch, seat: int, game: Game, options: dict[str, Any]
    ) -> list[float]:
        """Scale a pilot's seat up to a full match.

        The first stop, such as a draft, comes once. The rest grow in size as a script's do.
        """
        first, later = (self._paces.get((match.id, seat, first), Pace()) for first in (True, False))
        more = longer = 1.0
        if (match.revision, match.options) != (game.rules_version, options):
            pilot = find_game(match.game, match.revision)
            short, full = load_of_seat(pilot, match.options), load_of_seat(game, options)
            more = max(full.stops - 1, 1) / max(short.stops - 1, 1)
            before, after = pilot.options.model_validate(match.options), game.options.model_validate(options)
            if pilot.seasons(before) != game.seasons(after):
                # In so short a match, chance decides too much of how often a script is woken.
                more = (game.most_stops(after) - 1) / max(pilot.most_stops(before) - 1, 1)
            longer = full.later_opening(entrant) / short.later_opening(entrant)
        notes = _notes_to_come(entrant, match, seat, more) * later.requests
        added = later.input_tokens * (longer - 1) + notes
        return [
            first.requests + more * later.requests,
            first.tokens + more * (later.tokens + added),
            first.seconds + more * later.seconds,
            _cost(first) + more * (_cost(later) + _cost_of_input(entrant, later, added)),
        ]


def _notes_to_come(entrant: Entrant, match: StoredMatch, seat: int, more: float) -> float:
    """Return the tokens that the mean prompt gains, if notes grow at the pilot's pace until they are full."""
    sizes = [count_tokens(turn.memory) for turn in match.turns(seat=seat)]
    if len(sizes) < 2 or more <= 1:
        return 0
    growth = max(sizes[-1] - sizes[0], 0) / (len(sizes) - 1)
    ahead = sizes[-1] + growth * np.arange(1, round(len(sizes) * (more - 1)) + 1)
    return fmean([*sizes, *np.minimum(ahead, max(entrant.memory_tokens, sizes[-1]))]) - fmean(sizes)


def _cost(pace: Pace) -> float:
    return np.nan if pace.cost_usd is None else pace.cost_usd


def _cost_of_input(entrant: Entrant, pace: Pace, tokens: float) -> float:
    """Price these input tokens as the pilot's mean prompt is priced, with its share of cached ones."""
    if not pace.input_tokens:
        return 0
    prompt = Usage(pace.input_tokens // pace.requests, pace.cached_tokens // pace.requests, 0)
    return (cost_of(entrant, prompt) or 0) * tokens / max(prompt.input_tokens, 1)
