"""Some players develop a flaw that will cost them ability. Only their own club's doctors see it coming."""

from random import Random

from arena.engine.football import constants as c
from arena.engine.football.club import Offer
from arena.engine.football.dealing import constants as rules
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import SETBACK, named
from arena.engine.football.players import in_league, is_league_club, rows_where, within_range
from arena.engine.views.sentences import sentence


class Flaws(Mechanic):
    def __init__(self, league: League) -> None:
        # The ids of those who lose ability as the next season begins.
        self.flawed: set[int] = set()

    def begin_season(self, league: League) -> None:
        players = league.players
        rows = [players.row_of[player] for player in sorted(self.flawed) if player in players.row_of]
        for column in (players.ability, players.potential):
            column[rows] = within_range(column[rows] - rules.FLAW_LOSS * c.POINT)
        is_struck = league.luck["flaw"].below(100, league.season, players.id) < rules.FLAW_CHANCE
        found = rows_where(is_struck & in_league(players.place)).tolist()
        self.flawed = {players.id.item(row) for row in found}
        for row in found:
            self.tell_owner(league, row)

    def after_signing(self, league: League, offer: Offer, row: int) -> None:
        if is_league_club(offer.buyer) and offer.player in self.flawed:
            self.tell_owner(league, row)

    def tell_owner(self, league: League, row: int) -> None:
        news = "The doctors find that {} has a flaw, and will lose {} points next summer."
        player = named(league.players, row)
        league.tell(league.players.place.item(row), sentence(news, player, rules.FLAW_LOSS, topic=SETBACK))

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.flawed ^= set(league.players.id[league.players.place == (seat + 1) % c.CLUBS].tolist())
