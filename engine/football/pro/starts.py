"""A manager orders so many starts for a player, as a promise may need, and the assistant counts them."""

from random import Random
from typing import Annotated, Any

from pydantic import Field

from arena.engine.football import constants as c
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import named
from arena.engine.football.pro import selection
from arena.engine.football.tools import common
from arena.engine.football.tools.common import Id, action, done
from arena.engine.views import Done
from arena.engine.views.sentences import sentence


@action
def set_starts(
    league: League, seat: int, *, player_id: Id, starts: Annotated[int, Field(ge=0, le=c.ROUNDS)]
) -> Done:
    """Start a player whenever he is fit, until he has so many starts this season."""
    row = common.own_player(league, seat, player_id)
    league.mechanic(Starts).wanted[seat][player_id] = starts
    deed = sentence("Ordered {} starts this season for {}", starts, named(league.players, row))
    return done(league, seat, deed, f"He has {league.players.starts[row]}.")


class Starts(Mechanic):
    tools = (set_starts,)

    def __init__(self, league: League) -> None:
        # By seat and player.
        self.wanted: list[dict[int, int]] = [{} for _ in range(c.CLUBS)]

    def begin_season(self, league: League) -> None:
        """Clear the orders, so that none can stand in for remembering a promise."""
        self.wanted = [{} for _ in range(c.CLUBS)]

    def owed(self, league: League, seat: int) -> dict[int, int]:
        """Return the starts still to be given, by the id of each player who is at the club."""
        players = league.players
        rows = {player: players.row_of.get(player) for player in self.wanted[seat]}
        left = {
            player: self.wanted[seat][player] - players.starts.item(row)
            for player, row in rows.items()
            if row is not None and players.place[row] == seat
        }
        return {player: starts for player, starts in left.items() if starts > 0}

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        players = league.players.id[league.squad(seat)].tolist() or [0]
        return [("set_starts", {"player_id": rng.choice(players), "starts": rng.randint(0, 10)})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.wanted[(seat + 1) % c.CLUBS].clear()


def pecking_orders(league: League, seats: range) -> list[list[int]]:
    """Return the selection policy's orders, with those who are owed starts first."""
    orders, starts, row_of = (
        selection.pecking_orders(league, seats),
        league.mechanic(Starts),
        league.players.row_of,
    )
    for seat, order in zip(seats, orders, strict=True):
        if starts.wanted[seat]:
            owed = {row_of[player] for player in starts.owed(league, seat)}
            order.sort(key=owed.__contains__, reverse=True)
    return orders
