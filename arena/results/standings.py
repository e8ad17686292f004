"""Provisional standings by season, from the worlds that are still in play."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from arena.formats.tables import MISSING, TextTable
from arena.formats.wording import count
from arena.results.adapters.registry import adapter_for
from arena.tournaments.store.reader import Run, open_run

_SEASONS_SHOWN, _LEADERS_NAMED = 8, 8


class Standing(NamedTuple):
    """An entrant's mean `value` after one season of a game, over so many `seeds`."""

    game: str
    variant: str
    season: int
    entrant: str
    value: float
    seeds: int


def read_standings(run: Run) -> list[Standing]:
    """Return the standings, in order of game, variant, season and entrant.

    A seed counts up to the season that all its unfinished matches have reached, so like meets like.
    """
    rows, reached = [], defaultdict(list)
    for match in run.beside_unfinished():
        block = match.game, match.variant, match.seed
        names = {seat.seat: seat.entrant for seat in match.seats if seat.kind != "house"}
        stood = [each for each in adapter_for(match.game).provisional(match) if each.seat in names]
        rows += [(*block, season, names[seat], value) for season, seat, value in stood]
        if match.status != "finished":
            reached[block].append(max((each.season for each in stood), default=0))
    withdrawn, latest = run.withdrawn(), {block: min(seasons) for block, seasons in reached.items()}
    values, seeds = defaultdict(list), defaultdict(set)
    for game, variant, seed, season, entrant, value in rows:
        if season <= latest.get((game, variant, seed), 0) and entrant not in withdrawn:
            values[game, variant, season, entrant].append(value)
            seeds[game, variant, season, entrant].add(seed)
    return [Standing(*key, fmean(values[key]), len(seeds[key])) for key in sorted(values)]


def standings_as_tables(standings: Sequence[Standing]) -> Iterator[TextTable]:
    """Yield a table for each game, with a column for each of its latest seasons."""
    for title, seasons in _by_game(standings):
        everyone = sorted({row.entrant for season in seasons for row in season})
        names = list(dict.fromkeys([*_ranked(seasons[-1]), *everyone]))
        columns = {"Entrant": [*names, "(seeds)"]}
        for season in seasons[-_SEASONS_SHOWN:]:
            shown = _ranked(season)
            cells = [shown.get(name, MISSING) for name in names]
            columns[f"S{season[0].season}"] = [*cells, str(_most_seeds(season))]
        yield TextTable(title, columns)


def standings_in_brief(folder: Path) -> list[str]:
    """Return a line for each game, with the leaders after its latest season.

    A suite gets none, since anchors play most seasons of its positions.
    """
    with open_run(folder) as run:
        standings = [] if "suite" in run.tournament() else read_standings(run)
    lines = []
    for title, (*_, last) in _by_game(standings):
        leaders = [f"{name} {value}" for name, value in _ranked(last).items()][:_LEADERS_NAMED]
        seeds = count(_most_seeds(last), "seed")
        lines.append(f"{title}, after season {last[0].season} on {seeds}: {', '.join(leaders)}")
    return lines


def _by_game(standings: Sequence[Standing]) -> Iterator[tuple[str, list[list[Standing]]]]:
    """Yield each game's title, and its standings season by season."""
    for (game, variant), rows in groupby(standings, lambda row: (row.game, row.variant)):
        played = f"{game} {variant}".strip()
        title = f"Provisional standings in {played}: {adapter_for(game).provisional_figure.heading}"
        yield title, [list(season) for _, season in groupby(rows, lambda row: row.season)]


def _ranked(season: Sequence[Standing]) -> dict[str, str]:
    """Return each entrant's value as text, the leader's first."""
    adapter = adapter_for(season[0].game)
    order = sorted(season, key=lambda row: row.value, reverse=not adapter.least_leads)
    return {row.entrant: adapter.provisional_figure.show(row.value) for row in order}


def _most_seeds(season: Sequence[Standing]) -> int:
    return max(row.seeds for row in season)
