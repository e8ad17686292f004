"""A league match that tests drive by hand, with shortcuts for dealing."""

from arena.engine.football import FOOTBALL_LEAGUE
from arena.engine.football.names import CLUB_NAMES
from tests.football.bench import Bench

A, B, C = 0, 1, 2


class LeagueBench(Bench):
    @classmethod
    def opened(cls, seed=1, **options):
        return cls.drafted(seed, game=FOOTBALL_LEAGUE, **options)

    def spare(self, seat, nth=0):
        """Return the id of a player whose contract outlasts the next season."""
        return [
            player.id for player in self.briefing(seat).squad.players if player.until > self.world.season + 1
        ][nth]

    def propose(self, seat, to, **terms):
        return self.call(seat, "propose_deal", club=CLUB_NAMES[to], **terms)

    def deal_from(self, seat, sender):
        (deal,) = (deal for deal in self.briefing(seat).deals if deal.club == CLUB_NAMES[sender])
        return deal

    def accept(self, seat, sender):
        return self.call(seat, "answer_deal", deal_id=self.deal_from(seat, sender).deal_id, action="accept")

    def deal(self, seat, to, **terms):
        """Propose in this round and accept in the next, which leaves the third open."""
        self.propose(seat, to, **terms)
        self.close().accept(to, seat)
        return self.close()

    def settle(self, seat, action):
        (row,) = self.briefing(seat).pledges
        return self.call(seat, "settle_pledge", pledge_id=row.pledge_id, action=action)

    def to_next_summer(self):
        return self.run_to(0, self.world.season + 1)

    def news(self, seat):
        return [tuple(row) for row in self.briefing(seat).dealings]

    def inbox(self, seat):
        return " ".join(self.briefing(seat).inbox)

    def place(self, player):
        return self.get(player, "place")
