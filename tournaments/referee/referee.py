"""Referees one match, a step at a time. Tournaments, guests, `verify`, trials and training all use this.

    while referee.match.stop:
        for turn in referee.open_stop():        # the hosted seats. The others have played by now
            referee.take_call(turn, tool, arguments)
            referee.finish(turn, Closing())
        record = referee.close_stop()

It does no I/O and never waits. Live play and replay run the same code, so they write the same record.
"""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from arena.agents import Agent
from arena.agents.agent import Seating
from arena.agents.host.protocol import Closing, Opening, Past, to_json
from arena.agents.memory.episodes import Episode, Remembered
from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS, Notebook, note_tools
from arena.agents.models.reading import as_meant
from arena.agents.rounds import Conversation
from arena.engine import Game, Match, Options, Refused, ToolSpec, View
from arena.engine.errors import quote, suggest
from arena.engine.streams import derive_seed
from arena.tournaments.plan import Handover, MatchPlan, Seats
from arena.tournaments.referee.episodes import episode_of
from arena.tournaments.referee.pickling import pickled, unpickled
from arena.tournaments.referee.scoresheet import Scoresheet, SeatTurn, StopRecord
from arena.tournaments.referee.scripted_seats import ScriptedSeats
from arena.tournaments.store.rows import CallRow, History, ResultRow, TurnRow


def seat_tools(game: Game, options: Options, memory: str = "notebook") -> tuple[ToolSpec, ...]:
    """Return the tools of a seat: the world's, and those for its notes."""
    tools, unused = (*game.tools, *(note_tools(memory) if game.notes else ())), game.unused_tools(options)
    return tuple(tool.spec for tool in tools if tool.name not in unused)


def _names_of_tools(seatings: list[Seating]) -> list[set[str]]:
    return [{spec.name for spec in seating.tools} for seating in seatings]


