"""From stored matches to the sections of an analysis."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from arena.analysis.grid import families, grid_section
from arena.analysis.judge.labels import describe_labels
from arena.analysis.seats import read_seats
from arena.engine import BadInput
from arena.stored import StoredMatch, read_matches
from arena.text.sections import Section
from arena.tournaments.store.database import open_run, read_meta
from arena.worlds.football.sections import cfo_section, correlations, football_sections
from arena.worlds.small_games.sections import process_sections
from arena.worlds.small_games.transcript import has_transcript


def analyse_run(folder: Path) -> tuple[list[Section], list[str]]:
    """The sections, and what there is to say of the judge's labels."""
    with closing(open_run(folder)) as db:
        matches = list(read_matches([db]))
        if not matches:
            raise BadInput(f"No match in {folder} has finished yet, so there is nothing to analyse.")
        return analyse([db], matches), describe_labels(db)


def memory_grid(folder: Path) -> list[Section]:
    """The grid alone, which costs nothing where a run has none."""
    with closing(open_run(folder)) as db:
        members = _families([db])
        return [grid_section(read_seats(read_matches([db])), members)] if members else []


def analyse(dbs: Sequence[sqlite3.Connection], matches: Sequence[StoredMatch]) -> list[Section]:
    seats, sections = read_seats(matches), []
    football, cfo = (seats[seats["game"] == game] for game in ("football", "cfo"))
    if members := _families(dbs):
        sections.append(grid_section(seats, members))
    if len(football):
        sections += football_sections(football, [match for match in matches if match.game == "football"])
    if len(cfo):
        sections.append(cfo_section(cfo))
    if len(football) or len(cfo):
        sections.append(correlations(seats[seats["game"].isin(["football", "cfo"])]))
    if small := [match for match in matches if has_transcript(match.db, match.id)]:
        sections += process_sections(seats[seats["game"].isin({match.game for match in small})], small)
    return sections


def _families(dbs: Sequence[sqlite3.Connection]) -> dict[str, list[str]]:
    return families(entrant for db in dbs for entrant in read_meta(db, "tournament")["entrants"])
