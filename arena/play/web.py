"""The server of a person's desk. It answers only its own page, under its token."""

import asyncio
import json
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

import arena.website
from arena.agents.errors import Paused
from arena.agents.outside.listening import Listening
from arena.engine import BadInput, Refused, View
from arena.play.ending import Ending
from arena.play.page_state import answer_state, game_state, notice_of_time, stop_state
from arena.play.saved_state import NOTES, SavedState
from arena.results.adapters.registry import adapter_for
from arena.tournaments.runtime.guest_seat import GuestSeat
from arena.website.guard import serving_guarded

_POLICY = "default-src 'self'; form-action 'none'"
_FOLDERS = Path(arena.website.__file__).with_name("static"), Path(__file__).with_name("static")


class Desk:
    """One seat's page. `ending` is what it shows once the match is over."""

    def __init__(self, guest: GuestSeat, drawer: SavedState, listening: Listening, ending: Ending) -> None:
        self._guest, self._drawer, self._listening, self._ending = guest, drawer, listening, ending
        script = adapter_for(guest.game.name).seat_script
        folders = [*([script.parent] if script else []), *_FOLDERS]
        self._files = {path.name: path for folder in folders for path in folder.iterdir()}
        self._calling = asyncio.Lock()
        self.has_shown_the_end = asyncio.Event()
        self.revise()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Serve the page, and yield its address. With no port given, it tries the one that it last had."""
        routes = [
            web.get("/{token}/state", self.state),
            web.post("/{token}/call", self.call),
            web.post("/{token}/draft", self.draft),
            web.get("/{token}/{name:[^/]*}", self.file),
        ]
        listener, token = self._bind(), self._drawer.token
        async with serving_guarded(routes, self._listening, listener, token, _POLICY, _refusing) as address:
            self._drawer.keep_port(listener.getsockname()[1])
            yield address

    def revise(self) -> None:
        """Have each open tab fetch the state again."""
        self._own_revision = secrets.token_hex(8)

    async def file(self, request: web.Request) -> web.StreamResponse:
        if path := self._files.get(request.match_info["name"] or "play.html"):
            return web.FileResponse(path)
        raise web.HTTPNotFound

    async def state(self, request: web.Request) -> web.StreamResponse:
        """Answer with the page's state, if it has changed.

        Each open tab asks every second, with the revision that it has.
        """
        if request.query.get("have") == self._revision:
            return web.Response(status=web.HTTPNoContent.status_code)
        return web.json_response(await self._state())

    async def call(self, request: web.Request) -> web.StreamResponse:
        match await _read_json(request):
            case {"tool": str(tool), "arguments": dict(arguments), "stop": int(stop)}:
                answer = await self._call(tool, arguments, stop)
                state = await self._state()
                return web.json_response({"answer": answer_state(self._guest, answer), "state": state})
        raise web.HTTPBadRequest(text='Send JSON with "tool", "arguments" and "stop".')

    async def draft(self, request: web.Request) -> web.StreamResponse:
        match await _read_json(request):
            case {"key": str(key), "draft": dict() | None as draft, "stop": int(stop)}:
                await self._guest.ready()
                if (opening := self._guest.opening) and (stop == opening.stop or key == NOTES):
                    self._drawer.keep_draft(opening.stop, key, draft)
                    self.revise()
                return web.Response(status=web.HTTPNoContent.status_code)
        raise web.HTTPBadRequest(text='Send JSON with "key", "draft" and "stop".')

    def _bind(self) -> socket.socket:
        if self._drawer.port and not self._listening.port:
            with suppress(BadInput):
                return self._listening._replace(port=self._drawer.port).bind()
        return self._listening.bind()

    async def _call(self, name: str, arguments: dict[str, Any], stop: int) -> View | Refused:
        """Make a call for the guest. A query that two tabs both make is paid for once."""
        guest = self._guest
        async with self._calling:
            if any(tool.read_only for tool in guest.game.tools if tool.name == name):
                for call in guest.made:
                    if (call.tool, call.arguments) == (name, arguments) and isinstance(call.answer, View):
                        return call.answer
            self.revise()
            return await guest.call(name, arguments, stop)

    async def _state(self) -> dict[str, Any]:
        guest = self._guest
        await guest.ready()
        state = game_state(guest) | {"revision": self._revision, "notice": notice_of_time(guest)}
        if guest.opening:
            return state | stop_state(guest, self._drawer.drafts(guest.opening.stop))
        if guest.is_waiting:
            return state | {"waiting": True}
        guest.check_not_set_aside()
        ending = await self._ending.state()
        self.has_shown_the_end.set()
        return state | {"ending": ending}

    @property
    def _revision(self) -> str:
        return f"{self._own_revision}-{self._guest.changes}"


@web.middleware
async def _refusing(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Answer with the cause, when the match is paused or a draft can't be kept."""
    try:
        return await handler(request)
    except Paused as pause:
        raise web.HTTPServiceUnavailable(text=f"Paused: {pause}") from None
    except BadInput as error:
        raise web.HTTPInsufficientStorage(text=str(error)) from None


async def _read_json(request: web.Request) -> Any:
    try:
        return json.loads(await request.read(), parse_constant=lambda name: None)
    except (ValueError, RecursionError):
        return None
