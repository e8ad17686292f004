"""All are woken for a window's first two rounds. The third is for those who have something to settle."""

from arena.engine.football.dealing import constants as rules
from arena.engine.football.dealing.proposals import Proposals
from arena.engine.football.league import League
from arena.engine.football.pro.attendance import Attendance
from arena.engine.football.pro.talk import Talk
from arena.engine.football.pro.wake_ups import WakeUps


class Rounds(Attendance):
    def attends(self, league: League, seat: int, kind: str) -> bool:
        if super().attends(league, seat, kind):
            return True
        proposals = league.mechanic(Proposals)
        has_post = (
            bool(proposals.to(seat) or league.mechanic(Talk).unread[seat]) or seat in proposals.affected
        )
        return kind == "deadline" and (has_post or any(offer.waiting_on == seat for offer in league.offers))


class FewWakeUps(WakeUps):
    allowance = rules.LEAGUE_WAKE_UPS
