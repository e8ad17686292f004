"""The server behind `arena play`. It listens on loopback, and answers only its own page, under its token."""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

import arena.site
from arena.adapters.registry import adapter_for
from arena.agents.errors import Paused
from arena.engine import BadInput
from arena.seats.page_state import answer_state, page_state
from arena.tournaments.runtime.guest_seat import GuestSeat

_LARGEST_REQUEST = 200_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'none'",
    # The token is in the address. It is no cookie, since a browser sends those to every port of a host.
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FOLDERS = Path(arena.site.__file__).with_name("static"), Path(__file__).with_name("static")


class _Server:
    def __init__(self, guest: GuestSeat) -> None:
        self._guest = guest
        script = adapter_for(guest.game.name).seat_script
        folders = [*([script.parent] if script else []), *_FOLDERS]
        self._files = {path.name: path for folder in folders for path in folder.iterdir()}
        self.token = secrets.token_urlsafe(24)
        self.port = 0

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another name for this address is how a page elsewhere would pass for the same origin.
        is_ours = request.host in (f"127.0.0.1:{self.port}", f"localhost:{self.port}")
        if not is_ours or request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Requests from other origins are refused.")
        given = request.raw_path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if not secrets.compare_digest(given, self.token.encode()):
            raise web.HTTPForbidden(text="Open the address that `arena play` printed, with its token.")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def file(self, request: web.Request) -> web.StreamResponse:
        if path := self._files.get(request.match_info["name"] or "play.html"):
            return web.FileResponse(path)
        raise web.HTTPNotFound

    async def state(self, request: web.Request) -> web.StreamResponse:
        await self._guest.ready()
        return web.json_response(page_state(self._guest))

    async def call(self, request: web.Request) -> web.StreamResponse:
        try:
            body = json.loads(await request.read())
        except (ValueError, RecursionError):
            body = None
        match body:
            case {"tool": str(tool), "arguments": dict(arguments), "stop": int(stop)}:
                try:
                    answer = await self._guest.call(tool, arguments, stop)
                except Paused as pause:
                    raise web.HTTPServiceUnavailable(text=f"Paused: {pause}") from None
                return web.json_response({"answer": answer_state(answer), "state": page_state(self._guest)})
        raise web.HTTPBadRequest(text='Send JSON with "tool", "arguments" and "stop".')


@asynccontextmanager
async def serve_page(guest: GuestSeat, port: int) -> AsyncIterator[str]:
    """Gives the address to open. Port 0 takes any free one."""
    server = _Server(guest)
    app = web.Application(middlewares=[server.guard], client_max_size=_LARGEST_REQUEST)
    app.router.add_get("/{token}/state", server.state)
    app.router.add_post("/{token}/call", server.call)
    app.router.add_get("/{token}/{name:[^/]*}", server.file)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError as error:
            raise BadInput(f"Can't listen on port {port}: {error.strerror}. Leave out --port.") from None
        server.port = runner.addresses[0][1]
        yield f"http://127.0.0.1:{server.port}/{server.token}/"
    finally:
        await runner.cleanup()
