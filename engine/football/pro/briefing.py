"""The shared briefing, with what every manager would look up anyway, so that few stops need a query."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arena.engine.football import briefing as shared
from arena.engine.football import constants as c
from arena.engine.football import views
from arena.engine.football.deals import credit_left
from arena.engine.football.league import League
from arena.engine.football.parts import named
from arena.engine.football.pro.score import terms
from arena.engine.football.pro.selection import Selection
from arena.engine.football.pro.starts import Starts
from arena.engine.football.pro.table import LatestTable, RivalRow
from arena.engine.football.pro.talk import Talk
from arena.engine.football.pro.wake_ups import WakeUps
from arena.engine.football.tools import drafting, reports, scouts
from arena.engine.tools import Tool
from arena.engine.views import Facts, Table
from arena.engine.views.sentences import sentence, without_full_stop
from arena.engine.world import Gist

TO_DO = shared.TO_DO | {
    "draft": "Call submit_draft with about 20 ids from draft_pool, then advance.",
    "preseason": "Window open. Plan the season: sponsor, youths, building, bids, tactics. Then advance.",
    "window": "Window open. Review bids, contracts, tactics and selection. Then advance.",
    "deadline": "Last bids of this window. The inbox says how your earlier ones ended. Then advance.",
    "season_end": "Last chance to renew expiring contracts. Then advance.",
}
_OPPONENTS_SHOWN = 3


class ProBriefing(shared.Briefing):
    """The pro edition's briefing. The tables that a stop has no use for are None."""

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
    return ProBriefing(**fields_of(league, seat), to_do=TO_DO[league.stop_kind])


def fields_of(league: League, seat: int, *queries: Tool) -> dict[str, Any]:
    """Return the fields of a seat's briefing, but for `to_do`. `queries` are as for `with_look_ups`."""
    fields, coming = (
        with_look_ups(league, seat, *queries),
        range(league.results.played, c.ROUNDS)[:_OPPONENTS_SHOWN],
    )
    fields["warnings"] += tuple(_starts_owed(league, seat))
    return fields | {
        "next_opponents": shared.opponents(league, seat, coming),
        "table": league.mechanic(LatestTable).table(league) if fields["overview"] else None,
    }


def with_look_ups(
    league: League, seat: int, squad: Tool = scouts.get_squad, academy: Tool = scouts.get_youth_academy
) -> dict[str, Any]:
    """Return the fields that every revision has: the standing, the score, the settings and the reports."""
    club, stop, wake_ups = league.clubs[seat], league.stop_kind, league.mechanic(WakeUps)
    regular = stop in league.constants.stop_days.values()
    return shared.standing_of(league, seat) | {
        "inbox": tuple([without_full_stop(text) for _, text in club.inbox]),
        # The selection policy deals with the tired.
        "warnings": shared.warnings_for(league, seat, of_tired=False),
        "draft_pool": drafting.get_draft_pool.handler(league, seat) if league.drafting else None,
        "squad": None if league.drafting else squad.handler(league, seat),
        "academy": academy.handler(league, seat) if stop == "preseason" else None,
        "overview": reports.get_club_overview.handler(league, seat) if regular else None,
        "score": Facts(terms(league, seat)),
        "price_index": league.price_index / c.INDEX_BASE,
        "instalments_owed": club.owed,
        "credit_left": credit_left(league, seat),
        "instalment_interest": league.constants.instalment_interest,
        "wake_ups_left": wake_ups.left(league, seat) - (stop in ("follow_up", "alert")),
        "settings": Facts(
            league.mechanic(Selection).policies[seat]._asdict() | wake_ups.conditions[seat]._asdict()
        ),
        "messages": tuple(map(str, league.mechanic(Talk).unread[seat])),
    }


def _starts_owed(league: League, seat: int) -> Iterator[str]:
    players = league.players
    for player, starts in league.mechanic(Starts).owed(league, seat).items():
        topic, row = shared.STARTS_ORDERED, players.row_of[player]
        yield sentence("{}: {} more for {}", topic, starts, named(players, row), topic=topic)


def gist(briefing: ProBriefing) -> Gist:
    base = shared.gist(briefing)
    return replace(base, news=(*base.news, *briefing.messages))
