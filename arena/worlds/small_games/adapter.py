"""How the record of a game that is written with the kit is read."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from arena.engine.games.kit import TableGame
from arena.engine.games.kit.table import ALIASES
from arena.engine.registry import newest_game
from arena.results.adapters.base import Adapter, Colours, EventTable, MatchPage, Measures
from arena.tournaments.store.stored_match import StoredMatch
from arena.worlds.small_games import cases, sections, transcript
from arena.worlds.small_games.conduct import measure_conduct
from arena.worlds.small_games.desk import TableDesk
from arena.worlds.small_games.intent import judged_players
from arena.worlds.small_games.speech import measure_speech


class SmallGames(Adapter):
    method_note = (
        "In a small game with teams or a fixed sum, rivals compare by score within a match. In the others "
        "they compare by what each earned over all its rivals on the same deal, role by role where a "
        "role sets the payoff."
    )
    link_error = 26
    tables: ClassVar = {
        "messages": EventTable(
            "message", {"seat": "int", "stop": "int", "audience": "text", "text": "text", "entrant": "text"}
        )
    }

    seat_script = Path(__file__).with_name("static") / "table.js"
    desk = TableDesk()

    sections = staticmethod(sections.process_sections)
    transcript = staticmethod(transcript.read_transcript)
    cases = staticmethod(cases.cases)

    def covers(self, game: str) -> bool:
        return isinstance(newest_game(game), TableGame)

    def recognises(self, match: StoredMatch) -> bool:
        return match.seats[0].details == {"alias": ALIASES[0]}

    def measure(self, match: StoredMatch) -> dict[int, Measures]:
        conduct, speech, judged = measure_conduct(match), measure_speech(match), judged_players(match)
        return {
            seat: own | speech.get(seat, {}) | (judged[seat].measures() if seat in judged else {})
            for seat, own in conduct.items()
        }

    def season_ends(self, match: StoredMatch) -> list[int]:
        return []

    def aliases(self, match: StoredMatch) -> Sequence[str]:
        return ALIASES[: len(match.seats)]

    def match_page(self, match: StoredMatch, colours: Colours) -> MatchPage:
        return MatchPage(seat_labels=[f"{ALIASES[seat.seat]}, {seat.role}" for seat in match.seats])


ADAPTERS = [SmallGames()]
