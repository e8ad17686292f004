"""Builds the table beside the ratings: each world's own score, conduct and cost."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from arena.engine.errors import BadInput
from arena.ratings.jackknife import TAIL, critical_t, unseen_share
from arena.ratings.settings import other_scores
from arena.ratings.units import room_to_fall
from arena.results.adapters.base import Adapter
from arena.results.adapters.registry import adapter_for
from arena.results.pooling import Record
from arena.tournaments.store.rows import Spend

_FIGURES = [
    *("matches", "score", "score_low", "score_high"),
    *("survival", "refused_rate", "default_rate", "tokens", "cost_usd", "help_rate", "known_cost_usd"),
]
# A score won alone against the house doesn't compare with one won against rivals.
_TABLE = ["game", "variant", "format"]
_STOPS_PER_LOSS_ALLOWED = 5


def score_table(seats: pd.DataFrame, *, by_role: bool = False) -> pd.DataFrame:
    """Return each entrant's mean score with its interval, conduct and cost, for each game and format."""
    heading = [*_TABLE, "role"] if by_role else _TABLE
    row = [*heading, "entrant"]
    if seats.empty:
        return pd.DataFrame(columns=[*row, *_FIGURES])
    counted = seats["status"] != "withdrawn"
    seats = seats.assign(
        score=seats["score"].astype(float).where(counted),
        survived=(seats["status"] == "completed").astype(float).where(counted),
    )
    seats["fall"] = pd.concat(room_to_fall(own) for _, own in seats.groupby(_TABLE))
    rows = seats.groupby(row)
    sums = rows[["calls", "refused_calls", "stops", "defaulted_stops", *Spend._fields]].sum()

    # Blocks are the evidence here too, so the mean and its interval are over the blocks' means.
    blocks = seats.groupby([*row, "block"])["score"].mean().groupby(row)
    score, error, played = blocks.mean(), blocks.sem(), np.asarray(blocks.count(), dtype=float)
    # Blocks that all agree, or a single one, say nothing of the spread.
    margin = error.where(error > 0) * critical_t(played)
    unseen_fall = rows["fall"].mean() * unseen_share(np.maximum(played, 1), 2 * TAIL)

    # Where every score is a loss, a draw or a win, a mean can't lie beyond those.
    seats["is_share"] = (seats["score"].isin([0, 0.5, 1]) | ~counted).groupby(seats["game"]).transform("all")
    is_share = seats.groupby(row)["is_share"].all()
    low, high = score - np.hypot(margin, unseen_fall), score + margin

    table = pd.DataFrame(
        {
            "matches": rows["match"].nunique(),
            "score": score,
            "score_low": low.mask(is_share & (low < 0), 0),
            "score_high": high.mask(is_share & (high > 1), 1),
            "survival": rows["survived"].mean(),
            "refused_rate": sums["refused_calls"] / sums["calls"].replace(0, np.nan),
            "default_rate": sums["defaulted_stops"] / sums["stops"].replace(0, np.nan),
            "tokens": sums["input_tokens"] + sums["output_tokens"],
            "cost_usd": _total_costs(seats, row),
            "help_rate": sums["helped_stops"] / sums["stops"].replace(0, np.nan),
            "known_cost_usd": sums["cost_usd"].astype(float),
        }
    )
    if not (figures := details(seats, lambda adapter: adapter.figures)).empty:
        table = table.join(figures.where(counted).join(seats[row]).groupby(row).mean())
    table = table.reset_index()
    order = [*heading, "score", "entrant"]
    return table.sort_values(order, ascending=[name != "score" for name in order], ignore_index=True)


def costs_per_match(seats: pd.DataFrame, labels: Mapping[str, str]) -> dict[str, float]:
    """Return each entrant's mean cost of a rated match, in the table with these labels.

    It is NaN if any part is unknown. So it is with cached replies, which were free where the model is not.
    """
    cached = set(seats.loc[seats["from_cache"] > 0, "entrant"])
    is_rated = (seats["rated_against"] != "nobody") & (seats["format"] != "self-play")
    seats = seats[is_rated & seats[list(labels)].eq(list(labels.values())).all(axis=1)]
    totals = _total_costs(seats, [*_TABLE, "entrant"]).groupby("entrant").sum(skipna=False)
    means = totals / seats.groupby("entrant")["match"].nunique()
    # Rounded, so that the order of a sum can't make one of two equals the cheaper.
    return {str(name): np.nan if name in cached else round(cost, 12) for name, cost in means.items()}


def _total_costs(seats: pd.DataFrame, keys: list[str]) -> "pd.Series[float]":
    """Return the cost of each group of seats, or NaN if it is not known."""
    rows = seats.assign(is_hosted=(seats["kind"] == "hosted") & (seats["stops"] > 0)).groupby(keys)
    sums = rows[["cost_usd", "requests", "unpriced_requests"]].sum()
    # A class that has asked us for nothing may have paid a provider itself.
    unmetered = rows["is_hosted"].any() & (sums["requests"] == 0)
    return sums["cost_usd"].astype(float).where((sums["unpriced_requests"] == 0) & ~unmetered)


def check_score(seats: pd.DataFrame, asked: str | None) -> None:
    """Refuse a score that none of these games has."""
    if asked not in (None, "score") and not any(
        asked in adapter_for(game).scores for game in set(seats["game"])
    ):
        games = other_scores()[str(asked)][0]
        raise BadInput(f"--score {asked} is for {games}, and no match of it has finished here.")


def with_deciding_score(seats: pd.DataFrame, asked: str | None) -> pd.DataFrame:
    """Put the result that decides each game in `score`, and its name in `scored_by`."""
    deciding = {game: adapter_for(game).deciding_score(asked) for game in seats["game"].unique()}
    seats = seats.assign(scored_by=seats["game"].map(deciding))
    other = seats[seats["scored_by"] != "score"]
    results = [own[name] for own, name in zip(other["details"], other["scored_by"], strict=True)]
    seats["score"] = (
        seats["score"]
        .astype(float)
        .mask(seats["scored_by"] != "score", pd.Series(results, other.index, float))
    )
    return seats


def with_conduct(record: Record) -> pd.DataFrame:
    """Return the record's seats, with what each adapter measures of their conduct among their `details`."""
    seats = record.seats
    rated = set(seats["match"])
    measured = {
        (numbers[match.id], seat): measures
        for run, numbers in record.runs
        for match in run.finished()
        if numbers.get(match.id) in rated
        for seat, measures in adapter_for(match.game).conduct(match).items()
    }
    if not measured:
        return seats
    rows = seats[["match", "seat", "details"]].itertuples(index=False)
    return seats.assign(details=[own | measured.get((match, seat), {}) for match, seat, own in rows])


def defaulting(seats: pd.DataFrame) -> set[str]:
    """Return the entrants whose results in these seats are largely the default's, and not their own play."""
    if seats.empty:
        return set()
    sums = seats.groupby("entrant")[["defaulted_stops", "stops"]].sum()
    return set(sums.index[sums["defaulted_stops"] * _STOPS_PER_LOSS_ALLOWED > sums["stops"]])


def details(seats: pd.DataFrame, names_in: Callable[[Adapter], Iterable[str]]) -> pd.DataFrame:
    """Return the details of each seat's outcome that its adapter names, with a column for each."""
    parts = [
        pd.DataFrame(list(own), own.index, columns=names, dtype=float)
        for game, own in seats.groupby("game")["details"]
        if (names := list(names_in(adapter_for(str(game)))))
    ]
    return pd.concat(parts) if parts else pd.DataFrame()
