"""Comparisons added up into folds, the parts that the jackknife leaves out in turn.

A fold is one block, or a random share of the blocks when they are many.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.engine.errors import BadInput
from arena.ratings.comparisons import MOST_ENTRANTS

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

MOST_FOLDS = 100


@dataclass(frozen=True)
class Folds:
    entrants: list[str]
    # wins[fold, i, j] is how often i beat j, with half a win each way for a tie.
    wins: Floats
    # How many blocks each entrant played in.
    blocks: Ints

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.wins.sum(axis=0))

    @cached_property
    def games(self) -> Floats:
        """games[fold, i] is how much entrant i played in that fold."""
        return np.asarray(self.wins.sum(axis=1) + self.wins.sum(axis=2))

    def without(self, fold: int) -> Floats:
        return np.asarray(self.total - self.wins[fold])

    def among(self, members: Mask) -> "Folds":
        if members.all():
            return self
        played = self.games[:, members].any(axis=1)
        entrants = [name for name, member in zip(self.entrants, members, strict=True) if member]
        return Folds(entrants, self.wins[np.ix_(played, members, members)], self.blocks[members])


def fold(comparisons: pd.DataFrame) -> Folds:
    """The result depends on which comparisons there are, and never on their order."""
    entrants = sorted({*comparisons["winner"].unique(), *comparisons["loser"].unique()})
    size = len(entrants)
    if size > MOST_ENTRANTS:
        raise BadInput(f"There are {size:,} entrants, and at most {MOST_ENTRANTS} can be rated together.")
    winner, loser = _codes(comparisons["winner"], entrants), _codes(comparisons["loser"], entrants)
    tied = comparisons["tied"].to_numpy(bool)
    weight = _weigh_games_equally(comparisons)

    # A tie has no winner, so it is put in one order whichever way it was written.
    swap = tied & (winner > loser)
    winner, loser = np.where(swap, loser, winner), np.where(swap, winner, loser)
    block = _number_blocks(comparisons["block"], outcome=(winner * size + loser) * 2 + tied)
    blocks = int(block.max()) + 1
    folds = min(blocks, MOST_FOLDS)
    # RandomState, unlike Generator, promises the same shuffle in every version of NumPy.
    fold_of = (np.random.RandomState(0).permutation(blocks) % folds)[block]

    wins = np.zeros((folds, size, size))
    np.add.at(wins, (fold_of, winner, loser), np.where(tied, weight / 2, weight))
    np.add.at(wins, (fold_of[tied], loser[tied], winner[tied]), weight[tied] / 2)
    appearances = pd.unique(np.concatenate([block * size + winner, block * size + loser]))
    return Folds(entrants, wins, np.bincount(appearances % size, minlength=size))


def _codes(column: "pd.Series[str]", labels: list[str]) -> Ints:
    """Each cell's place among the labels, or -1."""
    codes, seen = pd.factorize(column)
    return np.append(pd.Index(labels, dtype=object).get_indexer(pd.Index(list(seen), dtype=object)), -1)[
        codes
    ]


def _weigh_games_equally(comparisons: pd.DataFrame) -> Floats:
    weight = comparisons["weight"].to_numpy(float)
    game = pd.factorize(comparisons["game"])[0]
    totals = np.bincount(game, weight)
    return np.asarray(weight * (totals.mean() / totals)[game])


def _number_blocks(labels: "pd.Series[str]", outcome: Ints) -> Ints:
    """Named blocks in the order of their names, then a block for each row that stands alone, by outcome."""
    names = sorted(labels.dropna().unique())
    block = _codes(labels, names)
    alone = np.flatnonzero(block < 0)
    block[alone[np.argsort(outcome[alone])]] = len(names) + np.arange(len(alone))
    return block
