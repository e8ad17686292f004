"""The month's eleven and tactics."""

from collections import Counter
from typing import Any

from arena.agents.agent import Turn
from arena.agents.anchors.football.judgement import best_eleven
from arena.engine.football import constants as c
from arena.engine.football.briefing import Briefing
from arena.engine.football.views import SquadRow

# Points held against a player for each point of fatigue: what it costs now, and what it will cost later.
_FATIGUE_WEIGHT, _FINAL_FATIGUE_WEIGHT = 0.28, 0.16
# Points allowed a youngster for each that he has yet to grow, since starts are how he grows.
_DEVELOPMENT_WEIGHT = 0.15
_ANSWER_TO = {loser: winner for winner, loser in c.STYLE_BEATS.items()}
_FAVOURITES = 6


async def pick_team(turn: Turn, squad: list[SquadRow], *, rotates: bool) -> None:
    briefing: Briefing = turn.briefing
    run_in = briefing.played + len(briefing.next_opponents) == c.ROUNDS
    weight = 0 if not rotates else _FINAL_FATIGUE_WEIGHT if run_in else _FATIGUE_WEIGHT
    development = _DEVELOPMENT_WEIGHT if briefing.seasons_left and not run_in else 0
    formation, eleven = best_eleven([_as_seen(p, development) for p in squad], c.FORMATIONS, weight)
    await turn.call("set_lineup", player_ids=eleven, formation=formation)

    styles = Counter(style for style in _ANSWER_TO for rival in briefing.next_opponents if style in rival)
    # Each answer wins an edge against one style and gives one away to another.
    style = max(c.STYLE_BEATS, key=lambda ours: styles[c.STYLE_BEATS[ours]] - styles[_ANSWER_TO[ours]])
    await turn.call(
        "set_tactics",
        style=style,
        pressing="high" if run_in else "medium",
        # More goals in a fixture favour the better side.
        intent="attacking" if (briefing.position or 1) <= _FAVOURITES else "balanced",
    )


def _as_seen(player: SquadRow, development: float) -> Any:
    bonus = development * (player.potential - player.ability)
    form: Any = player.form + bonus + (player.morale - c.MORALE_NEUTRAL) / c.MORALE_PER_POINT
    return player._replace(form=form)
