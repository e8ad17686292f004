"""A run for people and outside harnesses: one seat a seed among the house, which anchors play too."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from arena.agents.anchors import anchors_for
from arena.engine import Game, Stream
from arena.engine.errors import BadInput, quote
from arena.engine.registry import find_game
from arena.tournaments.config.file import TournamentFile
from arena.tournaments.config.identity import GUEST_AGENTS
from arena.tournaments.config.options import FileReader, as_given, resolve_options
from arena.tournaments.config.toml_files import validate
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.schedule.changes import changed_games, has_other_salt
from arena.tournaments.schedule.matches import match_name
from arena.tournaments.store.writer import RunWriter

Kind = Literal["human", "harness"]
_YARDSTICKS = ("heuristic", "random")
_RUN_NAME = "guests"


@dataclass(frozen=True)
class Invitation:
    game: str
    kind: Kind
    name: str
    # None goes on with the guest's unfinished match, or else takes its first unplayed seed.
    seed: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    salt_env: str | None = None
    read_files: FileReader = as_given

    def tournament(self, stored: Mapping[str, Any] | None, seed: int) -> Tournament:
        """The stored tournament, with this guest and this seed added."""
        game = find_game(self.game)
        if not game.house and game.seats > 1:
            raise BadInput(f"{game.name} has no house anchors to fill the other seats.")
        variants = resolve_options(
            {game.name: dict(self.options)}, {game.name: game}, Path(), self.read_files
        )
        if len(variants[game.name]) > 1:
            raise BadInput("--option takes one value, not a list.")
        if self.salt_env and not os.environ.get(self.salt_env):
            raise BadInput(f"--salt-env: the environment variable {quote(self.salt_env)} is not set.")
        agents = {name: name for name in _yardsticks(game)}
        agents |= {each["name"]: each["agent"] for each in (stored["entrants"] if stored else ())}
        if agents.setdefault(self.name.strip(), GUEST_AGENTS[self.kind]) != GUEST_AGENTS[self.kind]:
            raise BadInput(f"--name: {quote(self.name)} is taken in this run.")
        keys = {
            "name": _RUN_NAME,
            "games": [game.name],
            "format": "solo",
            "seeds": list(dict.fromkeys([*(stored["seeds"] if stored else ()), seed])),
            "salt_env": self.salt_env,
            "entrants": [{"name": name, "agent": agent} for name, agent in agents.items()],
        }
        guests = tuple(name for name, agent in agents.items() if agent in GUEST_AGENTS.values())
        return Tournament(Path(), validate(TournamentFile, keys), {game.name: game}, variants, {}, {}, guests)


def admit(run: RunWriter, invitation: Invitation) -> tuple[Tournament, list[MatchPlan]]:
    """Enter the guest in the run. Its own match comes first, and then the anchors'."""
    stored, name, folder = run.meta("tournament"), invitation.name.strip(), run.folder
    if stored and not any(each["agent"] in GUEST_AGENTS.values() for each in stored["entrants"]):
        raise BadInput(f"{folder} holds a tournament. Give --out another folder, and rate the two together.")
    if stored and not invitation.options and invitation.game in stored["options"]:
        # So that coming back needs no options. Files have been read already.
        invitation = replace(invitation, options=stored["options"][invitation.game][""], read_files=as_given)
    seed = _next_seed(run, name) if invitation.seed is None else invitation.seed
    tournament = invitation.tournament(stored, seed)
    for change in changed_games(run, tournament) if stored else ():
        raise BadInput(f"{folder} was played otherwise: {change}. Undo that, or give --out a new folder.")
    if has_other_salt(run, tournament):
        raise BadInput(f"{folder} was played with another salt. Undo that, or give --out a new folder.")

    game = tournament.games[invitation.game]
    takers = [Occupant(name, "hosted"), *(anchor_occupant(game, each, each) for each in _yardsticks(game))]
    wording = run.wordings().get((game.name, ""))
    plans = [replace(_plan(tournament, game, seed, taker), wording=wording) for taker in takers]
    run.store_tournament(tournament, len(run.statuses().keys() | {plan.name for plan in plans}))
    return tournament, plans


def _yardsticks(game: Game) -> list[str]:
    return [name for name in _YARDSTICKS if name in anchors_for(game)]


def _next_seed(run: RunWriter, name: str) -> int:
    statuses = {match.seed or 0: match.status for match in run.matches_of(name)}
    unfinished = (seed for seed, status in statuses.items() if status != "finished")
    return next(unfinished, next(seed for seed in count(1) if seed not in statuses))


def _plan(tournament: Tournament, game: Game, seed: int, taker: Occupant) -> MatchPlan:
    """One seat only, since a guest would carry a deal's secrets to the next. `solo` draws the same one."""
    place = int(Stream(seed, "seating").permutation(game.seats)[0])
    seats = tuple(taker if seat == place else house_occupant(game, seat) for seat in range(game.seats))
    name = match_name(game.name, "", "solo", seed, 0, seats)
    return MatchPlan(
        name,
        game.name,
        tournament.variants[game.name][""],
        "solo",
        seed,
        tournament.deal_seed(seed),
        0,
        seats,
    )
