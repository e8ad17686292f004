"""The options of a command that serves a page, and the opening of that page."""

import os
import sys
from typing import Annotated

import typer

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
Browser = Annotated[bool, typer.Option(help="Open the page.")]


async def open_page(address: str) -> None:
    """Open a page in the user's browser, if they seem to be sitting at one."""
    import asyncio
    import webbrowser

    has_display = any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    # Without a terminal nobody is there to look, and a text browser would take over the one there is.
    if sys.stdout.isatty() and (sys.platform == "darwin" or has_display):
        await asyncio.to_thread(webbrowser.open, address)
