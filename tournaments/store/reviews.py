"""Reviews are files beside the run's database, so that making one never disturbs a run that is playing."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from arena.engine import BadInput

_FOLDER = "reviews"


class StoredReview(BaseModel):
    seat: int
    method: str
    # Each is a season, and the score at its end.
    scores: list[tuple[float, float]]
    stops: list[dict[Any, Any]]


def read_reviews(folder: Path, match: int) -> dict[int, StoredReview]:
    """Return a match's stored reviews, by seat."""
    if not (folder / _FOLDER).is_dir():
        return {}
    found = {}
    for path in sorted((folder / _FOLDER).glob(f"{match}-*.json")):
        try:
            review = StoredReview.model_validate_json(path.read_bytes())
        except ValidationError:
            raise BadInput(f"{path} is damaged. Delete it, and review that seat again.") from None
        found[review.seat] = review
    return found


def write_review(folder: Path, match: int, review: StoredReview) -> None:
    path = folder / _FOLDER / f"{match}-{review.seat}.json"
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(review.model_dump_json(indent=1), encoding="utf-8")
    partial.replace(path)
