"""What a desk keeps between starts: its address, so that an open tab finds it again, and unsent input."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from arena.engine import BadInput
from arena.formats.safe import slug
from arena.website.guard import new_token

# The one draft that outlasts its stop.
NOTES = "notes"
_MOST_CHARACTERS = 1_000_000


class _Contents(BaseModel):
    token: str = Field(default_factory=new_token, pattern=r"^[\w-]{32}$")
    port: int = Field(default=0, ge=0, le=65535)
    # What the drafts are for. A desk that serves one match only leaves that out.
    match: str = ""
    stop: int = 0
    # By form. The page alone reads them.
    drafts: dict[str, Any] = Field(default_factory=dict)


class SavedState:
    """A file beside the run's database, since none of it is part of the match."""

    def __init__(self, folder: Path, desk: str, match: str = "") -> None:
        self._path, self._match = _path_of(folder, desk), match
        try:
            self._kept = _Contents.model_validate(json.loads(self._path.read_bytes()))
        except FileNotFoundError:
            self._kept = _Contents()
        except (ValidationError, ValueError):
            raise BadInput(f"{self._path} is damaged. Delete it: it holds no move.") from None
        self.token, self.port = self._kept.token, self._kept.port

    def drafts(self, stop: int) -> dict[str, Any]:
        kept = self._kept.drafts if self._kept.match == self._match else {}
        return {key: draft for key, draft in kept.items() if self._kept.stop == stop or key == NOTES}

    def keep_port(self, port: int) -> None:
        self._write(port=port)
        self.port = port

    def keep_draft(self, stop: int, key: str, draft: Any) -> None:
        """Save a form's unsent input. None removes it."""
        drafts = self.drafts(stop) | {key: draft}
        self._write(
            match=self._match,
            stop=stop,
            drafts={key: each for key, each in drafts.items() if each is not None},
        )

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def _write(self, **changes: Any) -> None:
        changed = self._kept.model_copy(update=changes)
        if len(text := json.dumps(dict(changed))) > _MOST_CHARACTERS:
            raise BadInput(f"Unsent input may run to {_MOST_CHARACTERS:,} characters in all.")
        partial = self._path.with_suffix(".partial")
        try:
            self._path.parent.mkdir(exist_ok=True)
            # The token is all that guards the seat from the machine's other users.
            partial.touch(mode=0o600)
            partial.write_text(text)
            partial.replace(self._path)
        except OSError as error:
            raise BadInput(f"Can't write {self._path}: {error.strerror}.") from None
        self._kept = changed


def has_desk(folder: Path, match: str) -> bool:
    """Tell whether a desk for this match is still open, as it is until its review has been shown."""
    return _path_of(folder, match).exists()


def _path_of(folder: Path, desk: str) -> Path:
    return folder / "desks" / f"{slug(desk)}.json"
