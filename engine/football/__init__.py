"""Football: twenty seasons in charge of a club. docs/games/football.md is its manual."""

from arena.engine.football.classic import FOOTBALL
from arena.engine.football.dealing import FOOTBALL_LEAGUE
from arena.engine.football.pro import FOOTBALL_PRO

GAMES = (FOOTBALL, FOOTBALL_PRO, FOOTBALL_LEAGUE)
