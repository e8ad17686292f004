"""The one score: four terms that simply add up, so that a manager can be shown them as he goes."""

from decimal import Decimal, localcontext
from functools import lru_cache

from arena.engine.football import constants as c
from arena.engine.football.arithmetic import EXACT
from arena.engine.football.edition import Mechanic
from arena.engine.football.events import ScoreEvent
from arena.engine.football.league import League
from arena.engine.football.pro import constants as pro
from arena.engine.football.pro.undertakings import Undertakings
from arena.engine.football.score import growth_of, log_term, plain
from arena.engine.world import Outcome


def wealth_term(seasons: int) -> tuple[Decimal, int]:
    """Return the weight and the scale of wealth in a match of this length."""
    return EXACT.divide(pro.WEALTH_WEIGHT * seasons, 10), pro.WEALTH_SCALE * seasons


class Scorekeeping(Mechanic):
    def __init__(self, league: League) -> None:
        # Won while in charge, in all seasons so far.
        self.league_points = [0] * c.CLUBS

    def wealth_term(self, league: League) -> tuple[Decimal | int, int]:
        return wealth_term(league.options.seasons)

    def after_round(self, league: League) -> None:
        results = league.results
        for seat, points in enumerate(results.points_won(results.played - 1).tolist()):
            if not league.is_out(seat):
                self.league_points[seat] += points

    def close_season(self, league: League) -> None:
        for seat in range(c.CLUBS):
            league.record(ScoreEvent, seat, **terms(league, seat))


def terms(league: League, seat: int) -> dict[str, float]:
    """Return the score so far, and its terms."""
    career, undertakings = league.clubs[seat].career, league.mechanic(Undertakings)
    trust = pro.WISH_POINTS * undertakings.wishes_met[seat]
    trust += pro.PROMISE_POINTS * undertakings.promises_broken[seat]
    keeping = league.mechanic(Scorekeeping)
    with localcontext(EXACT):
        growth = growth_of(career) if career.wealth else Decimal(0)
    dismissals = pro.DISMISSAL_POINTS * (career.revivals_used + bool(career.exit))
    return dict(
        _added_up(keeping.league_points[seat], growth, keeping.wealth_term(league), trust, dismissals)
    )


@lru_cache(maxsize=4 * c.CLUBS)
def _added_up(
    league_points: int, growth: Decimal, term: tuple[Decimal | int, int], trust: int, dismissals: int
) -> dict[str, float]:
    """Return the score and its terms. Every briefing between two fixtures asks for the same."""
    with localcontext(EXACT):
        exact = {
            "results": Decimal(league_points) / pro.LEAGUE_POINTS_A_POINT,
            "wealth": log_term(growth, term),
            "trust": Decimal(trust),
            "dismissals": Decimal(dismissals),
        }
        return {
            name: plain(term) for name, term in {"score": sum(exact.values(), Decimal()), **exact}.items()
        }


def outcome(league: League, seat: int) -> Outcome:
    career, details = league.clubs[seat].career, terms(league, seat)
    score = details.pop("score")
    with localcontext(EXACT):
        figures = {
            "titles": career.titles,
            "net_worth_growth": plain(growth_of(career)),
            "revivals_used": career.revivals_used,
            "out_season": career.exit.season if career.exit else None,
        }
    return Outcome(score, career.exit.status if career.exit else "completed", "manager", details | figures)
