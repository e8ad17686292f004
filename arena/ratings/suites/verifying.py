"""Verifies a suite's run, and result files against it.

Its scale rests on the anchors and the house, so these play anew, and each match must be the suite's.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.engine.errors import BadInput, quote
from arena.ratings.suites.result import RESULTS, Result, read_result
from arena.ratings.suites.runs import results_in
from arena.results.vetting import check_match, scheduled
from arena.tournaments.referee.verify import Verification, verify_run
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.stored_match import StoredMatch


def verify_suite_run(folder: Path, files: Sequence[Path]) -> Iterator[Verification]:
    """Yield a row for each match, and then for each of these result files, or else for the run's own."""
    given = {path: read_result(path) for path in files}
    with open_run(folder) as run:
        plans = {plan.name: plan for plan in scheduled(run)}

    def find_problem(match: StoredMatch) -> str:
        try:
            if match.name not in plans:
                raise BadInput("it is no match of the suite.")
            check_match(match, plans[match.name])
        except BadInput as problem:
            return str(problem).removesuffix(".")
        return ""

    replays = True
    for row in verify_run(folder, find_problem):
        replays &= row.verified
        yield row
    own = {result.entrant: result for result in results_in(folder).results} if replays else None
    for path in files or sorted((folder / RESULTS).glob("*.json")):
        try:
            problem = _difference(given.get(path) or read_result(path), own)
        except BadInput as error:
            problem = str(error).removeprefix(f"{path}: ")
        yield Verification(str(path), "result", 0, not problem, problem)


def _difference(result: Result, own: dict[str, Result] | None) -> str:
    if own is None:
        return "its run does not replay"
    if result.entrant not in own:
        return f"the run has no result of {quote(result.entrant)}"
    keys = [key for key, value in own[result.entrant] if value != getattr(result, key)]
    return f"it differs from the run in: {', '.join(keys)}" if keys else ""
