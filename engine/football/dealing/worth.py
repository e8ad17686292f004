"""What players are truly worth to a club. It is for the record alone, and no seat ever sees it."""

from collections.abc import Sequence

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.fit import Fit
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.league import League
from arena.engine.football.scouting import value_of

# A whole season's loan counts as this share of the player, in percent.
LOAN_SHARE = 20


def true_worth(league: League, ids: Sequence[int], seat: int, points_added: int = 0) -> int:
    """Return what the market would pay for these players, if it saw them as they would play for a club."""
    if not ids:
        return 0
    players, flawed = league.players, league.mechanic(Flaws).flawed
    rows = [players.row_of[player] for player in ids]
    points = league.mechanic(Fit).of(np.array(ids), seat) + points_added
    points -= rules.FLAW_LOSS * np.array([player in flawed for player in ids])
    ability, headroom = players.ability[rows], players.potential[rows] - players.ability[rows]
    return int(value_of(ability + points * c.POINT, headroom, players.age[rows], league.price_index).sum())


def worth_on_loan(league: League, ids: Sequence[int], seat: int) -> int:
    rounds_left = c.ROUNDS - league.results.played
    return true_worth(league, ids, seat) * LOAN_SHARE * rounds_left // (100 * c.ROUNDS)
