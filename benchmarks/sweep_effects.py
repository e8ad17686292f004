"""How often a sweep's intervals hold a planted effect, and how often its verdicts find one that isn't there.

python -m benchmarks.sweep_effects [TRIALS]

Each sweep has 12 cells: two models, three temperatures and two instructions. The second model is better by
one deviation of a match's noise, and the other factors do nothing. A deal's luck is three times that noise.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd

from arena.results.analysis.effects import effect_sections
from arena.results.analysis.factors import contrasts_in

FAMILY = [
    {
        "name": f"{model} {temperature} {text}",
        "model": model,
        "temperature": temperature,
        "instructions": text,
    }
    for model, temperature, text in product("ab", (0, 0.5, 1), ("", "Win."))
]
CONTRASTS = {"sweep": list(contrasts_in(FAMILY))}
IS_BETTER = np.array([cell["model"] == "b" for cell in FAMILY])
# How scores come about, and each game's seeds. With several games, each has two variants and its own unit.
DESIGNS = [
    ("normal", [3]),
    ("normal", [10]),
    ("collapses", [10]),
    ("wins", [10]),
    ("missing", [10]),
    ("normal", [2, 3, 8]),
    ("normal", [1, 1, 1, 1, 4]),
]


def draw(kind: str, deals: int, rng: np.random.Generator) -> np.ndarray:
    """Return a score for each deal and cell. The effect itself differs from deal to deal."""
    noise = rng.normal(size=(deals, len(FAMILY)))
    scores = 3 * rng.normal(size=(deals, 1)) + IS_BETTER * rng.normal(1, 0.5, (deals, 1)) + noise
    if kind == "collapses":
        return scores - 10 * (rng.random(scores.shape) < 0.05)
    if kind == "missing":
        return np.where(rng.random(scores.shape) < np.where(IS_BETTER, 0.4, 0.1), np.nan, scores)
    return (scores > 0).astype(float) if kind == "wins" else scores


def simulate(kind: str, seeds: list[int], rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for game, deals in enumerate(seeds):
        scores = draw(kind, deals, rng)
        # A game's variants share their deals, and so most of their luck.
        variants = [scores] if len(seeds) == 1 else [scores, scores + rng.normal(0, 0.2, scores.shape)]
        for (variant, own), deal, at in product(enumerate(variants), range(deals), range(len(FAMILY))):
            rows.append((game, f"{game} {variant}", deal, FAMILY[at]["name"], 10**game * own[deal, at], 1.0))
    seats = pd.DataFrame(rows, columns=["game", "played", "block", "entrant", "score", "cost_usd"])
    return effect_sections(seats.dropna(), CONTRASTS)[0].table


def true_effect(kind: str, seeds: list[int], rng: np.random.Generator) -> float:
    scores = draw(kind, 500_000, rng)
    effect = np.nanmean(scores[:, IS_BETTER]) - np.nanmean(scores[:, ~IS_BETTER])
    return float(effect if len(seeds) == 1 else effect / np.sqrt(scores.var(axis=1, ddof=1).mean()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", nargs="?", type=int, default=500)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    print("| Scores | Seeds | Holds the effect | Holds a zero | Finds the effect | Any false verdict |")
    for kind, seeds in DESIGNS:
        truth = true_effect(kind, seeds, rng)
        rows = pd.concat([simulate(kind, seeds, rng) for _ in range(trials)], keys=range(trials))
        real, null = rows[rows["factor"] == "model"], rows[rows["factor"] != "model"]
        # An interval that is withheld misses nothing.
        shares = [
            1 - ((real["low"] > truth) | (real["high"] < truth)).mean(),
            1 - ((null["low"] > 0) | (null["high"] < 0)).mean(),
            (real["verdict"] == "better").mean(),
            (null["verdict"] != "unclear").groupby(level=0).any().mean(),
        ]
        print(f"| {kind} | {seeds} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
