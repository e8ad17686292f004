"""Loads a suite with a file of entrants, as the tournament in which they play it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.agents.llm.prompt import PLAYER_VERSION
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.results.adapters.registry import read_files
from arena.tournaments.config.entrants import with_playbook
from arena.tournaments.config.file import Entrant, TournamentFile, default_name
from arena.tournaments.config.kinds import OUTSIDERS, PERSON
from arena.tournaments.config.suite import BEST, FRESH, REFERENCES, Suite, games_of, locate_suite, read_suite
from arena.tournaments.config.tables import read_table
from arena.tournaments.config.toml_files import read_toml
from arena.tournaments.config.tournament import Tournament, TournamentSource
from arena.tournaments.schedule.tasks import with_suite

# The keys that a file of entrants may have. The suite decides the rest.
OWN_KEYS = ("name", "entrants", "budget_usd", "concurrent_matches", "reply_cache")


def load_suite(suite: str | Path, folder: Path = Path()) -> Suite:
    """Load a shipped suite, or a file from `folder`, with the content of the files that its options name."""
    found = read_suite(path := locate_suite(suite, folder))
    with blaming(str(path)):
        if found.player_version != PLAYER_VERSION:
            raise BadInput(
                f"player_version is {found.player_version}, but this release has version {PLAYER_VERSION} of "
                "the model player."
            )
        games = games_of(found)
        tasks = [
            task.model_copy(update={"options": read_files(games[task.game], task.options, path.parent)})
            for task in found.tasks
        ]
    return found.model_copy(update={"tasks": tasks})


def load_bench(given: TournamentSource, suite: Suite) -> Tournament:
    """Return the tournament in which the entrants of a file or a dictionary, and the references, play."""
    path = Path("the entrants") if isinstance(given, Mapping) else Path(given)
    with blaming(str(path)):
        table = {"name": "bench", **given} if isinstance(given, Mapping) else _read(path)
        file, classes = _as_tournament(table, suite)
        file = file.model_copy(
            update={"entrants": [with_playbook(each, path.parent) for each in file.entrants]}
        )
        best = {each.name: BEST for each in file.entrants if each.agent == BEST}
        for each in (each for each in file.entrants if each.name in best):
            if extra := sorted(each.model_fields_set - {"name", "agent"}):
                raise BadInput(f"entrant {each.name!r}: {BEST!r} is a script and takes no {extra[0]!r}.")
        tournament = Tournament(path, file, games_of(suite), {}, best, classes=classes)
        tournament = tournament.hosting(
            [name for name in tournament.entrants if name not in best], path.parent, classes
        )
    with blaming(f"the suite {suite.name}"):
        return with_suite(tournament, suite)


def references_alone(tournament: Tournament) -> Tournament:
    """Return the part of a suite's tournament that sets its scale, which costs nothing."""
    return replace(tournament, waiting=frozenset(tournament.entrants.keys() - REFERENCES.keys()))


def _read(path: Path) -> dict[str, Any]:
    table = read_toml(path)
    if "tasks" in table:
        raise BadInput("This is a suite. Give it as --suite, after the file of entrants.")
    return {"name": default_name(path)} | table


def _as_tournament(table: Mapping[str, Any], suite: Suite) -> tuple[TournamentFile, dict[str, Any]]:
    for key in (key for key in table if key not in OWN_KEYS):
        if key in TournamentFile.model_fields:
            raise BadInput(f"{key}: the suite decides that. Keep only the entrants, and a budget if wanted.")
        raise BadInput(f"{key}: no such key. {suggest(key, OWN_KEYS)}")
    seeds = [seed for _, own in suite.seeds() for seed in own]
    keys = {"games": list(games_of(suite)), "format": "solo", "seeds": seeds}
    file, classes = read_table({**table, **keys})
    for name in (each.name for each in file.entrants if each.name.casefold() in REFERENCES):
        raise BadInput(f"the name {quote(name)} is kept for one of the suite's own anchors.")
    for name in (each.name for each in file.entrants if each.agent == PERSON):
        raise BadInput(
            f"entrant {name!r}: a suite is too long for a person. Use `arena run` or `arena play`."
        )
    if any(each.agent in OUTSIDERS.values() for each in file.entrants):
        seeds += [seed + FRESH for seed in seeds]
    references = [Entrant(name=name, agent=agent) for name, agent in REFERENCES.items()]
    return file.model_copy(update={"entrants": [*file.entrants, *references], "seeds": seeds}), classes
