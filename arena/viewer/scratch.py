"""The temporary folder in which the viewer's jobs leave their work for its server."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

JobName = Literal["indexing", "rating"]


@dataclass(frozen=True)
class Scratch:
    folder: Path

    @property
    def index(self) -> Path:
        return self.folder / "search.sqlite"

    @property
    def site(self) -> Path:
        """The folder of the pages that come from ratings."""
        return self.folder / "site"

    def report(self, job: JobName) -> dict[str, Any]:
        """Return what a job last said of its work, which at first is nothing."""
        path = self.folder / f"{job}.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    def write_report(self, job: JobName, **facts: Any) -> None:
        self.write(self.folder / f"{job}.json", json.dumps(facts))

    def write(self, path: Path, text: str) -> None:
        """Put a file in place whole, since the server may read it at any moment."""
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_name(f"{path.name}.new")).write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
