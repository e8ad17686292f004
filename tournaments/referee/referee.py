"""A match with its paperwork: notes, the call log, tallies and hashes.

Live play, resuming and `verify` all go through this, so a replay writes the same record as the match did.
"""

import json
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from arena.agents.host.protocol import Closing, Past, to_json
from arena.agents.memory.episodes import Episode
from arena.agents.memory.notebook import NOTE_MODES, NOTE_TOOLS, Notebook, note_tools
from arena.agents.models.reading import as_meant
from arena.engine import Event, Game, Match, Options, Refused, ToolSpec, View
from arena.engine.errors import quote, suggest
from arena.tournaments.plan import MatchPlan
from arena.tournaments.referee.episodes import retell
from arena.tournaments.store.rows import CallRow, Checkpoint, EventRow, ResultRow, TurnRow


class Withdrawal(Event):
    kind = "withdrawal"
    seat: int
    seasons_rated: int


@dataclass
class Tally:
    stops: int = 0
    calls: int = 0
    refused_calls: int = 0
    defaulted_stops: int = 0


@dataclass(slots=True)
class Visit:
    """One seat's part in the open stop."""

    seat: int
    # Hosted seats are logged in full. Scripted ones only where they may change the state.
    hosted: bool
    # False once the house has taken the seat over.
    counted: bool
    briefing: View
    memory: str
    # As the stop found it, for a hosted seat that may be rolled back.
    notebook: Notebook | None
    log: list[CallRow] = field(default_factory=list)
    accepted: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    calls: int = 0
    refused_calls: int = 0
    failed: bool = False


@dataclass(frozen=True)
class Resolution:
    scripted_calls: list[CallRow]
    events: list[Event]
    event_rows: list[EventRow]
    checkpoint: Checkpoint | None


def seat_tools(game: Game, options: Options, memory: str = "notebook") -> tuple[ToolSpec, ...]:
    """The world's tools, and the referee's."""
    tools, unused = (*game.tools, *(note_tools(memory) if game.notes else ())), game.unused_tools(options)
    return tuple(tool.spec for tool in tools if tool.name not in unused)


