"""A world's adapter. The engine says how a world plays, and this says how its record is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from math import inf
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.agents.models.messages import Message
from arena.engine import ToolSpec
from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section
from arena.results.adapters.desk import Desk
from arena.results.adapters.reviewer import Reviewer
from arena.tournaments.store.exports import Columns
from arena.tournaments.store.stored_match import StoredEvent, StoredMatch

# By name. A measure that can't be computed is None, never zero.
Measures = dict[str, float | None]
# The CSS class that each entrant is drawn in.
Colours = Mapping[str, str]
# The basis on which the size of a gap in score counts. On "score", only who scored more does.
MARGIN = "margin"
# The basis on which, in a game with no fixed sum, rivals compare by what they earned against the same others.
EARNINGS = "earnings"
# An adapter that has a basis of this name gets the column `season_elo`.
SEASONS = "seasons"
COMMON_BASES = ("score", MARGIN, EARNINGS)


@dataclass(frozen=True)
class Results:
    """The finished matches of an adapter's games in which entrants met, from all the rated runs.

    Args:
        seats: A row for each entrant's seat, with match, seat, entrant, score, status, role, game and block.
        events: Given a kind of event and the names of some fields, returns a frame of `match` and those.
    """

    # A row for each entrant's seat: match, seat, entrant, score, status, role, game and block, among others.
    seats: pd.DataFrame
    # Given a kind of event and names of its fields, a frame of `match` and those.
    events: Callable[..., pd.DataFrame]


@dataclass(frozen=True)
class EventTable:
    """An exported table with a row for each event of one kind. Its first column is `match`.

    Args:
        kind: The kind of event.
        columns: Each column's type. Its name is a field of the event, or `stop`, or a key of `entrants`.
        entrants: The columns that name an entrant, each with the field that holds its seat. An event without
            that field counts as seat 0's.
        read: Given a match, returns its events of this kind with further fields. By default they are
            taken as stored.
    """

    kind: str
    # Each is a field of the event, or `stop`, or a key of `entrants`.
    columns: Columns
    # The columns that name an entrant, each with the field that holds its seat. Without one, that is seat 0.
    entrants: Mapping[str, str] = field(default_factory=lambda: {"entrant": "seat"})
    read: Callable[[StoredMatch], Iterable[StoredEvent]] | None = None


class Provisional(NamedTuple):
    """Where a seat stood at the end of a season, for the standings of a run in progress.

    Args:
        season: The season, counted from 1.
        seat: The seat's number.
        value: The figure that the adapter's `provisional_figure` describes.
    """

    season: int
    seat: int
    value: float


class Card(NamedTuple):
    """A part of a page on the site.

    Args:
        template: The path of a Jinja template.
        data: What the template reads as `data`.
    """

    template: Path
    data: Any


@dataclass(frozen=True)
class MatchPage:
    """What a world adds to the page of one match.

    Args:
        cards: The parts to show on the page.
        stats: Figures for the head of the page, by label.
        seat_heading: The heading of the column that tells seats apart in the result.
        seat_labels: That column's cells, by seat. By default they are the roles.
    """

    cards: Sequence[Card] = ()
    # Figures for the head of the page, by label.
    stats: Mapping[str, object] = field(default_factory=dict)
    # The column that tells seats apart in the result. By default its cells are the roles.
    seat_heading: str = "Role"
    seat_labels: Sequence[str] = ()


class Line(NamedTuple):
    """One line of a transcript."""

    stop: int
    # An entry's kind, or "aside" for what passed between a model and the referee alone.
    kind: str
    text: str
    # Whether the text opens a round.
    heading: bool
    seen_by: tuple[int, ...]


@dataclass(frozen=True)
class Case:
    """A player's words, for the judge to label."""

    match: int
    stop: int
    seat: int
    # "rationale" or "message".
    kind: str
    text: str
    question: list[Message]
    moves: dict[str, ToolSpec]


