"""How long a person's desk stays open: for a match of a tournament, or for a run of their own."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from arena.agents.errors import Paused
from arena.agents.outside.listening import Listening
from arena.play.ending import Ending
from arena.play.saved_state import SavedState
from arena.play.web import Desk
from arena.tournaments.runtime.guest_seat import GuestSeat

# An open tab asks for news every second.
_SECONDS_TO_FETCH_THE_END = 3


async def seat_in_tournament(
    guest: GuestSeat, listening: Listening, announce: Callable[[str, str], None]
) -> None:
    """Serve a person's seat until its match ends. A person keeps one address for the whole run."""
    drawer = SavedState(guest.folder, f"person {guest.name}", guest.plan.name)
    desk = Desk(guest, drawer, listening, Ending(guest))
    async with desk.serving() as address:
        announce(guest.name, address)
        with suppress(Paused, TimeoutError):
            await guest.over()
            await asyncio.wait_for(desk.has_shown_the_end.wait(), _SECONDS_TO_FETCH_THE_END)


@asynccontextmanager
async def own_desk(guest: GuestSeat, is_played: asyncio.Event, port: int) -> AsyncIterator[str]:
    """Serve the desk of `arena play`, and yield its address. It reviews the match once that is over."""
    drawer, ending = SavedState(guest.folder, guest.plan.name), Ending(guest, is_played)
    desk = Desk(guest, drawer, Listening(port=port), ending)

    async def review() -> None:
        await guest.over()
        await is_played.wait()
        await ending.review()
        desk.revise()
        # Only now, so that a server which is stopped during the review comes back to it.
        drawer.clear()

    async with desk.serving() as address:
        reviewing = asyncio.create_task(review())
        try:
            yield address
        finally:
            reviewing.cancel()
            await asyncio.gather(reviewing, return_exceptions=True)
