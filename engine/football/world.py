"""The clock of a football world: what happens on which day, and who is woken for it."""

from collections.abc import Iterable
from random import Random
from typing import Any

from arena.engine.football import abroad, board, careers, draft, finance, market, probes
from arena.engine.football import constants as c
from arena.engine.football.arithmetic import share
from arena.engine.football.edition import Edition
from arena.engine.football.fixtures import play_round
from arena.engine.football.league import FootballOptions, League, Register
from arena.engine.football.season import Results, date
from arena.engine.views import View
from arena.engine.world import Outcome, Stop

_EVERYONE = range(c.CLUBS)


class FootballWorld(League):
    can_be_pickled = True

    def __init__(self, seed: int, options: FootballOptions, edition: Edition) -> None:
        super().__init__(seed, options, edition)
        self.players = draft.deal_pool(self.luck, self.constants.draft_lists)
        careers.populate(self)
        abroad.deal_markups(self)
        for club in self.clubs:
            club.ledger.post("owners", c.DRAFT_BUDGET)

    def run_clock(self) -> Stop | None:
        for seat in self.awake:
            self.clubs[seat].unread = 0
        for mechanic in self.mechanics:
            mechanic.close_stop(self)
        stop = self._next_stop()
        self.publish_events()
        return stop

    def briefing(self, seat: int) -> View:
        return self.edition.brief(self, seat)

    def outcomes(self) -> list[Outcome]:
        return [self.edition.outcome(self, seat) for seat in _EVERYONE]

    def score_so_far(self, seat: int) -> float:
        return self.edition.outcome(self, seat).score if self.clubs[seat].career.wealth else 0.0

    def progress(self) -> float:
        return self.today / self._last_day

    def owes_move(self, seat: int) -> bool:
        return self.drafting and not self.clubs[seat].picks

    def is_out(self, seat: int) -> bool:
        return self.clubs[seat].career.exit is not None

    def reseed(self, seed: int) -> None:
        self.luck = self.luck.anew(seed)
        for mechanic in self.mechanics:
            mechanic.reseed(self)

    def sample_call(self, seat: int, rng: Random) -> tuple[str, dict[str, Any]]:
        return probes.sample_call(self, seat, rng)

    def alter_secrets(self, seat: int, rng: Random) -> None:
        probes.alter_secrets(self, seat, rng)

    @property
    def _last_day(self) -> int:
        return (self.options.seasons - 1) * c.YEAR + c.SEASON_END

    def _next_stop(self) -> Stop | None:
        if not self.stop_kind:
            return self._open("draft", _EVERYONE)
        if self.drafting:
            self._finish_draft()
            return self._open(self.stop_kind, _EVERYONE)
        if (waiting := market.resolve(self)) and not self.rounds_left:
            return self._open("follow_up", waiting)
        while self.today < self._last_day:
            self._live_a_day()
            if self.today == self._last_day:
                break
            if kind := self.constants.stop_days.get(self.day):
                return self._open(
                    kind, self.alerted | {seat for seat in _EVERYONE if self._attends(seat, kind)}
                )
            if self.alerted:
                return self._open("alert", self.alerted)
        return None

    def _attends(self, seat: int, kind: str) -> bool:
        return all(mechanic.attends(self, seat, kind) for mechanic in self.mechanics)

    def _open(self, kind: str, seats: Iterable[int]) -> Stop:
        self.stop_kind, self.awake, self.alerted = kind, tuple(sorted(seats)), set()
        players = self.players
        self.register = Register(players.place.copy(), players.until.copy(), players.listed_at.copy())
        label = f"season {self.season}, {date(self.day)}: {kind.replace('_', ' ')}"
        number = self.constants.window_rounds.get(kind, 1)
        return Stop(self.awake, label, kind == "preseason", self.season, number, number + self.rounds_left)

    def _finish_draft(self) -> None:
        draft.hand_out_squads(self)
        self.stop_kind = c.STOP_DAYS[0]
        for club in self.clubs:
            board.note_opening_worth(self, club)
            finance.offer_sponsors(self, club)
            finance.settle_month(self, club)
        for mechanic in self.mechanics:
            mechanic.begin_season(self)

    def _live_a_day(self) -> None:
        self.day += 1
        if self.day == c.YEAR:
            self._begin_season()
        if self.day % c.MONTH == 0:
            self._begin_month()
        elif self.day == c.SUMMER_DEADLINE + 1:
            self._close_summer_window()
        elif self.day == c.INTAKE_DAY:
            careers.take_in_youths(self)
            for mechanic in self.mechanics:
                mechanic.after_intake(self)
        elif self.day in c.FIXTURE_DAYS:
            play_round(self)
            for mechanic in self.mechanics:
                mechanic.after_round(self)
        board.watch_debts(self)
        if self.day == c.SEASON_END:
            self._close_season()
        for mechanic in self.mechanics:
            mechanic.end_day(self)

    def _close_season(self) -> None:
        for club in self.clubs:
            board.close_season(self, club)
        for mechanic in self.mechanics:
            mechanic.close_season(self)

    def _begin_season(self) -> None:
        self.season, self.day = self.season + 1, 0
        self.price_index = share(self.price_index, 100 + c.INFLATION)
        self.results = Results.unplayed(self.luck, self.season)
        careers.age_players(self)
        market.fade_grudges(self)
        for club in self.clubs:
            finance.offer_sponsors(self, club)
        for mechanic in self.mechanics:
            mechanic.begin_season(self)

    def _begin_month(self) -> None:
        careers.develop(self)
        for club in self.clubs:
            finance.settle_month(self, club)
            if self.day == c.SEASON_END:
                finance.close_year(self, club, int(self.results.position[club.seat]))
            if self.results.played:
                board.review(self, club)

    def _close_summer_window(self) -> None:
        careers.close_summer_window(self)
        board.set_targets(self)
        for club in self.clubs:
            finance.collect_sponsorship(self, club)