class Scoresheet:
    def __init__(self, game: Game, plan: MatchPlan) -> None:
        self.game = game
        self.plan = plan
        self.options = game.options.model_validate(plan.options)
        self.match = self._deal()
        self.tallies = [Tally() for _ in plan.seats]
        modes = [occupant.memory.mode for occupant in plan.seats]
        by_mode = {mode: seat_tools(game, self.options, mode) for mode in set(modes)}
        # By seat.
        self.tools = [by_mode[mode] for mode in modes]
        self._tool_names = [{spec.name for spec in tools} for tools in self.tools]
        self._notebooks = [Notebook(occupant.memory) for occupant in plan.seats]
        self._episodes: dict[int, Episode] = {}
        self._visits: dict[int, Visit] = {}
        self._log_hash = sha256()
        self._withdrawn: set[int] = set()
        self._own_events: list[Event] = []
        self._seasons_played = [0] * len(plan.seats)
        # Each resolved stop's calls, kept only where a hosted seat may have to be rolled back.
        self._resolved: list[list[CallRow]] | None = [] if plan.hosted_entrants else None

    def begin(self, seat: int) -> Visit:
        counted = seat not in self._withdrawn and not self.match.world.is_out(seat)
        hosted = counted and self.plan.seats[seat].kind == "hosted"
        assert self.match.stop is not None
        notebook, briefing = self._notebooks[seat], self.match.world.briefing(seat)
        notes = notebook.open(self.match.stop.season)
        self._visits[seat] = Visit(
            seat, hosted, counted, briefing, notes, notebook.copy() if hosted else None
        )
        return self._visits[seat]

    def has_episodes(self, seat: int) -> bool:
        return self.game.notes and self.plan.seats[seat].memory.mode not in NOTE_MODES

    def past(self, visit: Visit, kept: int) -> Past | None:
        if not self.has_episodes(visit.seat):
            return None
        season = self._notebooks[visit.seat].season
        return Past(season, self.game.gist(visit.briefing), self._episodes.get(visit.seat), kept)

    def take_call(self, visit: Visit, tool: str, arguments: Any) -> View:
        """A call from a model, a class or a guest. It is logged as it is read, so replays need no reading."""
        if tool in self.match.tools and isinstance(arguments, dict):
            arguments = as_meant(self.match.tools[tool].spec, arguments)
        return self.call(visit, tool, arguments)

    def call(self, visit: Visit, tool: str, arguments: Any) -> View:
        """Run and log a call. In place of its arguments, a string says why they couldn't be sent."""
        visit.calls += 1
        try:
            reply = self._run(visit, tool, arguments)
        except Refused as refusal:
            visit.refused_calls += 1
            if visit.hosted:
                self._log(visit, tool, arguments, False, str(refusal))
            raise
        if visit.hosted:
            self._log(visit, tool, arguments, True, str(reply))
        elif tool in NOTE_TOOLS or not self.match.tools[tool].read_only:
            self._log(visit, tool, arguments, True, None)
        return reply

    def replay(self, visit: Visit, calls: list[CallRow]) -> None:
        for row in calls:
            try:
                self.call(visit, row.tool, json.loads(row.arguments))
            except Refused:
                continue

    def finish(self, visit: Visit, closing: Closing) -> TurnRow:
        """End a hosted seat's part in the stop."""
        assert self.match.stop is not None
        visit.failed = closing.ending != "done"
        if self.has_episodes(seat := visit.seat):
            own_stop, gist = self.tallies[seat].stops + 1, self.game.gist(visit.briefing)
            self._episodes[seat] = retell(
                self.match, own_stop, gist, visit.log, closing.ending, self._notebooks[seat]
            )
        return TurnRow(
            self.match.stop_number,
            visit.seat,
            self.match.stop.label,
            str(visit.briefing),
            closing.remembered.text if closing.remembered else visit.memory,
            closing.ending,
            closing.detail,
            to_json(closing.mistakes),
        )

    def withdraw(self, visit: Visit) -> tuple[TurnRow, Visit]:
        """Give a hosted seat to the house for good, from this stop on. Returns the house's visit."""
        turn = self.finish(visit, Closing("withdrawn"))
        self._withdrawn.add(visit.seat)
        self._own_events.append(Withdrawal(seat=visit.seat, seasons_rated=self._seasons_played[visit.seat]))
        return turn, self.begin(visit.seat)

    def roll_back(self, visit: Visit) -> Visit:
        """Undo a seat's calls of this stop, leaving the other seats' as they are."""
        del self._visits[visit.seat]
        assert visit.notebook is not None
        self._notebooks[visit.seat] = visit.notebook
        if any(not self.match.tools[tool].read_only for tool, _ in visit.accepted):
            self.match = self._deal_again()
        self.match.refund(visit.seat)
        return self.begin(visit.seat)

    def close_stop(self) -> Resolution:
        number = self.match.stop_number
        assert self.match.stop is not None
        wants_checkpoint = self.match.stop.checkpoint
        visits = [self._visits.pop(seat) for seat in sorted(self._visits)]
        for visit in visits:
            self._add_to_tally(visit)
        calls = [row for visit in visits for row in visit.log]
        for row in calls:
            self._log_hash.update(f"{row.stop} {row.seat} {row.ok:d} {row.tool!a} {row.arguments}\n".encode())
        if self._resolved is not None:
            self._resolved.append([row._replace(reply=None) for row in calls if self._changes_state(row)])

        events = [*self._own_events, *self.match.close_stop()]
        self._own_events.clear()
        for event in events:
            if event.kind == "season":
                self._seasons_played[event["seat"]] += 1
        checkpoint = None
        if wants_checkpoint or self.match.stop is None:
            checkpoint = Checkpoint(number, self.match.state_hash(), self._log_hash.hexdigest())
        return Resolution(
            [row for row in calls if row.reply is None],
            events,
            [EventRow(number, at, event.kind, to_json(event.to_json())) for at, event in enumerate(events)],
            checkpoint,
        )

    def results(self) -> list[ResultRow]:
        ends = self.match.world.outcomes()
        ends = [
            replace(end, status="withdrawn") if seat in self._withdrawn else end
            for seat, end in enumerate(ends)
        ]
        outcomes = zip(ends, self.tallies, strict=True)
        return [
            ResultRow(
                seat, end.role, end.team, end.score, end.status, to_json(dict(end.details)), **vars(tally)
            )
            for seat, (end, tally) in enumerate(outcomes)
        ]

    def _run(self, visit: Visit, tool: str, arguments: Any) -> View:
        if tool not in (known := self._tool_names[visit.seat]):
            raise Refused("unknown_tool", f"There is no tool {quote(tool)}. {suggest(tool, known)}")
        if not isinstance(arguments, dict):
            raise Refused("bad_arguments", f"{arguments} Send short, plain JSON values.")
        if tool in self.match.tools:
            reply = self.match.call(visit.seat, tool, arguments)
            visit.accepted.append((tool, arguments))
            return reply
        note_tool = NOTE_TOOLS[tool]
        return note_tool.handler(self._notebooks[visit.seat], visit.seat, **note_tool.validate(arguments))

    def _log(self, visit: Visit, tool: str, arguments: Any, ok: bool, reply: str | None) -> None:
        step = len(visit.log)
        visit.log.append(
            CallRow(self.match.stop_number, visit.seat, step, tool, to_json(arguments), ok, reply)
        )

    def _add_to_tally(self, visit: Visit) -> None:
        if visit.counted:
            tally = self.tallies[visit.seat]
            tally.stops += 1
            tally.calls += visit.calls
            tally.refused_calls += visit.refused_calls
            tally.defaulted_stops += visit.failed or self.match.world.owes_move(visit.seat)

    def _changes_state(self, row: CallRow) -> bool:
        return row.ok and row.tool in self.match.tools and not self.match.tools[row.tool].read_only

    def _deal(self) -> Match:
        privileged = [seat for seat, occupant in enumerate(self.plan.seats) if occupant.privileged]
        match = Match(self.game, self.plan.deal_seed, self.options, privileged)
        match.world.forgetful = frozenset(
            seat for seat, occupant in enumerate(self.plan.seats) if occupant.memory.mode == "none"
        )
        return match

    def _deal_again(self) -> Match:
        """A world can't be asked to undo a call, but it can always be played again from its log."""
        assert self._resolved is not None
        match = self._deal()
        for calls in self._resolved:
            for row in calls:
                match.call(row.seat, row.tool, json.loads(row.arguments))
            match.close_stop()
        for visit in self._visits.values():
            for tool, arguments in visit.accepted:
                match.call(visit.seat, tool, arguments)
        return match
