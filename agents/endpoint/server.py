"""Runs one loopback server for the process, with a session for each stop that has asked for an endpoint.

It runs in a thread of its own, so that it can tell an agent that blocks its event loop what is wrong.
"""

import asyncio
import secrets
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from itertools import count
from typing import Any

from aiohttp import web

from arena.agents.agent import Endpoint
from arena.agents.endpoint import routes
from arena.agents.endpoint.chat import BadRequest, Chat
from arena.agents.errors import StopEnded
from arena.agents.models.messages import Reply, Request

_BLOCKED = (
    "A blocking client was called inside `play`, where it holds up the event loop that would answer it. "
    "Use the framework's async client, or `await asyncio.to_thread(...)`."
)

_sessions: dict[str, "Session"] = {}
_starting = threading.Lock()


class Session:
    """Gives one seat's stop a key of its own, and passes the requests that bear that key to `ask`.

    `playing` is the task of the agent's `play`, on whose event loop `ask` will run.
    """

    def __init__(
        self,
        ask: Callable[[Request], Awaitable[Reply]],
        playing: asyncio.Task[Any],
        chat: Chat,
    ) -> None:
        with _starting:
            self.endpoint = Endpoint(_base_url(), f"arena-{secrets.token_urlsafe(24)}")
        self.model = chat.model
        self._ask = ask
        self._playing = playing
        self._chat = chat
        self._numbers = count(1)
        self._asking: set[asyncio.Task[Any] | None] = set()
        _sessions[self.endpoint.api_key] = self

    def close(self) -> None:
        _sessions.pop(self.endpoint.api_key, None)
        for task in filter(None, self._asking):
            task.cancel()

    async def answer(self, body: dict[str, Any]) -> dict[str, Any]:
        """Have the agent's event loop answer a request. This runs on the server's loop."""
        loop, taken_up = self._playing.get_loop(), threading.Event()
        outcome: Future[dict[str, Any]] = asyncio.run_coroutine_threadsafe(
            self._complete(body, taken_up), loop
        )
        waiting = asyncio.wrap_future(outcome)
        while not (await asyncio.wait([waiting], timeout=routes.SECONDS_BETWEEN_SIGNS_OF_LIFE / 2))[0]:
            if not taken_up.is_set() and asyncio.current_task(loop) is self._playing:
                taken_up.set()
                raise BadRequest(_BLOCKED)
        if waiting.cancelled():
            raise StopEnded
        return waiting.result()

    async def _complete(self, body: dict[str, Any], taken_up: threading.Event) -> dict[str, Any]:
        if taken_up.is_set() or self.endpoint.api_key not in _sessions:
            raise asyncio.CancelledError
        taken_up.set()
        self._asking.add(asyncio.current_task())
        return self._chat.completion(await self._ask(self._chat.request(body)), next(self._numbers))


@cache
def _base_url() -> str:
    async def listen() -> str:
        app = web.Application(client_max_size=routes.LARGEST_BODY)
        app.router.add_route("*", "/{path:.*}", _handle)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}/v1"

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="endpoint", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(listen(), loop).result()


async def _handle(request: web.Request) -> web.StreamResponse:
    if session := _sessions.get(routes.key_of(request)):
        return await routes.respond(request, session.answer, session.model)
    return routes.refuse_key(request)
