"""Answers the HTTP requests of a model's client, for whichever seat its key belongs to."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from arena.agents.endpoint.chat import chunks
from arena.agents.errors import Filtered, StopEnded
from arena.agents.models.failures import ContextOverflow

# From the body of a request for a chat completion, to that completion.
Complete = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]

LARGEST_BODY = 10_000_000
# A client gives up on a silent server, and an outage must not become the agent's failure.
SECONDS_BETWEEN_SIGNS_OF_LIFE = 10.0
_ROUTE = "/v1/chat/completions"
_OVER = "This key is not valid. `turn.endpoint` gives a new one at each stop."
_CODES = {ContextOverflow: "context_length_exceeded", Filtered: "content_filter"}


def key_of(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def refuse_key(request: web.Request) -> web.Response:
    return web.json_response(_error(_OVER, "invalid_api_key"), status=401)


async def respond(request: web.Request, complete: Complete, model: str) -> web.StreamResponse:
    """Answer a request whose key is good. `model` is the name of the one model on offer."""
    if (request.method, request.path) != ("POST", _ROUTE):
        advice = f"Only POST {_ROUTE} is served. Set the framework to use chat completions."
        return web.json_response(_error(advice, "unknown_url"), status=404)
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        return web.json_response(_error("The body must be a JSON object.", "invalid_json"), status=400)
    return await _respond(request, body, asyncio.ensure_future(_outcome(complete, body)))


async def _outcome(complete: Complete, body: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    try:
        return 200, await complete(body)
    except StopEnded:
        return 401, _error(_OVER, "invalid_api_key")
    except Exception as error:
        # Never a 5xx: whatever is worth another try has had it.
        code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), "invalid_request")
        return 400, _error(str(error), code)


async def _respond(
    request: web.Request, body: dict[str, Any], outcome: asyncio.Future[tuple[int, dict[str, Any]]]
) -> web.StreamResponse:
    async def is_ready() -> bool:
        return bool((await asyncio.wait([outcome], timeout=SECONDS_BETWEEN_SIGNS_OF_LIFE))[0])

    streams = bool(body.get("stream"))
    if await is_ready() and (outcome.result()[0] != 200 or not streams):
        return web.json_response(outcome.result()[1], status=outcome.result()[0])
    response = web.StreamResponse(
        headers={"Content-Type": "text/event-stream" if streams else "application/json"}
    )
    try:
        await response.prepare(request)
        # Both formats allow blank lines.
        while not await is_ready():
            await response.write(b"\n")
        status, answer = outcome.result()
        await response.write((_events(answer, status, body) if streams else json.dumps(answer)).encode())
    except ConnectionError:
        # The client has gone. Its reply is paid for, and is stored all the same.
        await outcome
    return response


def _events(answer: dict[str, Any], status: int, body: dict[str, Any]) -> str:
    options = body.get("stream_options")
    with_usage = isinstance(options, dict) and bool(options.get("include_usage"))
    events = map(json.dumps, chunks(answer, with_usage) if status == 200 else [answer])
    return "".join(f"data: {event}\n\n" for event in (*events, "[DONE]"))


def _error(message: str, code: str) -> dict[str, Any]:
    return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": code}}
