"""A standing policy, by which the assistant picks the eleven afresh for every fixture."""

from itertools import accumulate, pairwise
from random import Random
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from arena.engine.football import constants as c
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import settings
from arena.engine.football.players import rows_where
from arena.engine.football.pro import constants as pro
from arena.engine.football.season import ELEVEN
from arena.engine.football.tools import common, team
from arena.engine.football.tools.common import Id, Ids, action, done
from arena.engine.views import Done
from arena.engine.views.sentences import sentence


class Policy(NamedTuple):
    rest_at: int = 70
    youth_places: int = 0


@action
def set_selection(
    league: League,
    seat: int,
    *,
    first_choices: Annotated[list[Id], Field(max_length=ELEVEN)] | None = None,
    rest_at: Annotated[int, Field(ge=1, le=101)] | None = None,
    youth_places: Annotated[int, Field(ge=0, le=pro.MOST_YOUTH_PLACES)] | None = None,
) -> Done:
    """Change any part of your selection policy. rest_at is a level of fatigue."""
    if first_choices is not None:
        common.require_distinct(first_choices)
        for player in first_choices:
            common.own_player(league, seat, player)
        league.clubs[seat].lineup = first_choices
    policies = league.mechanic(Selection).policies
    policies[seat] = policy = common.amended(policies[seat], rest_at=rest_at, youth_places=youth_places)
    named = len(league.clubs[seat].lineup)
    deed = sentence("Set {} first choices, {} {}, youth_places {}", named, settings("rest_at"), *policy)
    return done(league, seat, deed)


@action
def set_lineup(
    league: League, seat: int, *, player_ids: Ids, formation: team.Formation | None = None
) -> Done:
    """Name 11 first choices. Rarely needed: see set_selection."""
    return team.set_lineup.handler(league, seat, player_ids=player_ids, formation=formation)  # type: ignore[return-value]


class Selection(Mechanic):
    tools = (set_lineup, set_selection)

    def __init__(self, league: League) -> None:
        self.policies = [Policy()] * c.CLUBS

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        named = league.players.id[league.squad(seat)].tolist()[:: rng.randint(3, 9)]
        policy = Policy(rng.randint(1, 101), rng.randint(0, pro.MOST_YOUTH_PLACES))
        return [("set_selection", {"first_choices": named, **policy._asdict()})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.policies = [
            own if at == seat else Policy(rng.randint(1, 101)) for at, own in enumerate(self.policies)
        ]


def pecking_orders(league: League, seats: range) -> list[list[int]]:
    """Order each club's fit players as its coaches see them, first choices and youths up, the tired down."""
    players, policies = league.players, league.mechanic(Selection).policies
    rows = rows_where((players.place >= seats.start) & (players.place < seats.stop))
    rows = rows[players.fit_on[rows] <= league.today]
    club, fatigue = players.place[rows], players.fatigue[rows]
    claim = players.ability[rows] + players.coach_bias[rows, club] + players.form[rows]
    claim += players.morale[rows] * (c.POINT // c.MORALE_PER_POINT)
    claim -= fatigue * c.POINT // league.constants.fatigue_per_point
    if league.edition.bonus:
        claim += league.edition.bonus(league, rows)
    tired = fatigue >= np.array([policy.rest_at for policy in policies])[club]
    claim -= tired * (pro.RESTED_UNLESS_BETTER_BY * c.POINT)
    for seat in seats:
        if named := league.clubs[seat].lineup:
            chosen = (players.id[rows, None] == named).any(axis=1) & (club == seat)
            claim += (chosen & ~tired) * (pro.FIRST_CHOICE_LEAD * c.POINT)
        if places := policies[seat].youth_places:
            youths = rows_where((club == seat) & (players.age[rows] <= pro.OLDEST_YOUTH))
            claim[youths[fatigue[youths].argsort(kind="stable")[:places]]] += (
                2 * pro.FIRST_CHOICE_LEAD * c.POINT
            )
    order, sizes = rows[np.lexsort((-claim, club))].tolist(), np.bincount(club, minlength=seats.stop).tolist()
    return [order[start:end] for start, end in pairwise(accumulate(sizes[seats.start :], initial=0))]
