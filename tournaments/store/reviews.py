"""Reviews are files beside the run's database, so that making one never disturbs a run that is playing."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from arena.engine import BadInput

_FOLDER = "reviews"
Model = TypeVar("Model", bound=BaseModel)


class StoredReview(BaseModel):
    seat: int
    method: str
    # Each is a season, and the score at its end.
    scores: list[tuple[float, float]]
    stops: list[dict[Any, Any]]


class HabitExample(BaseModel):
    """A stop at which an entrant and the reference decided one kind of thing differently."""

    match: str
    seat: int
    stop: int
    season: int
    label: str
    # By that kind of decision, in the whole of that season.
    points_lost: float
    briefing: str
    memory: str
    # All the entrant's calls, as they were and with the reference's of that kind.
    calls: list[tuple[str, dict[str, Any]]]
    better_calls: list[tuple[str, dict[str, Any]]]
    # The calls that only one of them made, as text.
    done: str
    reference: str


class StoredHabit(BaseModel):
    game: str
    habit: str
    # In a match.
    points_lost: float
    low: float | None
    high: float | None
    clear: bool
    tools: list[str]
    difference: str
    examples: list[HabitExample]


class StoredHabits(BaseModel):
    entrant: str
    matches: list[str]
    # The same, by which a site finds them if it withholds their names.
    match_ids: list[int]
    # By game: a sentence on what all its decisions cost together, and what the figures assume.
    in_all: dict[str, str]
    methods: dict[str, str]
    habits: list[StoredHabit]


def read_reviews(folder: Path, match: int) -> dict[int, StoredReview]:
    """Return a match's stored reviews, by seat."""
    return {review.seat: review for review in _read(folder, f"{match}-*.json", StoredReview)}


def write_review(folder: Path, match: int, review: StoredReview) -> None:
    _write(folder, f"{match}-{review.seat}.json", review)


def read_habits(folder: Path, names: Mapping[str, str]) -> dict[str, StoredHabits]:
    """Return a run's stored reviews of habits, by entrant, or by the other name that `names` gives it."""
    reviews = _read(folder, "habits-*.json", StoredHabits)
    return {names.get(review.entrant, review.entrant): review for review in reviews}


def write_habits(folder: Path, review: StoredHabits) -> None:
    _write(folder, f"habits-{sha256(review.entrant.encode()).hexdigest()[:16]}.json", review)


def _read(folder: Path, pattern: str, model: type[Model]) -> Iterator[Model]:
    for path in sorted((folder / _FOLDER).glob(pattern)):
        try:
            yield model.model_validate_json(path.read_bytes())
        except ValidationError:
            raise BadInput(f"{path} is damaged. Delete it, and make that review again.") from None


def _write(folder: Path, name: str, review: BaseModel) -> None:
    path = folder / _FOLDER / name
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(review.model_dump_json(indent=1), encoding="utf-8")
    partial.replace(path)
