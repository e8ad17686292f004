"""Every few winters the clubs vote, in secret, on how broadcast money is shared or on a wage cap."""

from random import Random
from typing import Any, Literal

from arena.engine.errors import Refused
from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.events import VoteEvent
from arena.engine.football.edition import Mechanic
from arena.engine.football.league import League
from arena.engine.football.parts import money
from arena.engine.football.tools.common import action, done
from arena.engine.views import Done
from arena.engine.views.sentences import sentence

MERIT_SHARES, WAGE_CAP = "merit shares", "a wage cap"
_WINTER = next(day for day, kind in rules.opening.stop_days.items() if kind == "window")


@action
def vote(league: League, seat: int, *, side: Literal["yes", "no"]) -> Done:
    """Vote on this window's motion. Your last vote counts."""
    votes = league.mechanic(Votes)
    if votes.motion is None:
        raise Refused("no_motion", "There is no motion now. A winter's briefing shows one when there is.")
    votes.cast[seat] = side
    votes.times[seat] += 1
    return done(league, seat, f"Voted {side} on {votes.motion}")


def merit_share(position: int) -> int:
    """Return what sharing by merit adds to a club's broadcast money, at first-season prices."""
    return rules.MERIT_STEP * (c.CLUBS + 1 - 2 * position) // 2


class Votes(Mechanic):
    tools = (vote,)

    def __init__(self, league: League) -> None:
        # The rule that the open vote is on. Yes is always to have it, whether or not it is in force.
        self.motion: str | None = None
        self.cast: list[str | None] = [None] * c.CLUBS
        # How often each club has voted.
        self.times = [0] * c.CLUBS
        self.in_force: set[str] = set()

    def end_day(self, league: League) -> None:
        nth, since = divmod(league.season - rules.FIRST_VOTE, rules.SEASONS_BETWEEN_VOTES)
        if league.day == _WINTER and not since:
            self.motion, self.cast = (MERIT_SHARES, WAGE_CAP)[nth % 2], [None] * c.CLUBS

    def close_stop(self, league: League) -> None:
        if league.stop_kind != "deadline" or self.motion is None:
            return
        motion, self.motion, ayes, noes = self.motion, None, self.cast.count("yes"), self.cast.count("no")
        if ayes != noes:
            self.in_force = self.in_force | {motion} if ayes > noes else self.in_force - {motion}
        passed = motion in self.in_force
        for seat, side in enumerate(self.cast):
            verdict = "will" if passed else "will not"
            league.tell(seat, f"With {ayes} for and {noes} against, the league {verdict} have {motion}.")
            league.record(VoteEvent, seat, motion=motion, vote=side, passed=passed)

    def after_round(self, league: League) -> None:
        if league.results.played < c.ROUNDS:
            return
        if MERIT_SHARES in self.in_force:
            _pay(
                league,
                MERIT_SHARES,
                [league.inflated(merit_share(at)) for at in league.results.position.tolist()],
            )
        if WAGE_CAP in self.in_force:
            cap = league.inflated(rules.WAGE_CAP)
            taxes = [share(max(league.wage_bill(seat) - cap, 0), rules.WAGE_TAX) for seat in range(c.CLUBS)]
            _pay(league, WAGE_CAP, [sum(taxes) // c.CLUBS - tax for tax in taxes])

    def sample_calls(self, league: League, seat: int, rng: Random) -> list[tuple[str, dict[str, Any]]]:
        return [("vote", {"side": rng.choice(["yes", "no"])})]

    def alter_secrets(self, league: League, seat: int, rng: Random) -> None:
        self.cast = [side if at == seat else rng.choice(["yes", "no"]) for at, side in enumerate(self.cast)]


def _pay(league: League, rule: str, amounts: list[int]) -> None:
    for club, amount in zip(league.clubs, amounts, strict=True):
        club.ledger.post("broadcast", amount)
        effect = "cost" if amount < 0 else "earned"
        league.tell(club.seat, sentence("Having {} {} you {} this season.", rule, effect, money(abs(amount))))
