"""The shared briefing, with what every manager would look up anyway, so that few stops need a query."""

from dataclasses import replace
from typing import Any, NamedTuple

from arena.engine.football import briefing as shared
from arena.engine.football import constants as c
from arena.engine.football import views
from arena.engine.football.deals import credit_left
from arena.engine.football.league import League
from arena.engine.football.names import CLUB_NAMES
from arena.engine.football.pro.score import terms
from arena.engine.football.pro.selection import Selection
from arena.engine.football.pro.talk import Talk
from arena.engine.football.pro.wake_ups import WakeUps
from arena.engine.football.tools import drafting, reports, scouts
from arena.engine.views import Facts, Table
from arena.engine.world import Gist

_TO_DO = {
    "draft": "Call submit_draft with about 20 ids from draft_pool, then advance.",
    "preseason": "Window open. Plan the season: sponsor, youths, building, transfers. Then advance.",
    "deadline": "Last bids of the summer. Tactics and selection stand until January. Then advance.",
    "window": "The one winter stop for bids. Review contracts, tactics and selection. Then advance.",
}


class RivalRow(NamedTuple):
    """In the order of the table, with the tactics that it played last."""

    club: str
    points: int
    style: str
    pressing: str


class ProBriefing(shared.Briefing):
    """The tables that a stop has no use for are None."""

    score: Facts
    price_index: float
    instalments_owed: int
    credit_left: int
    instalment_interest: int
    wake_ups_left: int
    settings: Facts
    messages: tuple[str, ...]
    draft_pool: views.DraftPool | None
    squad: views.Squad | None
    academy: views.Academy | None
    overview: views.Overview | None
    table: Table[RivalRow] | None


def brief(league: League, seat: int) -> ProBriefing:
    club, stop, wake_ups = league.clubs[seat], league.stop_kind, league.mechanic(WakeUps)
    regular = stop in league.constants.stop_days.values()
    base = shared.brief(league, seat)
    changed: dict[str, Any] = {
        "inbox": tuple(text.rstrip(".") for _, text in club.inbox),
        # The selection policy deals with the tired.
        "warnings": tuple(each for each in base.warnings if not each.startswith("Tired")),
        "to_do": _TO_DO.get(stop, base.to_do),
    }
    looked_up: dict[str, Any] = {
        "draft_pool": drafting.get_draft_pool.handler(league, seat) if league.drafting else None,
        "squad": None if league.drafting else scouts.get_squad.handler(league, seat),
        "academy": scouts.get_youth_academy.handler(league, seat) if stop == "preseason" else None,
        "overview": reports.get_club_overview.handler(league, seat) if regular else None,
    }
    return ProBriefing(
        **vars(base) | changed | looked_up,
        score=Facts(terms(league, seat)),
        price_index=league.price_index / c.INDEX_BASE,
        instalments_owed=club.owed,
        credit_left=credit_left(league, seat),
        instalment_interest=league.constants.instalment_interest,
        wake_ups_left=wake_ups.left(league, seat) - (stop in ("follow_up", "alert")),
        settings=Facts(
            league.mechanic(Selection).policies[seat]._asdict() | wake_ups.conditions[seat]._asdict()
        ),
        messages=tuple(map(str, league.mechanic(Talk).unread[seat])),
        table=_table(league) if regular and league.results.played else None,
    )


def gist(briefing: ProBriefing) -> Gist:
    base = shared.gist(briefing)
    return replace(base, news=(*base.news, *briefing.messages))


def _table(league: League) -> Table[RivalRow]:
    results = league.results
    order, points, tactics = results.position.argsort().tolist(), results.points.tolist(), results.tactics[-1]
    return Table.of(
        RivalRow, [(CLUB_NAMES[at], points[at], tactics[at].style, tactics[at].pressing) for at in order]
    )
