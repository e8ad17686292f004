"""A run for people and outside harnesses: one seat a seed among the house, which anchors play too."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from arena.agents.anchors import anchors_for
from arena.engine import Game, Stream
from arena.engine.errors import BadInput, quote
from arena.engine.registry import find_game
from arena.tournaments.config.file import TournamentFile
from arena.tournaments.config.kinds import GUEST_AGENTS
from arena.tournaments.config.options import FileReader, as_given, resolve_options
from arena.tournaments.config.toml_files import validate
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, can_be_guessed, house_occupant
from arena.tournaments.schedule.changes import changed_games, has_other_salt
from arena.tournaments.schedule.matches import match_name
from arena.tournaments.schedule.salts import with_salt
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
    # Whether its world must be one that can't be dealt again from a seed. With None, it is if the run's are.
    salt: bool | None = None
    salt_from: Path | None = None
    # Given a run and a match's name: whether that finished match has yet to be seen out.
    is_open: Callable[[Path, str], bool] = lambda folder, match: False
    # None for the run's own, or in a new run for the newest.
    revision: int | None = None

    def tournament(self, stored: Mapping[str, Any] | None, seed: int) -> Tournament:
        """Return the stored tournament, with this guest and this seed added."""
        game = find_game(self.game, self.revision)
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
            "salt_from": self.salt_from and str(self.salt_from),
            "entrants": [{"name": name, "agent": agent} for name, agent in agents.items()],
        }
        anchors = {name: agent for name, agent in agents.items() if agent not in GUEST_AGENTS.values()}
        return Tournament(Path(), validate(TournamentFile, keys), {game.name: game}, variants, anchors)


def admit(run: RunWriter, invitation: Invitation) -> Tournament:
    """Return the run's tournament with the guest in it. Of its `starts`, the guest's own is the first."""
    stored, name, folder = run.meta("tournament"), invitation.name.strip(), run.folder
    if stored and not any(each["agent"] in GUEST_AGENTS.values() for each in stored["entrants"]):
        raise BadInput(f"{folder} holds a tournament. Give --out another folder, and rate the two together.")
    if stored and not invitation.options and invitation.game in stored["options"]:
        # So that coming back needs no options. Files have been read already.
        invitation = replace(invitation, options=stored["options"][invitation.game][""], read_files=as_given)
    if invitation.revision is None:
        invitation = replace(invitation, revision=run.revisions().get(invitation.game))
    seed = _choose_seed(run, invitation)
    tournament = _salted(run, invitation.tournament(stored, seed), invitation)
    for change in changed_games(run, tournament) if stored else ():
        raise BadInput(f"{folder} was played otherwise: {change}. Undo that, or give --out a new folder.")
    if has_other_salt(run, tournament):
        raise BadInput(f"{folder} was played with another salt. Undo that, or give --out a new folder.")

    game = tournament.games[invitation.game]
    takers = [Occupant(name, "hosted"), *(anchor_occupant(game, each, each) for each in _yardsticks(game))]
    rulebook = run.rulebooks().get((game.name, ""))
    plans = [replace(_plan(tournament, game, seed, taker), rulebook=rulebook) for taker in takers]
    return replace(tournament, starts=tuple(plans), is_invitation=True)


def _yardsticks(game: Game) -> list[str]:
    return [name for name in _YARDSTICKS if name in anchors_for(game)]


def _choose_seed(run: RunWriter, invitation: Invitation) -> int:
    """Return the seed asked for, or else that of the guest's unfinished match, or else its first new one."""
    own = list(run.matches_of(invitation.name.strip()))
    begun = {match.seed or 0 for match in own}
    known = {match.seed for match in run.matches() if can_be_guessed(match.seed, match.deal_seed)}
    barred = known - begun if invitation.salt else set()
    if invitation.seed in barred:
        raise BadInput(
            f"{run.folder} has dealt seed {invitation.seed} with no salt, so a guest could work its "
            "world out. Give another --seed, or --no-salt."
        )
    if invitation.seed is not None:
        return invitation.seed
    unfinished = (
        match.seed or 0
        for match in own
        if match.status != "finished" or invitation.is_open(run.folder, match.name)
    )
    return next(unfinished, next(seed for seed in count(1) if seed not in begun | barred))


def _salted(run: RunWriter, tournament: Tournament, invitation: Invitation) -> Tournament:
    """Salt the run's new seeds, if that is wanted. A seed that it has dealt keeps its world."""
    if invitation.salt_env or invitation.salt_from:
        return with_salt(tournament, run.folder)
    if run.tournament().get("salt_env"):
        return tournament
    is_salted = bool(run.meta("salt")) if invitation.salt is None else invitation.salt
    dealt = {match.seed or 0: match.deal_seed for match in run.matches()}
    file = tournament.file.model_copy(update={"salt": is_salted})
    return with_salt(replace(tournament, file=file, deals=dealt), run.folder)


def _plan(tournament: Tournament, game: Game, seed: int, taker: Occupant) -> MatchPlan:
    """Return a match with the taker in the seat that `solo` would draw.

    A guest gets one seat only, since it would carry a deal's secrets to the next.
    """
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
        revision=game.rules_version,
    )
