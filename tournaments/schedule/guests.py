"""A run for people and outside harnesses: one seat a seed among the house, which anchors play too."""

import os
import sqlite3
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
from arena.tournaments.config.options import resolve_options
from arena.tournaments.config.toml_files import validate
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.plan import MatchPlan, Occupant, anchor_occupant, house_occupant
from arena.tournaments.runtime.recorder import store_tournament
from arena.tournaments.schedule.changes import changed_games
from arena.tournaments.schedule.matches import match_name
from arena.tournaments.store.database import GUEST_AGENTS, read_meta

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

    def tournament(self, stored: Mapping[str, Any] | None, seed: int) -> Tournament:
        """The stored tournament, with this guest and this seed added."""
        game = find_game(self.game)
        if not game.house and game.seats > 1:
            raise BadInput(f"{game.name} has no house anchors to fill the other seats.")
        variants = resolve_options({game.name: dict(self.options)}, {game.name: game}, Path())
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


def admit(db: sqlite3.Connection, invitation: Invitation, folder: Path) -> tuple[Tournament, list[MatchPlan]]:
    """Enter the guest in the run. Its own match comes first, and then the anchors'."""
    stored, name = read_meta(db, "tournament"), invitation.name.strip()
    if stored and not any(each["agent"] in GUEST_AGENTS.values() for each in stored["entrants"]):
        raise BadInput(f"{folder} holds a tournament. Give --out another folder, and rate the two together.")
    if stored and not invitation.options and invitation.game in stored["options"]:
        # So that coming back needs no options. Real series can't be given again as they were stored.
        kept = {
            key: value for key, value in stored["options"][invitation.game][""].items() if key != "series"
        }
        invitation = replace(invitation, options=kept)
    seed = _next_seed(db, name) if invitation.seed is None else invitation.seed
    tournament = invitation.tournament(stored, seed)
    for change in changed_games(db, stored, tournament) if stored else ():
        raise BadInput(f"{folder} was played otherwise: {change}. Undo that, or give --out a new folder.")
    if any(
        dealt != tournament.deal_seed(asked)
        for asked, dealt in db.execute("SELECT seed, deal_seed FROM matches")
    ):
        raise BadInput(f"{folder} was played with another salt. Undo that, or give --out a new folder.")

    game = tournament.games[invitation.game]
    takers = [Occupant(name, "hosted"), *(anchor_occupant(game, each, each) for each in _yardsticks(game))]
    plans = [_plan(tournament, game, seed, taker) for taker in takers]
    known = {match for (match,) in db.execute("SELECT name FROM matches")}
    store_tournament(db, tournament, len(known | {plan.name for plan in plans}))
    return tournament, plans


def _yardsticks(game: Game) -> list[str]:
    return [name for name in _YARDSTICKS if name in anchors_for(game)]


def _next_seed(db: sqlite3.Connection, name: str) -> int:
    query = "SELECT seed, matches.status FROM matches JOIN seats ON match = id WHERE entrant = ? ORDER BY id"
    statuses: dict[int, str] = dict(db.execute(query, (name,)).fetchall())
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
