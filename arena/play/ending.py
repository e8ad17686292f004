"""What the browser is told of a finished match: its story, the anchors in the same seat, and the review."""

import asyncio
import sys
from contextlib import suppress
from functools import cached_property
from typing import Any

from arena.results.adapters.registry import adapter_for
from arena.tournaments.runtime.guest_seat import GuestSeat
from arena.tournaments.store.stored_match import StoredMatch


class Ending:
    def __init__(self, guest: GuestSeat, anchors_have_played: asyncio.Event | None = None) -> None:
        """With the event, the run is the guest's own. The ending waits for its anchors, and has a review."""
        self._guest, self._anchors_have_played = guest, anchors_have_played
        self._adapter = adapter_for(guest.game.name)
        self._trouble = ""

    @cached_property
    def _match(self) -> StoredMatch:
        return self._guest.stored_match

    async def state(self) -> dict[str, Any]:
        if self._anchors_have_played:
            await self._anchors_have_played.wait()
        desk, seat = self._adapter.desk, self._guest.seat
        story = desk.story(self._match, seat)
        plays = {"You": self._match} | {
            each.seats[seat].entrant: each for each in self._guest.anchors_matches
        }
        return {
            "headline": story.headline,
            "remarks": story.remarks,
            "score": self._match.seats[seat].own_score,
            "unit": desk.unit,
            "same_seat": {
                who: {**desk.terms(match, seat), "Score": match.seats[seat].score}
                for who, match in plays.items()
                if not match.void
            },
            "tables": [table._asdict() for table in story.tables],
            "lines": story.lines,
            "review": self._review(),
        }

    async def review(self) -> None:
        """Review the guest's seat in a process of its own, since Ctrl-C must not wait minutes for it."""
        guest = self._guest
        if self._adapter.reviewer is None or guest.seat in self._match.reviews():
            return
        command = [
            "review",
            f"--seat={guest.seat}",
            "--backend=local",
            "--",
            str(guest.folder),
            self._match.name,
        ]
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "arena", *command),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            _, printed = await process.communicate()
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        self._trouble = printed.decode(errors="replace").strip().rpartition("\n")[2] or "It was stopped."

    def _review(self) -> dict[str, Any] | None:
        if (reviewer := self._adapter.reviewer) is None or not self._anchors_have_played:
            return None
        if (stored := self._match.reviews().get(self._guest.seat)) is None:
            return {"trouble": self._trouble}
        # A review from an earlier release has its moves only as calls.
        stops = [
            row | {key: row.get(f"{key}_in_words", [row[key]]) for key in ("done", "reference")}
            for row in stored.stops
        ]
        return {"stops": stops, "reference": reviewer.reference, "method": stored.method.replace("`", "")}
