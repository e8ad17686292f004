"""What a site is to be built from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.ratings import Report
from arena.ratings.settings import Settings


@dataclass(frozen=True)
class Profile:
    """What a board file says of an entrant."""

    # Its page and its badge are named by this, which outlasts a change of display name.
    id: str
    maker: str | None = None
    link: str | None = None
    released: str | None = None
    former_names: tuple[str, ...] = ()
    retired: str | None = None
    # The other team that ran it.
    source: str | None = None


@dataclass(frozen=True)
class Contents:
    # Each folder, with what the Method page is to say of it besides.
    runs: Mapping[Path, Mapping[str, str]]
    settings: Settings
    title: str | None = None
    seeds: bool = True
    transcripts: bool = True
    # The worlds that others are still to play. Of their matches only the results are shown.
    secret_deals: frozenset[int] = frozenset()
    # By the name that is shown.
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    # A board's own table, in place of that of all the runs pooled.
    table: Report | None = None
