"""Who beat whom in a run."""

import json
from functools import partial

import pandas as pd

from arena.adapters.base import MARGIN, Results
from arena.adapters.registry import adapter_for
from arena.pooling import Record
from arena.ratings.comparisons import join, pair_off

_DEAL = ["game", "rules", "deal_seed", "start", "repeat"]


def compare(
    record: Record, basis: str | None, *, by_role: bool = False, fixed_unit: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """The comparisons, and in words each basis of a world's own that they rest on."""
    seats = record.seats[
        (record.seats["rated_against"] != "nobody") & (record.seats["format"] != "self-play")
    ]
    basis_of = {game: adapter_for(game).basis(basis) for game in seats["game"].unique()}
    seats = seats.assign(points=_in_spreads(seats[seats["game"].map(basis_of) == MARGIN], fixed_unit))
    solo = seats["format"] == "solo"
    left, parts, bases = ~solo, [], []
    for game, met in seats[left].groupby("game"):
        adapter = adapter_for(str(game))
        words = adapter.bases.get(basis_of[game])
        results = Results(met, partial(record.events, str(game)))
        if (compared := adapter.compare(results, basis_of[game] if words else "score")) is not None:
            left &= seats["game"] != game
            parts.append(compared)
            bases += [words] if words and len(compared) else []
    several_roles = seats.groupby("game")["role"].transform("nunique") > 1
    like_with_like = left & ((seats["rated_against"] == "role") | (by_role & several_roles))
    scored = [
        _against_the_house(seats[solo]),
        _across_seatings(seats[like_with_like], by_role=by_role),
        pair_off(by_score(seats[left & ~like_with_like]), ["match"], as_one_game=True),
    ]
    return join([*scored, *parts]), list(dict.fromkeys(bases))


def _in_spreads(seats: pd.DataFrame, fixed_unit: bool) -> "pd.Series[float]":
    """Scores in a unit that games share. Unless an adapter names it, it is the results' typical gap."""
    parts: list[pd.Series[float]] = [pd.Series(dtype=float)]
    for (game, rules), own in seats[seats["status"] != "withdrawn"].groupby(["game", "rules"]):
        # From the blocks with the fullest field, or the unit would shrink as settled entrants leave.
        gauge = own[(own["kind"] != "house") & ((own["run"] == own["run"].min()) | (not fixed_unit))]
        field = gauge.groupby("block")["entrant"].transform("nunique")
        typical = (2 * gauge[field == field.max()].groupby(["block", "role"])["score"].var().mean()) ** 0.5
        spread = adapter_for(str(game)).spread(json.loads(str(rules))) or (typical if typical > 0 else 1)
        parts.append(own["score"].astype(float) / spread)
    return pd.concat(parts)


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
