"""Finds the anchor or the classes that an entrant names, and says how it is to be hosted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from arena.agents import Agent, Memory
from arena.agents.anchors import anchors_for
from arena.agents.host.agent_host import EntrantSpec
from arena.agents.host.loading import ClassSource, find_class
from arena.agents.host.memory_runner import MemorySpec
from arena.agents.host.params import check_params
from arena.agents.memory.notebook import NOTE_MODES
from arena.agents.outside.program_files import Home, Program
from arena.agents.outside.sandbox import Sandbox
from arena.engine import Game
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.tournaments.config.file import Entrant, TournamentFile
from arena.tournaments.config.kinds import OUTSIDERS
from arena.tournaments.config.playbooks import read_playbook
from arena.tournaments.config.resources import Resources
from arena.tournaments.config.toml_files import validate
from arena.tournaments.stored_names import DATABASE

# mypy takes an abstract class for one that is to be built.
_AGENT: type[Agent] = cast(Any, Agent)
_MEMORY: type[Memory] = cast(Any, Memory)
_LLM_AGENT = ClassSource(_AGENT, "arena.agents", "LLMAgent")
# The limits that one table of a sweep gives to each of its cells.
_LIMITS = ("budget_usd", "max_concurrency", "requests_per_minute", "tokens_per_minute")


def resolve_entrant(
    entrant: Entrant, file: TournamentFile, games: dict[str, Game], folder: Path, classes: Mapping[str, Any]
) -> tuple[EntrantSpec, Resources] | None:
    """Return what an entrant's host needs, and what it asks of a cluster. An anchor needs no host."""
    source, params = (
        _resolve_outside(entrant, folder)
        if entrant.agent in OUTSIDERS.values()
        else (_resolve_agent(entrant, games, folder, classes), entrant.params)
    )
    if not source:
        return None
    check_params(source.load(), params)
    resources = _resolve_resources(source)
    spec = EntrantSpec(
        entrant.name,
        source,
        params,
        entrant,
        entrant.stop_timeout,
        file.budget_usd is not None or entrant.budget_usd is not None,
        file.reply_cache is not None,
        _resolve_memory(entrant, games, folder, classes),
        replicas=entrant.replicas,
        rebuilds=entrant.rebuild,
        has_runtime_env=bool(resources.runtime_env),
        other_secrets=(entrant.service_key_env,) if entrant.service_key_env else (),
    )
    return spec, resources


def with_playbook(entrant: Entrant, folder: Path) -> Entrant:
    """Return the entrant with its playbook's text in place of the file's name."""
    if not entrant.playbook:
        return entrant
    with blaming(f"entrant {entrant.name!r}: playbook"):
        text = read_playbook(folder / Path(entrant.playbook).expanduser())
    return entrant.model_copy(update={"playbook": text})


def advice_on_sweeps(entrants: Iterable[Entrant]) -> Iterator[str]:
    """Yield a warning for each setting that a user may have meant for a whole sweep, or for one model."""
    sweeps = defaultdict(list)
    for entrant in (each for each in entrants if each.family and each.labels):
        sweeps[entrant.family].append(entrant)
    for family, cells in sweeps.items():
        totals = {
            key: sum(getattr(cell, key) for cell in cells)
            for key in _LIMITS
            if all(key in cell.model_fields_set and getattr(cell, key) for cell in cells)
        }
        if totals and len(cells) > 1:
            in_all = ", ".join(f"{key} = {total:,.10g}" for key, total in totals.items())
            yield f"{family}: each of its {len(cells)} cells has its own limits. Together they have {in_all}."
        listed = [cell for cell in cells if "model" in cell.labels and cell.price]
        if len({cell.model for cell in listed}) > 1 and len({cell.price for cell in listed}) == 1:
            yield (
                f"{family}: its one `price` is used for all its models. If they cost different amounts, "
                "write an entrant for each, and give them the same `family`."
            )


def program_of(spec: EntrantSpec) -> Program | None:
    program = spec.params.get("program")
    return program if isinstance(program, Program) else None


def _resolve_outside(entrant: Entrant, folder: Path) -> tuple[ClassSource[Agent] | None, dict[str, Any]]:
    """Return the built-in class that plays a program or a service, and what it is set up with."""
    extra = "mcp" if entrant.command else "a2a"
    if not (find_spec("mcp") and find_spec(extra)):
        raise BadInput(f"it needs another package. Run pip install 'touchline-arena[{extra}]'.")
    if entrant.command is None:
        params = {"url": entrant.url, "key_variable": entrant.service_key_env, "listening": entrant.listening}
        return ClassSource(_AGENT, "arena.agents.outside.service", "ServiceAgent"), params
    home = Home(folder, DATABASE)
    command, named = home.command(entrant.command)
    files, mounts = home.files(named, entrant.files), home.mounts(entrant.mounts)
    program = Program(tuple(command), files, mounts, entrant.sandbox, entrant.persistent)
    Sandbox(program).check_hidden(folder, "the tournament's folder")
    return ClassSource(_AGENT, "arena.agents.outside.program", "ProgramAgent"), {"program": program}


def _resolve_agent(
    entrant: Entrant, games: dict[str, Game], folder: Path, classes: Mapping[str, Any]
) -> ClassSource[Agent] | None:
    """Return where the entrant's class is, or None for an anchor."""
    if entrant.agent is None:
        return _LLM_AGENT
    if ":" in entrant.agent:
        return find_class(_AGENT, entrant.agent, folder, classes)
    lacking = [name for name in games if entrant.agent not in anchors_for(games[name])]
    if not lacking:
        if extra := [*entrant.labels, *sorted(entrant.model_fields_set - {"name", "agent"})]:
            raise BadInput(f"the anchor {entrant.agent!r} is a script and takes no {extra[0]!r}. Remove one.")
        return None
    installed = {point.name: point.value for point in entry_points(group="arena.agents")}
    if entrant.agent in installed:
        return find_class(_AGENT, installed[entrant.agent], folder)
    if entrant.agent.endswith(".py"):
        raise BadInput(f'name the class too, as in agent = "{entrant.agent}:MyAgent".')
    advice = suggest(entrant.agent, [*anchors_for(games[lacking[0]]), *installed, "human"])
    raise BadInput(f"there is no agent {quote(entrant.agent)} for {lacking[0]}. {advice}")


def _resolve_memory(
    entrant: Entrant, games: dict[str, Game], folder: Path, classes: Mapping[str, Any]
) -> MemorySpec | None:
    name = entrant.memory
    if name != "notebook" and not any(game.notes for game in games.values()):
        raise BadInput("memory: only a long world uses one. In these games each briefing holds all the past.")
    if name in NOTE_MODES:
        return None
    with blaming("memory"):
        source = find_class(
            _MEMORY, name if ":" in name else f"arena.agents.memory.modes:{name.title()}", folder, classes
        )
    embedding = entrant.embedding
    if embedding.onnx and (beside := folder / embedding.onnx).is_dir():
        embedding = embedding.model_copy(update={"onnx": str(beside.resolve())})
    embeds = source.load().uses_embeddings
    return MemorySpec(source, entrant.memory_tokens, entrant.memory_reviews, embedding if embeds else None)


def _resolve_resources(source: ClassSource[Agent]) -> Resources:
    options = source.ray_options()
    if ours := sorted(options.keys() - Resources.model_fields.keys()):
        raise BadInput(
            f"{source.class_name}: the run sets {ours[0]} itself. `@ray.remote` may give "
            f"{', '.join(Resources.model_fields)}."
        )
    return validate(Resources, {**source.load().resources, **options}, f"{source.class_name}.resources.")
