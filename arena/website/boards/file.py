"""The board file: its keys, and adding a run to it."""

import datetime as dt
import os
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

import tomlkit
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from arena.engine.errors import BadInput, blaming
from arena.tournaments.config.file import Name
from arena.tournaments.config.names import likeness
from arena.tournaments.config.text_files import read_text
from arena.tournaments.config.toml_files import MOST_FILE_BYTES, read_toml, validate

MOST_RUNS = 1000


def _web_address(link: str) -> str:
    if urlsplit(link).scheme not in ("http", "https"):
        raise ValueError("a link starts with https:// or http://")
    return link


# In quotes or not.
Date = Annotated[dt.date, Field(strict=False)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class RunEntry(_Table):
    path: str
    # When it joined the board. By default, the day on which it was begun.
    date: Date | None = None
    # The other team that played it.
    source: Name | None = None
    # Whether it only adds newcomers to the table that the other runs make.
    entered: bool = False
    # For an entrant that the board knows by another name than this run does: its name here, and there.
    names: dict[Name, Name] = Field(default_factory=dict)
    secret: bool = False
    # From this day no newcomer plays its worlds, and they are no secret.
    retired: Date | None = None

    def folder(self, board_file: Path) -> Path:
        return board_file.parent / Path(self.path).expanduser()


class EntrantEntry(_Table):
    display: Name | None = None
    maker: Name | None = None
    link: Annotated[str, AfterValidator(_web_address)] | None = None
    released: Date | None = None
    former_names: list[Name] = Field(default_factory=list)
    retired: Date | None = None


class BoardFile(_Table):
    title: str = Field(default="Leaderboard", min_length=1, max_length=200)
    site: str = "site"
    # A board has one of these: it is of Elo ratings, or of the scores on a suite.
    anchor: Name = ""
    suite: str | None = None
    prior: float = 1.0
    basis: str | None = None
    score: str | None = None
    mix_rules: bool = False
    seeds: bool = True
    transcripts: bool = True
    runs: list[RunEntry] = Field(min_length=1, max_length=MOST_RUNS)
    entrants: dict[Name, EntrantEntry] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if not (self.suite or self.anchor):
            raise ValueError("anchor: this key is required, unless the board is of a `suite`")
        unused = self.model_fields_set & {"anchor", "prior", "basis", "score", "mix_rules"}
        unused |= {key for run in self.runs for key in ("secret", "retired") if getattr(run, key)}
        if self.suite and unused:
            raise ValueError(f"{min(unused)}: this is for a board of Elo ratings, and not for a suite's")
        return self

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        owners: dict[str, str] = {}
        for id, entry in self.entrants.items():
            for name in [id, *entry.former_names, entry.display or id]:
                if (owner := owners.setdefault(likeness(name), id)) != id:
                    raise ValueError(f"the entrants {owner!r} and {id!r} both go by {name!r}")
        return self

    def has_retired(self, name: str, day: dt.date) -> bool:
        """Tell whether the entrant that has or had this name had retired by a day."""
        known = (each for id, each in self.entrants.items() if name in (id, each.display, *each.former_names))
        return any(each.retired and each.retired <= day for each in known)

    def shown_names(self, run: RunEntry | None = None) -> dict[str, str]:
        """Return the name to show for each name that any run, or this one, may know an entrant by."""
        shown = {
            name: entry.display or id
            for id, entry in self.entrants.items()
            for name in [id, *entry.former_names]
        }
        return shown | {old: shown.get(new, new) for old, new in (run.names if run else {}).items()}


def read_board_file(path: Path) -> BoardFile:
    with blaming(str(path)):
        table = read_toml(path)
        if "games" in table:
            raise BadInput(
                "This is a tournament file. A board file lists the `runs` that such files have made."
            )
        return validate(BoardFile, table)


def add_entered_run(path: Path, folder: Path) -> None:
    """List a newcomer's run, unless it is listed. The rest of the file stays as it was written."""
    if any(each.folder(path).resolve() == folder.resolve() for each in read_board_file(path).runs):
        return
    document = tomlkit.parse(read_text(path, MOST_FILE_BYTES).rstrip() + "\n")
    relative = Path(os.path.relpath(folder, path.parent)).as_posix()
    document.setdefault("runs", []).append({"path": relative, "date": dt.date.today(), "entered": True})
    draft = path.resolve().with_name(f".{path.name}.new")
    try:
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(path.resolve())
    except OSError as error:
        raise BadInput(
            f"Can't add {relative} to {path}: {error.strerror}. The run itself is stored."
        ) from None
