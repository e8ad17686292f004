"""The two tools of the draft."""

import numpy as np

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football import draft, views
from arena.engine.football.league import League
from arena.engine.football.scouting import margin
from arena.engine.football.tools.common import Ids, action, done, query, require_distinct
from arena.engine.football.tools.scouts import describe
from arena.engine.views import Done, Table


@query
def get_draft_pool(league: League, seat: int) -> views.DraftPool:
    """The players you can draft."""
    _require_draft(league)
    players = league.players
    rows = np.array([players.row_of[player] for player in draft.on_offer(league, seat)])
    terms = {"price": players.value[rows], "wage": players.wage[rows], "until": players.until[rows]}
    table = Table(views.DraftRow, **describe(league, seat, rows, own=False), **terms)
    return views.DraftPool(budget=c.DRAFT_BUDGET, margin=margin(league, seat, own=False), players=table)


@action
def submit_draft(league: League, seat: int, *, player_ids: Ids) -> Done:
    """Pick your first squad, within the budget. Your last submission counts."""
    _require_draft(league)
    require_distinct(player_ids)
    pool = draft.on_offer(league, seat)
    if not player_ids or not all(player in pool for player in player_ids):
        raise Refused("not_in_pool", f"Give ids from get_draft_pool, which run from {pool[0]} to {pool[-1]}.")
    picks = draft.completed(draft.list_of(league, seat), player_ids)
    added = ",".join(str(pick) for pick in picks if pick not in player_ids)
    note = f"The cheapest were added to make a legal squad: {added}. " if added else ""
    if len(picks) > c.LARGEST_SQUAD:
        raise Refused("squad_full", f"{note}That makes {len(picks)} players. Pick at most {c.LARGEST_SQUAD}.")
    cost = draft.cost(league.players, picks)
    if cost > c.DRAFT_BUDGET:
        excess = cost - c.DRAFT_BUDGET
        raise Refused(
            "not_enough_cash", f"{note}That costs {cost}, {excess} too much. Swap dear players for cheaper."
        )
    league.clubs[seat].picks = picks
    left = (
        f"Cash left: {c.DRAFT_BUDGET - cost}. Wage bill: {league.wage_bill(seat)}. Call advance to confirm."
    )
    return done(league, seat, f"Drafted {len(picks)} players for {cost}", note + left)


def _require_draft(league: League) -> None:
    if not league.drafting:
        raise Refused("draft_over", "The draft is over. Use get_squad and get_transfer_market.")
