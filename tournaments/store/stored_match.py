"""One match of a run, and its typed rows."""

import json
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from arena.agents.memory.episodes import Kept
from arena.agents.memory.notebook import Allowance
from arena.agents.models.stored_calls import ENFORCED_BY, ModelCall
from arena.agents.rounds import Conversation
from arena.engine.errors import BadInput, quote, suggest
from arena.engine.world import VOID, Outcome
from arena.tournaments.plan import MatchPlan, Occupant, Origin, Timeline
from arena.tournaments.store.labels import Labels, read_labels
from arena.tournaments.store.reviews import (
    StoredHabits,
    StoredReview,
    read_habits,
    read_reviews,
    write_review,
)
from arena.tournaments.store.rows import (
    Batch,
    CallRow,
    Checkpoint,
    EventRow,
    GameRow,
    History,
    OutputRow,
    Place,
    ResultRow,
    SeatRow,
    Spend,
    TurnRow,
    Void,
)
from arena.tournaments.store.transcripts import Transcript, read_text, read_transcripts

RowT = TypeVar("RowT", bound=tuple[Any, ...])
# An event's fields, with the `stop` that it followed.
StoredEvent = dict[str, Any]
TIMELINE = TypeAdapter(Timeline)

# The columns of `Spend`, for any group of model_calls.
SPEND = f"""
    count(*), sum(from_cache), sum(input_tokens), sum(output_tokens),
    total(cost_usd), count(*) - count(cost_usd),
    count(DISTINCT iif(json_extract(sent, '$.{ENFORCED_BY}') NOTNULL, json_array(match, seat, stop), NULL))
"""


