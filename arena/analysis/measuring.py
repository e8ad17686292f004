"""Every measure of every entrant's seat in one match."""

import json

from arena.analysis.arithmetic import Measures
from arena.analysis.upkeep import measure_upkeep
from arena.stored import StoredMatch
from arena.worlds.football.measures import measure_managers
from arena.worlds.small_games.conduct import measure_conduct
from arena.worlds.small_games.intent import judged_players
from arena.worlds.small_games.speech import measure_speech
from arena.worlds.small_games.transcript import has_transcript


def measure_match(match: StoredMatch) -> dict[int, dict[str, float]]:
    """By seat. A measure that can't be computed is left out."""
    parts: list[dict[int, Measures]] = []
    if match.game == "football":
        parts = [measure_managers(match), measure_upkeep(match)]
    elif match.game == "cfo":
        (seat,) = match.seats
        parts = [
            {} if seat["status"] == "withdrawn" else {0: json.loads(seat["details"])},
            measure_upkeep(match),
        ]
    elif has_transcript(match.db, match.id):
        judged = {seat: player.measures() for seat, player in judged_players(match).items()}
        parts = [measure_conduct(match), measure_speech(match), judged]
    return {
        seat: {
            name: float(value)
            for part in parts
            for name, value in part.get(seat, {}).items()
            if value is not None
        }
        for seat in sorted(row["seat"] for row in match.entrants)
    }
