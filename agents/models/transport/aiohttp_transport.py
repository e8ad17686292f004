"""Carries an httpx2 client's requests over aiohttp.

httpx2's own pool looks at every connection for each request, so its cost grows with the requests in flight.
The openai library has a transport like this one, but it can't keep a silent connection alive.
"""

import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import httpx2

from arena.agents.models.transport.connection import keep_alive

# A server drops an idle connection in its own time, and a request that meets it just then would fail.
_IDLE_SECONDS = 5
_LONGEST_HEADER = 100_000


class AiohttpTransport(httpx2.AsyncBaseTransport):
    """Connects straight to a server. Redirects, cookies and decompression are left to the httpx2 client."""

    def __init__(self, *, is_secure: bool) -> None:
        self._certificates = httpx2.create_ssl_context() if is_secure else True
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        # Made here, since it needs the event loop.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=self._certificates, socket_factory=_new_socket
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
        )
        with _httpx_errors():
            response = await self._session.request(
                request.method,
                str(request.url),
                headers=request.headers.multi_items(),
                data=await request.aread(),
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(connect=request.extensions["timeout"]["connect"]),
            )
        return httpx2.Response(response.status, headers=response.raw_headers, stream=_Body(response))

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _httpx_errors():
            async for chunk in self._response.content.iter_any():
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


def _new_socket(address: tuple[Any, ...]) -> socket.socket:
    family, kind, protocol, *_ = address
    keep_alive(made := socket.socket(family, kind, protocol))
    return made


@contextmanager
def _httpx_errors() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
        # Only its text, since the `repr` of some holds the request's headers, and so the key.
        kind = httpx2.ConnectError if isinstance(error, aiohttp.ClientConnectorError) else httpx2.NetworkError
        raise kind(str(error)) from None
