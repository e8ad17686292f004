"""Finds the costliest stops: a cheap look at each, then more and more play-outs for fewer and fewer."""

from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise
from math import inf
from statistics import fmean

import pandas as pd

from arena.results.adapters.decisions import Move
from arena.results.adapters.reviewer import Reviewer
from arena.results.analysis.arithmetic import Paired, paired
from arena.results.review.play_outs import Screening, losses, screen
from arena.results.review.replay import FrozenStop
from arena.results.review.spreading import Mapper

COLUMNS = ["stop", "season", "label", "done", "reference", "points_lost", "low", "high", "play_outs", "clear"]
# A round is cut into about this many tasks, so that every core stays busy.
_TASKS = 48
# The last round stops halfway where the verdict is plain, but never on fewer pairs than this.
_FEWEST_PAIRS = 6


def costliest(moments: Sequence[FrozenStop], reviewer: Reviewer, each: Mapper) -> pd.DataFrame:
    """Return the stops at which the seat's choice lost to the reference's, worst first.

    The figures come from the last round alone. Its luck is fresh, so being picked biases none of them.
    """
    screenings = dict(zip(moments, each("screening", screen, [(moment,) for moment in moments]), strict=True))
    suspicion = _suspicion(screenings)
    suspects = [moment for moment, seen in screenings.items() if moment.done != seen.instead]
    suspects.sort(key=lambda moment: -suspicion[moment])
    seeds, found = count(1), dict[FrozenStop, list[float]]()
    for number, (kept, pairs) in enumerate(reviewer.rounds, 1):
        luck, found = list(islice(seeds, pairs)), {moment: [] for moment in suspects[:kept]}
        stage = f"play-outs, round {number} of {len(reviewer.rounds)}"
        first = max(pairs // 2, _FEWEST_PAIRS) if number == len(reviewer.rounds) else pairs
        _play(found, luck[:first], stage, each)
        doubtful = {moment: lost for moment, lost in found.items() if _is_in_doubt(lost, reviewer.least_loss)}
        _play(doubtful, luck[first:], f"{stage}, for the stops in doubt", each)
        suspects = sorted(found, key=lambda moment: -fmean(found[moment]))
    rows = []
    for moment in (moment for moment in suspects if fmean(found[moment]) > 0):
        loss = _estimate(found[moment])
        done, instead = _without_shared(moment.done, screenings[moment].instead)
        texts = moment.label, reviewer.describe(done), reviewer.describe(instead)
        is_clear = loss.low is not None and loss.low > reviewer.least_loss
        words = reviewer.in_words(done), reviewer.in_words(instead)
        rows.append((moment.stop, moment.season, *texts, *loss[1:4], 2 * loss.pairs, is_clear, *words))
    return pd.DataFrame(rows, columns=[*COLUMNS, "done_in_words", "reference_in_words"]).astype(
        {"clear": bool}
    )


def _suspicion(screenings: dict[FrozenStop, Screening]) -> dict[FrozenStop, float]:
    """Return how much better the reference's choice looks at each stop.

    The seat's own choice needs no play-out. If all are woken at its next stop, the match itself shows where
    it led. If not, the reference was played on from there. The last stop, with no next, is always suspect.
    """
    suspicion = dict.fromkeys(screenings, inf)
    for moment, following in pairwise(screenings):
        as_done = screenings[following].standing if following.standing is None else following.standing
        suspicion[moment] = (screenings[moment].standing or 0) - (as_done or 0)
    return suspicion


def _play(found: dict[FrozenStop, list[float]], luck: list[int], stage: str, each: Mapper) -> None:
    """Add to each stop's losses those under this luck."""
    size = max(len(found) * len(luck) // _TASKS, 1)
    tasks = [(moment, luck[at : at + size]) for moment in found for at in range(0, len(luck), size)]
    for (moment, _), lost in zip(tasks, each(stage, losses, tasks), strict=True):
        found[moment] += lost


def _estimate(lost: list[float], among: int = 1) -> Paired:
    return paired(dict(enumerate(lost)), dict.fromkeys(range(len(lost)), 0), among=among)


def _is_in_doubt(lost: list[float], least_loss: float) -> bool:
    """Return whether more pairs might change the verdict. A 99% interval allows for this early look."""
    loss = _estimate(lost, among=5)
    return loss.low is None or loss.high is None or loss.low <= least_loss <= loss.high


def _without_shared(one: list[Move], other: list[Move]) -> tuple[list[Move], list[Move]]:
    return list(_only_in(one, other)), list(_only_in(other, one))


def _only_in(moves: list[Move], others: list[Move]) -> Iterator[Move]:
    """Yield the moves that the others lack. Of a list that both gave, such as a lineup, only what differs."""
    for tool, given in (move for move in moves if move not in others):
        theirs = next((arguments for name, arguments in others if name == tool), {})
        own = {
            key: [item for item in value if item not in theirs[key]] or value
            if isinstance(value, list) and isinstance(theirs.get(key), list)
            else value
            for key, value in given.items()
        }
        yield tool, own
