"""What the record of `football-league` holds besides pro's: deals, pledges, claims, auctions and votes."""

from arena.worlds.football.league_desk import LeagueDesk
from arena.worlds.football.pro_adapter import FootballPro


class FootballLeague(FootballPro):
    games = "football-league"
    desk = LeagueDesk()


ADAPTERS = [FootballLeague()]
