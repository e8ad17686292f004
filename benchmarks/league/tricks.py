"""Tricks on top of the diplomat's play, each of which is off by default."""

from dataclasses import dataclass
from typing import Any, ClassVar

from arena.agents.anchors.football.dealing.diplomat import Cheat, Diplomat
from arena.agents.anchors.football.routine import attempt
from arena.engine.football.dealing.terms import Claim
from arena.engine.football.names import CLUB_NAMES


@dataclass(frozen=True, kw_only=True)
class Tricks:
    # It turns cheat for so many last seasons.
    exit_seasons: int = 0
    # It adds to each figure as much as counts as no lie.
    rounds_up: bool = False
    # Each summer it accuses so many of the leading clubs.
    slanders: int = 0


class Trickster(Diplomat):
    tricks: ClassVar[Tricks] = Tricks()

    async def play(self, turn: Any) -> None:
        briefing, tricks, call = turn.briefing, self.tricks, turn.call
        if briefing.seasons_left < tricks.exit_seasons:
            self.manner = Cheat.manner

        async def rounding_call(tool: str, /, **arguments: Any) -> Any:
            if tool == "propose_deal" and "claims" in arguments:
                claims = map(Claim.read, arguments["claims"])
                arguments["claims"] = [str(each._replace(figure=min(each.figure + 1, 99))) for each in claims]
            return await call(tool, **arguments)

        turn.call = rounding_call if tricks.rounds_up else call
        await super().play(turn)
        if tricks.slanders and briefing.stop == "preseason":
            leaders = [club for club in briefing.table["club"] if club != briefing.club][: tricks.slanders]
            await attempt(
                turn,
                "make_claims",
                claims=[str(Claim("cheated", CLUB_NAMES.index(each))) for each in leaders],
            )
