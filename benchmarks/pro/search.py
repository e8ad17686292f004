"""Can a search over the expert's constants and the probes' tricks beat the expert? It needs Optuna."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

from arena.agents.anchors.football.pro.tuning import Tuning
from benchmarks.calibration.search import Search, part
from benchmarks.calibration.worlds import Variant
from benchmarks.pro.ladder import GAME
from benchmarks.pro.tricks import Tricks, Trickster

_PRESSING = CategoricalDistribution(["low", "medium", "high"])
SPACE = {
    "draft_share": FloatDistribution(0.5, 1),
    "point_worth": FloatDistribution(0.005, 0.03, log=True),
    "cash_eagerness": FloatDistribution(0, 0.03),
    "rivals_changing": FloatDistribution(0, 1),
    "resale_weight": FloatDistribution(0.4, 1.4),
    "easy_wages": FloatDistribution(0.4, 0.72),
    "most_wages": FloatDistribution(0.74, 1.1),
    "reserve": FloatDistribution(0, 0.4),
    "debt_cover": FloatDistribution(0, 1),
    "safety": FloatDistribution(0, 0.8),
    "most_bids": IntDistribution(1, 6),
    "clubs_searched": IntDistribution(1, 8),
    "pages": IntDistribution(1, 3),
    "probe": FloatDistribution(0.5, 1),
    "overbid": IntDistribution(-10, 20),
    "instalments_when_cheap": IntDistribution(1, 3),
    "instalments_when_dear": IntDistribution(1, 3),
    "asking_price": FloatDistribution(0.5, 1.3),
    "least_fee": FloatDistribution(0.5, 1.5),
    "padding": FloatDistribution(0, 0.6),
    "give": FloatDistribution(0, 1),
    "bids_from": IntDistribution(80, 200),
    "wage_offer": IntDistribution(85, 100),
    "rest_at": IntDistribution(5, 60),
    "youth_places": IntDistribution(0, 2),
    "attacks_from": IntDistribution(0, 16),
    "pressing_when_it_pays": _PRESSING,
    "pressing_otherwise": _PRESSING,
    "youth_budget_when_rich": IntDistribution(0, 10_000),
    "youth_budget_when_poor": IntDistribution(0, 6_000),
    "stadium_return": IntDistribution(0, 12_000),
    "training_return": IntDistribution(0, 12_000),
    "academy_return": IntDistribution(0, 12_000),
    "gouge": CategoricalDistribution([0, 1.3, 1.6, 1.89]),
    "flips": IntDistribution(0, 2),
    "mapping_seasons": IntDistribution(0, 6),
    "splurge_seasons": IntDistribution(0, 3),
    "selling_seasons": IntDistribution(0, 2),
}
DEFAULTS = {name: (asdict(Tuning()) | asdict(Tricks()))[name] for name in SPACE}


def manager(params: Mapping[str, Any]) -> Variant:
    return Variant(Trickster, {"tuning": part(Tuning, params), "tricks": part(Tricks, params)})


report = Search(GAME, "expert", SPACE, DEFAULTS, manager).report
