"""Does a league of house clubs look like real football, and is every seat as good as another?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from arena.engine.football import constants as c
from arena.tournaments.referee.trial import Trial
from benchmarks.calibration.worlds import Setting, play_all

_WINTER = 6 * c.MONTH


def report(seeds: Sequence[int], game: str = "football") -> None:
    worlds = play_all([Setting(seed, 20, [], game) for seed in seeds], measure)
    print(f"\nRealism, house clubs, 20 seasons\n  {'':44}{'mean':>8}{'lowest':>8}{'highest':>8}")
    for name in worlds[0]:
        values = [world[name] for world in worlds]
        print(f"  {name:44}{np.mean(values):8.2f}{min(values):8.2f}{max(values):8.2f}")

    equals = play_all([Setting(seed, 20, ["heuristic"] * c.CLUBS, game) for seed in seeds], _seats)
    scores, stops = np.array(equals).transpose(1, 0, 2)
    by_seat, chance = scores.mean(axis=0), stats.friedmanchisquare(*scores.T).pvalue
    print("\nSixteen heuristic managers")
    print(f"  stops: mean {stops.mean():.0f}, from {stops.min():.0f} to {stops.max():.0f}")
    print(f"  scores: deviation {scores.std():.1f}; seats' means {by_seat.min():.1f} to {by_seat.max():.1f}")
    print(f"  chance of such a spread if no seat has an edge (Friedman's test): {chance:.2f}")


def measure(trial: Trial) -> dict[str, float]:
    def of_kind(kind: str) -> list[Any]:
        return [event for event in trial.events if event.kind == kind]

    home, away = np.array([(game.home_goals, game.away_goals) for game in of_kind("fixture")]).T
    seasons = of_kind("season")
    champions = [season for season in seasons if season.position == 1]
    ability = np.array([season.mean_ability for season in seasons]).reshape(-1, c.CLUBS).mean(axis=1)
    trades = [deal for deal in of_kind("transfer") if deal.buyer is not None and deal.seller is not None]
    windows = {(deal.season, deal.day % c.YEAR >= _WINTER) for deal in trades}
    figures = {
        "goals a match": np.mean(home + away),
        "home wins, %": 100 * np.mean(home > away),
        "draws, %": 100 * np.mean(home == away),
        "champions' points a game": np.mean([season.points for season in champions]) / c.ROUNDS,
        "median wages, % of revenue": 100
        * np.median([season.wage_bill / season.revenue for season in seasons]),
        "clubs that win a title": len({season.seat for season in champions}),
        "sackings and insolvencies a season": len(of_kind("dismissal")) / len(champions),
        "windows with a trade between clubs, %": 100 * len(windows) / (2 * len(champions)),
        "ability's furthest drift from season 3, %": 100 * np.abs(ability[2:] / ability[2] - 1).max(),
    }
    return {name: float(figure) for name, figure in figures.items()}


def _seats(trial: Trial) -> tuple[list[float], list[int]]:
    return [end.score for end in trial.outcomes], [tally.stops for tally in trial.tallies]
