"""A tournament file resolved against the installed games, anchors and classes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.agents import LLMAgent
from arena.agents.host.agent_host import EntrantSpec
from arena.agents.llm.prompt import PLAYER_VERSION
from arena.agents.models.providers import provider_for
from arena.agents.outside.sandbox import Sandbox
from arena.engine import Game
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.engine.registry import find_game, find_games
from arena.engine.streams import derive_seed
from arena.tournaments.config.entrants import advice_on_sweeps, program_of, resolve_entrant, with_playbook
from arena.tournaments.config.file import Entrant, TournamentFile, locate, read_file
from arena.tournaments.config.identity import PLAYER, USES
from arena.tournaments.config.kinds import GUEST_AGENTS, OUTSIDERS, PERSON
from arena.tournaments.config.options import FileReader, Variants, resolve_options
from arena.tournaments.config.resources import Resources
from arena.tournaments.config.suite import Suite
from arena.tournaments.config.tables import read_table
from arena.tournaments.config.toml_files import validate
from arena.tournaments.plan import MatchPlan, anchor_occupant

# A file, a preset's name, or a dictionary with a file's keys.
TournamentSource = str | Path | Mapping[str, Any]
# Given a file and its path: by game, the revisions that stored runs bind it to.
BoundRevisions = Callable[[TournamentFile, Path], Mapping[str, int]]

# Azure gives every model a date from its first day.
_NOTICE_OF_DEPRECATION = timedelta(days=183)


@dataclass(frozen=True)
class Tournament:
    """What is to be played, and once `hosting` has found their classes, how its entrants are hosted."""

    path: Path
    file: TournamentFile
    games: dict[str, Game]
    # By game.
    variants: dict[str, Variants]
    # The scripted entrants, each with the anchor that plays it.
    anchors: Mapping[str, str] = field(default_factory=dict)
    # The entrants that a host plays. A person or an outside harness is in neither of these two.
    hosted: dict[str, EntrantSpec] = field(default_factory=dict)
    resources: dict[str, Resources] = field(default_factory=dict)
    # In place of fresh deals: a fork's one match, or a match for each position or each deal of a suite.
    starts: tuple[MatchPlan, ...] = ()
    # Whether `starts` are one guest's match and the anchors', in a run that may hold other guests' too.
    is_invitation: bool = False
    suite: Suite | None = None
    # The entrants of a suite whose matches are not scheduled yet.
    waiting: frozenset[str] = frozenset()
    # What the games' adapters find doubtful in their options.
    doubts: tuple[str, ...] = ()
    # By seed, what a stored run dealt its worlds from, where these are to be the same worlds.
    deals: Mapping[int, int] = field(default_factory=dict)
    # The secret that the run keeps, and mixes into each seed that `deals` lacks.
    salt: str | None = field(default=None, repr=False)
    # The entrants' classes that were given as objects, by the names that stand for them in the file.
    classes: Mapping[str, Any] = field(default_factory=dict)
    # By entrant, what other runs of the same command have spent from the same budgets.
    spent_elsewhere: Mapping[str, float] = field(default_factory=dict)
    # What the user knows the overall budget as.
    budget_name: str = "the tournament's budget_usd"

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        return {entrant.name: entrant for entrant in self.file.entrants}

    @cached_property
    def guests(self) -> set[str]:
        """The people and outside harnesses among the entrants."""
        return {name for name, entrant in self.entrants.items() if entrant.agent in GUEST_AGENTS.values()}

    @cached_property
    def outsiders(self) -> set[str]:
        """The programs and services among the entrants, which may run code to find a world's secrets."""
        return {name for name, entrant in self.entrants.items() if entrant.agent in OUTSIDERS.values()}

    def changed(self, **keys: Any) -> "Tournament":
        """Return the tournament with other values for some keys of its file, which are checked as usual."""
        own = {key: getattr(self.file, key) for key in self.file.model_fields_set}
        return replace(self, file=validate(TournamentFile, own | keys))

    def hosting(self, names: Iterable[str], folder: Path, classes: Mapping[str, Any] = {}) -> "Tournament":
        """Return the tournament with these entrants' anchors or classes found, in `classes` or `folder`."""
        anchors, hosted, resources = dict(self.anchors), dict(self.hosted), dict(self.resources)
        for name in (name for name in names if self.entrants[name].agent != PERSON):
            with blaming(f"entrant {name!r}"):
                found = resolve_entrant(self.entrants[name], self.file, self.games, folder, classes)
            if found:
                hosted[name], resources[name] = found
                anchors.pop(name, None)
            else:
                anchors[name] = str(self.entrants[name].agent)
        anchors = {name: anchor for name, anchor in anchors.items() if name in self.entrants}
        return replace(self, anchors=anchors, hosted=hosted, resources=resources)

    def share(self, variant: str) -> float:
        """Return roughly how much of a match its entrants play: only a part of a fork or a position."""
        shares = (each.timeline.share for each in self.starts if each.timeline and each.variant == variant)
        return next(shares, 1)

    def deal_seed(self, seed: int) -> int:
        """Return what the worlds of this seed are dealt from."""
        if seed in self.deals:
            return self.deals[seed]
        salt = os.environ[self.file.salt_env] if self.file.salt_env else self.salt
        return derive_seed(salt, seed) if salt else seed

    def to_json(self) -> dict[str, Any]:
        """Return it as the run stores it, with every default spelt out. It holds no key and no salt."""
        resolved = self.file.model_dump(mode="json")
        revisions = {name: game.rules_version for name, game in self.games.items()}
        resolved.update(games=list(self.games), options=self.variants, revisions=revisions)
        if self.suite:
            resolved["suite"] = self.suite.model_dump(mode="json", exclude_defaults=True)
        for entrant in resolved["entrants"]:
            spec = self.hosted.get(entrant["name"])
            entrant["code_digest"] = spec and (program_of(spec) or spec.source).digest
            entrant["memory_digest"] = spec and spec.memory and spec.memory.source.digest
            entrant[USES] = spec and spec.source.uses | (spec.memory.source.uses if spec.memory else {})
            if spec and issubclass(spec.source.load(), LLMAgent):
                entrant[PLAYER] = PLAYER_VERSION
        return resolved

    def advice(self) -> Iterator[str]:
        """Yield a warning for each thing that is valid, but probably not what the user wants."""
        yield from self.doubts
        # A suite's references play first and alone, and the advice can wait for the cells.
        if self.hosted.keys() - self.waiting:
            yield from advice_on_sweeps(self.file.entrants)
        for name, spec in self.hosted.items():
            # A sandbox lets a program reach no model but the entrant's.
            is_free = (program := program_of(spec)) and program.is_sandboxed
            if spec.budgeted and not (spec.settings.model or spec.settings.price or is_free):
                yield (
                    f"{name}: it names no model, so its cost is unknown and no budget holds it. If it asks a "
                    "model, give it `model`, and use `turn.endpoint` or `turn.complete`."
                )
            retired = provider_for(spec.settings).facts.get("deprecation_date")
            if retired and retired <= (date.today() + _NOTICE_OF_DEPRECATION).isoformat():
                tense = "was" if retired <= date.today().isoformat() else "will be"
                yield (
                    f"{name}: {spec.settings.model} {tense} deprecated on {retired}, by litellm's catalogue. "
                    "A run can't be resumed with a model that its provider has withdrawn."
                )
        shared = any(game.seating == "shared" and game.seats > 1 for game in self.games.values())
        if self.file.format == "gauntlet" and shared and set(self.hosted) - set(self.file.challengers):
            yield (
                "In a shared world a challenger's rivals play, and are paid for, again. "
                'To add a model without that, play format = "solo" on the same seeds, with an anchor that is '
                "in the table. Solo scores compare only with solo scores, so the anchor is the link."
            )

    def check_hidden(self, run: Path) -> None:
        """Refuse a program whose sandbox would show it the run's folder."""
        for name, spec in self.hosted.items():
            if program := program_of(spec):
                with blaming(f"{self.path}: entrant {name!r}"):
                    Sandbox(program).check_hidden(run, "the run's folder")

    def check_models(self, names: Iterable[str]) -> None:
        """Refuse a missing key or an unusable setting of these entrants, without sending anything."""
        for name in sorted(self.hosted.keys() & set(names)):
            with blaming(f"{self.path}: entrant {name!r}"):
                self.hosted[name].check_model()


