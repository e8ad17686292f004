"""Football's part in a review: how a club stands at a glance, and its moves in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, cast

import numpy as np

from arena.engine import Match
from arena.engine.football import constants as c
from arena.engine.football import score
from arena.engine.football.board import measure_wealth
from arena.engine.football.club import Career, Club
from arena.engine.football.contracts import months_left
from arena.engine.football.finance import net_worth
from arena.engine.football.league import League
from arena.engine.football.pro import score as pro_score
from arena.formats.sections import Section
from arena.results.adapters.decisions import Decisions, Move
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.football.account import ClubAccount
from arena.worlds.football.decisions import FootballDecisions
from arena.worlds.football.wording import money

# Shares of a year's revenue: a point of one regular's ability, a league point, and a dismissal.
_ABILITY_POINT, _LEAGUE_POINT, _DISMISSAL = 0.02, 0.005, 1.0
# The seasons in which an upgrade of a middling level earns back its cost.
_PAYBACK = 5
# What `expert` gains in a season of the classic edition. Growth is in thousands.
_HONOURS_A_SEASON, _GROWTH_A_SEASON = 70, 15_000
_REGULARS, _PLAYERS_NAMED = 14, 4
# The arguments whose names a person need not be told.
_SPEAK_FOR_THEMSELVES = ("player_id", "player_ids", "offer_id", "action", "order", "facility", "value")


class FootballReviewer(Reviewer):
    reference = "expert"
    horizon = 3
    # Young players take years to win honours.
    slow_kinds: ClassVar[Mapping[str, int]] = {"building": 7}
    allowance = (
        "Facilities count at their cost, if they have time to earn it, and each later season at what "
        "`expert` usually gains."
    )
    least_loss = 1.0
    rounds = ((10, 2), (4, 12))
    decisions: ClassVar[type[Decisions]] = FootballDecisions
    terms = staticmethod(score.terms)

    def __init__(self, seat: int) -> None:
        super().__init__(seat)
        self._club_account = ClubAccount(seat)
        self._scores: dict[int, dict[str, float]] = {}
        # What each offer to the seat was about, by its id: a sponsor's terms, or a player's id.
        self._offers: dict[int, str | int] = {}

    @staticmethod
    def appraise(world: League, seat: int) -> float:
        """Return how well a club stands, in years of revenue."""
        club, players, squad = world.clubs[seat], world.players, world.squad(seat)
        overpaid = np.maximum(players.wage[squad] - players.going_wage[squad], 0)
        owed = sum(int(extra) * months_left(world, row) for row, extra in zip(squad, overpaid, strict=True))
        ability = np.sort(players.ability[squad])[-_REGULARS:].sum() / c.POINT
        return float(
            (net_worth(world, club) - owed / c.MONTHS) / world.inflated(c.OPENING_REVENUE)
            + _ABILITY_POINT * ability
            + _LEAGUE_POINT * world.results.points[seat]
            - _DISMISSAL * (club.career.revivals_used + bool(club.career.exit))
        )

    @classmethod
    def score(cls, match: Match, seat: int) -> float:
        """Return the score so far, with an allowance for the seasons that the play-out leaves out."""
        world = cast(League, match.world)
        if match.stop and not world.is_out(seat):
            club, seasons_left = world.clubs[seat], world.options.seasons - match.stop.season + 1
            _repay_facilities(world, club, seasons_left)
            cls._credit(club.career, seasons_left)
        return match.world.score_so_far(seat)

    @staticmethod
    def _credit(career: Career, seasons: int) -> None:
        """Add what `expert` gains in some seasons. Or an early title would count ten times over."""
        career.honours += _HONOURS_A_SEASON * seasons
        career.opening_worth -= _GROWTH_A_SEASON * seasons

    def watch(self, world: League) -> None:
        self._club_account.watch(world)
        self._offers |= {
            each.offer_id: f"the sponsor at {money(each.yearly)} a year to season {each.until}"
            for each in world.clubs[self.seat].sponsor_offers
        }
        self._offers |= {offer.id: offer.player for offer in world.offers if offer.waiting_on == self.seat}
        if world.day == c.SEASON_END:
            self._scores[world.season] = self.terms(world, self.seat)

    def account(self, match: StoredMatch) -> Iterable[Section]:
        return self._club_account.sections(match, self._scores)

    def describe(self, moves: Sequence[Move]) -> str:
        return super().describe(
            [
                (tool, {key: self._named(key, given[key], self._club_account.names) for key in given})
                for tool, given in moves
            ]
        )

    def argument_in_words(self, name: str, given: Mapping[str, Any]) -> str:
        value = given[name]
        if name in ("fee", "price", "wage") or (name == "value" and given["order"] == "youth_budget"):
            value = money(int(value)) if value is not None else "the default"
        elif isinstance(value, list):
            value = self._listed(value, self._club_account.plain_names) or "none"
        else:
            value = self._named(name, value, self._club_account.plain_names)
        return str(value) if name in _SPEAK_FOR_THEMSELVES else f"{name} {value}"

    def _named(self, key: str, value: Any, names: Mapping[Any, str]) -> Any:
        if key == "offer_id" and value in self._offers:
            return names.get(self._offers[value], self._offers[value])
        if key == "player_id":
            return names.get(value, value)
        return f"[{self._listed(value, names)}]" if isinstance(value, list) else value

    def _listed(self, players: list[Any], names: Mapping[Any, str]) -> str:
        named = ", ".join(str(names.get(player, player)) for player in players[:_PLAYERS_NAMED])
        return f"{named} and {more} more" if (more := len(players[_PLAYERS_NAMED:])) else named


class ProReviewer(FootballReviewer):
    slow_kinds: ClassVar[Mapping[str, int]] = {}
    allowance = "Facilities count at their cost, if they have time to earn it."
    terms = staticmethod(pro_score.terms)

    @staticmethod
    def _credit(career: Career, seasons: int) -> None:
        """Add nothing, since a result counts the same in every season."""


def _repay_facilities(world: League, club: Club, seasons_left: int) -> None:
    """Measure a club's wealth with the cost of its facilities paid back, as far as they have time to earn it.

    They earn long after a play-out ends, so by the plain score every upgrade would be a loss.
    """
    spent = club.built + sum(works.cost for works in club.works.values())
    repaid = spent * min(seasons_left, _PAYBACK) // _PAYBACK
    club.ledger.post("building", world.inflated(repaid))
    club.built, club.works = spent - repaid, {}
    # The measures of earlier seasons hold no such repayment.
    club.career.wealth.clear()
    measure_wealth(world, club)
