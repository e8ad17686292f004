"""A seat's review, made once and then kept beside its run."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from arena.engine import BadInput
from arena.formats.sections import Section
from arena.formats.tables import points
from arena.results.adapters.registry import adapter_of
from arena.results.adapters.reviewer import Reviewer
from arena.results.review.blunders import COLUMNS, costliest
from arena.results.review.replay import moments
from arena.results.review.spreading import Progress, spread
from arena.tournaments.runtime.launch import BackendName, check_backend
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.reviews import StoredReview

# Each is kept frozen until the review ends.
MOST_STOPS = 2_000


@dataclass(frozen=True)
class Review:
    title: str
    account: list[Section]
    stops: pd.DataFrame
    # What the figures assume.
    method: str
    notes: list[str]


def review_seat(
    folder: Path,
    name: str,
    seat: int | str | None,
    backend: BackendName,
    address: str | None,
    progress: Progress,
) -> Review:
    """Return a seat's review. Its play-outs are stored beside the run, and used again next time."""
    check_backend(backend, address)
    with open_run(folder) as run:
        match = run.find_match(name, seat)
        if (reviewer_class := adapter_of(match).reviewer) is None:
            raise BadInput(f"{match.game} has no review: its adapter names no reviewer. Try `arena fork`.")
        if match.status != "finished":
            raise BadInput(f"{match.name} has not finished, and a review needs its result.")
        if match.void:
            raise BadInput(f"{match.name} is void, and a review needs its result.")
        row = match.find_seat(seat)
        if row.stops > MOST_STOPS:
            raise BadInput(
                f"A review takes at most {MOST_STOPS:,} stops, and this seat played {row.stops:,}."
            )
        reviewer, frozen, notes = reviewer_class(row.seat), [], []
        for moment in moments(run, match, reviewer):
            frozen.append(moment)
            progress("replaying", moment.stop, match.stops)
        account = list(reviewer.account(match))
        if (stored := match.reviews().get(row.seat)) is None:
            with spread([match.game], backend, address, progress) as each:
                stops, curve = costliest(frozen, reviewer, each), account[0].table[["season", "score"]]
            stored = StoredReview(
                seat=row.seat,
                method=_method(reviewer, adapter_of(match).period),
                scores=curve.to_numpy().tolist(),
                stops=stops.to_dict("records"),
            )
            try:
                match.keep_review(stored)
            except OSError as error:
                notes.append(f"The review can't be stored in {folder}: {error.strerror}.")
    title = f"{row.entrant}, seat {row.seat} of {match.name}, scored {points(row.score)}"
    return Review(title, account, pd.DataFrame(stored.stops, columns=COLUMNS), stored.method, notes)


def _method(reviewer: Reviewer, period: str) -> str:
    horizon = reviewer.horizon
    until = f"{horizon} {period}s on, counting that one" if horizon else "at the end of the match"
    method = (
        f"A loss is the score {until}, after the choice of `{reviewer.reference}` less that after the one "
        f"made, with its 95% interval. It assumes that `{reviewer.reference}` plays on in this seat and for "
        "every model, so a mistake that it repairs costs little. Luck is drawn anew, but hidden facts stay "
        f"as they were. A blunder is a loss that is shown to be over {points(reviewer.least_loss)}."
    )
    return f"{method} {reviewer.allowance}".strip()
