"""Who beat whom in a run."""

from typing import Literal

import numpy as np
import pandas as pd

from arena.ratings.comparisons import CONTEXT, join, pair_off
from arena.ratings.runs import Record

# What decides a shared world that has seasons. All other matches compare by score.
Basis = Literal["seasons", "fixtures", "score"]

_DEAL = ["game", "rules", "deal_seed", "repeat"]


def compare(record: Record, basis: Basis, *, by_role: bool = False) -> pd.DataFrame:
    seats = record.seats[
        (record.seats["rated_against"] != "nobody") & (record.seats["format"] != "self-play")
    ]
    solo = seats["format"] == "solo"
    league = ~solo & seats["match"].isin(record.events["season"]["match"])
    several_roles = seats.groupby("game")["role"].transform("nunique") > 1
    like_with_like = ~solo & ~league & ((seats["rated_against"] == "role") | (by_role & several_roles))
    other = ~solo & ~league & ~like_with_like

    parts = [
        _against_the_house(seats[solo]),
        _across_seatings(seats[like_with_like], by_role=by_role),
        pair_off(_scores(seats[other]), ["match"], as_one_game=True),
    ]
    if basis == "score":
        parts.append(pair_off(_scores(seats[league]), ["match"]))
    elif league.any():
        seasons = _rated_seasons(record, seats[league])
        parts.append(_by_position(seasons) if basis == "seasons" else _by_fixture(seasons, record))
    return join(parts)


def _scores(seats: pd.DataFrame) -> pd.DataFrame:
    counted = seats[seats["status"] != "withdrawn"]
    # A team's name holds within its match only.
    team = counted.groupby(["match", "team"]).ngroup()
    return counted.assign(standing=counted["score"], season=0, team=team.where(counted["team"].notna()))


def _against_the_house(seats: pd.DataFrame) -> pd.DataFrame:
    """Those who held one seat on one deal. A team's seats share out one game.

    A guest holds a single seat of its team, so it doesn't compare with an entrant that held them all.
    """
    held = seats.groupby("match")["seat"].transform("size")
    return pair_off(_scores(seats.assign(worth=1 / held, held=held)), [*_DEAL, "seat", "held"])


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
    return pair_off(_scores(seats.assign(worth=worth)), [*_DEAL, "lineup", "role"], as_one_game=True)


def _rated_seasons(record: Record, seats: pd.DataFrame) -> pd.DataFrame:
    """A row for each season of each entrant's seat, up to its withdrawal."""
    seat = ["match", "seat"]
    seasons = record.events["season"].merge(seats[[*seat, "entrant", "block", "game", "role"]], on=seat)
    if record.events["withdrawal"].empty:
        return seasons
    seasons = seasons.merge(record.events["withdrawal"], on=seat, how="left")
    nth = seasons.groupby(seat)["season"].rank()
    return seasons[seasons["seasons_rated"].isna() | (nth <= seasons["seasons_rated"])]


def _by_position(seasons: pd.DataFrame) -> pd.DataFrame:
    out, revived = seasons["out"].astype(bool), seasons["revived"].astype(bool)
    merits = pd.DataFrame(
        {
            "health": np.select([out, revived], [0, 1], default=2),
            # The house runs a club that is out, so its position says nothing of the entrant.
            "result": np.where(out, seasons["out_day"].astype(float).fillna(0), -seasons["position"]),
        }
    )
    standing = merits.groupby(["health", "result"], sort=True).ngroup().to_numpy()
    return pair_off(seasons.assign(standing=standing), ["match", "season"])


def _by_fixture(seasons: pd.DataFrame, record: Record) -> pd.DataFrame:
    if record.events["fixture"].empty:
        return join([])
    # From the season in which a seat goes out, its fixtures may be the house's work.
    managed = seasons[~seasons["out"].astype(bool)]
    hosts = managed[["match", "seat", "entrant", *CONTEXT]].rename(
        columns={"seat": "home", "entrant": "host"}
    )
    guests = managed[["match", "season", "seat", "entrant"]].rename(
        columns={"seat": "away", "entrant": "guest"}
    )
    fixtures = record.events["fixture"].merge(hosts).merge(guests).query("host != guest")
    home_won = fixtures["home_goals"] > fixtures["away_goals"]
    return fixtures.assign(
        winner=fixtures["host"].where(home_won, fixtures["guest"]),
        loser=fixtures["guest"].where(home_won, fixtures["host"]),
        tied=fixtures["home_goals"] == fixtures["away_goals"],
        weight=1.0,
    )
