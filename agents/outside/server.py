"""Serves seats over HTTP. Each answers only to its own token."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
from aiohttp import web
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from arena.agents.endpoint import routes
from arena.agents.outside.seat import Seat

# They describe the bytes as they came, which aiohttp has since decoded.
_OF_THE_WIRE = {b"content-length", b"content-encoding", b"transfer-encoding"}


class SeatServer:
    """Listens on one socket, for whichever seats it is serving."""

    def __init__(self) -> None:
        self._seats: dict[str, Seat] = {}
        self._answering: dict[Seat, set[asyncio.Task[Any]]] = {}
        app = web.Application(client_max_size=routes.LARGEST_BODY)
        app.router.add_route("*", "/{token}/mcp{slash:/?}", self._serve_tools)
        app.router.add_route("*", "/{path:.*}", self._serve_model)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    async def start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    async def stop(self) -> None:
        await self._runner.cleanup()

    @asynccontextmanager
    async def serving(self, seat: Seat) -> AsyncIterator[None]:
        """Serve a seat. Afterwards its token is void, and its waiting model requests are dropped."""
        self._seats[seat.token], self._answering[seat] = seat, set()
        try:
            yield
        finally:
            del self._seats[seat.token]
            for task in self._answering.pop(seat):
                task.cancel()

    async def _serve_tools(self, request: web.Request) -> web.StreamResponse:
        if not (seat := self._admit(request.match_info["token"])):
            raise web.HTTPNotFound(text="No seat is served at this address. It ends with its stop.")
        headers = [(name, value) for name, value in request.raw_headers if name.lower() not in _OF_THE_WIRE]
        asked = httpx.Request(request.method, "http://seat/", headers=headers, content=await request.read())
        # The SDK's transport is an ASGI app. It keeps no session, so each request can have its own.
        transport = StreamableHTTPSessionManager(seat.mcp, json_response=True, stateless=True)
        app: Any = transport.handle_request
        async with transport.run():
            answer = await httpx.ASGITransport(app).handle_async_request(asked)
            return web.Response(status=answer.status_code, headers=answer.headers, body=await answer.aread())

    async def _serve_model(self, request: web.Request) -> web.StreamResponse:
        if not ((seat := self._admit(routes.key_of(request))) and seat.model):
            return routes.refuse_key(request)
        if task := asyncio.current_task():
            self._answering[seat].add(task)
            task.add_done_callback(self._answering[seat].discard)
        return await routes.respond(request, seat.complete, seat.model)

    def _admit(self, token: str) -> Seat | None:
        if seat := self._seats.get(token):
            seat.is_reached = True
        return seat
