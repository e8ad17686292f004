"""What a player is worth to this club, in money: strength added and resale, less wages."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from arena.agents.anchors.football.expert.appraisal import HORIZON, Appraised, Floats, Projected, project
from arena.engine.football import constants as c

# The share of fixtures that a rotated squad gives each position's best player, second best, and so on.
_PLAYING_TIME = np.array(
    [
        [0.80, 0.20, 0, 0, 0, 0, 0, 0],
        [0.75, 0.72, 0.66, 0.60, 0.52, 0.40, 0.17, 0.05],
        [0.75, 0.72, 0.66, 0.60, 0.52, 0.40, 0.17, 0.05],
        [0.75, 0.66, 0.52, 0.30, 0.10, 0, 0, 0],
    ]
)
_POSITIONS = np.arange(len(c.POSITIONS))[:, None, None]
_DEPTH = _PLAYING_TIME.shape[1]
# A gap in the squad is as bad as a player this far below the first eleven: now, and in later seasons, when
# there will have been time to fill it.
_GAP_BELOW = np.array([22.0, 12, 8, 6])
_PATIENCE = np.array([1, 0.95, 0.85, 0.75])
RESALE = c.SQUAD_WORTH / 100


@dataclass(frozen=True)
class Outlook:
    squad: Appraised
    training_level: int
    seasons_left: int
    # The share of the present season still to be played.
    season_to_go: float
    # What a point of ability in every fixture of a season is worth paying, and what a unit of wages weighs.
    point_worth: float
    wage_weight: float
    # What a unit of market value is worth at the end of the horizon.
    resale_weight: float

    def project(self, players: Appraised) -> Projected:
        """Return the players with what this club would make of them, unless they have that already."""
        if isinstance(players, Projected):
            return players
        return project(players, self.training_level, self._seasons)

    def worth_signing(self, candidates: Appraised) -> Floats:
        """Return the most that each player is worth paying for."""
        players = self.project(candidates)
        resale = players.resale if self.seasons_left else players.resale * c.QUICK_RESALE_BID / 100
        lines = self._lines[players.position]
        # He takes his rank, and everyone below it moves down by one.
        joined = np.maximum(lines[:, :, 1:-1], np.minimum(lines[:, :, :-2], players.abilities[:, :, None]))
        return self._worth(players, joined - lines[:, :, 1:-1], resale)

    def worth_keeping(self) -> Floats:
        """Return the least that each player of the squad is worth selling for."""
        return self._worth_keeping

    def for_a_loan(self) -> "Outlook":
        """Return the outlook for a player who comes or goes for the rest of this season only."""
        return replace(self, squad=self.squad.shifted(0), seasons_left=0, resale_weight=0)

    def plus(self, players: Appraised) -> "Outlook":
        """Return the outlook once these players have come."""
        return replace(self, squad=self._squad.plus(self.project(players)))

    def without(self, player_id: int) -> "Outlook":
        """Return the outlook once a player has left."""
        return replace(self, squad=self._squad.take((self.squad.id != player_id).nonzero()[0]))

    @cached_property
    def _worth_keeping(self) -> Floats:
        squad = self._squad
        lines = self._lines[squad.position]
        ranks = lines[:, :, 1:-1]
        # Without him, everyone from his rank down moves up by one.
        moved_up = np.where(ranks > squad.abilities[:, :, None], ranks, lines[:, :, 2:])
        return self._worth(squad, ranks - moved_up, squad.resale)

    def _worth(self, players: Appraised, gains: Floats, resale: Floats) -> Floats:
        weights, seasons_paid = _weights(self._seasons, self.season_to_go)
        gains *= _PLAYING_TIME[players.position, None]
        points = np.add.reduce(np.add.reduce(gains, axis=2) * weights, axis=1)
        wages = self.wage_weight * players.wage * seasons_paid
        worth: Floats = (
            self.point_worth * points - wages + self.resale_weight * resale * _PATIENCE[self._seasons - 1]
        )
        return worth

    @property
    def _seasons(self) -> int:
        return min(HORIZON, self.seasons_left + 1)

    @cached_property
    def _squad(self) -> Projected:
        return self.project(self.squad)

    @cached_property
    def _lines(self) -> Floats:
        """The squad's abilities by position, season and rank. Rank 0 is infinite, to lie above the best."""
        squad, seasons = self._squad, self._seasons
        level = np.sort(squad.ability)[-11:].sum() / 11
        # Each position's line holds every player, and those of other positions sort to its end.
        lines = np.empty((len(_POSITIONS), seasons, len(squad) + _DEPTH + 2))
        lines[:, :, 0] = np.inf
        lines[:, :, 1 : _DEPTH + 2] = level - _GAP_BELOW[:seasons, None]
        lines[:, :, _DEPTH + 2 :] = np.where(squad.position == _POSITIONS, squad.abilities.T, -np.inf)
        lines.sort()
        return lines[:, :, : -_DEPTH - 3 : -1].copy()


@cache
def _weights(seasons: int, season_to_go: float) -> tuple[Floats, float]:
    """Return how much each season ahead counts, and all of them together."""
    weights: Floats = _PATIENCE[:seasons] * np.array([season_to_go, *[1] * (seasons - 1)])
    return weights, weights.sum()
