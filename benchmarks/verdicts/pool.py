"""Real worlds of `football-pro`, played once, from which the trials draw."""

from collections.abc import Mapping, Sequence

import pandas as pd

from arena.agents.anchors.football.pro.expert import Expert
from arena.engine import Stream
from arena.engine.football.constants import CLUBS
from arena.tournaments.referee.trial import Trial
from benchmarks.calibration.ablations import ABLATIONS
from benchmarks.calibration.worlds import Manager, Setting, Variant, play_all

GAME, SEASONS = "football-pro", 20
FIELD: dict[str, Manager] = {"oracle": "oracle", "expert": "expert"} | {
    name: Variant(Expert, {"skills": classic.skills}) for name, classic in ABLATIONS.items()
}
# It sits in every world, and is rated only where two identical entrants are wanted.
TWIN = "twin"
MANAGERS = FIELD | {TWIN: "expert"}
SEASON_FACTS = ["season", "seat", "position", "out", "out_day", "revived"]


def play(seeds: Sequence[int], managers: Mapping[str, Manager] = MANAGERS) -> pd.DataFrame:
    """A row for each world, seat and season, with the seat's final score. The house's seats are there too."""
    seatings = [
        dict(zip(Stream(seed, "seating").permutation(CLUBS).tolist(), managers, strict=False))
        for seed in seeds
    ]
    settings = [
        Setting(seed, SEASONS, [managers.get(seated.get(seat, "")) for seat in range(CLUBS)], GAME)
        for seed, seated in zip(seeds, seatings, strict=True)
    ]
    worlds = zip(seeds, seatings, play_all(settings, _seasons), strict=True)
    return pd.concat(
        rows.assign(world=seed, entrant=rows["seat"].map(seated)) for seed, seated, rows in worlds
    )


def _seasons(trial: Trial) -> pd.DataFrame:
    rows = [
        [*(event[name] for name in SEASON_FACTS), trial.outcomes[event["seat"]].score]
        for event in trial.events
        if event.kind == "season"
    ]
    return pd.DataFrame(rows, columns=[*SEASON_FACTS, "score"])
