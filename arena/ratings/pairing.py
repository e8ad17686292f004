"""Who beat whom in a run."""

from functools import partial

import pandas as pd

from arena.adapters.base import Results
from arena.adapters.registry import adapter_for
from arena.pooling import Record
from arena.ratings.comparisons import join, pair_off

_DEAL = ["game", "rules", "deal_seed", "repeat"]


def compare(record: Record, basis: str | None, *, by_role: bool = False) -> tuple[pd.DataFrame, list[str]]:
    """The comparisons, and in words each basis other than the score that they rest on."""
    seats = record.seats[
        (record.seats["rated_against"] != "nobody") & (record.seats["format"] != "self-play")
    ]
    solo = seats["format"] == "solo"
    left, parts, bases = ~solo, [], []
    for game, met in seats[left].groupby("game"):
        adapter = adapter_for(str(game))
        own_basis = basis if basis and basis in ("score", *adapter.bases) else adapter.default_basis
        compared = adapter.compare(Results(met, partial(record.events, str(game))), own_basis)
        if compared is not None:
            left &= seats["game"] != game
            parts.append(compared)
            bases += [adapter.bases[own_basis]] if own_basis != "score" and len(compared) else []
    several_roles = seats.groupby("game")["role"].transform("nunique") > 1
    like_with_like = left & ((seats["rated_against"] == "role") | (by_role & several_roles))
    scored = [
        _against_the_house(seats[solo]),
        _across_seatings(seats[like_with_like], by_role=by_role),
        pair_off(by_score(seats[left & ~like_with_like]), ["match"], as_one_game=True),
    ]
    return join([*scored, *parts]), list(dict.fromkeys(bases))


def by_score(seats: pd.DataFrame) -> pd.DataFrame:
    """Standings for `pair_off`."""
    counted = seats[seats["status"] != "withdrawn"]
    # A team's name holds within its match only.
    team = counted.groupby(["match", "team"]).ngroup()
    return counted.assign(standing=counted["score"], team=team.where(counted["team"].notna()))


def _against_the_house(seats: pd.DataFrame) -> pd.DataFrame:
    """Those who held one seat on one deal. A team's seats share out one game.

    A guest holds a single seat of its team, so it doesn't compare with an entrant that held them all.
    """
    held = seats.groupby("match")["seat"].transform("size")
    return pair_off(by_score(seats.assign(worth=1 / held, held=held)), [*_DEAL, "seat", "held"])


def _across_seatings(seats: pd.DataFrame, *, by_role: bool) -> pd.DataFrame:
    """Those who held one role on one deal, in the matches in which the same entrants swapped seats.

    A match against someone else is no fair measure, since a payoff depends on the rival too.
    """
    if seats.empty:
        return join([])
    lineups = seats.groupby("match")["entrant"].agg(lambda names: repr(sorted(set(names))))
    seats = seats.assign(lineup=seats["match"].map(lineups))
    swaps = seats.groupby([*_DEAL, "lineup"])
    # Overall, the roles share out one game for each match, so that more roles don't count for more.
    worth = 1.0 if by_role else swaps["match"].transform("nunique") / swaps["role"].transform("nunique")
    return pair_off(by_score(seats.assign(worth=worth)), [*_DEAL, "lineup", "role"], as_one_game=True)
