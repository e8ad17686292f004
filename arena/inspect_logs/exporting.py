"""Takes a run to a folder of Inspect's logs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.engine.errors import BadInput
from arena.formats.wording import count, listing
from arena.inspect_logs.blanking import Blanker
from arena.inspect_logs.destination import check_free, install
from arena.inspect_logs.headers import Subject, file_name, spec_of, start_of
from arena.inspect_logs.samples import seat_sample, why_unscored
from arena.inspect_logs.writing import write_log
from arena.results.provenance import settings_as_used
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.rows import SeatRow
from arena.tournaments.store.stored_match import StoredMatch

Seats = list[tuple[StoredMatch, SeatRow]]

_UNSCORED = {
    "unfinished": "Unfinished matches are exported as far as they have got, with no score",
    "void": "Void matches have no score",
    "withdrawn": "A withdrawn entrant's seats end where the house took over, with no score",
}


def write_logs(folder: Path, to: Path) -> tuple[list[Path], list[str]]:
    """Write a log for each entrant and game. Return their paths, and notes on what they lack."""
    with open_run(folder) as run:
        if not (subjects := _seats_by_subject(run)):
            raise BadInput(f"No match of {folder} has begun, so there is nothing to export.")
        paths = {subject: to / file_name(run, subject) for subject in subjects}
        settings, blank = settings_as_used([run]), Blanker(run)
        try:
            to.mkdir(parents=True, exist_ok=True)
            check_free(paths.values())
            for subject, seats in subjects.items():
                with TemporaryDirectory(prefix="arena-inspect-") as scratch:
                    log = Path(scratch, "log.eval")
                    _write_seats(log, run, subject, seats, settings.get(subject.entrant, {}), blank)
                    install(log, paths[subject])
        except FileExistsError as error:
            raise BadInput(f"{error.filename} is not a folder. Give --to a folder for the logs.") from None
        except OSError as error:
            raise BadInput(f"Can't write the logs to {to}: {error.strerror}.") from error
        return list(paths.values()), list(_notes(run, subjects.values()))


def _seats_by_subject(run: Run) -> dict[Subject, Seats]:
    subjects: dict[Subject, Seats] = defaultdict(list)
    for match in run.matches():
        for seat in match.seats:
            if seat.kind != "house":
                subjects[Subject(match.game, match.variant, seat.entrant)].append((match, seat))
    return dict(sorted(subjects.items()))


def _write_seats(
    path: Path, run: Run, subject: Subject, seats: Seats, settings: Mapping[str, str], blank: Blanker
) -> None:
    spec, start = spec_of(run, subject, seats[0][0].rules, settings, blank), start_of(run)
    samples = (seat_sample(match, seat, spec.model, start, blank) for match, seat in seats)
    # A match that has not begun may be any entrant's.
    is_whole = not _not_begun(run) and all(match.status == "finished" for match, _ in seats)
    write_log(path, spec, samples, is_whole=is_whole)


def _not_begun(run: Run) -> int:
    return run.size() - len(run.statuses())


def _notes(run: Run, groups: Iterable[Seats]) -> Iterator[str]:
    if missing := _not_begun(run):
        yield f"The run is unfinished. Left out, as not yet begun: {count(missing, 'match')} of {run.size()}."
    unscored: dict[str | None, set[str]] = defaultdict(set)
    for match, seat in (each for seats in groups for each in seats):
        unscored[why_unscored(match, seat)].add(match.name)
    for reason, sentence in _UNSCORED.items():
        if unscored[reason]:
            yield f"{sentence}: {listing(sorted(unscored[reason]))}."
    if unpriced := sorted(name for name, spend in run.spend().items() if spend.unpriced_requests):
        yield f"The costs leave out the requests of {listing(unpriced)} that have no known price."
