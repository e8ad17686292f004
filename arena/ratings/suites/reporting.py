"""The table of one suite's results, from result files and runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, permutations
from pathlib import Path
from types import MappingProxyType

import pandas as pd

from arena.engine.errors import BadInput, quote, suggest
from arena.engine.views.sentences import sentence
from arena.ratings.flags import FLAGS
from arena.ratings.frontier import on_frontier
from arena.ratings.settings import Settings
from arena.ratings.sources import Source, paths_among
from arena.ratings.suites.result import Result, is_result_file, read_result
from arena.ratings.suites.runs import RunResults, results_in
from arena.ratings.suites.scoring import Figure, have_same_deals, skills_of
from arena.results.disclosure import for_owner
from arena.results.pooling import Renames, names_in
from arena.tournaments.store.reader import is_suite_run

_COLUMNS = ["entrant", *Figure._fields]


@dataclass(frozen=True)
class SuiteReport:
    """The results of one suite, and the tables that compare them."""

    # By the name that is shown.
    results: dict[str, Result]
    # What was left out, and what to be wary of.
    notes: list[str] = field(default_factory=list)
    # The entrants of runs that have no result, each with a sentence that says why.
    unscored: dict[str, str] = field(default_factory=dict)
    # By source, the name that each of its entrants is shown by.
    names: dict[Path, dict[str, str]] = field(default_factory=dict)

    @property
    def suite(self) -> str:
        return next((result.suite for result in self.results.values()), "a suite")

    @property
    def method(self) -> str:
        return f"Scores on {self.suite}, where random is 0 and the best script is 100, with 95% intervals."

    @property
    def skills(self) -> list[str]:
        return next((skills_of(result.measures) for result in self.results.values()), [])

    def scores(self) -> pd.DataFrame:
        """Return each entrant's score, profile, cost and flags, best first."""
        profile = [f"{skill}{end}" for skill in self.skills for end in ("", "_low", "_high")]
        rows = [
            (
                name,
                *result.figure(),
                *(figure for skill in self.skills for figure in result.figure(skill)),
                result.tokens,
                result.cost_usd,
                " ".join(result.flags),
            )
            for name, result in self.results.items()
        ]
        table = pd.DataFrame(rows, columns=[*_COLUMNS, *profile, "tokens", "cost_usd", "flags"])
        table = table.astype({"cost_usd": float}).sort_values(["score", "entrant"], ascending=[False, True])
        # What the reply cache answered was free, so such an entrant's cost is not the model's.
        is_cached = table["entrant"].map(lambda name: "cached" in self.results[name].flags).astype(bool)
        table["frontier"] = on_frontier(table["score"], table["cost_usd"].mask(is_cached))
        table = table.assign(suite=self.suite).reset_index(drop=True)
        table.attrs.update(suite=self.suite, method=self.method, notes=self.notes)
        return table

    def lead(self, entrant: str, opponent: str) -> Figure:
        return self.results[entrant].lead_over(self.results[opponent])

    def head_to_head(self) -> pd.DataFrame:
        """Return each entrant's `gap` over each `opponent`, from `low` to `high`, paired if it can be."""
        rows = [
            (one, other, *self.lead(one, other)) for one, other in permutations(self.scores()["entrant"], 2)
        ]
        return pd.DataFrame(rows, columns=["entrant", "opponent", "gap", "low", "high"])

    def deals(self) -> pd.DataFrame:
        """Return each entrant's figure on each deal, beside the references', and that in `points`."""
        rows = [
            (measure.task, measure.skill, deal, name, *figures)
            for name, result in self.results.items()
            for measure in result.measures
            for deal, figures in enumerate(
                zip(measure.own, measure.random, measure.best, measure.in_points(measure.own), strict=True), 1
            )
        ]
        return pd.DataFrame(
            rows, columns=["task", "skill", "deal", "entrant", "own", "random", "best", "points"]
        )

    def legend(self) -> list[str]:
        """Return the method, and the meaning of each flag that is used."""
        used = {flag for result in self.results.values() for flag in result.flags}
        return [self.method, *(f"{flag}: {meaning}." for flag, meaning in FLAGS.items() if flag in used)]


