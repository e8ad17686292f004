"""A player on loan plays for another club, at its cost, and goes home after the season's last round."""

from typing import NamedTuple

from arena.engine.football import constants as c
from arena.engine.football.dealing.flaws import Flaws
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import named
from arena.engine.views.sentences import sentence


class Loan(NamedTuple):
    owner: int
    # That of his contract. On loan he earns the going rate, so that a loan can hide nothing about it.
    wage: int


class Loans(Mechanic):
    def __init__(self, league: League) -> None:
        self.by_player: dict[int, Loan] = {}

    def begin(self, league: League, player: int, borrower: int) -> None:
        players, row = league.players, league.players.row_of[player]
        self.by_player[player] = Loan(players.place.item(row), players.wage.item(row))
        players.place[row], players.wage[row], players.listed_at[row] = borrower, players.going_wage[row], 0
        if player in league.mechanic(Flaws).flawed:
            league.mechanic(Flaws).tell_owner(league, row)

    def lent_by(self, seat: int) -> tuple[int, ...]:
        return tuple(player for player, loan in self.by_player.items() if loan.owner == seat)

    def objection(self, league: League, row: int) -> str | None:
        return "he is on loan" if league.players.id.item(row) in self.by_player else None

    def after_round(self, league: League) -> None:
        if league.results.played < c.ROUNDS:
            return
        players = league.players
        for player, loan in self.by_player.items():
            row = players.row_of[player]
            for seat in (players.place.item(row), loan.owner):
                league.tell(seat, sentence("The loan of {} has ended.", named(players, row)))
            players.place[row], players.wage[row] = loan.owner, loan.wage
        self.by_player = {}
