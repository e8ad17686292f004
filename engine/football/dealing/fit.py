"""Each player has a type and each club a system, so that he is worth more to some clubs than to others."""

import numpy as np

from arena.engine.football import constants as c
from arena.engine.football.careers import IDS_A_SEASON
from arena.engine.football.dealing import constants as rules
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.players import ABROAD, ACADEMY, Players
from arena.engine.streams import Ints

# In points, by system and type.
FITS: Ints = rules.FIT * np.array([np.roll([1, 0, -1, 0], system) for system in range(len(rules.TYPES))])


class Fit(Mechanic):
    def __init__(self, league: League) -> None:
        self.systems = league.luck["system"].permutation(c.CLUBS) % len(rules.TYPES)
        self.specialities = league.luck["speciality"].below(len(c.POSITIONS) - 1, np.arange(c.CLUBS)) + 1
        # By id, for every player that the match can have.
        self.types = _draw_types(league)

    def of(self, ids: Ints, seats: Ints | int) -> Ints:
        """Return the points that these players gain or lose at these clubs."""
        points: Ints = FITS[self.systems[seats], self.types[ids]]
        return points

    def add_players(self, league: League, newcomers: Players) -> None:
        """Give each academy more youths than it needs in one position, so that squads are uneven."""
        is_youth = (newcomers.place >= ACADEMY) & (newcomers.place < ABROAD)
        chosen = is_youth & (league.luck["trained as"].below(100, newcomers.id) < rules.SPECIALITY)
        newcomers.position[chosen] = self.specialities[newcomers.place[chosen] - ACADEMY]

    def reseed(self, league: League) -> None:
        unborn = (league.season + 1) * IDS_A_SEASON
        self.types[unborn:] = _draw_types(league)[unborn:]


def bonus(league: League, rows: Ints) -> Ints:
    """Return what their fit adds to the strength of players at their own clubs, in hundredths."""
    players = league.players
    return league.mechanic(Fit).of(players.id[rows], players.place[rows] % c.CLUBS) * c.POINT


def _draw_types(league: League) -> np.ndarray:
    ids = np.arange((league.options.seasons + 1) * IDS_A_SEASON)
    return league.luck["type"].below(len(rules.TYPES), ids).astype(np.int8)
