"""Compares entrants by what they earned over all their rivals, where one's gain is not the other's loss.

In such a game, outscoring the rival at the table rewards spite: always defecting never loses a prisoner's
dilemma, and earns least. Seats are told to earn all that they can, so that is what is rated.
"""

import numpy as np
import pandas as pd

from arena.ratings.comparisons import DEAL, check_size, join
from arena.ratings.folds import Floats, Ints

_ROUNDING = 9


def has_earnings(seats: pd.DataFrame) -> "pd.Series[bool]":
    """Tell which seats belong to a game with no fixed sum and no teams."""
    sums = seats.groupby("match")["score"].transform("sum").round(_ROUNDING)
    has_teams = seats["team"].notna() & (seats["rated_against"] != "role")
    by_game = [seats["game"], seats["rules"]]
    return (sums.groupby(by_game).transform("nunique") > 1) & ~has_teams.groupby(by_game).transform("any")


def by_earnings(seats: pd.DataFrame, *, by_role: bool) -> pd.DataFrame:
    """Compare every two entrants on each deal, and in each role where the role sets the payoff.

    In a full round-robin the one with the higher mean score wins.
    """
    seats = seats[seats["status"] != "withdrawn"]
    seats = seats.assign(side=seats["role"].where(by_role | (seats["rated_against"] == "role"), "player"))
    # Overall, the roles share out one game for each match, so that more roles don't count for more.
    roles = 1 if by_role else seats.groupby(DEAL)["side"].transform("nunique")
    matches = seats.groupby([*DEAL, "entrant", *(["side"] if by_role else [])])["match"].transform("nunique")
    rivals = seats[["match", "entrant"]].drop_duplicates().rename(columns={"entrant": "rival"})
    met = seats.assign(games=matches / roles).merge(rivals)
    met = met[met["entrant"] != met["rival"]]
    contests = met.groupby([*DEAL, "side"])
    check_size((contests["entrant"].nunique() ** 2).sum() / 2)
    if met.empty:
        return join([])
    codes, names = pd.factorize(pd.concat([met["entrant"], met["rival"]]), sort=True)
    pairs, figures = codes.reshape(2, -1), met[["score", "points", "games"]].to_numpy(float).T
    rows = np.split(
        np.argsort(contests.ngroup().to_numpy(), kind="stable"), np.cumsum(contests.size().to_numpy())[:-1]
    )
    found = [_compare_all(pairs[:, each], *figures[:, each]) for each in rows]
    winner, loser, tied, weight, margin = map(np.concatenate, zip(*found, strict=True))
    firsts = np.repeat([each[0] for each in rows], [len(each[0]) for each in found])
    context = met[["side", "block", "game"]].iloc[firsts].rename(columns={"side": "role"})
    results = {"winner": names[winner], "loser": names[loser], "tied": tied, "weight": weight}
    return join([context.reset_index(drop=True).assign(**results, margin=margin, season=0)])


def _compare_all(pairs: Ints, scores: Floats, points: Floats, seat_games: Floats) -> tuple[np.ndarray, ...]:
    """Compare the entrants of one deal and role, from a column for each seat and each rival at its table.

    `pairs` has the entrants' numbers over the rivals'. Returns winners, losers, ties, weights and margins.
    """
    present = np.unique(pairs)
    size, (entrant, rival) = len(present), np.searchsorted(present, pairs)

    def against_each(values: Floats | None) -> np.ndarray:
        return np.bincount(entrant * size + rival, values, size**2).reshape(size, size)

    meetings = against_each(None)
    known = (meetings > 0).astype(float)
    third_rivals = known @ known.T
    # The rivals that both have met, and each other.
    shared = third_rivals + known * known.T

    def mean_gaps(values: Floats) -> np.ndarray:
        means = against_each(values) / np.maximum(meetings, 1)
        totals = means @ known.T + means * known.T
        # Two that have met only each other, as a challenger and its anchor have, go by all that they earned.
        overall = means.sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        on_shared = (totals - totals.T) / np.maximum(shared, 1)
        return np.asarray(np.where(third_rivals > 0, on_shared, np.subtract.outer(overall, overall)))

    first, second = np.nonzero(np.triu(shared, 1))
    gap = mean_gaps(scores)[first, second].round(_ROUNDING)
    games = against_each(seat_games).sum(axis=1) / np.maximum(meetings.sum(axis=1), 1)
    games_a_rival = games / np.maximum(np.bincount(np.concatenate([first, second]), minlength=size), 1)
    winners, losers = present[np.where(gap > 0, (first, second), (second, first))]
    weights = np.minimum(games_a_rival[first], games_a_rival[second])
    return winners, losers, gap == 0, weights, np.abs(mean_gaps(points)[first, second])
