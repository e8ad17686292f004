"""One seat of one match as a sample."""

from collections.abc import Iterable
from datetime import datetime

from inspect_ai.event import ModelEvent, ScoreEvent
from inspect_ai.log import EvalSample
from inspect_ai.model import ModelOutput, ModelUsage
from inspect_ai.scorer import Score

from arena.formats.safe import for_terminal
from arena.inspect_logs.blanking import Blanker
from arena.inspect_logs.chat import Chat
from arena.inspect_logs.events import EventWriter, error_of
from arena.inspect_logs.messages import seat_messages
from arena.inspect_logs.stops import read_stops
from arena.results.adapters.registry import adapter_of
from arena.tournaments.store.rows import SeatRow
from arena.tournaments.store.stored_match import StoredMatch

SCORES = SCORE, LOST_STOPS = "score", "lost_stops"


def sample_id(match: StoredMatch, seat: SeatRow) -> str:
    return f"{match.name}-seat-{seat.seat}"


def why_unscored(match: StoredMatch, seat: SeatRow) -> str | None:
    """Return "unfinished", "void" or "withdrawn" for a seat that has no score of its own."""
    if match.status != "finished":
        return "unfinished"
    return "void" if match.void else "withdrawn" if seat.own_score is None else None


def seat_sample(match: StoredMatch, seat: SeatRow, model: str, start: datetime, blank: Blanker) -> EvalSample:
    """Return a seat's sample. Of an anchor, the run keeps too little for more than its score."""
    chat = Chat(match, blank)
    stops = read_stops(match, seat.seat) if seat.kind == "hosted" else []
    writer = EventWriter(chat, model, start)
    writer.add_stops(stops, adapter_of(match).season_starts(match) if stops else [])
    requests = [event for event in writer.events if isinstance(event, ModelEvent)]
    lost = [stop.number for stop in stops if stop.is_lost]
    if reason := why_unscored(match, seat):
        score = Score.unscored(reason=reason)
    else:
        score = Score(value=seat.score, explanation=blank(seat.status), metadata=blank(seat.details))
        writer.events.append(ScoreEvent(score=score, scorer=SCORE, **writer.place()))
    title = f"{match.game}, seed {match.seed}, seat {seat.seat}"
    origin = match.timeline and match.timeline.origin
    metadata = {
        "match": match.name,
        "seat": seat.seat,
        "entrant": seat.entrant,
        "seed": match.seed,
        "repeat": match.repeat,
        "role": seat.role,
        "team": seat.team,
        "status": reason or seat.status,
        "stops": seat.stops,
        "lost_stops": lost,
        "unpriced_requests": match.spend(seat.seat).unpriced_requests,
        "entrants": [each.entrant for each in match.seats],
        "forked_from": {"match": origin.match, "stop": origin.stop} if origin else None,
    }
    return EvalSample(
        id=sample_id(match, seat),
        epoch=1,
        input=blank(for_terminal(f"{title} ({reason})" if reason else title)),
        target="",
        messages=seat_messages(chat, stops, match.transcripts(seat.seat)),
        output=next(
            (each.output for each in requests[::-1] if each.output.choices), ModelOutput(model=model)
        ),
        events=writer.events,
        scores={SCORE: score, LOST_STOPS: Score(value=len(lost))},
        metadata=blank({name: value for name, value in metadata.items() if value is not None}),
        model_usage=added_up((each.model, each.output.usage or ModelUsage()) for each in requests),
        total_time=writer.seconds if requests else None,
        working_time=writer.seconds if requests else None,
        error=error_of(blank(f"The match is void. {match.void}")) if match.void else None,
    )


def added_up(usages: Iterable[tuple[str, ModelUsage]]) -> dict[str, ModelUsage]:
    """Return the total usage of each model."""
    totals: dict[str, ModelUsage] = {}
    for model, usage in usages:
        totals[model] = totals.get(model, ModelUsage()) + usage
    return totals
