"""The table that a briefing shows: this season's, or until its first round the last one's."""

from typing import NamedTuple

from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.views import Table


class RivalRow(NamedTuple):
    """A club in the table, with the tactics that it played last. Before any fixture it has none."""

    club: str
    points: int
    style: str | None
    pressing: str | None


class LatestTable(Mechanic):
    def __init__(self, league: League) -> None:
        self.last_season = [RivalRow(club, 0, None, None) for club in CLUB_NAMES]

    def close_season(self, league: League) -> None:
        self.last_season = present_rows(league)

    def table(self, league: League) -> Table[RivalRow]:
        return Table.of(RivalRow, present_rows(league) if league.results.played else self.last_season)


def present_rows(league: League) -> list[RivalRow]:
    results = league.results
    order, points, tactics = results.position.argsort().tolist(), results.points.tolist(), results.tactics[-1]
    return [RivalRow(CLUB_NAMES[at], points[at], tactics[at].style, tactics[at].pressing) for at in order]
