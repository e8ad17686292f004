"""Answers the HTTP requests of a model's client, for whichever seat its key belongs to."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from arena.agents.endpoint.apis.base import TOO_LONG, Failure, Json, Translation
from arena.agents.endpoint.apis.chat_completions import ChatCompletions
from arena.agents.endpoint.apis.messages import Messages
from arena.agents.endpoint.apis.responses import Responses
from arena.agents.endpoint.chat import BadRequest
from arena.agents.errors import Filtered, StopEnded
from arena.agents.models.failures import ContextOverflow

# From the body of a request for a chat completion, to that completion.
Complete = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]

LARGEST_BODY = 10_000_000
# A client gives up on a silent server, and an outage must not become the agent's failure.
SECONDS_BETWEEN_SIGNS_OF_LIFE = 10.0
_COUNT_TOKENS = "/messages/count_tokens"
_APIS: dict[str, type[Translation]] = {
    "/chat/completions": ChatCompletions,
    "/responses": Responses,
    "/messages": Messages,
    _COUNT_TOKENS: Messages,
}
_CODES = {ContextOverflow: TOO_LONG, Filtered: "content_filter"}
_OVER = Failure(
    401, "invalid_api_key", "This key is not valid. `turn.endpoint` gives a new one at each stop."
)
_TOO_LARGE = Failure(413, "request_too_large", f"A request's body holds at most {LARGEST_BODY:,} bytes.")
_NO_OBJECT = Failure(400, "invalid_json", "The body must be a JSON object.")
# Codex tries a WebSocket first, and at this status turns to HTTP without trying again.
_NO_WEBSOCKET = Failure(426, "unknown_url", "WebSockets are not served. Send the request by POST.")


def key_of(request: web.Request) -> str:
    """Return the key that a request bears, in OpenAI's header or in Anthropic's."""
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer").strip()
    return bearer or request.headers.get("x-api-key", "")


def refuse_key(request: web.Request) -> web.Response:
    """Answer a request whose key is not good."""
    return _refuse(request, _OVER)


async def respond(request: web.Request, complete: Complete, model: str) -> web.StreamResponse:
    """Answer a request whose key is good. `model` is the name of the one model on offer."""
    route = _route(request)
    if request.method == "GET" and (route == "/models" or route.startswith("/models/")):
        return web.json_response(_models(model) if route == "/models" else _model(model))
    if request.method != "POST" or route not in _APIS:
        return _refuse(request, _not_served(request))
    translation = await _read(request, _APIS[route], model)
    if isinstance(translation, Failure):
        return _refuse(request, translation)
    if route == _COUNT_TOKENS and isinstance(translation, Messages):
        return web.json_response(translation.token_count())
    return await _answer(request, translation, asyncio.ensure_future(_outcome(complete, translation.chat)))


def _route(request: web.Request) -> str:
    # Anthropic's clients add /v1 to the address and OpenAI's don't, and either may be given either address.
    return re.sub(r"^(/v1)+(?=/)", "", request.path)


def _refuse(request: web.Request, failure: Failure) -> web.Response:
    usual = Messages if "anthropic-version" in request.headers else ChatCompletions
    return web.json_response(_APIS.get(_route(request), usual).error(failure), status=failure.status)


def _not_served(request: web.Request) -> Failure:
    if request.headers.get("Upgrade", "").lower() == "websocket":
        return _NO_WEBSOCKET
    served = ", ".join(f"POST /v1{route}" for route in _APIS)
    advice = f"{request.method} {request.path} is not served. These are: {served} and GET /v1/models."
    return Failure(404, "unknown_url", advice)


def _model(name: str) -> Json:
    """Describe the model with the fields of both OpenAI and Anthropic, which don't clash."""
    openai = {"object": "model", "created": 0, "owned_by": "arena"}
    anthropic = {"type": "model", "created_at": "1970-01-01T00:00:00Z", "display_name": name}
    return {"id": name, "lifecycle": "active"} | openai | anthropic


def _models(name: str) -> Json:
    return {"object": "list", "data": [_model(name)], "has_more": False, "first_id": name, "last_id": name}


async def _read(request: web.Request, api: type[Translation], model: str) -> Translation | Failure:
    try:
        body = json.loads(await request.read())
        return api(body, model) if isinstance(body, dict) else _NO_OBJECT
    except web.HTTPRequestEntityTooLarge:
        return _TOO_LARGE
    except BadRequest as error:
        return Failure(400, "invalid_request", str(error))
    except (ValueError, RecursionError):
        return _NO_OBJECT


async def _outcome(complete: Complete, body: Json) -> Json | Failure:
    try:
        return await complete(body)
    except StopEnded:
        return _OVER
    except Exception as error:
        # Never a 5xx: whatever is worth another try has had it.
        code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), "invalid_request")
        return Failure(400, code, str(error))


async def _answer(
    request: web.Request, translation: Translation, outcome: asyncio.Future[Json | Failure]
) -> web.StreamResponse:
    async def is_ready() -> bool:
        return bool((await asyncio.wait([outcome], timeout=SECONDS_BETWEEN_SIGNS_OF_LIFE))[0])

    if await is_ready() and isinstance(failure := outcome.result(), Failure):
        return _refuse(request, failure)
    streams = translation.streams
    response = web.StreamResponse(
        headers={"Content-Type": "text/event-stream" if streams else "application/json"}
    )
    try:
        await response.prepare(request)
        while not await is_ready():
            # JSON allows blank lines before it.
            await response.write((translation.sign_of_life() if streams else "\n").encode())
        await response.write(_ending(translation, outcome.result()).encode())
    except ConnectionError:
        # The client has gone. Its reply is paid for, and is stored all the same.
        await outcome
    return response


def _ending(translation: Translation, outcome: Json | Failure) -> str:
    """Return the rest of a body whose status, 200, has been sent."""
    if isinstance(outcome, Failure):
        if translation.streams:
            return translation.failed_stream(outcome)
        return json.dumps(translation.error(outcome))
    return translation.stream(outcome) if translation.streams else json.dumps(translation.answer(outcome))
