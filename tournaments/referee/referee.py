"""Referees one match, a step at a time. Tournaments, guests, `verify`, trials and training all use this.

    while referee.match.stop:
        for turn in referee.open_stop():        # the hosted seats. The others have played by now
            referee.take_call(turn, tool, arguments)
            referee.finish(turn, Closing())
        record = referee.close_stop()

It does no I/O and never waits. Live play and replay run the same code, so they write the same record.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from arena.agents import Agent
from arena.agents.agent import Seating
from arena.agents.host.protocol import Closing, Past, to_json
from arena.agents.memory.episodes import Episode, Remembered
from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS, Notebook, note_tools
from arena.agents.models.reading import as_meant
from arena.engine import Game, Match, Options, Refused, ToolSpec, View
from arena.engine.errors import quote, suggest
from arena.engine.streams import derive_seed
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.episodes import episode_of
from arena.tournaments.referee.scoresheet import Scoresheet, SeatTurn, StopRecord
from arena.tournaments.referee.scripted_seats import ScriptedSeats
from arena.tournaments.store.rows import CallRow, History, ResultRow, TurnRow


def seat_tools(game: Game, options: Options, memory: str = "notebook") -> tuple[ToolSpec, ...]:
    """The world's tools, and the referee's."""
    tools, unused = (*game.tools, *(note_tools(memory) if game.notes else ())), game.unused_tools(options)
    return tuple(tool.spec for tool in tools if tool.name not in unused)


class Referee:
    def __init__(
        self,
        game: Game,
        plan: MatchPlan,
        history: History | None = None,
        classes: Mapping[int, type[Agent]] | None = None,
        *,
        anchors_from_log: bool = False,
    ) -> None:
        """Hosted turns that `history` holds are played from it. `classes` puts scripts in seats."""
        self.game = game
        self.plan = plan
        self.options = game.options.model_validate(plan.options)
        self._wording = plan.words(game)
        self.match = self._deal()
        self.sheet = Scoresheet(len(plan.seats))
        self.seatings = self._seatings()
        self.scripted = ScriptedSeats(game, plan, self.seatings, classes or {})
        self._anchors_from_log = anchors_from_log
        # What it takes to come this far again.
        self._log = History(calls=dict(history.calls), turns=dict(history.turns)) if history else History()
        self._tool_names = [{spec.name for spec in seating.tools} for seating in self.seatings]
        self._notebooks = [Notebook(occupant.memory) for occupant in plan.seats]
        self._episodes: dict[int, Episode] = {}
        self._turns: dict[int, SeatTurn] = {}
        # Each closed stop's calls, kept only where a hosted seat may have to be rolled back.
        self._changes: list[list[CallRow]] | None = [] if plan.hosted_entrants else None

    def open_stop(self) -> list[SeatTurn]:
        """Plays the scripted seats and the logged turns, and returns the turns that are left to play."""
        assert self.match.stop is not None
        left = []
        for turn in map(self._begin, self.match.stop.seats):
            logged = self._log.turns.get((self.match.stop_number, turn.seat))
            is_leaving = self.plan.seats[turn.seat].entrant in self.plan.withdrawn
            if not turn.hosted:
                self._play_scripted(turn)
            elif logged.ending == "withdrawn" if logged else is_leaving:
                self._play_scripted(self._hand_to_house(turn))
            elif logged:
                self._replay(turn)
                # What a memory retrieved depends on an embedding model, so it is taken as logged.
                remembered = Remembered(logged.memory) if self._has_episodes(turn.seat) else None
                mistakes = json.loads(logged.mistakes)
                self.finish(turn, Closing(logged.ending, logged.detail, mistakes, remembered=remembered))
            else:
                left.append(turn)
        return left

    def take_call(self, turn: SeatTurn, tool: str, arguments: Any) -> View:
        """Run and log a call, or raise `Refused`. A string for `arguments` says why they couldn't be sent."""
        # It is logged as it is read, so that replays need no reading.
        if tool in self.match.tools and isinstance(arguments, dict):
            arguments = as_meant(self.match.tools[tool].spec, arguments)
        return self._call(turn, tool, arguments)

    def finish(self, turn: SeatTurn, closing: Closing) -> TurnRow:
        """End a hosted seat's part in the stop."""
        assert self.match.stop is not None
        seat, number = turn.seat, self.match.stop_number
        if self._has_episodes(seat):
            own_stop, gist = self.sheet.tallies[seat].stops + 1, self.game.gist(turn.briefing)
            self._episodes[seat] = episode_of(
                self.match, own_stop, gist, turn.log, closing.ending, self._notebooks[seat]
            )
        memory = closing.remembered.text if closing.remembered else turn.memory
        ending = closing.ending, closing.detail, to_json(closing.mistakes)
        turn.row = TurnRow(number, seat, self.match.stop.label, str(turn.briefing), memory, *ending)
        # Without the long texts, which a replay makes anew.
        self._log.turns[number, seat] = turn.row._replace(briefing="", memory="")
        if closing.ending != "withdrawn":
            self._log.calls[number, seat] = [row._replace(reply=None) for row in turn.log]
        return turn.row

    def roll_back(self, turn: SeatTurn) -> SeatTurn:
        """Undo a seat's calls of this stop, leaving the other seats' as they are."""
        del self._turns[turn.seat]
        assert turn.notebook is not None
        self._notebooks[turn.seat] = turn.notebook
        if any(not self.match.tools[tool].read_only for tool, _ in turn.accepted):
            self.match = self._deal_again()
        self.match.refund(turn.seat)
        return self._begin(turn.seat)

    def close_stop(self) -> StopRecord:
        """Resolve the stop, and run the clock to the next."""
        turns = [self._turns.pop(seat) for seat in sorted(self._turns)]
        if self._changes is not None:
            calls = (row for turn in turns for row in turn.log)
            self._changes.append([row._replace(reply=None) for row in calls if self._changes_state(row)])
        return self.sheet.close_stop(self.match, turns)

    def results(self) -> list[ResultRow]:
        return self.sheet.results(self.match.world.outcomes())

    def past(self, turn: SeatTurn, kept: int) -> Past | None:
        """For a seat whose memory is made of episodes."""
        if not self._has_episodes(turn.seat):
            return None
        season = self._notebooks[turn.seat].season
        return Past(season, self.game.gist(turn.briefing), self._episodes.get(turn.seat), kept)

    def copy(self) -> "Referee":
        """Another, about to open the present stop. It replays, since a world may hold generators."""
        twin = Referee(
            self.game, self.plan, self._log, self.scripted.classes, anchors_from_log=self._anchors_from_log
        )
        while twin.match.stop_number < self.match.stop_number:
            twin.open_stop()
            twin.close_stop()
        return twin

    def _begin(self, seat: int) -> SeatTurn:
        assert self.match.stop is not None
        counted = seat not in self.sheet.withdrawn and not self.match.world.is_out(seat)
        hosted = counted and self.plan.seats[seat].kind == "hosted"
        notebook, briefing = self._notebooks[seat], self.match.world.briefing(seat)
        notes = notebook.open(self.match.stop.season)
        self._turns[seat] = SeatTurn(
            seat, hosted, counted, briefing, notes, notebook.copy() if hosted else None
        )
        return self._turns[seat]

    def _hand_to_house(self, turn: SeatTurn) -> SeatTurn:
        row = self.finish(turn, Closing("withdrawn"))
        self.sheet.withdraw(turn.seat)
        house = self._begin(turn.seat)
        house.row = row
        return house

    def _play_scripted(self, turn: SeatTurn) -> None:
        if self._anchors_from_log:
            self._replay(turn)
        else:
            self.scripted.play(turn, self.match, partial(self._call, turn))

    def _replay(self, turn: SeatTurn) -> None:
        for row in self._log.calls.get((self.match.stop_number, turn.seat), ()):
            with suppress(Refused):
                self._call(turn, row.tool, json.loads(row.arguments))

    def _call(self, turn: SeatTurn, tool: str, arguments: Any) -> View:
        turn.calls += 1
        try:
            reply = self._run(turn, tool, arguments)
        except Refused as refusal:
            turn.refused_calls += 1
            if turn.hosted:
                self._note(turn, tool, arguments, False, str(refusal))
            raise
        if turn.hosted:
            self._note(turn, tool, arguments, True, str(reply))
        elif tool in NOTE_TOOLS or not self.match.tools[tool].read_only:
            self._note(turn, tool, arguments, True, None)
        return reply

    def _run(self, turn: SeatTurn, tool: str, arguments: Any) -> View:
        if tool not in (known := self._tool_names[turn.seat]):
            raise Refused("unknown_tool", f"There is no tool {quote(tool)}. {suggest(tool, known)}")
        if not isinstance(arguments, dict):
            raise Refused("bad_arguments", f"{arguments} Send short, plain JSON values.")
        if tool in self.match.tools:
            reply = self.match.call(turn.seat, tool, arguments)
            turn.accepted.append((tool, arguments))
            return reply
        note_tool = NOTE_TOOLS[tool]
        return note_tool.handler(self._notebooks[turn.seat], turn.seat, **note_tool.validate(arguments))

    def _note(self, turn: SeatTurn, tool: str, arguments: Any, ok: bool, reply: str | None) -> None:
        turn.log.append(
            CallRow(self.match.stop_number, turn.seat, len(turn.log), tool, to_json(arguments), ok, reply)
        )

    def _has_episodes(self, seat: int) -> bool:
        return self.game.notes and self.plan.seats[seat].memory.mode not in NOTE_MODES

    def _changes_state(self, row: CallRow) -> bool:
        return row.ok and row.tool in self.match.tools and not self.match.tools[row.tool].read_only

    def _seatings(self) -> list[Seating]:
        plan, rules = self.plan, self._wording.rulebook
        modes = [occupant.memory.mode for occupant in plan.seats]
        tools = {mode: seat_tools(self.game, self.options, mode) for mode in set(modes)}
        opaque_id = f"{derive_seed('match', plan.name, plan.deal_seed):016x}"
        return [
            Seating(
                opaque_id,
                plan.game,
                seat,
                rules,
                tools[mode],
                derive_seed("agent", plan.deal_seed, plan.repeat, seat),
            )
            for seat, mode in enumerate(modes)
        ]

    def _deal(self) -> Match:
        privileged = [seat for seat, occupant in enumerate(self.plan.seats) if occupant.privileged]
        match = Match(self.game, self.plan.deal_seed, self.options, privileged)
        match.world.wording = self._wording.number
        match.world.forgetful = frozenset(
            seat for seat, occupant in enumerate(self.plan.seats) if occupant.memory.mode == "none"
        )
        return match

    def _deal_again(self) -> Match:
        """A world can't be asked to undo a call, but it can always be played again from its log."""
        assert self._changes is not None
        match = self._deal()
        for calls in self._changes:
            for row in calls:
                match.call(row.seat, row.tool, json.loads(row.arguments))
            match.close_stop()
        for turn in self._turns.values():
            for tool, arguments in turn.accepted:
                match.call(turn.seat, tool, arguments)
        return match
