"""Sends an HTTP request for any client, keeping a silent connection alive and limiting the response."""

import json
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from arena.agents.models.failures import ProviderError

# Room for the longest reply that a model writes, with its reasoning given twice.
MOST_RESPONSE_BYTES = 4_000_000
_DEEPEST_BODY = 100
# NAT gateways and load balancers forget a connection after a few silent minutes, and models think longer.
_KEEP_ALIVE = {
    "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE": 30,
    "TCP_KEEPINTVL": 30,
    "TCP_KEEPCNT": 5,
}


async def send_bounded(send: Callable[..., Awaitable[Any]], request: Any, **options: Any) -> Any:
    """Send a request by an httpx or httpx2 client's `send`, and return the whole response.

    Raises `ProviderError` if the response passes `MOST_RESPONSE_BYTES`.
    """
    request.extensions["trace"] = _keep_new_sockets_alive
    response = await send(request, **options | {"stream": True})
    body = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MOST_RESPONSE_BYTES:
                raise ProviderError(200, f"the response passes the limit of {MOST_RESPONSE_BYTES:,} bytes")
    finally:
        await response.aclose()
    # The body is unpacked by now.
    headers = [pair for pair in response.headers.raw if pair[0].lower() != b"content-encoding"]
    return type(response)(response.status_code, headers=headers, content=bytes(body), request=request)


def read_body(response: Any) -> Any:
    """Return the JSON of a response that succeeded. Raise `ProviderError` for any other."""
    if not response.is_success:
        raise ProviderError(response.status_code, response.text, response.headers)
    try:
        body = json.loads(response.content)
        if not _is_too_deep(body):
            return body
    except ValueError:
        raise ProviderError.in_body(response.text) from None
    except RecursionError:
        pass
    raise ProviderError(200, f"the response is nested more than {_DEEPEST_BODY} deep")


def _is_too_deep(body: Any) -> bool:
    level = [body]
    for _ in range(_DEEPEST_BODY):
        nested = (item for item in level if isinstance(item, dict | list))
        level = [inner for item in nested for inner in (item.values() if isinstance(item, dict) else item)]
        if not level:
            return False
    return True


def keep_alive(connection: socket.socket) -> None:
    """Have the system probe a `connection` while it is silent."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEP_ALIVE.items():
        connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)


async def _keep_new_sockets_alive(event: str, details: dict[str, Any]) -> None:
    """Turn keep-alive on for each socket that httpx opens, including those to a proxy."""
    if event.endswith("connect_tcp.complete"):
        keep_alive(details["return_value"].get_extra_info("socket"))
