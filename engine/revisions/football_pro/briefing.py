"""The briefing of revision 1 of `football-pro`, which has no table until a season's first round."""

from arena.engine.football.briefing import TO_DO, opponents
from arena.engine.football.league import League
from arena.engine.football.pro.briefing import ProBriefing, with_look_ups
from arena.engine.football.pro.table import RivalRow, present_rows
from arena.engine.football.season import rounds_before_next_stop
from arena.engine.views import Table

_TO_DO = TO_DO | {
    "draft": "Call submit_draft with about 20 ids from draft_pool, then advance.",
    "preseason": "Window open. Plan the season: sponsor, youths, building, transfers. Then advance.",
    "deadline": "Last bids of the summer. Tactics and selection stand until January. Then advance.",
    "window": "The one winter stop for bids. Review contracts, tactics and selection. Then advance.",
}


def brief(league: League, seat: int) -> ProBriefing:
    fields = with_look_ups(league, seat)
    return ProBriefing(
        **fields,
        to_do=_TO_DO[league.stop_kind],
        next_opponents=opponents(league, seat, rounds_before_next_stop(league.day)),
        table=Table.of(RivalRow, present_rows(league)) if fields["overview"] and fields["played"] else None,
    )
