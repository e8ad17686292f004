"""Adds up one game's seasons: what each kind of decision cost, how it differed, and where it shows best."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from statistics import median

from arena.formats.tables import points
from arena.formats.wording import count
from arena.results.adapters.decisions import Move
from arena.results.adapters.reviewer import Reviewer
from arena.results.analysis.arithmetic import Paired, stratified
from arena.results.habits.seasons import Reviewed
from arena.results.habits.swapping import EVERYTHING
from arena.tournaments.store.reviews import HabitExample, StoredHabit

MOST_EXAMPLES = 20


class Tally:
    def __init__(self, game: str, tools: Sequence[str], reviewer: type[Reviewer]) -> None:
        assert reviewer.decisions is not None
        self._game, self._reviewer = game, reviewer
        own = {
            kind: [tool for tool in its if tool in tools] for kind, its in reviewer.decisions.kinds.items()
        }
        self._tools = {kind: its for kind, its in own.items() if its}
        self._stops = 0
        # All by kind: each seat's losses by season, the stops that differ, and each side's own calls there.
        self._losses: dict[str, list[list[float]]] = defaultdict(list)
        self._differing: Counter[str] = Counter()
        self._own: dict[str, list[Move]] = defaultdict(list)
        self._theirs: dict[str, list[Move]] = defaultdict(list)
        self._examples: dict[str, list[HabitExample]] = defaultdict(list)

    def add(
        self,
        match: str,
        reviewer: Reviewer,
        seasons: Sequence[Reviewed],
        losses: Sequence[Mapping[str, float]],
    ) -> None:
        """Add one seat's seasons, with what each lost by each kind. The reviewer has watched the match."""
        for kind in (*self._tools, EVERYTHING):
            self._losses[kind].append([lost.get(kind, 0) for lost in losses])
        for (season, differences), lost in zip(seasons, losses, strict=True):
            self._stops += len(season.steps[season.seat])
            for kind, own in differences.items():
                self._differing[kind] += len(own)
                self._own[kind] += [move for each in own for move in each.only_own]
                self._theirs[kind] += [move for each in own for move in each.only_theirs]
                if lost[kind] > 0:
                    widest = max(own, key=lambda each: len(each.only_own) + len(each.only_theirs))
                    example = HabitExample(
                        match=match,
                        seat=season.seat,
                        season=season.number,
                        points_lost=lost[kind],
                        done=reviewer.describe(widest.only_own),
                        reference=reviewer.describe(widest.only_theirs),
                        **widest._asdict(),
                    )
                    self._examples[kind] = nlargest(
                        MOST_EXAMPLES, [*self._examples[kind], example], key=lambda each: each.points_lost
                    )

    def habits(self) -> list[StoredHabit]:
        """Return each kind of decision, costliest first."""
        return sorted(map(self._habit, self._tools), key=lambda habit: -habit.points_lost)

    def in_all(self) -> str:
        """Say what all its decisions together cost, which may be more than the kinds do one by one."""
        loss, reference = _loss(self._losses[EVERYTHING], 1), self._reviewer.reference
        interval = (
            "" if loss.low is None or loss.high is None else f" ({points(loss.low)} to {points(loss.high)})"
        )
        return f"Making every decision, `{reference}` would gain {points(loss.difference or 0)}{interval}."

    def _habit(self, kind: str) -> StoredHabit:
        loss, strict = _loss(self._losses[kind], 1), _loss(self._losses[kind], len(self._tools))
        is_same = not any(map(any, self._losses[kind]))
        return StoredHabit(
            game=self._game,
            habit=kind,
            points_lost=loss.difference or 0,
            low=0 if is_same else loss.low,
            high=0 if is_same else loss.high,
            clear=strict.low is not None and strict.low > 0,
            tools=self._tools[kind],
            difference=self._difference(kind),
            examples=self._examples[kind],
        )

    def _difference(self, kind: str) -> str:
        reference = self._reviewer.reference
        if not self._differing[kind]:
            return f"It always decided as {reference} would have."
        own, theirs = _usual(self._own[kind]), _usual(self._theirs[kind])
        it = f"its commonest call was {own}" if own else "it made no such call"
        they = (
            f"{reference}'s commonest would have been {theirs}"
            if theirs
            else f"{reference} would have made none"
        )
        stops = f"{self._differing[kind]:,} of {count(self._stops, 'stop')}"
        return f"It differed from {reference} at {stops}. There, {it}, and {they}."


def _loss(seats: list[list[float]], among: int) -> Paired:
    """Return the mean loss in a match, given each seat's losses by season.

    Seasons are the better sample for a steady loss, and matches for one that falls in a single season, as
    ruin does. The interval is what the two have in common, with each made wider to allow for that.
    """
    seasons = [lost for own in seats for lost in own]
    samples = [lost * len(seasons) / len(seats) for lost in seasons], list(map(sum, seats))
    both = [stratified([sample], among=2 * among) for sample in samples]
    lows = [each.low for each in both if each.low is not None]
    highs = [each.high for each in both if each.high is not None]
    return both[0]._replace(low=max(lows, default=None), high=min(highs, default=None))


def _usual(moves: Sequence[Move]) -> str:
    """Describe the commonest of some calls, by the arguments that are usual for it."""
    for tool, times in Counter(tool for tool, _ in moves).most_common(1):
        arguments = ", ".join(_usual_arguments([given for name, given in moves if name == tool]))
        return f"{tool} ({count(times, 'time')}{f', mostly with {arguments}' if arguments else ''})"
    return ""


def _usual_arguments(calls: Sequence[Mapping[str, object]]) -> Iterator[str]:
    for name in dict.fromkeys(name for call in calls for name in call if not name.endswith("_id")):
        values = [value for call in calls if isinstance(value := call.get(name), str | int | float)]
        if 2 * len(values) > len(calls):
            commonest, times = Counter(values).most_common(1)[0]
            numbers = [value for value in values if not isinstance(value, str)]
            if 2 * times > len(calls):
                yield f"{name} {commonest}"
            elif numbers:
                yield f"{name} about {float(f'{median(numbers):.2g}'):,.0f}"
