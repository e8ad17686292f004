"""`arena play` and `arena mcp`."""

import os
import signal
import sys
import tomllib
from collections.abc import Coroutine
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.browser import Browser, Port, open_page
from arena.cli.exit_status import PAUSED
from arena.cli.playing import sigterm_as_ctrl_c
from arena.cli.rate import print_ratings
from arena.cli.terminal import print_notes

if TYPE_CHECKING:
    from arena.tournaments.runtime.guest_seat import GuestSeat
    from arena.tournaments.runtime.guests import Attend
    from arena.tournaments.schedule.guests import Invitation

Game = Annotated[str, typer.Argument(help="A name from `arena games`.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="[default: the unfinished match, or a new seed]")]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The run's folder. [default: runs/guests-GAME]")
]
Name = Annotated[str, typer.Option(help="The entrant's name in the ratings.")]
Options = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A game's option, as in seasons=1.")
]
Revision = Annotated[
    int | None, typer.Option(metavar="N", help="Of the rules. [default: the folder's, or else the newest]")
]
SaltFrom = Annotated[Path | None, typer.Option(metavar="RUN", help="Deal each seed as this salted run does.")]
SaltEnv = Annotated[
    str | None, typer.Option(metavar="NAME", help="A variable whose value is mixed into the seed.")
]


def play(
    game: Game,
    seed: Seed = None,
    out: Out = None,
    name: Name = "human",
    option: Options = None,
    revision: Revision = None,
    salt: Annotated[
        bool | None, typer.Option(help="Mix a secret into the seed. [default: if the folder has one]")
    ] = None,
    salt_from: SaltFrom = None,
    salt_env: SaltEnv = None,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Take a seat yourself, in the browser. The same command again resumes."""
    import asyncio

    from arena.play.desks import own_desk
    from arena.play.saved_state import has_desk
    from arena.results.adapters.registry import read_files
    from arena.tournaments.schedule.guests import Invitation

    async def attend(guest: "GuestSeat", is_played: asyncio.Event) -> None:
        async with own_desk(guest, is_played, port) as address:
            await guest.ready()
            print(address, flush=True)
            _warn(
                f"Open that address to play. Every move is stored in {guest.folder}. Ctrl-C stops the server."
            )
            if browser:
                await open_page(address)
            await guest.over()
            await is_played.wait()
            print_ratings([guest.folder])
            sys.stdout.flush()
            _warn("The match is over. Ctrl-C stops the server.")
            await asyncio.Event().wait()

    options = _read_options(option)
    invitation = Invitation(
        game, "human", name, seed, options, salt_env, read_files, salt, salt_from, has_desk, revision
    )
    _serve(invitation, _folder(out, game), attend)


def mcp(
    game: Game,
    seed: Seed = None,
    out: Out = None,
    name: Name = "harness",
    option: Options = None,
    revision: Revision = None,
    salt: Annotated[bool, typer.Option(help="Mix a secret into the seed.")] = True,
    salt_from: SaltFrom = None,
    salt_env: SaltEnv = None,
) -> None:
    """Give a seat to an MCP client, over standard input and output. The same command again resumes."""
    import asyncio

    from arena.agents.errors import Paused
    from arena.engine.errors import BadInput
    from arena.results.adapters.registry import read_files
    from arena.tournaments.schedule.guests import Invitation

    if find_spec("mcp") is None:
        raise BadInput("This needs the MCP SDK. Run pip install 'touchline-arena[mcp]'.")
    from arena.play.mcp_server import serve_mcp

    async def attend(guest: "GuestSeat", is_played: asyncio.Event) -> None:
        # The SDK's reader of standard input can't be cancelled. Each call is stored before it is
        # answered, so leaving at once loses nothing.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: os._exit(0 if guest.is_over else PAUSED))
        await serve_mcp(guest, is_played)
        if not guest.is_over:
            raise Paused("the client has hung up.")

    options = _read_options(option)
    invitation = Invitation(
        game, "harness", name, seed, options, salt_env, read_files, salt, salt_from, revision=revision
    )
    _serve(invitation, _folder(out, game), attend)


def _serve(invitation: "Invitation", folder: Path, attend: "Attend") -> None:
    """Serve a guest's seat, and exit as paused unless its match ends."""
    from arena.agents.errors import Paused
    from arena.play.invited import play_invited
    from arena.tournaments.runtime.progress import Monitor

    guests = []

    class Warner(Monitor):
        def warning(self, text: str) -> None:
            _warn(text)

    def attend_and_remember(guest: "GuestSeat", is_played: Any) -> Coroutine[Any, Any, None]:
        guests.append(guest)
        return attend(guest, is_played)

    try:
        with sigterm_as_ctrl_c(), suppress(KeyboardInterrupt):
            play_invited(invitation, folder, attend_and_remember, Warner())
    except Paused as pause:
        _warn(f"Paused: {pause}")
    if not (guests and guests[0].is_over):
        _warn("The match is not over. The same command resumes it.")
        raise typer.Exit(PAUSED)


def _folder(out: Path | None, game: str) -> Path:
    from arena.tournaments.runtime.launch import default_folder

    return out or default_folder(f"guests-{game}")


def _read_options(pairs: list[str] | None) -> dict[str, Any]:
    """Read KEY=VALUE pairs. A value is read as in TOML, or else as text."""
    from arena.engine.errors import BadInput, quote

    options = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise BadInput(f"--option takes KEY=VALUE, as in seasons=1, not {quote(pair)}.")
        try:
            options[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            options[key.strip()] = value.strip()
    return options


def _warn(text: str) -> None:
    print_notes([text])
