"""The tournament file: its keys, and where it or a preset is found."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    TypeAdapter,
    field_validator,
    model_validator,
)

from arena.agents.memory.embedding import EmbeddingSettings
from arena.agents.memory.notebook import CUSTOM, MODES, USUAL_TOKENS, Allowance
from arena.agents.models.settings import ModelSettings, Operational
from arena.agents.outside.listening import Listening
from arena.engine.errors import BadInput, quote, suggest
from arena.tournaments.config import kinds
from arena.tournaments.config.names import LONGEST_NAME
from arena.tournaments.config.sweeps import FACTORS, cells_of, count_cells
from arena.tournaments.config.toml_files import read_toml, validate

MOST_SEEDS = 100_000
MOST_ENTRANTS = 500
MOST_POSITIONS = 200
MOST_REPLICAS = 256
PRESETS = Path(str(files(__package__))) / "presets"


def _plain_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in name):
        raise ValueError(f"a name is 1 to {LONGEST_NAME} printable characters")
    return name


Name = Annotated[str, AfterValidator(_plain_name)]


class Entrant(ModelSettings):
    name: Operational[Name]
    agent: str | None = None
    params: dict[str, JsonValue] = Field(default_factory=dict)
    # The keys of `params` and `extra_body` whose values may be published. A dot leads into a table.
    public_params: Operational[list[str]] = Field(default_factory=list)
    memory: str = "notebook"
    # The cells of a sweep are one family. Each has, by key, what its swept values are called.
    family: Operational[Name | None] = None
    labels: Operational[dict[str, Name]] = Field(default_factory=dict)
    memory_tokens: int = Field(default=USUAL_TOKENS, ge=200, le=100_000)
    memory_reviews: bool = False
    embedding: EmbeddingSettings = EmbeddingSettings()
    replicas: Operational[int] = Field(default=1, ge=1, le=MOST_REPLICAS)
    # Whether an agent without `save` is rebuilt from the record after a break, or starts afresh.
    rebuild: Operational[bool] = True
    stop_timeout: Operational[float] = Field(default=1800, gt=0)
    budget_usd: Operational[float | None] = Field(default=None, ge=0)

    # A program. Its `files` count towards its identity by their content.
    command: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] | None = Field(default=None, min_length=1)
    files: Operational[list[str]] = Field(default_factory=list)
    mounts: Operational[list[str]] = Field(default_factory=list)
    persistent: bool = False
    sandbox: bool = True
    # A service, which is known by what it declares.
    url: Operational[str | None] = None
    service_key_env: Operational[str | None] = None
    # Where a service or a person reaches its seat.
    listen: Operational[str | None] = None
    public_url: Operational[str | None] = Field(default=None, pattern=r"^https?://")

    @model_validator(mode="before")
    @classmethod
    def _has_a_kind(cls, table: Any) -> Any:
        return kinds.with_kind(table) if isinstance(table, Mapping) else table

    @field_validator(*FACTORS, mode="before")
    @classmethod
    def _is_one_value(cls, value: Any) -> Any:
        if isinstance(value, list | dict):
            raise ValueError("give one value. Only a tournament's entrants can sweep several")
        return value

    @field_validator("memory")
    @classmethod
    def _names_a_memory(cls, name: str) -> str:
        if name not in MODES and ":" not in name:
            advice = suggest(name, MODES).rstrip(".")
            raise ValueError(f'{quote(name)} is neither a mode nor a class, as in "mine.py:Diary". {advice}')
        return name

    @field_validator("labels")
    @classmethod
    def _labels_are_of_factors(cls, labels: dict[str, str]) -> dict[str, str]:
        for key in (key for key in labels if key not in FACTORS):
            raise ValueError(f"{quote(key)} can't be swept. {suggest(key, FACTORS).rstrip('.')}")
        return labels

    @property
    def allowance(self) -> Allowance:
        return Allowance(self.memory if self.memory in MODES else CUSTOM, self.memory_tokens)

    @property
    def listening(self) -> Listening:
        return Listening.of(self.listen, self.public_url)

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        kinds.check_keys(self.agent, self.model_dump(exclude_defaults=True))
        listening = self.listening
        if self.url is not None:
            kinds.check_url(self.url, listening)
        if listening.port and self.replicas > 1:
            raise ValueError("its replicas can't share one port. Give `listen` none")
        return self

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if not (self.model or self.agent):
            raise ValueError(
                "give it a `model`, an `agent`, or both. A program has a `command`, and a service a `url`"
            )
        if self.name.lower().startswith("house"):
            raise ValueError("names that start with 'house' are kept for the house's own seats")
        if self.replicas > self.max_concurrency:
            raise ValueError(
                f"its replicas share its max_concurrency, so raise that to {self.replicas} or more"
            )
        known = [*_key_paths(self.params), *_key_paths(self.extra_body)]
        for path in self.public_params:
            if path not in known:
                advice = f". {suggest(path, known).rstrip('.')}" if known else ""
                raise ValueError(
                    f"public_params lists {quote(path)}, which is not in params or extra_body{advice}"
                )
        return self


def _cells(table: Any) -> list[Entrant]:
    return [Entrant.model_validate(cell) for cell in cells_of(table)]


# Validated table by table, so that a fault in a cell is reported at the table that the user wrote.
_SWEEPS: TypeAdapter[list[list[Entrant]]] = TypeAdapter(list[Annotated[Any, AfterValidator(_cells)]])


def _key_paths(table: Mapping[str, Any]) -> Iterator[str]:
    for name, value in table.items():
        yield name
        yield from (f"{name}.{path}" for path in _key_paths(value if isinstance(value, dict) else {}))


class Position(BaseModel):
    """Where entrants take a seat over: in a stored match, or in a world that anchors play up to a season."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: Name
    run: str | None = None
    match: str | None = None
    stop: int | None = Field(default=None, ge=1)
    game: str | None = None
    seed: int | None = Field(default=None, ge=0, lt=2**63)
    season: int | None = Field(default=None, ge=1)
    # The anchor that holds the seat before the entrant does, and from which season.
    dealt_by: str | None = None
    dealt_from: int = Field(default=1, ge=1)
    seat: int | str | None = None
    # How long the entrant plays, and the anchor that plays on.
    seasons: int | None = Field(default=None, ge=1)
    then: str | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        stored, dealt, given = {"run", "match", "stop"}, {"seed", "season"}, self.model_fields_set
        is_stored = stored <= given and not given & {*dealt, "game", "dealt_by", "dealt_from"}
        if not (is_stored or (dealt <= given and not given & stored)):
            raise ValueError("give either `run`, `match` and `stop`, or `seed` and `season`")
        if self.dealt_from > (self.season or 1):
            raise ValueError("`dealt_from` is later than `season`")
        if self.then and not self.seasons:
            raise ValueError("`then` needs `seasons`, after which that anchor takes over")
        return self


class TournamentFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    name: Name
    games: list[str] = Field(min_length=1)
    format: Literal["round-robin", "solo", "self-play", "gauntlet"] = "round-robin"
    challengers: list[str] = Field(default_factory=list)
    # The anchor that takes the other seats of a solo match, in place of each game's own.
    house: str | None = None
    seeds: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(
        default=[1, 2, 3], min_length=1, max_length=MOST_SEEDS
    )
    # With "settled", `seeds` is a cap: the run stops once each two are apart, or within `tolerance` Elo.
    until: Literal["settled"] | None = None
    tolerance: float = Field(default=100, ge=0)
    # What `arena rate` goes by, unless it is told otherwise.
    basis: str | None = None
    repeats: int = Field(default=1, ge=1, le=1000)
    # Three ways to mix a secret into the seeds: the run's own, another run's, or a variable's value.
    salt: bool = False
    salt_from: str | None = None
    salt_env: str | None = None
    budget_usd: float | None = Field(default=None, ge=0)
    reply_cache: str | None = None
    concurrent_matches: int = Field(default=32, ge=1, le=4096)
    options: dict[str, dict[str, Any]] = {}
    # By game, the revision of its rules to play, in place of the newest.
    revisions: dict[str, int] = {}
    positions: list[Position] = Field(default_factory=list, max_length=MOST_POSITIONS)
    entrants: list[Entrant] = Field(min_length=1)

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_to_list(cls, seeds: Any) -> Any:
        if type(seeds) is not int:
            return seeds
        if not 0 < seeds <= MOST_SEEDS:
            raise ValueError(f"a count of seeds is from 1 to {MOST_SEEDS:,}")
        return list(range(1, seeds + 1))

    @field_validator("seeds")
    @classmethod
    def _seeds_differ(cls, seeds: list[int]) -> list[int]:
        seed, times = Counter(seeds).most_common(1)[0]
        if times > 1:
            raise ValueError(f"seed {seed} is listed twice; `repeats` plays a deal again")
        return seeds

    @field_validator("entrants", mode="before")
    @classmethod
    def _spell_out_sweeps(cls, tables: Any) -> Any:
        if not isinstance(tables, list):
            return tables
        if (total := sum(map(count_cells, tables))) > MOST_ENTRANTS:
            raise ValueError(
                f"there are {total:,}, counting each cell of a sweep, and a tournament has at most "
                f"{MOST_ENTRANTS}"
            )
        return [entrant for cells in _SWEEPS.validate_python(tables) for entrant in cells]

    @field_validator("entrants")
    @classmethod
    def _names_differ(cls, entrants: list[Entrant]) -> list[Entrant]:
        seen = set()
        for entrant in entrants:
            if entrant.name.casefold() in seen:
                raise ValueError(f"the name {entrant.name!r} is used twice; each entrant needs its own")
            seen.add(entrant.name.casefold())
        return entrants

    @model_validator(mode="after")
    def _positions_are_solo(self) -> Self:
        if self.positions and self.format != "solo":
            raise ValueError('each entrant plays a position alone, so set format = "solo"')
        if len({position.name for position in self.positions}) < len(self.positions):
            raise ValueError("each position needs a name of its own")
        return self

    @model_validator(mode="after")
    def _house_is_solo(self) -> Self:
        if self.house is not None and (self.format != "solo" or self.positions):
            raise ValueError('`house` goes with format = "solo", on fresh deals')
        return self

    @model_validator(mode="after")
    def _has_one_salt(self) -> Self:
        if len(given := [key for key in ("salt", "salt_from", "salt_env") if getattr(self, key)]) > 1:
            raise ValueError(f"`{given[0]}` and `{given[1]}` each give a salt. Keep one")
        return self

    @model_validator(mode="after")
    def _can_settle(self) -> Self:
        if "tolerance" in self.model_fields_set and not self.until:
            raise ValueError('`tolerance` goes with until = "settled"')
        if self.until and self.format not in ("round-robin", "solo"):
            raise ValueError(f'until = "settled" is for round-robin and solo, not {self.format}')
        if self.until and len(self.entrants) < 2:
            raise ValueError('until = "settled" needs two entrants to tell apart')
        return self


def locate(tournament: str | Path) -> Path:
    """Return the path of a tournament file, or of the preset with that name."""
    path = Path(tournament)
    presets = {preset.stem: preset for preset in PRESETS.glob("*.toml")}
    if path.is_file():
        return path
    if str(tournament) in presets:
        return presets[str(tournament)]
    beside = [str(sibling) for sibling in path.parent.glob("*.toml")]
    raise BadInput(
        f"There is no tournament file or preset {str(path)!r}. {suggest(str(path), [*presets, *beside])}"
    )


def read_file(path: Path) -> TournamentFile:
    table = read_toml(path)
    if "design" in table:
        raise BadInput("This is a SPaRTan study. Run it with `arena spartan`.")
    if "entrants" in table and table.keys() <= {"name", "entrants", "budget_usd"}:
        raise BadInput("games: this key is required. To play a suite, use `arena bench`.")
    return validate(TournamentFile, {"name": default_name(path)} | table)


def default_name(path: Path) -> str:
    return path.stem[:LONGEST_NAME]
