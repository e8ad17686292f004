"""The result file: one entrant's figures on each deal of a suite, and what they come to."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from arena.engine.errors import BadInput, blaming, quote
from arena.formats.safe import slug
from arena.ratings.flags import FLAGS
from arena.ratings.suites.scoring import Figure, Measure, lead, score, skills_of
from arena.tournaments.config.file import Name
from arena.tournaments.config.suite import REFERENCES, check_name
from arena.tournaments.config.text_files import read_text
from arena.tournaments.config.toml_files import validate

RESULTS = "results"
MOST_BYTES = 20_000_000
# The key that marks a JSON file as a result. Its value is the format's version.
_MARK, _FORMAT = "arena_result", 1
_DECIMALS = 2


class Result(BaseModel):
    # A later release may add keys within a format.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    arena_result: Literal[1] = 1
    suite: Name
    suite_digest: str
    entrant: Name
    # What a site would show of its settings.
    settings: dict[str, str]
    release: str
    date: str
    # A digest of its matches' final states, which ties the file to its run.
    matches_digest: str
    tokens: int = Field(ge=0, lt=10**18)
    # None if any part of it is unknown.
    cost_usd: float | None = Field(ge=0)
    flags: list[str]
    measures: list[Measure] = Field(min_length=1)

    @field_validator("flags")
    @classmethod
    def _are_known(cls, flags: list[str]) -> list[str]:
        for flag in (flag for flag in flags if flag not in FLAGS):
            raise ValueError(f"there is no flag {quote(flag)}")
        return flags

    @model_validator(mode="after")
    def _tasks_have_one_length(self) -> Self:
        if len({(each.task, len(each.own)) for each in self.measures}) > len({m.task for m in self.measures}):
            raise ValueError("the measures of one task must have the same number of deals")
        return self

    def figure(self, skill: str | None = None, task: str | None = None) -> Figure:
        """Return its score, or that in one skill or task. A reference's is exact, since it sets the scale."""
        found = score(self.measures, skill, task)
        is_reference = self.settings.get("agent") in REFERENCES.values()
        return Figure(found.score, found.score, found.score) if is_reference else found

    def lead_over(self, other: "Result") -> Figure:
        """Return its lead over another result, which is exactly none if that is of the same play."""
        is_same = (self.entrant, self.settings, self.matches_digest) == (
            other.entrant,
            other.settings,
            other.matches_digest,
        )
        return Figure(0, 0, 0) if is_same else lead(self.measures, other.measures)

    def to_text(self) -> str:
        """Return the file. The score and the profile are for readers, and follow from the measures."""

        def figures(skill: str | None = None) -> dict[str, float]:
            return {name: round(value, _DECIMALS) for name, value in self.figure(skill)._asdict().items()}

        profile = {skill: figures(skill) for skill in skills_of(self.measures)}
        head = self.model_dump(exclude={"measures"}) | figures() | {"profile": profile}
        # A line for each measure keeps the file short, and its changes readable.
        lines = ",\n".join(f"  {each.model_dump_json()}" for each in self.measures)
        return f'{json.dumps(head, indent=1).removesuffix("}").rstrip()},\n "measures": [\n{lines}\n ]\n}}\n'

    def write(self, folder: Path) -> Path:
        """Write the file into a run's folder, and return its path."""
        path = folder / RESULTS / f"{slug(self.entrant)}.json"
        draft = path.with_suffix(".new")
        try:
            path.parent.mkdir(exist_ok=True)
            draft.write_text(self.to_text(), encoding="utf-8")
            return draft.replace(path)
        except OSError as error:
            raise BadInput(f"Can't write {path}: {error.strerror}. The run itself is stored.") from None


def is_result_file(path: Path) -> bool:
    """Return whether a file claims to be a result. Whoever reads an unreadable one says what is wrong."""
    with suppress(OSError):
        if path.suffix.lower() == ".json" and path.is_file() and path.stat().st_size <= MOST_BYTES:
            # UTF-16 puts a zero byte between the letters.
            return f'"{_MARK}"'.encode() in path.read_bytes().replace(b"\0", b"")
    return False


def read_result(path: Path) -> Result:
    """Read a result file, and refuse one that contradicts itself or misuses a shipped suite's name."""
    text = read_text(path, MOST_BYTES)
    with blaming(str(path)):
        keys = _parse(text)
        result = validate(Result, keys)
        check_name(result.suite, result.suite_digest)
        found = score(result.measures).score
        if not isinstance(said := keys.get("score"), int | float) or abs(said - found) > 10**-_DECIMALS:
            raise BadInput(f"it gives the score {quote(said)}, but its deals come to {found:.2f}.")
    return result


def _parse(text: str) -> dict[str, Any]:
    try:
        keys = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"This is not valid JSON: {error}.") from None
    if not isinstance(keys, dict) or _MARK not in keys:
        raise BadInput("This is not a result file of `arena bench`.")
    if keys[_MARK] != _FORMAT:
        raise BadInput(f"This result is in format {quote(keys[_MARK])}, which needs a later release.")
    return keys
