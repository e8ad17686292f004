"""Salts: secrets that are mixed into a run's seeds, so that nobody can deal its worlds for themselves."""

import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena.engine.errors import BadInput, blaming
from arena.tournaments.config.file import TournamentFile
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.store.reader import open_run


def with_salt(tournament: Tournament, folder: Path | None) -> Tournament:
    """Give a tournament the salt that its file or its entrants call for. `folder` is its run, if any."""
    kept = folder and salt_of(folder)
    if _is_salted_by_default(tournament) and (kept or not _has_begun(folder)):
        tournament = tournament.changed(salt=True)
    file = tournament.file
    if file.salt:
        return replace(tournament, salt=kept or tournament.salt or secrets.token_hex(16))
    if file.salt_from is None:
        return tournament
    source = tournament.path.parent / Path(file.salt_from).expanduser()
    if kept and not source.exists():
        return replace(tournament, salt=kept)
    with blaming(f"{tournament.path}: salt_from"), open_run(source) as run:
        salt, deals = run.meta("salt"), run.deals()
    if not salt and all(seed == deal for seed, deal in deals.items()):
        raise BadInput(f"{tournament.path}: salt_from: {source} has no salt. The same seeds give its deals.")
    # Such a run was dealt by another, or by salt_env.
    if not salt and (missing := [seed for seed in file.seeds if seed not in deals]):
        raise BadInput(
            f"{tournament.path}: salt_from: {source} keeps no salt, only the deals that it has played, and "
            f"seed {missing[0]} is not among those."
        )
    return replace(tournament, salt=salt, deals=deals)


def is_salt_declined(file: TournamentFile) -> bool:
    return "salt" in file.model_fields_set and not (file.salt or file.salt_from or file.salt_env)


def _is_salted_by_default(tournament: Tournament) -> bool:
    file = tournament.file
    has_chosen = "salt" in file.model_fields_set or file.salt_from or file.salt_env
    return bool(tournament.outsiders and not has_chosen and set(file.seeds) - tournament.deals.keys())


def _has_begun(folder: Path | None) -> bool:
    """Tell whether a run has dealt worlds that a salt would change. A suite's public deals take none."""
    if folder:
        with suppress(BadInput), open_run(folder) as run:
            return bool(run.statuses()) and "suite" not in run.tournament()
    return False


def salt_of(folder: Path) -> str | None:
    """Return the salt that the run in this folder keeps, if there is a run and it keeps one."""
    with suppress(BadInput), open_run(folder) as run:
        return run.meta("salt") or None
    return None