class EarlierRound(NamedTuple):
    """What a hosted seat's last stop leaves for the next round of the same exchange."""

    memory: str
    # None unless the tool loop played the round to its end.
    conversation: Conversation | None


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
        """Deal a match.

        Hosted turns that `history` holds are played from it. `classes` puts scripts in seats.
        """
        self.game = game
        self.plan = plan
        self.options = game.options.model_validate(plan.options)
        self._rulebook = plan.rules(game)
        # Who holds each seat now.
        self.occupants = plan.timeline.first if plan.timeline else plan.seats
        self._handovers = list(plan.timeline.handovers) if plan.timeline else []
        self._handed_over_in = 1
        self._reseeds: list[tuple[int, int]] = []
        self.match = self._deal()
        self.sheet = Scoresheet(len(plan.seats))
        self.seatings = self._seatings()
        self.scripted = ScriptedSeats(game, classes or {})
        for earlier, later in pairwise([Handover(self.occupants), *self._handovers]):
            if not anchors_from_log:
                self.scripted.expect(earlier.seats, later.seats, later.afresh)
        self._anchors_from_log = anchors_from_log
        # What it takes to come this far again.
        self._log = History(calls=dict(history.calls), turns=dict(history.turns)) if history else History()
        if history:
            self._log.conversations = dict(history.conversations)
        self._earlier_rounds: dict[int, EarlierRound] = {}
        self._tool_names = _names_of_tools(self.seatings)
        self._notebooks = [Notebook(occupant.memory) for occupant in self.occupants]
        self._episodes: dict[int, Episode] = {}
        self._turns: dict[int, SeatTurn] = {}
        # Each closed stop's calls, kept only where a hosted seat may have to be rolled back.
        self._changes: list[list[CallRow]] | None = [] if plan.hosted_entrants else None

    def open_stop(self, again: int | None = None) -> list[SeatTurn]:
        """Play the scripted seats and the logged turns, and return the turns that are left to play.

        The turn of the seat `again` is left to play even if it is logged.
        """
        assert self.match.stop is not None
        self.make_handovers()
        if self.match.stop.round == 1 < self.match.stop.rounds:
            self._earlier_rounds.clear()
        left = []
        for turn in map(self._begin, self.match.stop.seats):
            logged = self._log.turns.get((self.match.stop_number, turn.seat))
            is_leaving = self.plan.seats[turn.seat].entrant in self.plan.withdrawn
            if not turn.hosted:
                self._play_scripted(turn)
            elif logged.ending == "withdrawn" if logged else is_leaving:
                self._play_scripted(self._hand_to_house(turn))
            elif logged and turn.seat != again:
                self._replay(turn)
                # What a memory retrieved depends on an embedding model, so it is taken as logged.
                remembered = Remembered(logged.memory) if self._has_episodes(turn.seat) else None
                mistakes = json.loads(logged.mistakes)
                closing = Closing(logged.ending, logged.detail, mistakes, remembered=remembered)
                conversation = self._log.conversations.get((logged.stop, logged.seat))
                self.finish(turn, replace(closing, conversation=conversation))
            else:
                left.append(turn)
        return left

    def hand_over(self, seats: Seats, afresh: Container[int] = ()) -> None:
        """Give the seats to a new line-up, between stops.

        A seat keeps its notes, and an anchor that stays keeps its state unless it is to begin `afresh`.
        """
        for seat, (old, new) in enumerate(zip(self.occupants, seats, strict=True)):
            if old.entrant != new.entrant:
                self.sheet.withdrawn.discard(seat)
            if old.anchor != new.anchor or seat in afresh:
                self.scripted.replace(seat, new.anchor, self.sheet.stops[seat])
            self._notebooks[seat].pass_to(new.memory)
        memories_differ = [each.memory for each in seats] != [each.memory for each in self.occupants]
        self.occupants = seats
        self._set_views(self.match)
        if memories_differ:
            self.seatings = self._seatings()
            self._tool_names = _names_of_tools(self.seatings)

    def reseed(self, seed: int) -> None:
        """Draw the luck anew, from the resolution of the open stop on."""
        self._reseeds.append((self.match.stop_number, seed))
        self.match.world.reseed(seed)

    def take_call(self, turn: SeatTurn, tool: str, arguments: Any) -> View:
        """Run and log a call, or raise `Refused`. A string for `arguments` says why they couldn't be sent."""
        # It is logged as it is read, so that replays need no reading.
        if tool in self.match.tools and isinstance(arguments, dict):
            arguments = as_meant(self.match.tools[tool].spec, arguments)
        return self._call(turn, tool, arguments)

    def notes(self, seat: int) -> str:
        return self._notebooks[seat].text

    def finish(self, turn: SeatTurn, closing: Closing) -> TurnRow:
        """End a hosted seat's part in the stop."""
        assert self.match.stop is not None
        seat, number = turn.seat, self.match.stop_number
        if self._has_episodes(seat):
            own_stop, gist = self.sheet.stops[seat] + 1, self.game.gist(turn.briefing)
            self._episodes[seat] = episode_of(
                self.match, own_stop, gist, turn.log, closing.ending, self._notebooks[seat]
            )
        memory = closing.remembered.text if closing.remembered else turn.memory
        ending = closing.ending, closing.detail, to_json(closing.mistakes)
        turn.row = TurnRow(number, seat, self.match.stop.label, str(turn.briefing), memory, *ending)
        self._earlier_rounds.pop(seat, None)
        if self.match.stop.round < self.match.stop.rounds:
            left = closing.conversation
            can_go_on = closing.ending == "done" and left and left.messages
            self._earlier_rounds[seat] = EarlierRound(memory, left if can_go_on else None)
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
        self.scripted.show(turns)
        if self._changes is not None:
            calls = (row for turn in turns for row in turn.log)
            self._changes.append([row._replace(reply=None) for row in calls if self._changes_state(row)])
        return self.sheet.close_stop(self.match, turns)

    def results(self) -> list[ResultRow]:
        return self.sheet.results(self.match.world.outcomes())

    def earlier_round(self, seat: int) -> EarlierRound | None:
        """Return what a hosted seat's last stop left, if that was an earlier round of the open exchange."""
        assert self.match.stop is not None
        return self._earlier_rounds.get(seat) if self.match.stop.round > 1 else None

    def opening(self, turn: SeatTurn) -> Opening:
        """Return what a hosted seat's agent is given at the open stop, apart from any record of its own."""
        stop, seat, earlier = self.match.stop, turn.seat, self.earlier_round(turn.seat)
        assert stop is not None
        return Opening(
            self.seatings[seat],
            self.sheet.stops[seat] + 1,
            turn.briefing,
            turn.memory,
            state=None,
            round=stop.round,
            rounds=stop.rounds,
            conversation=earlier.conversation if earlier else None,
        )

    def past(self, turn: SeatTurn, kept: int) -> Past | None:
        """Return what a seat's memory needs at this stop, or None unless that memory is made of episodes."""
        if not self._has_episodes(turn.seat):
            return None
        season, earlier = self._notebooks[turn.seat].season, self.earlier_round(turn.seat)
        shown = earlier.memory if earlier and earlier.conversation else None
        return Past(season, self.game.gist(turn.briefing), self._episodes.get(turn.seat), kept, shown)

    def freeze(self) -> bytes:
        """Return the match as it stands between two stops, for `thaw`. The world must pickle.

        What comes back can play on, but keeps no past, and so can't roll a seat back.
        """
        number = self.match.stop_number
        logged = [(number, seat) for seat in range(self.game.seats) if (number, seat) in self._log.turns]
        log = History(
            calls={key: self._log.calls.get(key, []) for key in logged},
            turns={key: self._log.turns[key] for key in logged},
        )
        return pickled(vars(self) | {"_log": log, "_changes": None}, self.game)

    @classmethod
    def thaw(cls, frozen: bytes, game: Game) -> "Referee":
        referee = cls.__new__(cls)
        vars(referee).update(unpickled(frozen, game))
        return referee

    def cancel_handovers(self) -> None:
        """Cancel the handovers that are still to come."""
        self._handovers.clear()

    def make_handovers(self) -> None:
        """Make the handovers that are due. `open_stop` does so too."""
        assert self.match.stop is not None
        number, season = self.match.stop_number, self.match.stop.season
        while (
            self._handovers
            and number >= self._handovers[0].stop
            and season >= self._handed_over_in + self._handovers[0].seasons
        ):
            handover, self._handed_over_in = self._handovers.pop(0), season
            self.hand_over(handover.seats, handover.afresh)
            for seat in self._earlier_rounds.keys() - set(handover.conversations):
                del self._earlier_rounds[seat]
            if handover.reseed is not None:
                self.reseed(handover.reseed)

    def _begin(self, seat: int) -> SeatTurn:
        assert self.match.stop is not None
        counted = seat not in self.sheet.withdrawn and not self.match.world.is_out(seat)
        hosted = counted and self.occupants[seat].kind == "hosted"
        notebook, briefing = self._notebooks[seat], self.match.world.briefing(seat)
        notes = notebook.open(self.match.stop.season)
        self._turns[seat] = SeatTurn(
            seat, hosted, counted, briefing, notes, notebook.copy() if hosted else None
        )
        self._turns[seat].rated = self.occupants[seat].entrant == self.plan.seats[seat].entrant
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
            anchor, seating = self.occupants[turn.seat].anchor, self.seatings[turn.seat]
            self.scripted.play(turn, anchor, seating, self.match, partial(self._call, turn))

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
        return self.game.notes and self.occupants[seat].memory.mode not in NOTE_MODES

    def _changes_state(self, row: CallRow) -> bool:
        return row.ok and row.tool in self.match.tools and not self.match.tools[row.tool].read_only

    def _seatings(self) -> list[Seating]:
        plan, rules = self.plan, self._rulebook
        modes = [occupant.memory.mode for occupant in self.occupants]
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
        match = Match(self.game, self.plan.deal_seed, self.options, self._privileged())
        self._set_views(match)
        return match

    def _privileged(self) -> frozenset[int]:
        return frozenset(seat for seat, occupant in enumerate(self.occupants) if occupant.privileged)

    def _set_views(self, match: Match) -> None:
        match.world.privileged = self._privileged()
        match.world.forgetful = frozenset(
            seat for seat, occupant in enumerate(self.occupants) if occupant.memory.mode == "none"
        )

    def _deal_again(self) -> Match:
        """Return the match as its log gives it.

        That is how a call is undone, which no world can do itself.
        """
        assert self._changes is not None
        match = self._deal()

        def reseed_as_before() -> None:
            for seed in (seed for stop, seed in self._reseeds if stop == match.stop_number):
                match.world.reseed(seed)

        for calls in self._changes:
            for row in calls:
                match.call(row.seat, row.tool, json.loads(row.arguments))
            reseed_as_before()
            match.close_stop()
        reseed_as_before()
        for turn in self._turns.values():
            for tool, arguments in turn.accepted:
                match.call(turn.seat, tool, arguments)
        return match
