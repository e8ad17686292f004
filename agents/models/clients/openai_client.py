"""Sends a request through the openai library, to OpenAI or to any server that speaks as it does."""

import json
import os
from collections.abc import Callable
from functools import partial
from typing import Any
from zlib import crc32

import httpx2
import openai
from pydantic import ConfigDict, TypeAdapter
from pydantic_core import PydanticSerializationError

from arena.agents.models.clients.base import Answer, Client
from arena.agents.models.clients.optional_fields import warning_for
from arena.agents.models.clients.responses import NOT_IN_RESPONSES, to_completion, to_responses
from arena.agents.models.clients.server_queue import Response
from arena.agents.models.failures import ProviderError
from arena.agents.models.keys import read_key
from arena.agents.models.messages import Message, Request
from arena.agents.models.providers.openai import CacheBreakpoints, OpenAI, account_headers
from arena.agents.models.stored_calls import storable
from arena.agents.models.transport.aiohttp_transport import AiohttpTransport
from arena.agents.models.transport.connection import read_body, send_bounded
from arena.agents.models.transport.network import broken_setting, proxy_for, route_to
from arena.engine import BadInput

_TIMEOUT = httpx2.Timeout(None, connect=20)
_CACHE_KEY = "prompt_cache_key"
# By default pydantic would send NaN as null, and the provider would not refuse it.
_JSON: TypeAdapter[Any] = TypeAdapter(Any, config=ConfigDict(ser_json_inf_nan="constants"))


class OpenAIClient(Client):
    """Sends chat completions and requests for embeddings."""

    _provider: OpenAI

    def __init__(self, provider: OpenAI) -> None:
        super().__init__(provider)
        self._limit_name = provider.limit_name
        self._sends_cache_key = provider.takes_cache_hints and not isinstance(
            self._cache_marks, CacheBreakpoints
        )
        self._address = provider.base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com"
        self._library = openai.AsyncOpenAI(
            # Given no key, it would read OPENAI_API_KEY. Each request sets its own header.
            api_key="unused",
            base_url=provider.base_url,
            http_client=_http_client_for(self._address),
            timeout=_TIMEOUT,
            max_retries=0,
        )
        withheld = ["Authorization", *(account_headers() if provider.base_url else ())]
        self._withheld_headers = dict.fromkeys(map(str.lower, withheld), openai.omit)

    def _adapt(self, error: ProviderError, sent: dict[str, Any], messages: list[Message]) -> str | None:
        # OPENAI_BASE_URL may name some other server.
        if error.refuses(_CACHE_KEY) or error.refuses(CacheBreakpoints.field):
            self._sends_cache_key, self._cache_marks = False, None
            return "The server refuses OpenAI's hints for its prompt cache, so none is sent."
        return super()._adapt(error, sent, messages)

    async def _send(self, request: Request, messages: list[Message], parameters: dict[str, Any]) -> Answer:
        if self._sends_cache_key and request.cache_group:
            # A key picks a machine, which can take about one slot's requests. A seat keeps to one key.
            slot = crc32(request.cache_group.encode()) % self._settings.max_concurrency
            parameters = {_CACHE_KEY: f"arena-{slot}"} | parameters
        return await super()._send(request, messages, parameters)

    async def _post(self, body: dict[str, Any]) -> Response:
        return await self._call("/chat/completions", _with_extras(body))

    async def _post_embedding(self, texts: list[str]) -> Response:
        return await self._call("/embeddings", {"input": texts, "encoding_format": "float"})

    async def _call(self, path: str, body: dict[str, Any]) -> Response:
        """Post `body` to one of the API's paths, and return the response's JSON as it came."""
        key = read_key(self._settings)
        headers = self._withheld_headers | (self._provider.key_header(key) if key else {})
        content = _encode({"model": self._provider.name_to_send} | body)
        try:
            # The library's typed calls would walk the whole body, and build a reply that nobody reads.
            response = await self._library.post(
                path, cast_to=httpx2.Response, content=content, options={"headers": headers}
            )
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, httpx2.HTTPError, OSError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, ProviderError):
                raise cause from None
            raise ProviderError(None, f"connection failed{route_to(self._address)}: {cause!r}") from None
        raw = read_body(response)
        return Response(raw, raw, response.headers)

    async def aclose(self) -> None:
        await self._library.close()


class ResponsesClient(OpenAIClient):
    """Sends chats through the Responses API."""

    def __init__(self, provider: OpenAI) -> None:
        super().__init__(provider)
        self._limit_name = "max_output_tokens"
        self._left_out.update(NOT_IN_RESPONSES)

    async def ask(self, request: Request, warn: Callable[[str], None]) -> Answer:
        if request.parameters.get("seed", self._settings.seed) is not None:
            warn("The Responses API takes no seed, so none is sent.")
        for name in NOT_IN_RESPONSES:
            if name != "seed" and request.parameters.get(name):
                warn(warning_for(name, request.parameters[name]))
        return await super().ask(request, warn)

    def _adapt(self, error: ProviderError, sent: dict[str, Any], messages: list[Message]) -> str | None:
        if "include" in sent and error.refuses("Encrypted content"):
            self._defaults.pop("include", None)
            return "The model has no encrypted reasoning to give, so none is asked for."
        return super()._adapt(error, sent, messages)

    async def _post(self, body: dict[str, Any]) -> Response:
        response = await self._call("/responses", to_responses(_with_extras(body)))
        return response._replace(completion=to_completion(response.raw))


class _BoundedHttpClient(httpx2.AsyncClient):
    """Keeps a silent connection alive, and raises `ProviderError` for a response that passes the limit."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        response: httpx2.Response = await send_bounded(super().send, request, **options)
        return response


def _http_client_for(url: str) -> httpx2.AsyncClient:
    """Make the HTTP client for `url`. Raise `BadInput` if an environment variable bars the way to it."""
    if fault := broken_setting(url):
        raise BadInput(fault)
    address, proxy = httpx2.URL(url), proxy_for(url)
    origin = f"{address.scheme}://{address.netloc.decode()}"
    make = partial(
        _BoundedHttpClient,
        limits=openai.DEFAULT_CONNECTION_LIMITS,
        follow_redirects=True,
        # Proxies are left to httpx, since aiohttp can't speak SOCKS.
        mounts={} if proxy else {origin: AiohttpTransport(is_secure=address.scheme == "https")},
    )
    if not broken_setting():
        return make()
    # httpx would fail on the broken variable, though this address has no use for it.
    certificates = httpx2.create_ssl_context(trust_env=url.startswith("https"))
    return make(trust_env=False, proxy=proxy, verify=certificates)


def _encode(body: dict[str, Any]) -> bytes:
    """Return a request's body as JSON in UTF-8, which can't hold half of a surrogate pair."""
    try:
        return _JSON.dump_json(body, by_alias=True, exclude_unset=True)
    except PydanticSerializationError:
        return storable(json.dumps(body, ensure_ascii=False)).encode()


def _with_extras(body: dict[str, Any]) -> dict[str, Any]:
    extras: dict[str, Any] = body.get("extra_body", {})
    return {name: value for name, value in body.items() if name != "extra_body"} | extras
