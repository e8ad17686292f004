"""A model provider on loopback, for tests and benchmarks, driven by a plain function.

    def model(seen):
        return call("advance") if seen.results else call("get_squad")

    with ModelServer(model) as server:
        ...  # base_url = server.base_url; afterwards, server.requests

It speaks whichever wire format a request arrives in, and refuses what the real provider would refuse.
"""

import asyncio
import inspect
import json
import threading
import traceback
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from tests.wire_formats import Answer, Call, Invalid, Seen, wire_format_for

__all__ = ["Answer", "Call", "Fault", "ModelServer", "Seen", "call", "in_order", "is_control"]


@dataclass
class Fault:
    """A failure. Without a `body`, the provider's own error envelope carries `message`."""

    status: int = 500
    message: str = "The server had an error."
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = None
    # Close the connection without a response.
    drop: bool = False
    # Send nothing until the client gives up.
    hang: bool = False
    # Send a body that goes on until the client hangs up.
    endless: bool = False


def call(tool, /, **arguments):
    return Answer(calls=[Call(tool, arguments)])


def is_control(seen):
    """Whether it is the neutral request that follows a rejection."""
    return seen.briefing.startswith("This is a test of the connection")


def in_order(*script):
    """A model that gives these answers one by one, and then the last for ever."""
    waiting = list(script)
    return lambda seen: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class ModelServer:
    """`model` takes a `Seen` and returns an `Answer`, a `Fault` or text. It may be async."""

    def __init__(self, model, *, latency=0.0, keep_requests=True, wire=None, host="127.0.0.1"):
        self.model = model
        self.host = host
        # By default, whichever format a request's path belongs to.
        self.wire = wire
        self.latency = latency
        self.requests: list[Seen] = []
        self.request_count = 0
        self.most_in_flight = 0
        self._keep_requests = keep_requests
        self._in_flight = 0
        self._bugs = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *exception):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._bugs:
            raise AssertionError(f"The scripted model raised:\n{self._bugs[0]}")

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, 0, backlog=1024).start()
        # litellm wants `origin` for anthropic/ models, and `base_url` for the others.
        self.origin = f"http://{self.host}:{self._runner.addresses[0][1]}"
        self.base_url = f"{self.origin}/v1"

    async def _handle(self, request):
        self._in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            return await self._respond(request)
        except ConnectionError:
            raise
        except Exception:
            self._bugs.append(traceback.format_exc())
            return web.Response(status=400, text=self._bugs[-1])
        finally:
            self._in_flight -= 1

    async def _respond(self, request):
        if request.path == "/token":
            # Google's sign-in, which comes before a request to Vertex.
            return web.json_response({"access_token": "granted", "expires_in": 3600})
        wire = self.wire or wire_format_for(request.path)
        if wire is None:
            return web.Response(status=404, text="Not found")
        headers = {name.lower(): value for name, value in request.headers.items()}
        seen = Seen(request.path_qs, headers, await request.content.read())
        seen.port = request.transport.get_extra_info("peername")[1]
        self.request_count += 1
        if self._keep_requests:
            self.requests.append(seen)
        try:
            wire.read(seen)
        except Invalid as invalid:
            return web.json_response(wire.error(400, str(invalid)), status=400)
        if self.latency:
            await asyncio.sleep(self.latency)
        answer = self.model(seen)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, Fault):
            return await _fail(request, answer, wire)
        answer = Answer(answer) if isinstance(answer, str) else answer
        headers = wire.headers(answer) if hasattr(wire, "headers") else {}
        return web.json_response(wire.write(answer, seen), headers=headers)


async def _fail(request, fault, wire):
    if fault.hang:
        await asyncio.Event().wait()
    if fault.endless:
        response = web.StreamResponse(status=fault.status)
        await response.prepare(request)
        # Far past any limit, but a client that has none must fail its test and spare the machine.
        for _ in range(1_000):
            await response.write(b" " * 2**16)
        return response
    if fault.drop:
        request.transport.abort()
    body = wire.error(fault.status, fault.message) if fault.body is None else fault.body
    text, kind = (body, "text/html") if isinstance(body, str) else (json.dumps(body), "application/json")
    return web.Response(status=fault.status, text=text, content_type=kind, headers=fault.headers)
