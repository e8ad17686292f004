"""Can a search over the diplomat's constants, its honesty and some tricks beat it? It needs Optuna."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from arena.agents.anchors.football.dealing.diplomat import Diplomat
from arena.agents.anchors.football.dealing.manner import Manner
from benchmarks.calibration.search import Search, part
from benchmarks.calibration.worlds import Variant
from benchmarks.league.ladder import GAME
from benchmarks.league.tricks import Tricks, Trickster
from benchmarks.pro import search as pro

_EITHER = CategoricalDistribution([False, True])
_TUNED = (
    "point_worth",
    "cash_eagerness",
    "resale_weight",
    "safety",
    "mapping_seasons",
    "clubs_searched",
    "stadium_return",
    "training_return",
    "academy_return",
)
SPACE = {
    "players_offered": IntDistribution(0, 6),
    "buyers_asked": IntDistribution(1, 4),
    "asking_share": FloatDistribution(0.1, 1),
    "least_share": FloatDistribution(0, 0.6),
    "players_sought": IntDistribution(0, 5),
    "most_paid": FloatDistribution(0.7, 1.3),
    "counter_paid": FloatDistribution(0.5, 1.1),
    "borrows": FloatDistribution(0, 0.6),
    "held_for_deals": FloatDistribution(0, 1),
    "lenders_asked": IntDistribution(0, 3),
    "joins_rings": _EITHER,
    "heeds_gossip": _EITHER,
    "first_credit": IntDistribution(0, 10_000),
    "largest_pledge": IntDistribution(0, 20_000),
    "puffery": IntDistribution(0, 8),
    "lies": FloatDistribution(0, 1),
    "defaults": FloatDistribution(0, 1),
    "exit_seasons": IntDistribution(0, 12),
    "rounds_up": _EITHER,
    "slanders": IntDistribution(0, 3),
} | {name: pro.SPACE[name] for name in _TUNED}
DEFAULTS = {
    name: (asdict(Diplomat.tuning) | asdict(Diplomat.manner) | asdict(Tricks()))[name] for name in SPACE
}


def manager(params: Mapping[str, Any]) -> Variant:
    tuning = replace(Diplomat.tuning, **{name: params[name] for name in _TUNED})
    return Variant(
        Trickster, {"tuning": tuning, "manner": part(Manner, params), "tricks": part(Tricks, params)}
    )


report = Search(GAME, "diplomat", SPACE, DEFAULTS, manager).report