@dataclass(frozen=True)
class StoredMatch:
    """One match of a stored run. Its seats, events, calls and turns are read from the store on demand."""

    _db: sqlite3.Connection = field(repr=False)
    folder: Path
    rules: GameRow = field(repr=False)
    id: int
    name: str
    format: str
    status: str
    stops: int
    repeat: int
    # Never to be shown, since it may be salted.
    deal_seed: int
    # These are None where a site withholds them.
    seed: int | None
    state_hash: str | None
    progress: float = 1.0
    # The entrants that are to be shown under another name.
    names: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def game(self) -> str:
        return self.rules.name

    @property
    def revision(self) -> int:
        return self.rules.revision

    @property
    def variant(self) -> str:
        return self.rules.variant

    @property
    def options(self) -> dict[str, Any]:
        return self.rules.options

    @cached_property
    def seats(self) -> list[SeatRow]:
        rows: list[Any] = self._rows(SeatRow, "seats", "seat")
        seats = [
            row._replace(
                entrant=self.names.get(row.entrant, row.entrant), details=json.loads(row.details or "{}")
            )
            for row in rows
        ]
        return list(map(_with_crash_as_void, seats)) if self.rules.library else seats

    @cached_property
    def void(self) -> Void | None:
        """Why the match counts for nothing, if it broke down."""
        if not (seats := [seat for seat in self.seats if seat.status == VOID]):
            return None
        movers = {seat.entrant for seat in seats if seat.details.get("on_its_move")}
        return Void(seats[0].details.get("reason", ""), tuple(sorted(movers)))

    @cached_property
    def withdrawals(self) -> dict[int, int]:
        """The first stop that the house played for each withdrawn entrant, by seat."""
        # A world may have events of its own by this name.
        return {
            event["seat"]: event["stop"] for event in self.events("withdrawal") if "seasons_rated" in event
        }

    def is_own(self, seat: int, event: StoredEvent) -> bool:
        """Return whether the seat's entrant still held it at the time of an event."""
        return seat not in self.withdrawals or event["stop"] < self.withdrawals[seat]

    @cached_property
    def timeline(self) -> Timeline | None:
        found = self._db.execute("SELECT course FROM courses WHERE match = ?", (self.id,)).fetchone()
        return TIMELINE.validate_json(found[0]) if found else None

    def find_seat(self, wanted: int | str | None) -> SeatRow:
        """Return the seat with this number or entrant. None will do where there is only one entrant."""
        names = {row.entrant for row in self.seats if row.kind != "house"}
        found = [row for row in self.seats if str(row.seat) == str(wanted)] or [
            row for row in self.seats if row.entrant == wanted or (wanted is None and row.kind != "house")
        ]
        if len(found) > 1:
            choices = ", ".join(f"{row.seat} ({row.entrant})" for row in found)
            raise BadInput(f"Say which seat of {self.name}, by its number: {choices}.")
        if not found:
            advice = suggest(str(wanted), names)
            last = len(self.seats) - 1
            raise BadInput(f"This match has seats 0 to {last}, and no entrant {quote(wanted)}. {advice}")
        return found[0]

    @property
    def entrants(self) -> list[SeatRow]:
        """The seats that are not the house's, best first."""
        return [seat for seat in self.ranked_seats if seat.kind != "house"]

    @property
    def ranked_seats(self) -> list[SeatRow]:
        """Return the seats, best first, and the withdrawn last. An unfinished match's stay in order."""
        return sorted(self.seats, key=lambda seat: (seat.own_score is None, -(seat.score or 0)))

    def events(self, kind: str) -> list[StoredEvent]:
        """Return the events of one kind, in order.

        Each is a dictionary of its fields, with the `stop` that it followed.
        """
        query = "SELECT stop, data FROM events WHERE kind = ? AND match = ? ORDER BY stop, position"
        return [json.loads(data) | {"stop": stop} for stop, data in self._db.execute(query, (kind, self.id))]

    def event_rows(self, kinds: Collection[str] | None = None) -> list[EventRow]:
        rows = self._rows(EventRow, "events", "stop, position")
        return [row for row in rows if kinds is None or row.kind in kinds]

    def calls(self, *, seat: int | None = None, stop: int | None = None) -> list[CallRow]:
        """Return the logged calls.

        Of a scripted seat, only accepted calls that can change something are logged.
        """
        return self._rows(CallRow, "calls", "stop, seat, step", seat=seat, stop=stop)

    def turns(self, *, seat: int | None = None, stop: int | None = None) -> list[TurnRow]:
        """Return the stops that hosted seats have finished."""
        return self._rows(TurnRow, "turns", "stop, seat", seat=seat, stop=stop)

    def outputs(self, *, seat: int | None = None, stop: int | None = None) -> list[OutputRow]:
        return self._rows(OutputRow, "outputs", "stop, seat", seat=seat, stop=stop)

    def model_calls(self, *, seat: int, stop: int) -> list[tuple[Place, ModelCall]]:
        return self._model_calls("seat = ? AND stop = ?", seat, stop)

    def transcripts(self, seat: int) -> list[Transcript]:
        """Return a seat's conversations with its model, as the `transcripts` table has them."""
        return list(read_transcripts(self._db, (self.id, seat)))

    def text(self, digest: str) -> Any:
        """Return the message or the list of tools that a stored request names by this digest."""
        return read_text(self._db, digest)

    def conversations(
        self, *, seat: int | None = None, stop: int | None = None
    ) -> dict[tuple[int, int], Conversation]:
        """Return the tool loop's conversation after each round of an exchange, by stop and seat."""

        @cache
        def text(digest: str) -> str:
            return str(self._db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()[0])

        rows = self._db.execute(
            f"""SELECT stop, seat, {", ".join(Conversation._fields)} FROM conversations
                WHERE match = ?1 AND stop BETWEEN coalesce(?2, 0) AND coalesce(?2, 1e18)
                AND (?3 IS NULL OR seat = ?3)""",
            (self.id, stop, seat),
        )
        return {
            (at, whose): Conversation(news, bool(is_fresh), tuple(map(text, json.loads(digests))), *rest)
            for at, whose, news, is_fresh, digests, *rest in rows
        }

    def places(self, stop: int | None = None, *, after: int = 0) -> list[tuple[int, int]]:
        """Return each (stop, seat) of which anything is on record, at one stop or at all `after` one."""
        stops = "stop > ?3" if stop is None else "stop = ?2 AND stop > ?3"
        selects = (
            f"SELECT stop, seat FROM {table} WHERE match = ?1 AND {stops}"
            for table in ("turns", "calls", "model_calls")
        )
        query = " UNION ".join(selects) + " ORDER BY stop, seat"
        return self._db.execute(query, (self.id, stop, after)).fetchall()

    def extent(self) -> tuple[int, ...]:
        """Return counts that change whenever the match's record grows."""
        counts = (f"(SELECT count(*) FROM {table} WHERE match = ?1)" for table in ("turns", "model_calls"))
        return self.stops, *self._db.execute(f"SELECT {', '.join(counts)}", (self.id,)).fetchone()

    def spend(self, seat: int) -> Spend:
        query = f"SELECT {SPEND} FROM model_calls WHERE match = ? AND seat = ? GROUP BY seat"
        return Spend(*self._db.execute(query, (self.id, seat)).fetchone() or ())

    def memories(self, seat: int) -> list[Kept]:
        return self._rows(Kept, "memories", "number", seat=seat)

    def results(self) -> list[ResultRow]:
        return self._rows(ResultRow, "seats", "seat")

    def labels(self) -> Labels:
        """Return a judge's labels of this match."""
        return read_labels(self.folder, self.id)

    def reviews(self) -> dict[int, StoredReview]:
        """Return the match's stored reviews, by seat."""
        return read_reviews(self.folder, self.id)

    def habits(self) -> dict[str, StoredHabits]:
        """Return the stored reviews of habits in the match's run, by entrant."""
        return read_habits(self.folder, self.names)

    def keep_review(self, review: StoredReview) -> None:
        write_review(self.folder, self.id, review)

    def checkpoint_stops(self) -> list[int]:
        return [row.stop for row in self._rows(Checkpoint, "checkpoints", "stop")]

    def plan(self) -> MatchPlan:
        """Return the match as it was scheduled.

        It leaves out which anchor played a seat, which no replay needs.
        """
        assert self.seed is not None
        seats = tuple(
            Occupant(
                row.entrant,
                row.kind,
                None,
                bool(row.privileged),
                Allowance(row.memory_mode, row.memory_tokens),
            )
            for row in self.seats
        )
        deal = self.format, self.seed, self.deal_seed, self.repeat
        return MatchPlan(
            self.name,
            self.game,
            self.options,
            *deal,
            seats,
            variant=self.variant,
            revision=self.revision,
            rulebook=self.rules.rulebook,
            timeline=self.timeline,
        )

    def history(self) -> History:
        """Return all that is needed to resume or verify the match."""
        states = "SELECT seat, state FROM agent_states WHERE match = ?"
        kept = "SELECT seat, count(*) FROM memories WHERE match = ? GROUP BY seat"
        history = History(
            stops=self.stops,
            turns={(turn.stop, turn.seat): turn for turn in self.turns()},
            conversations=self.conversations(),
            states=dict(self._db.execute(states, (self.id,))),
            kept=dict(self._db.execute(kept, (self.id,))),
            checkpoints={row.stop: row for row in self._rows(Checkpoint, "checkpoints", "stop")},
        )
        for call in self.calls():
            history.calls.setdefault((call.stop, call.seat), []).append(call)
        unfinished = "(stop, seat) NOT IN (SELECT stop, seat FROM turns WHERE match = ?1)"
        for place, model_call in self._model_calls(unfinished):
            history.model_calls.setdefault((place.stop, place.seat), []).append(model_call)
        return history

    def past(self, origin: Origin) -> Batch:
        """Return the record of the stops before the origin's.

        Model calls stay with the run that paid for them.
        """

        def before(table: str, stop: str = "stop") -> list[Any]:
            query = f"SELECT * FROM {table} WHERE match = ? AND {stop} < ? ORDER BY {stop}"
            return [row[1:] for row in self._db.execute(query, (self.id, origin.stop))]

        states = before("past_states")
        # Format 1 kept only an agent's last state, which holds from its last turn on.
        states += self._db.execute(
            """SELECT seat, max(stop), state FROM agent_states JOIN turns USING (match, seat)
               WHERE match = ? GROUP BY seat HAVING max(stop) < ?""",
            (self.id, origin.stop),
        )
        return Batch(
            stops=origin.stop - 1,
            calls=before("calls"),
            turns=before("turns"),
            outputs=before("outputs"),
            conversations=[
                (*place, each) for place, each in self.conversations().items() if place[0] < origin.stop
            ],
            states=[row for row in states if row[0] in origin.states],
            memories=[row for row in before("memories", stop="written_at") if row[0] in origin.memories],
            recalls=[row for row in before("recalls") if row[0] in origin.memories],
            events=before("events"),
            checkpoints=before("checkpoints"),
        )

    def _model_calls(self, condition: str, *values: int) -> list[tuple[Place, ModelCall]]:
        columns = ", ".join((*Place._fields, *ModelCall._fields))
        query = f"SELECT {columns} FROM model_calls WHERE match = ?1 AND {condition} ORDER BY id"
        return [(Place(*row[:3]), ModelCall(*row[3:])) for row in self._db.execute(query, (self.id, *values))]

    def _rows(self, row_type: type[RowT], table: str, order: str, **equal: int | None) -> list[RowT]:
        row_class: Any = row_type
        wanted = {"match": self.id} | {column: value for column, value in equal.items() if value is not None}
        conditions = " AND ".join(f"{column} = :{column}" for column in wanted)
        query = f"SELECT {', '.join(row_class._fields)} FROM {table} WHERE {conditions} ORDER BY {order}"
        return list(map(row_class._make, self._db.execute(query, wanted)))


def _with_crash_as_void(seat: SeatRow) -> SeatRow:
    """Return a seat of a broken match as void.

    Release 2 stored a crash in a library as the status "broken", and as a defeat for the mover.
    """
    if seat.status != "broken":
        return seat
    end = Outcome.void("The library raised an error.", on_its_move=seat.score < 0)
    return seat._replace(score=end.score, status=end.status, details=dict(end.details))
