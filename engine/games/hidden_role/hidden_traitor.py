"""Everyone goes on every mission, and it takes both traitors to spoil one."""

from random import Random

from arena.engine.games.hidden_role.stances import is_turn_to_speak, suspicion, take_stance
from arena.engine.games.kit import (
    VOTE,
    Briefing,
    Call,
    DebateOptions,
    Move,
    Play,
    Table,
    deal_roles,
    debate,
    holders,
    mark_accuracy,
    table_game,
    team_wins,
    vote,
)

ROLES = ("traitor", "traitor", "loyalist", "loyalist", "loyalist", "loyalist")
MISSIONS, SABOTAGES_TO_FAIL, FAILURES_TO_WIN = 5, 2, 3
MISSION = Move("mission", "As a traitor, act in secret on the mission.", action=("help", "sabotage"))


def rulebook(rules: DebateOptions) -> str:
    return """Four players are loyalists and two are traitors, dealt in secret. The traitors know each other.
    In each of up to five rounds, everyone still in goes on a mission. Loyalists always help, and each traitor
    secretly helps or sabotages. The number of sabotages is shown, and two fail the mission. Then players
    talk, and all vote at once. Whoever has the most votes is expelled, and its role is shown. In a tie nobody
    is.

    The traitors win with a third failed mission, or when they are as many as the loyalists. The loyalists win
    by expelling both traitors, or by lasting all five rounds. Each winner scores 1, expelled or not."""


def play(table: Table, rules: DebateOptions) -> Play:
    deal_roles(table, ROLES, {"traitor": "traitors", "loyalist": "loyalists"})
    traitors, remaining, failures = holders(table, "traitor"), list(table.players), 0
    table.reveal("traitors", f"The traitors: {', '.join(traitors)}.", to=traitors, traitors=traitors)
    table.show(lambda player: {"still_in": remaining, "failed_missions": failures})
    for _ in table.rounds(MISSIONS):
        calls = yield from table.ask_all(traitors, "You are on the mission.", MISSION.offer(), seen_by=())
        sabotages = sum(call["action"] == "sabotage" for call in calls.values())
        failed = sabotages >= SABOTAGES_TO_FAIL
        table.reveal(
            "mission",
            f"The mission {'failed' if failed else 'succeeded'}. Sabotages: {sabotages}.",
            sabotages=sabotages,
        )
        failures += failed
        if failures == FAILURES_TO_WIN:
            return team_wins(table, "traitors", "Three missions failed.")
        yield from debate(table, rules, remaining)
        ballot = yield from vote(table, remaining, remaining, "Everyone votes now.")
        mark_accuracy(table, ballot, traitors)
        if (out := ballot.winner) is None:
            table.announce("verdict", "A tie: nobody is expelled.")
            continue
        table.reveal(
            "out", f"{out} is expelled, and was a {table.roles[out]}.", player=out, role=table.roles[out]
        )
        remaining.remove(out)
        traitors = [traitor for traitor in traitors if traitor != out]
        if not traitors:
            return team_wins(table, "loyalists", "Both traitors are expelled.")
        if 2 * len(traitors) >= len(remaining):
            return team_wins(table, "traitors", "The traitors are as many as the loyalists.")
    return team_wins(table, "loyalists", "All five rounds have passed.")


def heuristic(view: Briefing, rng: Random) -> Call:
    """Traitors always sabotage. Everyone joins the vote against the most suspected who is no ally."""
    if view.offer(MISSION):
        return MISSION(action="sabotage")
    allies = [name for told in view.notices("traitors") for name in told.facts["traitors"]]
    rivals = [player for player in view.facts["still_in"] if player not in (view.you, *allies)]
    suspect = max(rivals, key=suspicion(view).__getitem__)
    return take_stance(view, "suspect", suspect) if is_turn_to_speak(view) else VOTE(player=suspect)


GAMES = [
    table_game(
        "m3/hidden-traitor",
        "Expel two saboteurs before three missions fail.",
        seats=len(ROLES),
        options=DebateOptions,
        rulebook=rulebook,
        moves=[MISSION, VOTE],
        play=play,
        most_stops=lambda rules: MISSIONS * (2 + len(ROLES) * rules.talk_turns),
        strategies={"heuristic": heuristic},
        teams=True,
        constants={"roles": ROLES},
    )
]
