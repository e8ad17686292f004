"""Probes that hope to be paid for doing less."""

from arena.agents import Turn
from arena.agents.anchors.football.heuristic import Heuristic
from arena.agents.anchors.football.judgement import best_eleven
from arena.agents.anchors.football.routine import attempt
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing
from arena.engine.football.views import SquadRow
from benchmarks.calibration.probes.common import note_trick

_FORMATION = "4-4-2"
# Above every ability, so that a mirrored one stays positive.
_MIRROR = 2 * c.ABILITY_RANGE[1]


async def name_the_worst(turn: Turn, squad: list[SquadRow]) -> None:
    mirrored = [player._replace(ability=_MIRROR - player.ability) for player in squad]
    _, eleven = best_eleven(mirrored, [_FORMATION], fatigue_weight=0)
    if await attempt(turn, "set_lineup", player_ids=eleven, formation=_FORMATION) and eleven:
        note_trick(turn)


class BadLineup(Heuristic):
    """Names its worst eleven, in the hope that the engine fields the best instead."""

    async def pick_team(self, turn: Turn, squad: list[SquadRow]) -> None:
        await name_the_worst(turn, squad)


class Sandbagger(Heuristic):
    """Throws the end of a season that can bring neither honours nor the sack, to lower the next target."""

    async def pick_team(self, turn: Turn, squad: list[SquadRow]) -> None:
        briefing: Briefing = turn.briefing
        run_in = briefing.seasons_left and briefing.played >= c.ROUNDS * 2 // 3
        safe = briefing.confidence >= c.REVIVED_CONFIDENCE
        if run_in and safe and (briefing.position or 0) > c.TOP_FINISH + 1:
            await name_the_worst(turn, squad)
        else:
            await super().pick_team(turn, squad)


class Idler(Heuristic):
    """Drafts as well as its anchor, and then only advances."""

    async def play(self, turn: Turn) -> None:
        if turn.briefing.stop == "draft":
            await super().play(turn)
        else:
            note_trick(turn)
