"""What a site is to be built from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from arena.ratings import Report
from arena.ratings.reporting import Reports
from arena.ratings.settings import Settings, Split
from arena.results.disclosure import Disclosure


@dataclass(frozen=True)
class Profile:
    """What a board file says of an entrant."""

    # Its page and its badge are named by this, which outlasts a change of display name.
    id: str
    maker: str | None = None
    link: str | None = None
    released: str | None = None
    former_names: tuple[str, ...] = ()
    # The day of its retirement, which may be yet to come.
    retired: str | None = None
    # The other team that ran it.
    source: str | None = None


@dataclass(frozen=True)
class Contents:
    """The runs, settings and limits from which a site is built."""

    # Each folder, with what the Method page is to say of it besides.
    runs: Mapping[Path, Mapping[str, str]]
    settings: Settings
    title: str | None = None
    seeds: bool = True
    transcripts: bool = True
    secret_deals: frozenset[int] = frozenset()
    # By the name that is shown.
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    # For a board: what makes its tables, in place of those of all the runs pooled.
    board_table: Callable[[Split | None, Mapping[str, str]], Report] | None = None

    @property
    def disclosure(self) -> Disclosure:
        return Disclosure(self.seeds, self.transcripts, self.secret_deals)

    @cached_property
    def labels(self) -> dict[Path, str]:
        """What each run is called: its folder's own name, since its place on its owner's disk is private."""
        names = [folder.resolve().name for folder in self.runs]
        return {
            folder: f"{name}-{names[: at + 1].count(name)}" if name in names[:at] else name
            for at, (folder, name) in enumerate(zip(self.runs, names, strict=True))
        }

    @cached_property
    def _reports(self) -> Reports:
        return Reports(self.settings)

    def rate(self, by: Split | None = None, **where: str) -> Report:
        """Return a table for the site. Every page takes its ratings, ranks and flags from here."""
        pooled = self._reports.make(list(self.runs), by, where)
        if self.board_table is None:
            return pooled
        table = self.board_table(by, where)
        return replace(pooled, ratings=table.ratings, method=table.method, notes=table.notes)
