"""Turns a run's finished matches into comparisons: who beat whom, and by how much."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from arena.ratings.comparisons import DEAL, join, pair_off
from arena.ratings.earnings import by_earnings, has_earnings
from arena.ratings.roles import against_the_other_side, opposition_in
from arena.ratings.scores import with_deciding_score
from arena.ratings.units import in_spreads
from arena.results.adapters.base import EARNINGS, MARGIN, SEASONS, Results
from arena.results.adapters.registry import adapter_for
from arena.results.pooling import Record


class Compared(NamedTuple):
    """A run's comparisons, and what they rest on."""

    rows: pd.DataFrame
    # In words, each basis that they rest on, other than the bare score.
    bases: Sequence[str] = ()
    # The games that go by earnings.
    earned: frozenset[str] = frozenset()
    # Those that should, but have deals that only one line-up played, and that go by the score at the table.
    outscored: frozenset[str] = frozenset()


def compare(
    record: Record,
    basis: str | None,
    score: str | None = None,
    *,
    by_role: bool = False,
    fixed_unit: bool = False,
) -> Compared:
    """Turn finished matches into comparisons. Without a `basis` or a `score`, each game's default holds."""
    seats = with_deciding_score(record.seats, score)
    seats = seats[(seats["rated_against"] != "nobody") & (seats["format"] != "self-play")]
    basis_of = {game: adapter_for(game).basis(basis) for game in seats["game"].unique()}
    seats = seats.assign(basis=seats["game"].map(basis_of))
    seats = seats.join(in_spreads(seats[seats["basis"] == MARGIN], fixed_unit=fixed_unit))
    seats["fall"] = seats["fall"].where(seats["kind"] == "hosted", 0)
    solo = seats["format"] == "solo"
    left, parts, bases = ~solo, [_against_the_house(seats[solo])] if solo.any() else [], []
    for game, own in seats[left].groupby("game"):
        adapter = adapter_for(str(game))
        words = adapter.bases.get(basis_of[game])
        results = Results(own, partial(record.events, str(game)))
        if (compared := adapter.compare(results, basis_of[game] if words else "score")) is not None:
            left &= seats["game"] != game
            parts.append(compared)
            bases += [words] if words and len(compared) else []
    met = _at_tables(seats[left], by_role=by_role) if left.any() else Compared(join([]))
    rows = _with_falls(join([*parts, met.rows]), seats)
    return met._replace(rows=rows, bases=list(dict.fromkeys([*bases, *met.bases])))


def compare_seasons(record: Record) -> pd.DataFrame:
    """Compare entrants season by season, in the shared worlds that have seasons to compare."""
    seats = record.seats
    games = [game for game in seats["game"].unique() if SEASONS in adapter_for(game).bases]
    shared = seats[seats["game"].isin(games) & (seats["format"] == "round-robin")]
    if shared.empty:
        return join([])
    rows = compare(replace(record, seats=shared), SEASONS).rows
    return rows[rows["season"] > 0]


def _at_tables(seats: pd.DataFrame, *, by_role: bool) -> Compared:
    """Compare entrants that shared tables: within matches, across swapped seatings, or by earnings."""
    names = seats["entrant"].to_numpy()
    lineups = {match: repr(sorted(set(names[at]))) for match, at in seats.groupby("match").indices.items()}
    seats = seats.assign(lineup=seats["match"].map(lineups))
    role_pays = seats["rated_against"] == "role"
    has_sides = by_role & ~role_pays & (seats.groupby("game")["role"].transform("nunique") > 1)
    should_earn = ~has_sides & seats["basis"].isin([EARNINGS, MARGIN]) & has_earnings(seats)
    # With one line-up, the rivals at the table are all the rivals there are.
    earns = should_earn & (seats.groupby(DEAL)["lineup"].transform("nunique") > 1)
    methods: list[tuple[pd.Series[bool], Callable[[pd.DataFrame], pd.DataFrame]]] = [
        (has_sides, lambda own: against_the_other_side(by_score(own))),
        (role_pays & ~earns, partial(_across_seatings, by_role=by_role)),
        (~role_pays & ~has_sides & ~earns, lambda own: pair_off(by_score(own), ["match"], as_one_game=True)),
        (earns, partial(by_earnings, by_role=by_role)),
    ]
    parts = [method(seats[chosen]) for chosen, method in methods if chosen.any()]
    earned, outscored = (frozenset(seats.loc[which, "game"]) for which in (earns, should_earn & ~earns))
    return Compared(join(parts), ["earnings over all rivals"] if earned else [], earned, outscored)


def _with_falls(comparisons: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    """Add each side's mean fall in that game."""
    if (falls := seats.groupby(["game", "entrant"])["fall"].mean().dropna()).empty:
        return comparisons
    entrants = opposition_in(comparisons)
    for side in ("winner", "loser"):
        keys = pd.MultiIndex.from_arrays(
            [comparisons["game"], comparisons[side].astype(object).replace(entrants)]
        )
        comparisons[f"{side}_fall"] = falls.reindex(keys).to_numpy()
    return comparisons


def by_score(seats: pd.DataFrame) -> pd.DataFrame:
    """Return standings for `pair_off`, in which the higher score wins."""
    counted = seats[seats["status"] != "withdrawn"]
    # A team's name holds within its match only.
    team = counted.groupby(["match", "team"]).ngroup()
    return counted.assign(standing=counted["score"], team=team.where(counted["team"].notna()))


def _against_the_house(seats: pd.DataFrame) -> pd.DataFrame:
    """Compare the entrants that held one seat on one deal. A team's seats share out one game.

    A guest holds a single seat of its team, so it doesn't compare with an entrant that held them all.
    """
    held = seats.groupby("match")["seat"].transform("size")
    return pair_off(by_score(seats.assign(worth=1 / held, held=held)), [*DEAL, "seat", "held"])


def _across_seatings(seats: pd.DataFrame, *, by_role: bool) -> pd.DataFrame:
    """Compare the holders of one role on one deal, over matches in which the same entrants swapped seats.

    A match against someone else is no fair measure, since a payoff depends on the rival too.
    """
    swaps = seats.groupby([*DEAL, "lineup"])
    # Overall, the roles share out one game for each match, so that more roles don't count for more.
    worth = 1.0 if by_role else swaps["match"].transform("nunique") / swaps["role"].transform("nunique")
    return pair_off(by_score(seats.assign(worth=worth)), [*DEAL, "lineup", "role"], as_one_game=True)