def read_tournament(given: TournamentSource, read_files: FileReader, bound: BoundRevisions) -> Tournament:
    """Read and resolve a file, a preset or a dictionary."""
    if isinstance(given, Mapping):
        (file, classes), path = read_table(given), Path("the tournament")
        return resolve_tournament(file, path, read_files, classes=classes, revisions=bound(file, path))
    path = locate(given)
    with blaming(str(path)):
        file = read_file(path)
        return resolve_tournament(file, path, read_files, revisions=bound(file, path))


def resolve_tournament(
    file: TournamentFile,
    path: Path,
    read_files: FileReader,
    classes: Mapping[str, Any] = {},
    revisions: Mapping[str, int] = {},
) -> Tournament:
    """Find the games, anchors and classes that a file names.

    They are looked for beside `path`, but for the `classes` at hand. A game is in the
    revision that the file pins, or else the one in `revisions`, or else the newest.
    """
    entrants = [with_playbook(each, path.parent) for each in file.entrants]
    file = file.model_copy(update={"entrants": entrants})
    games = {name: with_house(game, file.house) for name, game in _find_games(file, revisions).items()}
    if file.salt_env and not os.environ.get(file.salt_env):
        raise BadInput(f"salt_env: the environment variable {quote(file.salt_env)} is not set.")
    _check_challengers(file)
    if file.until and all(game.rated_against == "nobody" for game in games.values()):
        raise BadInput("until: cooperative games give no rating, so nothing could be settled.")
    variants = resolve_options(file.options, games, path.parent, read_files)
    tournament = Tournament(path, file, games, variants, classes=classes)
    return tournament.hosting(tournament.entrants, path.parent, classes)


def _find_games(file: TournamentFile, revisions: Mapping[str, int]) -> dict[str, Game]:
    with blaming("revisions"):
        for name, revision in file.revisions.items():
            find_game(name, revision)
    with blaming("games"):
        chosen = {**revisions, **file.revisions}
        games = {game.name: game for pattern in file.games for game in find_games(pattern, chosen)}
    if unplayed := sorted(file.revisions.keys() - games.keys()):
        raise BadInput(f"revisions: this tournament doesn't play {quote(unplayed[0])}.")
    return games


def with_house(game: Game, anchor: str | None) -> Game:
    """Return the game with this anchor for its house, if one is named."""
    if anchor is None:
        return game
    with blaming("house"):
        if anchor_occupant(game, anchor, anchor).privileged:
            raise BadInput(f"{quote(anchor)} sees secrets, so it can't be the house.")
    return replace(game, house=(anchor,))


def _check_challengers(file: TournamentFile) -> None:
    if bool(file.challengers) != (file.format == "gauntlet"):
        raise BadInput('challengers: format = "gauntlet" and a list of challengers go together.')
    names = [entrant.name for entrant in file.entrants]
    for name in file.challengers:
        if name not in names:
            raise BadInput(f"challengers: there is no entrant {quote(name)}. {suggest(name, names)}")
