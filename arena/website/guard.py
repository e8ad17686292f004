"""Serves pages only to whoever holds their token, and never to a page from elsewhere."""

import secrets
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from arena.agents.outside.listening import Listening

_LARGEST_REQUEST = 200_000
_HEADERS = {
    # The token is in the address. It is no cookie, since a browser sends those to every port of a host.
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def new_token() -> str:
    return secrets.token_urlsafe(24)


@asynccontextmanager
async def serving_guarded(
    routes: Iterable[web.RouteDef],
    listening: Listening,
    listener: socket.socket,
    token: str,
    policy: str,
    *inner: Middleware,
) -> AsyncIterator[str]:
    """Serve routes that begin with `/{token}/`, and yield their address.

    Args:
        routes: What to serve.
        listening: Where it is served, and by what address it is reached.
        listener: The socket that is bound there.
        token: The secret that every request's path must begin with.
        policy: The pages' Content-Security-Policy. They can never be put in a frame.
        inner: Middlewares for the requests that the guard lets through.
    """
    port = listener.getsockname()[1]
    headers = _HEADERS | {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not _is_from_the_page(request, listening, port):
            raise web.HTTPForbidden(text="Requests from other origins are refused.")
        given = request.raw_path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if not secrets.compare_digest(given, token.encode()):
            raise web.HTTPForbidden(text="Open the address that the command printed, with its token.")
        response = await handler(request)
        response.headers.update(headers)
        return response

    app = web.Application(middlewares=[guard, *inner], client_max_size=_LARGEST_REQUEST)
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"{listening.origin(port)}/{token}/"
    finally:
        await runner.cleanup()


def _is_from_the_page(request: web.Request, listening: Listening, port: int) -> bool:
    public = "{0.scheme}://{0.netloc}".format(urlsplit(listening.origin(port)))
    origins = (f"http://{request.host}", public)
    # Another name for a loopback address is how a page elsewhere would pass for the same origin.
    is_private = listening._replace(port=0) == Listening()
    is_ours = not is_private or request.host in (f"127.0.0.1:{port}", f"localhost:{port}")
    return is_ours and request.headers.get("Origin", public) in origins
