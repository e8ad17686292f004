"""`arena view`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.browser import Browser, Port, open_page
from arena.cli.playing import sigterm_as_ctrl_c
from arena.cli.terminal import print_notes


def view(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="The folders of runs.")],
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Watch, search and compare runs in the browser, while they play or after. It only reads them."""
    import asyncio

    from arena.viewer.server import viewing

    async def serve() -> None:
        async with viewing(runs, port) as address:
            print(address, flush=True)
            print_notes(["Keep that address from anyone who is playing. Ctrl-C stops the server."])
            if browser:
                await open_page(address)
            await asyncio.Event().wait()

    with sigterm_as_ctrl_c(), suppress(KeyboardInterrupt):
        asyncio.run(serve())
