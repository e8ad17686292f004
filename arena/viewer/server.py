"""The server of `arena view`. It listens on loopback, and answers only under its token."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import get_args

from aiohttp import web

import arena.website
from arena.agents.outside.listening import Listening
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.search_index import create_index
from arena.viewer.jobs import working
from arena.viewer.pages import LivePages
from arena.viewer.scratch import JobName, Scratch
from arena.website.guard import new_token, serving_guarded

# The site's charts are placed by their style attributes.
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; form-action 'self'; base-uri 'none'"
_STATIC = Path(arena.website.__file__).with_name("static"), Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".json": "application/json", ".csv": "text/csv"}


@asynccontextmanager
async def viewing(runs: Sequence[Path], port: int = 0) -> AsyncIterator[str]:
    """Serve the pages of these runs, and yield their address.

    Raises `BadInput` if a folder holds no run, or if the port is taken.
    """
    folders, listening = _checked(runs), Listening(port=port)
    with ExitStack() as stack:
        listener = stack.enter_context(listening.bind())
        # Only its owner can read it, which matters since the index holds the worlds' secrets.
        scratch = Scratch(Path(stack.enter_context(TemporaryDirectory(prefix="arena-view-"))))
        create_index(scratch.index)
        jobs = {job: stack.enter_context(working(job, scratch, folders)) for job in get_args(JobName)}
        pages = LivePages(folders, scratch, lambda job: jobs[job].poll() is not None)
        routes = _routes(pages, stack.enter_context(ThreadPoolExecutor(max_workers=1)))
        async with serving_guarded(routes, listening, listener, new_token(), _POLICY) as address:
            yield address


def _checked(runs: Sequence[Path]) -> list[Path]:
    """Return each of the folders once, and refuse any that holds no run."""
    for folder in runs:
        with open_run(folder) as run:
            run.tournament()
    return list({folder.resolve(): folder for folder in runs}.values())


def _routes(pages: LivePages, renderer: ThreadPoolExecutor) -> list[web.RouteDef]:
    static = {f"static/{path.name}": path for folder in _STATIC for path in folder.iterdir()}

    async def answer(request: web.Request) -> web.StreamResponse:
        path = request.match_info["path"] or "live.html"
        if path in static:
            return web.FileResponse(static[path])
        page = await asyncio.wrap_future(renderer.submit(pages.render, path, request.query))
        kind = _TYPES.get(PurePosixPath(path).suffix, "text/plain") if page.status < 400 else "text/html"
        return web.Response(text=page.text, status=page.status, content_type=kind)

    return [web.get("/{token}/{path:.*}", answer)]
