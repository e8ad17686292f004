"""The draft: one list of players, from which every club buys its own copies."""

from collections.abc import Sequence

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import Luck, between
from arena.engine.football.events import ArrivalEvent
from arena.engine.football.league import League
from arena.engine.football.players import DRAFT_POOL, Players, new_players, rows_where, within_range
from arena.engine.football.scouting import appraise

POOL_SIZE = sum(c.DRAFT_POOL_SHAPE)


def deal_pool(luck: Luck) -> Players:
    """Reputations climb the same ladder on every seed, so the budget always means the same."""
    ids = np.arange(1, POOL_SIZE + 1)
    age = between(luck["age"], c.DRAFT_AGES, ids)
    pool = new_players(luck, ids, place=DRAFT_POOL, age=age, talent=c.PAR_REPUTATION * c.POINT)
    pool.position = np.repeat(np.arange(len(c.POSITIONS)), c.DRAFT_POOL_SHAPE)
    lowest, highest = (points * c.POINT for points in c.DRAFT_REPUTATIONS)
    ladder = [highest - (highest - lowest) * np.arange(count) // (count - 1) for count in c.DRAFT_POOL_SHAPE]
    # Half of a young player's room to grow comes off his rung, or the best of them would outgrow the scale.
    headroom = pool.potential - pool.ability
    pool.ability = within_range(np.concatenate(ladder) - pool.market_bias - headroom // 2)
    pool.potential = within_range(pool.ability + headroom)
    appraise(pool, c.INDEX_BASE)
    pool.wage = pool.going_wage.copy()
    pool.until = between(luck["draft contract"], c.DRAFT_CONTRACTS, ids)
    return pool


def cost(players: Players, picks: Sequence[int]) -> int:
    return sum(int(players.value[players.row_of[pick]]) for pick in picks)


def completed(players: Players, picks: Sequence[int]) -> list[int]:
    """The picks, and the cheapest players who make them a legal squad."""
    squad = list(picks)
    for position, needed in enumerate(c.SMALLEST_SHAPE):
        candidates = _cheapest_first(players, position)
        missing = needed - sum(candidate in picks for candidate in candidates)
        squad += [candidate for candidate in candidates if candidate not in picks][: max(missing, 0)]
    return sorted(squad)


def default_picks(players: Players) -> list[int]:
    """The dearest run of neighbours on each position's price list that the budget covers."""
    lists = [_cheapest_first(players, position) for position in range(len(c.POSITIONS))]
    picks: list[int] = []
    for percent in range(100, -1, -10):
        picks = []
        for candidates, count in zip(lists, c.POSITION_SHARES, strict=True):
            first = (len(candidates) - count) * percent // 100
            picks += candidates[first : first + count]
        if cost(players, picks) <= c.DRAFT_BUDGET:
            break
    return sorted(picks)


def hand_out_squads(league: League) -> None:
    """Give each club its copies, charge for them, and put the pool away."""
    everyone = league.players
    players = everyone.select(rows_where(everyone.place != DRAFT_POOL))
    for club in league.clubs:
        if not club.picks:
            club.picks = default_picks(everyone)
            league.tell(club.seat, "You submitted no draft, so the board picked the squad.")
        copies = everyone.select(league.squad(club.seat))
        copies.id += POOL_SIZE * (club.seat + 1)
        copies.place[:] = club.seat
        players = players.plus(copies)
        club.ledger.post("fees", -cost(everyone, club.picks))
        club.picks = []
        for player, value in zip(copies.id.tolist(), copies.value.tolist(), strict=True):
            league.record(ArrivalEvent, club.seat, player=player, how="drafted", value=value)
    league.players = players


def _cheapest_first(players: Players, position: int) -> list[int]:
    rows = rows_where((players.place == DRAFT_POOL) & (players.position == position))
    ids: list[int] = players.id[rows[np.argsort(players.value[rows], kind="stable")]].tolist()
    return ids
