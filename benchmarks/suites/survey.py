"""Which games part a planted field for the fewest tokens?"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.agents.anchors import anchors_for
from arena.engine.registry import all_games
from arena.tournaments.config.suite import Suite
from benchmarks.suites.field import SKILLS, skill_of
from benchmarks.suites.playing import measures, play

_SMALL_DEALS = 40
_STRENGTHS = (0.25, 0.75)


def small_games(seeds: Sequence[int]) -> None:
    _report(list(_small_tasks()), seeds[0])


def _small_tasks() -> Iterator[dict[str, Any]]:
    for name, game in all_games().items():
        if game.suite in ("social", "m3") and skill_of(name) in SKILLS:
            best = "strong" if "strong" in anchors_for(game) else "heuristic"
            options = {"talk": False} if "talk" in game.options.model_fields else {}
            task = {"name": name, "game": name, "options": options, "house": best, "best": best}
            yield task | {"deals": _SMALL_DEALS, "skills": {skill_of(name): "score"}}


def long_worlds(seeds: Sequence[int]) -> None:
    pro = {"game": "football-pro", "best": "expert", "skills": {"management": "score", "memory": "trust"}}
    league = {"game": "football-league", "best": "diplomat", "skills": {"dealing": "score"}}
    cfo = {"game": "cfo-pro", "best": "heuristic", "skills": {"planning": "score"}}
    late = {"options": {"seasons": 6}, "position": {"season": 5}}
    tasks = [
        *(pro | {"name": f"pro, {n} seasons", "options": {"seasons": n}, "deals": 8} for n in (2, 4)),
        pro | late | {"name": "pro, seasons 5 and 6", "deals": 8},
        league | {"name": "league, 2 seasons", "options": {"seasons": 2}, "deals": 8},
        league | late | {"name": "league, seasons 5 and 6", "deals": 8},
        *(cfo | {"name": f"cfo, {n} months", "options": {"months": n}, "deals": 40} for n in (24, 48, 132)),
        *(
            cfo
            | {"name": f"cfo, year 3 of {n // 12}", "options": {"months": n}, "deals": 40}
            | {"position": {"season": 3, "seasons": 1}}
            for n in (36, 48)
        ),
    ]
    _report(tasks, seeds[0])


def _report(tasks: list[dict[str, Any]], first_seed: int) -> None:
    """Print, for each measure, the tokens that part a weak player from a good one by a standard error."""
    revisions = {task["game"]: all_games()[task["game"]].rules_version for task in tasks}
    keys = {"name": "survey", "player_version": 1, "revisions": revisions, "first_seed": first_seed}
    suite = Suite.model_validate(keys | {"tasks": tasks})
    players = [{"strengths": dict.fromkeys(SKILLS, strength)} for strength in _STRENGTHS]
    random, best, weak = play(suite, ["random", "best", players[0]])
    (good,) = play(suite, players[1:], is_metered=True)
    rows = []
    for one, other in zip(*(measures(suite, own, random, best) for own in (weak, good)), strict=True):
        gaps, scale = np.subtract(other.own, one.own), np.subtract(one.best, one.random)
        tokens = np.mean([deal.bill.tokens for deal in good[one.task]])
        deals = gaps.var(ddof=1) / gaps.mean() ** 2 if min(gaps.mean(), scale.mean()) > 0 else np.inf
        points = (
            (100 * gaps.mean() / scale.mean(), 100 * gaps.std() / scale.mean()) if scale.mean() else (0, 0)
        )
        rows.append((one.skill, deals * tokens, one.task, tokens, *points))
    print(f"\n{'Skill':13}{'Task':32}{'Tokens a deal':>14}{'Gap':>6}{'Noise':>7}{'Tokens to part':>16}")
    for skill, cost, task, tokens, gap, noise in sorted(rows):
        print(f"{skill:13}{task:32}{tokens:14,.0f}{gap:6.0f}{noise:7.0f}{cost:16,.0f}")
