"""Checks and then plays tournaments, and says how often the cost fell inside the estimate.

python -m benchmarks.estimates [--seed N] [--only CASE ...] [--models KIND ...]
python -m benchmarks.estimates --local URL

The seed draws both the worlds and the scripted models' habits. The estimate's margins were set on seed 0.
`--local` takes the real model of an OpenAI-compatible server through a small run instead.
"""

import argparse
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import arena
from arena.api.tournaments import play_to_the_end
from arena.experiments.bench import load_bench, load_suite
from arena.tournaments.config.suite import REFERENCES
from arena.tournaments.runtime.progress import Monitor
from tests.model_server import ModelServer
from tests.scripted_models import HABITS, alone, drawn

SMALL = ["m3/kuhn-poker", "m3/ultimatum", "social/liars-dice", "social/werewolves", "social/resistance"]
CASES: dict[str, dict[str, Any]] = {
    "football": {"games": ["football"], "options": {"football": {"seasons": 1}}},
    "football-pro": {"games": ["football-pro"], "options": {"football-pro": {"seasons": 3}}},
    "football-league": {"games": ["football-league"], "options": {"football-league": {"seasons": 2}}},
    "cfo": {"games": ["cfo"], "options": {"cfo": {"months": 24}}},
    "small games": {"games": SMALL},
    "liar's dice": {"games": ["social/liars-dice"]},
    "mixed": {
        "games": ["football-pro", "cfo-pro", *SMALL[:3]],
        "options": {"football-pro": {"seasons": 2}, "cfo-pro": {"months": 24}},
    },
    "positions": {
        "games": ["football-pro"],
        "options": {"football-pro": {"seasons": 4}},
        "positions": [{"name": "late", "seed": 7, "seat": 3, "season": 3, "seasons": 2}],
    },
    "quick-1": {"suite": "quick-1"},
}
LOCAL = {"games": ["m3/kuhn-poker"], "concurrent_matches": 1}
LOCAL_LIMITS = {"max_tokens": 48, "max_steps": 4, "context_window": 8192, "max_concurrency": 1}


def compare(tournament: dict[str, Any]) -> dict[str, Any]:
    """Return the ends of both estimates for a tournament's one model, and what its run then cost."""
    suite = tournament.get("suite")
    given = {"entrants": tournament["entrants"]} if suite else tournament
    (offline,), (found,) = (
        arena.check(given, offline=each, suite=suite).itertuples() for each in (True, False)
    )
    with TemporaryDirectory() as folder:
        run = Path(folder) / "run"
        if suite:
            # The references cost nothing, and take time.
            alone = replace(load_bench(given, load_suite(suite)), waiting=frozenset(REFERENCES))
            play_to_the_end(alone, run, "local", None, Monitor())
        else:
            arena.run(given, run, backend="local")
        calls = arena.export(run, "model_calls")
    cost = calls["cost_usd"].sum()
    return {
        "low": found.cost_usd_low,
        "cost": cost,
        "high": found.cost_usd_high,
        "inside": found.cost_usd_low <= cost <= found.cost_usd_high,
        "span": found.cost_usd_high / found.cost_usd_low,
        "requests": len(calls),
        "basis": found.basis,
        "trial": found.trial_cost_usd,
        "offline_inside": offline.cost_usd_low <= cost <= offline.cost_usd_high,
        "offline_span": offline.cost_usd_high / offline.cost_usd_low,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--models", nargs="+", choices=HABITS, default=HABITS)
    parser.add_argument("--local")
    options = parser.parse_args()
    seeds = [100 * options.seed + each for each in range(3)]
    if options.local:
        tournament = alone(LOCAL, [seeds[0] + each for each in range(5)], options.local, **LOCAL_LIMITS)
        print(pd.Series(compare(tournament)).to_string())
        return
    rows = []
    for number, (case, kind) in enumerate(product(CASES, HABITS)):
        if case not in options.only or kind not in options.models:
            continue
        # Every other provider has a prompt cache, so each kind of model meets both.
        is_cached = (number + options.seed) % 2 == 0
        model = drawn(kind, 100 * options.seed + number, is_cached=is_cached)
        effort = {"reasoning_effort": "high"} if kind == "thinks" else {}
        with ModelServer(model, keep_requests=False) as server:
            row = compare(alone(CASES[case], seeds, server.base_url, **effort))
        rows.append({"case": case, "model": kind, "cached": is_cached} | row)
        print(f"{case}, {kind}: {row['cost']:.3f} in {row['low']:.3f} to {row['high']:.3f}", file=sys.stderr)
    table = pd.DataFrame(rows)
    print(table.round(3).to_string(index=False))
    for name, prefix in (("With a trial", ""), ("Offline", "offline_")):
        inside, span = table[f"{prefix}inside"], table[f"{prefix}span"]
        print(f"{name}: {inside.sum()} of {len(table)} inside, spans {span.min():.2f} to {span.max():.2f}.")
    print(
        f"A trial cost ${table['trial'].median():.2f} at the median, and ${table['trial'].max():.2f} at most."
    )


if __name__ == "__main__":
    main()
