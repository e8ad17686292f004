"""The suite file: a frozen list of tasks, on which each entrant gets one score."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from arena.engine import Game
from arena.engine.errors import BadInput, blaming, quote, suggest
from arena.engine.registry import find_game
from arena.tournaments.config.file import Name
from arena.tournaments.config.toml_files import read_toml, validate

SUITES = Path(str(files(__package__))) / "suites"
DEFAULT_SUITE = "quick-1"
MOST_TASKS, MOST_DEALS = 100, 1000
# Added to a deal's seed, it gives that of its fresh twin. Every count of seats up to 16 divides it, so the
# entrant's seat stays the same.
FRESH = 720_720
# An entrant whose `agent` is this plays each task with that task's best anchor.
BEST = "best"
# The entrants that every run of a suite has, each with its agent. They score 0 and 100.
ZERO, HUNDRED = "reference-0", "reference-100"
REFERENCES = {ZERO: "random", HUNDRED: BEST}
# A skill's name heads columns of the table, beside these.
_COLUMNS = ("entrant", "score", "low", "high", "tokens", "cost_usd", "flags", "suite", "rank", "frontier")


def _skill_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name):
        raise ValueError(f"{quote(name)} is no name for a skill. Use up to 32 small letters, digits and _")
    if name in _COLUMNS or name.endswith(("_low", "_high")):
        raise ValueError(f"{quote(name)} is the name of another column of the table")
    return name


Skill = Annotated[str, AfterValidator(_skill_name)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class Start(_Table):
    """Where the entrant takes its seat over in each deal. The keys are those of a tournament's positions."""

    season: int = Field(default=1, ge=1)
    dealt_by: str | None = None
    dealt_from: int = Field(default=1, ge=1)
    seasons: int | None = Field(default=None, ge=1)
    then: str | None = None


class Task(_Table):
    """One game with its options, which each entrant plays alone on the same deals."""

    name: Name
    game: str
    options: dict[str, Any] = {}
    house: str | None = None
    position: Start | None = None
    # An interval needs two.
    deals: int = Field(ge=2, le=MOST_DEALS)
    best: str
    # By skill, what measures it: "score", or a number among the outcome's details.
    skills: dict[Skill, str] = Field(min_length=1)

    def anchor(self, agent: str) -> str:
        """Return the anchor that plays this task for a scripted entrant."""
        return self.best if agent == BEST else agent


class Suite(_Table):
    name: Name
    player_version: int
    revisions: dict[str, int]
    # The tasks take their seeds in order from here, so that no two deals share their luck.
    first_seed: int = Field(default=1, ge=0, lt=2**62)
    tasks: list[Task] = Field(min_length=1, max_length=MOST_TASKS)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        name, times = Counter(task.name for task in self.tasks).most_common(1)[0]
        if times > 1:
            raise ValueError(f"two tasks are called {quote(name)}. Each needs a name of its own")
        for game in (task.game for task in self.tasks if task.game not in self.revisions):
            raise ValueError(f"revisions lacks {quote(game)}. A suite names the revision of each game")
        return self

    @property
    def digest(self) -> str:
        """A digest of all that it says. Defaults are left out, so that a new key changes no old suite."""
        keys = self.model_dump(mode="json", exclude_defaults=True)
        return sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()[:16]

    def seeds(self) -> Iterator[tuple[Task, range]]:
        """Yield each task with the seeds of its deals."""
        first = self.first_seed
        for task in self.tasks:
            yield task, range(first, first + task.deals)
            first += task.deals


def games_of(suite: Suite) -> dict[str, Game]:
    """Return each of a suite's games, in the revision that it names."""
    with blaming("revisions"):
        return {task.game: find_game(task.game, suite.revisions[task.game]) for task in suite.tasks}


def shipped_suites() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SUITES.glob("*.toml"))}


def locate_suite(suite: str | Path, folder: Path) -> Path:
    """Return the path of the shipped suite with this name, or else of a file from `folder`."""
    path, shipped = folder / Path(suite).expanduser(), shipped_suites()
    if str(suite) in shipped:
        return shipped[str(suite)]
    if not path.is_file():
        beside = map(str, path.parent.glob("*.toml"))
        raise BadInput(f"There is no suite {quote(str(suite))}. {suggest(str(suite), [*shipped, *beside])}")
    return path


def read_suite(path: Path) -> Suite:
    with blaming(str(path)):
        table = read_toml(path)
        if "entrants" in table:
            raise BadInput("This file has entrants, and a suite has `tasks`. Give it before --suite.")
        suite = validate(Suite, {"name": path.stem} | table)
        check_name(suite.name, suite.digest)
    return suite


def check_name(name: str, digest: str) -> None:
    """Refuse a suite that goes by the name of a shipped one, but differs from it."""
    if (path := shipped_suites().get(name)) and validate(Suite, read_toml(path)).digest != digest:
        raise BadInput(
            f"its suite is called {quote(name)}, but is not the one that has that name. Any change makes "
            "a new suite, which needs a name of its own."
        )


def suite_of(stored: Mapping[str, Any]) -> Suite | None:
    """Return the suite that a stored tournament plays, if it plays one."""
    return validate(Suite, keys, "its suite's ") if (keys := stored.get("suite")) else None