class Adapter:
    """Says how a world's record is rated, analysed, exported, published and played in a browser.

    Every member has a default, so a subclass sets `games` and only what it needs of the rest.
    """

    # --- Which games it reads

    # The name of its game, or a pattern such as "mine/*".
    games: ClassVar[str] = ""
    # For a subclass that keeps an earlier revision's `spread` and `link_error`: the last that they hold for.
    until: ClassVar[float] = inf
    # What its seasons are called.
    period: ClassVar[str] = "season"

    def covers(self, game: str) -> bool:
        """Return whether this is the adapter of the game with this name."""
        return fnmatchcase(game, self.games)

    def recognises(self, match: StoredMatch) -> bool:
        """Return whether this adapter can read a match of a game that is not installed here."""
        return False

    # --- Options, before a run

    def read_files(self, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Return the options with each file's content in place of its name, since a world does no I/O.

        Args:
            options: The options as the tournament file gives them.
            folder: The folder from which relative paths start.
        """
        return options

    def advice(self, options: Mapping[str, Any]) -> Iterable[str]:
        """Return what `arena plan` should say of these options."""
        return ()

    def doubts(self, options: Mapping[str, Any]) -> Iterable[str]:
        """Return what `arena check` and `arena run` should warn of in these options."""
        return ()

    # --- Standings, during a run

    # What `provisional` gives, and whether the least of it leads.
    provisional_figure: ClassVar[Column] = Column("score")
    least_leads: ClassVar[bool] = False

    def provisional(self, match: StoredMatch) -> Iterable[Provisional]:
        """Yield where each seat stood after each season so far, in a match that may be unfinished."""
        return ()

    # --- Ratings

    # What else than the score may decide a match, for --basis: each name, in words.
    bases: ClassVar[Mapping[str, str]] = {}
    # The outcomes' details that may stand in for the score, for --score: each name, in words.
    scores: ClassVar[Mapping[str, str]] = {}
    # The result that decides unless --score names another: "score", or one of `scores`.
    default_score: ClassVar[str] = "score"
    # The details, and the measures of `conduct`, whose means are shown beside the score.
    figures: ClassVar[Mapping[str, Column]] = {}
    # The flags of the rating table for which `conduct` gives a measure of the same name. An entrant has the
    # flag if the mean of that measure is above 1, by a margin for luck that shrinks with more seeds.
    flags: ClassVar[Sequence[str]] = ()
    # Sentences for the ratings' notes while the score decides, and for the site's Method page.
    score_note: ClassVar[str] = ""
    # In Elo: how far a rating from `arena enter` typically falls from a full round-robin's.
    link_error: ClassVar[float] = 100

    @property
    def default_basis(self) -> str:
        """The basis that applies unless another is asked for."""
        return next(iter(self.bases), EARNINGS)

    def basis(self, asked: str | None) -> str:
        """Return the basis that was asked for, if these games have it, and else their default."""
        return asked if asked and asked in (*COMMON_BASES, *self.bases) else self.default_basis

    def deciding_score(self, asked: str | None) -> str:
        """Return the result that was asked for, if these games have it, and else their default."""
        return asked if asked and asked in ("score", *self.scores) else self.default_score

    def spread(self, options: Mapping[str, Any]) -> float | None:
        """Return the standard deviation of the gap that luck puts between two seats' scores in one match.

        It is in the `default_score`, and fixes the scale of ratings by margin. With None the scale comes from
        the field that is rated.

        Args:
            options: The game's options, as the run stores them.
        """
        return None

    def conduct(self, match: StoredMatch) -> Mapping[int, Measures]:
        """Return, by seat, the measures for `figures` and `flags` that come from a finished match's record.

        None of them enters a rating.
        """
        return {}

    def compare(self, results: Results, basis: str) -> pd.DataFrame | None:
        """Return who beat whom, as `pair_off` gives it, or None to leave that to the scores.

        Args:
            results: The finished matches.
            basis: "score", or one of `bases`.
        """
        return None

    # --- Analyses and reviews

    # The measures to set against the score.
    correlated: ClassVar[Sequence[str]] = ()
    # For `arena review`.
    reviewer: ClassVar[type[Reviewer] | None] = None

    def measure(self, match: StoredMatch) -> Mapping[int, Measures]:
        """Return each seat's measures for an analysis: by default, the numbers in its outcome's details."""
        return {
            seat.seat: {name: value for name, value in seat.details.items() if isinstance(value, int | float)}
            for seat in match.entrants
            if seat.status != "withdrawn"
        }

    def season_ends(self, match: StoredMatch) -> list[int]:
        """Return the last stop of each season, or nothing if notes and cost are not to be measured."""
        return [match.stops]

    def sections(self, seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterable[Section] | None:
        """Return the tables of `arena analyze`, or None for one table of the measures' means.

        Args:
            seats: A row for each entrant's seat, with a column for each measure.
            matches: The matches that those seats played.
        """
        return None

    def cases(self, match: StoredMatch) -> Iterable[Case]:
        """Yield the players' words that the judge is to label."""
        return ()

    # --- Exports

    # For `arena export`, by name.
    tables: ClassVar[Mapping[str, EventTable]] = {}

    def season_starts(self, match: StoredMatch) -> list[int]:
        """Return the first stop of each season but the first."""
        return [stop + 1 for stop in self.season_ends(match)[:-1]]

    # --- Transcripts

    def aliases(self, match: StoredMatch) -> Sequence[str]:
        """Return what the players call each other, by seat, in a game that has a transcript."""
        return ()

    def transcript(self, match: StoredMatch) -> Iterable[Line]:
        """Yield the lines of a match's transcript, in a game that has one."""
        return ()

    # --- The site

    method_note: ClassVar[str] = ""

    def brief_options(self, options: dict[str, Any]) -> dict[str, Any]:
        """Return the options as the site shows them, such as without a file's whole content."""
        return options

    def ending(self, match: StoredMatch, seat: int) -> str:
        """Return when and why a seat ended as it did, or nothing if its status says enough."""
        return ""

    def front_cards(
        self, matches: Sequence[StoredMatch], scores: pd.DataFrame, colours: Colours
    ) -> Iterable[Card]:
        """Return the parts to add to the site's front page.

        Args:
            matches: The matches of its games that may be shown.
            scores: The rows of its games in the ratings' table of scores.
            colours: Each entrant's CSS class.
        """
        return ()

    def entrant_cards(self, matches: Sequence[StoredMatch], entrant: str, colours: Colours) -> Iterable[Card]:
        """Return the parts to add to an entrant's page.

        Args:
            matches: The entrant's matches that may be shown.
            entrant: Its name.
            colours: Each entrant's CSS class.
        """
        return ()

    def behaviour_cards(self, sections: Sequence[Section], colours: Colours) -> Iterable[Card]:
        """Return the parts to add to the Behaviour page, after the first of this world's tables.

        Args:
            sections: The tables that `sections` gave.
            colours: Each entrant's CSS class.
        """
        return ()

    def match_page(self, match: StoredMatch, colours: Colours) -> MatchPage:
        """Return what to add to a match's page, where `colours` has each entrant's CSS class."""
        return MatchPage()

    # --- The page of `arena play`

    # A JavaScript module that draws the page of `arena play`. The files beside it are served too.
    seat_script: ClassVar[Path | None] = None
    desk: ClassVar[Desk] = Desk()
