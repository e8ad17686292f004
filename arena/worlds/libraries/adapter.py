"""The adapters of OpenSpiel's and TextArena's games. Neither needs its library to read a run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from arena.formats.lazy_pandas import pd
from arena.formats.sections import Column, Section, percentage
from arena.results.adapters.base import Adapter, Card, Colours, MatchPage
from arena.results.analysis.seats import by_entrant
from arena.results.analysis.upkeep import UPKEEP
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.libraries.desk import LibraryDesk

_MOST_MOVES_SHOWN = 1_000
_MEASURES = {"invalid_move": Column("Out by invalid moves", percentage)}


class Library(Adapter):
    seat_script = Path(__file__).with_name("static") / "position.js"
    desk = LibraryDesk()

    def season_ends(self, match: StoredMatch) -> list[int]:
        return []

    def match_page(self, match: StoredMatch, colours: Colours) -> MatchPage:
        moves = match.events("played")
        data = {
            "seats": match.seats,
            "moves": moves[-_MOST_MOVES_SHOWN:],
            "left_out": max(0, len(moves) - _MOST_MOVES_SHOWN),
            "end": "".join(event["text"] for event in match.events("ended")),
        }
        card = Card(Path(__file__).with_name("templates") / "moves.html", data)
        return MatchPage([card], seat_heading="Seat", seat_labels=[f"player {s.seat}" for s in match.seats])

    def sections(self, seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterator[Section]:
        library = self.games.partition("/")[0]
        measures = [name for name in (*_MEASURES, *UPKEEP) if name in seats and seats[name].notna().any()]
        parts = [
            by_entrant(own, ["score", *measures]).assign(game=game) for game, own in seats.groupby("game")
        ]
        table = pd.concat(parts, ignore_index=True)
        table = table[["game", *table.columns.drop("game")]]
        yield Section(library, f"Games from {library}", "Means a match.", table, columns=UPKEEP | _MEASURES)


class OpenSpiel(Library):
    games = "open-spiel/*"

    def sections(self, seats: pd.DataFrame, matches: Sequence[StoredMatch]) -> Iterator[Section]:
        yield from super().sections(seats, matches)
        if find_spec("pyspiel"):
            from arena.worlds.libraries.open_spiel.exploitability import exploitability_table

            yield Section(
                "exploitability",
                "Exploitability in small poker",
                "What a best response would win a hand against the entrant's observed frequencies, averaged "
                "over both seats. 0 is an equilibrium. Situations that it never met count as random play. "
                "It is left out until the entrant has made 20 moves for each situation that it met.",
                exploitability_table(matches),
                columns={
                    "exploitability": Column("Chips a hand", "{:z.3f}".format),
                    "situations_met": Column("Situations met", percentage),
                    "moves": Column("Moves", "{:,.0f}".format),
                },
            )


class TextArena(Library):
    games = "textarena/*"


ADAPTERS = [OpenSpiel(), TextArena()]
