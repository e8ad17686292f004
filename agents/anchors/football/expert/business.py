"""Tickets, sponsors, the youth budget and building."""

from collections.abc import Mapping

from arena.agents.agent import Turn
from arena.agents.anchors.football.expert.skills import Skills
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing
from arena.engine.football.views import FacilityRow, Overview

_YOUTH_BUDGET = 3_500
# Seasons that a youth intake needs to be worth more than it cost.
YOUTH_MATURES = 2
# Roughly what a level returns in a season, at first-season prices.
_YEARLY_RETURN = {"stadium": 3_600, "training": 4_500, "academy": 6_000}
# The return sought on top of getting the money back, since players compete for the same cash.
_HURDLE = 1.1
# One who never stops investing always plans as he did in his first season.
_SEASONS_IMAGINED = 19


async def choose_sponsor(turn: Turn) -> None:
    briefing: Briefing = turn.briefing
    # The target is not yet set in July, but the board's confidence says how the side has been doing.
    wins = c.SPONSOR_BREAK_EVEN_WINS + (briefing.confidence - c.OPENING_CONFIDENCE) // 6
    yearly = [sponsor for sponsor in briefing.sponsors if sponsor.seasons == 1]
    # A manager who had the seat before may have turned those down.
    best = max(yearly or briefing.sponsors, key=lambda sponsor: sponsor.yearly + wins * sponsor.per_win)
    await turn.call("respond_to_offer", offer_id=best.offer_id, action="accept")


def sell_out_price(club: Overview) -> int:
    """Return the ticket price that just fills the ground, or a higher one if that takes more."""
    nobody = c.TICKET_PRICE_NOBODY_PAYS
    return max(nobody - (nobody - 100) * club.capacity // club.fans, nobody // 2)


async def set_orders(turn: Turn, club: Overview, price_index: float, skills: Skills) -> None:
    await turn.call("set_standing_order", order="ticket_price", value=sell_out_price(club))
    in_time = turn.briefing.seasons_left >= YOUTH_MATURES or not skills.stops_investing
    budget = int(_YOUTH_BUDGET * price_index) if skills.invests and in_time else 0
    await turn.call("set_standing_order", order="youth_budget", value=budget)


async def build(
    turn: Turn,
    club: Overview,
    cash: int,
    price_index: float,
    skills: Skills,
    yearly: Mapping[str, int] = _YEARLY_RETURN,
    worth: int = c.FACILITY_WORTH,
) -> int:
    """Start the upgrades that will repay best, and return their cost, of which they keep `worth` percent."""
    seasons_left = turn.briefing.seasons_left if skills.stops_investing else _SEASONS_IMAGINED

    def payback(facility: FacilityRow) -> float:
        wait = c.BUILD_MONTHS[facility.facility] // c.MONTHS + YOUTH_MATURES * (
            facility.facility == "academy"
        )
        returns = (yearly[facility.facility] - c.UPKEEP_PER_LEVEL) * (seasons_left + 1 - wait)
        return returns * price_index / ((facility.upgrade_cost or 0) * (1 - worth / 100))

    spent = 0
    for facility in sorted((f for f in club.facilities if f.upgrade_cost), key=payback, reverse=True):
        assert facility.upgrade_cost is not None
        if payback(facility) >= _HURDLE and spent + facility.upgrade_cost <= cash:
            await turn.call("invest", facility=facility.facility)
            spent += facility.upgrade_cost
    return spent
