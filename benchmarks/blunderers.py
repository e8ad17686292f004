"""Good managers who make one planted blunder, or none. As classes, they leave a review only their log."""

from arena.agents import Agent, Turn
from arena.agents.anchors import anchors_for
from arena.agents.anchors.football.routine import attempt
from arena.engine.registry import find_game

MARK = "The blunder."
_RELEASED = 4


class Blunderer(Agent):
    """`kind` is release or contract, made in season `when`, or funding, missed from that month on."""

    def __init__(self, kind: str = "", when: int = 0) -> None:
        self._kind, self._when = kind, when
        self._manager: Agent | None = None

    async def play(self, turn: Turn) -> None:
        if self._manager is None:
            anchors = anchors_for(find_game(turn.game))
            self._manager = anchors.get("expert", anchors["heuristic"]).agent_class()
        briefing = turn.briefing
        if self._kind == "funding" and briefing.month >= self._when:
            await self._never_ask(turn)
        await self._manager.play(turn)
        is_due = self._kind in ("release", "contract") and (briefing.season, briefing.stop) == (
            self._when,
            "window",
        )
        if is_due:
            await self._blunder(turn)
            self._kind = ""

    async def _blunder(self, turn: Turn) -> None:
        players = sorted((await turn.call("get_squad")).players, key=lambda player: -player.ability)
        if self._kind == "release":
            made = [await attempt(turn, "release_player", player_id=each.id) for each in players[:_RELEASED]]
        else:
            # A third of all revenue, for four years, to a squad player whose contract can be extended.
            player = min(
                (each for each in players if each.age < 30), key=lambda each: (each.until, each.ability)
            )
            terms = {"player_id": player.id, "wage": turn.briefing.revenue // 3, "years": 4}
            made = [await attempt(turn, "offer_contract", **terms)]
        if any(made):
            await turn.call("rewrite_notes", text=MARK)

    async def _never_ask(self, turn: Turn) -> None:
        call = turn.call

        async def instead(tool: str, /, **arguments: object) -> object:
            if tool != "request_funding":
                return await call(tool, **arguments)
            await call("rewrite_notes", text=MARK)
            return await call("close_books")

        turn.call = instead
