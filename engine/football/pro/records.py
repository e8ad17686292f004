"""The club keeps no archive: what a manager has been told once, only his own memory holds."""

from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League


class ShortRecords(Mechanic):
    def begin_season(self, league: League) -> None:
        league.transfers = []

    def close_stop(self, league: League) -> None:
        for seat in league.awake:
            league.clubs[seat].inbox = []