def suite_report(*sources: Source, renames: Renames = MappingProxyType({})) -> SuiteReport:
    """Return the results on one suite, with their scores, their paired gaps and their deals.

    Args:
        *sources: Result files of `arena bench`, and the folders of its runs.
        renames: Entrants to show under another name, as `{source: {old: new}}`.

    Returns:
        A `SuiteReport`, whose `scores()`, `head_to_head()` and `deals()` are frames.

    Raises:
        BadInput: A source can't be read, or two are of different suites.
    """
    report = SuiteReport({})
    for path in paths_among(sources):
        found, names = read_source(path), names_in(renames, path)
        for name in (name for name in names if name not in found.entrants):
            raise BadInput(f"{path} has no entrant {quote(name)}. {suggest(name, found.entrants)}")
        report.notes.extend([*found.unscored.values(), *found.notes])
        report.unscored.update({names.get(name, name): why for name, why in found.unscored.items()})
        for result in found.results:
            name = names.get(result.entrant, result.entrant)
            report.names.setdefault(path, {})[result.entrant] = add_result(report, name, result, path)
    return report


def read_source(path: Path) -> RunResults:
    """Return the results in a run's folder or in a file."""
    return results_in(path) if path.is_dir() else RunResults([read_result(path)], {}, [])


def add_result(report: SuiteReport, name: str, result: Result, source: Path) -> str:
    """Add a result under its name, or a numbered one if another result has that. Return the name."""
    for other in report.results.values():
        check_comparable(other, result, source)
    if report.results.get(name) == result:
        return name
    shown = name
    if name in report.results:
        shown = next(each for number in count(2) if (each := f"{name} ({number})") not in report.results)
        words = "Two results are called {}, so the later{} is shown as {}."
        report.notes.append(sentence(words, quote(name), for_owner(f", from {source},"), quote(shown)))
    report.results[shown] = result
    return shown


def check_comparable(first: Result, result: Result, source: Path) -> None:
    """Refuse a result, from this source, that is not on the scale of the first."""
    if first.suite_digest != result.suite_digest:
        other = f"{quote(result.suite)}" if result.suite != first.suite else "another suite of that name"
        raise BadInput(
            f"{first.entrant} played {quote(first.suite)}, and {source} is of {other}. Scores compare only "
            "within one suite."
        )
    shapes = [[(each.task, each.skill, len(each.own)) for each in own.measures] for own in (first, result)]
    are_public = "fresh" not in (*first.flags, *result.flags)
    if shapes[0] != shapes[1] or (are_public and not have_same_deals(first.measures, result.measures)):
        raise BadInput(
            f"{source}: its anchors' figures differ from those beside {quote(first.entrant)}, though the "
            "suite is the same. One of the two was edited, or was played with changed code."
        )


def are_of_a_suite(sources: Sequence[Source]) -> bool:
    """Return whether the sources are results of a suite. They can't be mixed with others."""
    found = [path for path in paths_among(sources) if is_result_file(path) or is_suite_run(path)]
    if found and len(found) < len(sources):
        for path in (path for path in paths_among(sources) if not path.exists()):
            raise BadInput(f"{path}: there is no such run folder or result file.")
        raise BadInput(f"{found[0]} is of a suite, so it can go only with other results of that suite.")
    return bool(found)


def check_no_elo_settings(settings: Settings) -> None:
    """Refuse the settings of Elo ratings, since a suite fixes how it is scored."""
    for name, default in vars(Settings(renames=settings.renames)).items():
        if getattr(settings, name) != default:
            option = "--column or --outcome" if name == "naming" else f"--{name.replace('_', '-')}"
            raise BadInput(f"{option} is for Elo ratings. A suite fixes how it is scored.")
