"""Tries each hosted entrant on the opening of a real match, for one request at most. Nothing is stored."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena.agents.errors import Paused
from arena.agents.host import EntrantSpec
from arena.agents.memory.episodes import Kept
from arena.agents.model_calls import ModelCall
from arena.engine import BadInput
from arena.tournaments.hosted import EntrantPaused
from arena.tournaments.local_backend import local_backend
from arena.tournaments.plan import MatchPlan, Occupant
from arena.tournaments.records import Batch, History, Place

_ENOUGH = "The rehearsal is over."
_OUTAGE_SECONDS = 5


@dataclass
class Rehearsal:
    """Stands in for the recorder, and ends the match at the first reply or the first finished stop."""

    reply: ModelCall | None = None
    problem: str = ""
    warnings: list[str] = field(default_factory=list)

    async def store(self, batch: Batch) -> None:
        for turn in batch.turns:
            if turn.ending not in ("done", "gave_up"):
                self.problem = f"{turn.ending} at its first stop.\n{turn.detail.rstrip()}"
            raise Paused(_ENOUGH)

    async def reserve(self, seat: int, worst_case_usd: float) -> int:
        if self.reply:
            raise Paused(_ENOUGH)
        return 0

    async def memories(self, seat: int) -> list[Kept]:
        return []

    async def cached(self, seat: int, request: str, occurrence: int) -> None:
        return None

    async def settle(self, ticket: int, place: Place, call: ModelCall, texts: dict[str, str]) -> None:
        self.reply = self.reply if call.embedding else call

    async def release(self, ticket: int) -> None:
        return

    async def report(self, seat: int, kind: str, text: str) -> None:
        if kind == "warning":
            self.warnings.append(text)


async def rehearse(specs: Iterable[EntrantSpec], plans: Mapping[str, MatchPlan]) -> dict[str, Rehearsal]:
    """`plans` gives a match for each entrant."""
    tasks = {spec.name: asyncio.create_task(_rehearse(spec, plans[spec.name])) for spec in specs}
    return {name: await task for name, task in tasks.items()}


async def _rehearse(spec: EntrantSpec, plan: MatchPlan) -> Rehearsal:
    rehearsal = Rehearsal()
    patience = min(spec.settings.outage_seconds, _OUTAGE_SECONDS)
    impatient = replace(
        spec, on_trial=True, settings=spec.settings.model_copy(update={"outage_seconds": patience})
    )
    own_seat = [seat.entrant for seat in plan.seats].index(spec.name)
    idle = Occupant("idle", "anchor", "idle")
    alone = replace(plan, seats=tuple(seat if at == own_seat else idle for at, seat in enumerate(plan.seats)))
    with suppress(Paused):
        try:
            async with local_backend([impatient]) as referees:
                await referees.play(rehearsal, alone, History())
        except EntrantPaused as paused:
            rehearsal.problem = "" if paused.reason == _ENOUGH else paused.reason
        except BadInput as error:
            rehearsal.problem = str(error)
    return rehearsal
