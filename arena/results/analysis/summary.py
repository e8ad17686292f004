"""From stored matches to the sections of an analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import pandas as pd

from arena.engine import BadInput
from arena.formats.sections import Section
from arena.results.adapters.base import Adapter
from arena.results.adapters.registry import adapter_for, by_adapter
from arena.results.analysis.effects import effect_sections, read_results
from arena.results.analysis.factors import contrasts_in
from arena.results.analysis.grid import families, grid_section
from arena.results.analysis.measuring import read_seats
from arena.results.analysis.seats import CONDITION, FACTS, by_entrant
from arena.results.analysis.upkeep import UPKEEP
from arena.results.pooling import Renames, names_in, read_runs
from arena.tournaments.store.labels import describe_labels
from arena.tournaments.store.reader import Run, open_run
from arena.tournaments.store.stored_match import StoredMatch

_FEWEST_TO_CORRELATE = 4


def analyse_runs(
    folders: Sequence[Path], *, mix_rules: bool = False, renames: Renames = MappingProxyType({})
) -> tuple[list[Section], list[str]]:
    """Return the sections of these runs' analysis, and notes on the pooling and the judge's labels."""
    folders = list({folder.resolve(): folder for folder in folders}.values())
    with read_runs(
        {folder: names_in(renames, folder) for folder in folders}, mix_rules=mix_rules, whole_waves=False
    ) as record:
        if not (matches := record.matches()):
            where = " or ".join(map(str, folders))
            if record.voids:
                raise BadInput(" ".join([f"No finished match in {where} counts.", *record.notes]))
            raise BadInput(f"No match in {where} has finished yet, so there is nothing to analyse.")
        sections = [each for _, own in analyse([run for run, _ in record.runs], matches) for each in own]
        labels = [note for folder in folders for note in describe_labels(folder)]
        return sections, [*record.faults, *record.notes, *labels]


def compare_families(folder: Path) -> list[Section]:
    """Return the sections to print after a run: the effects of a sweep, or the grid of memory modes."""
    with open_run(folder) as run:
        if not families(run.entrants().values()):
            return []
        matches = list(run.counted())
        sections = _family_sections([run], matches, read_seats(matches))
        return [section for section in sections if section.printed]


def _family_sections(
    runs: Sequence[Run], matches: Sequence[StoredMatch], seats: pd.DataFrame
) -> list[Section]:
    """Return the effects of each family's factors, and the grid that compares its entrants one by one.

    For memory modes alone the two say the same, and the grid is printed. For any other sweep the effects are.
    """
    entrants = {name: each for run in runs for name, each in run.entrants().items() if each.get("family")}
    if not (members := families(entrants.values())):
        return []
    contrasts = {
        family: list(contrasts_in([entrants[name] for name in names])) for family, names in members.items()
    }
    factors = [{contrast.factor for contrast in own} for own in contrasts.values()]
    are_swept = [bool(own - {"memory"}) for own in factors]
    sections = [
        replace(section, printed=any(are_swept) or section.name != "effects")
        for section in effect_sections(read_results(matches), contrasts)
    ]
    grid = grid_section(seats, members, of_memory=all(own == {"memory"} for own in factors))
    return [*sections, replace(grid, printed=not all(are_swept))]


def analyse(runs: Sequence[Run], matches: Sequence[StoredMatch]) -> Iterator[tuple[Adapter, list[Section]]]:
    """Yield each adapter with its sections. Those that span worlds come with the default adapter."""
    seats, taken = read_seats(matches), {"overall_effects", "effects", "grid", "correlations"}
    if of_families := _family_sections(runs, matches, seats):
        yield Adapter(), of_families
    for adapter, own in (adapters := by_adapter(matches)).items():
        played = seats[seats["game"].isin({match.game for match in own})]
        given = adapter.sections(played, own)
        sections = [
            replace(section, name=f"{own[0].game}:{section.name}") if section.name in taken else section
            for section in (_means(played) if given is None else given)
        ]
        taken.update(section.name for section in sections)
        yield adapter, sections
    if any(adapter.correlated for adapter in adapters):
        yield Adapter(), [_correlations(seats)]


def _means(seats: pd.DataFrame) -> Iterator[Section]:
    for game, played in seats.groupby("game"):
        measures = [str(name) for name in played.dropna(axis=1, how="all") if name not in FACTS]
        table = by_entrant(played, ["score", *measures])
        yield Section(str(game), str(game), "Means a match.", table, shaded=True, columns=UPKEEP)


def _correlations(seats: pd.DataFrame) -> Section:
    rows = []
    for labels, played in seats.groupby(CONDITION):
        means = played.drop(columns=[*FACTS[:-2]]).groupby("entrant").mean()
        for measure in (name for name in adapter_for(str(labels[0])).correlated if name in means):
            known = means[["score", measure]].dropna()
            if len(known) >= _FEWEST_TO_CORRELATE and known.nunique().min() > 1:
                rho = known["score"].rank().corr(known[measure].rank())
                rows.append((", ".join(map(str, filter(None, labels))), measure, len(known), rho))
    table = pd.DataFrame(rows, columns=["played", "measure", "entrants", "correlation"])
    return Section(
        "correlations",
        "How each measure goes with score",
        f"Spearman's rank correlation across entrants' means. It takes {_FEWEST_TO_CORRELATE} entrants, says "
        "little with fewer than ten, and shows no cause.",
        table.sort_values(["played", "correlation"], ascending=[True, False], ignore_index=True),
    )
