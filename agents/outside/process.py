"""One start of a program: its process, the server that it talks to, and its output."""

import asyncio
import codecs
import json
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib.resources import files
from pathlib import Path

from arena.agents.errors import CannotStart
from arena.agents.outside.program_files import Program
from arena.agents.outside.sandbox import Sandbox
from arena.agents.outside.seat import Seat
from arena.agents.outside.server import SeatServer

_LAUNCHER = (sys.executable, "-IS", "-c", files(__package__).joinpath("launcher.py").read_text("utf-8"))
_CHUNK = 2**16
_SECONDS_TO_DIE = 5


@asynccontextmanager
async def started(
    program: Program, sandbox: Sandbox, folder: Path, seat: Seat, log: Callable[[str], None]
) -> AsyncIterator[asyncio.Task[int]]:
    """Start a program in a seat, and yield a task that gives its exit status. Afterwards none of it is left.

    The task raises `CannotStart` if the command can't be run.
    """
    ours, theirs = socket.socketpair()
    async with AsyncExitStack() as stack:
        stack.enter_context(ours)
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *sandbox.wrap([*_LAUNCHER, str(theirs.fileno())], folder),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                cwd=folder,
                env=sandbox.environment(),
                # Or Ctrl-C would reach the program before the run, and cost it the stop.
                start_new_session=True,
            )
        server = SeatServer()
        stack.push_async_callback(server.stop)
        await stack.enter_async_context(server.serving(seat))
        running = asyncio.create_task(_run(program, sandbox, process, ours, server, seat, log))
        stack.push_async_callback(_end, process, ours, running)
        yield running


async def _run(
    program: Program,
    sandbox: Sandbox,
    process: asyncio.subprocess.Process,
    launcher: socket.socket,
    server: SeatServer,
    seat: Seat,
    log: Callable[[str], None],
) -> int:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(f"{seat.rules}\n\n{seat.briefing}\n".encode(errors="replace"))
    process.stdin.close()
    _, descriptors, *_ = await asyncio.to_thread(socket.recv_fds, launcher, 1, 1)
    if not descriptors:
        raise CannotStart(f"its sandbox failed: {(await process.stdout.read()).decode(errors='replace')}")
    await server.start(listener := socket.socket(fileno=descriptors[0]))
    environment = sandbox.environment() | seat.addresses(f"http://127.0.0.1:{listener.getsockname()[1]}")
    launcher.setblocking(False)
    loop = asyncio.get_running_loop()
    await loop.sock_sendall(
        launcher, json.dumps({"args": program.command, "env": environment}).encode() + b"\n"
    )
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    while chunk := await process.stdout.read(_CHUNK):
        log(decoder.decode(chunk))
    if cause := await loop.sock_recv(launcher, _CHUNK):
        raise CannotStart(f"{program.command[0]} can't be started: {cause.decode(errors='replace')}.")
    return await process.wait()


async def _end(
    process: asyncio.subprocess.Process, launcher: socket.socket, running: asyncio.Task[int]
) -> None:
    """Have the launcher end the program, and wait until it has."""
    with suppress(OSError):
        launcher.shutdown(socket.SHUT_RDWR)
    try:
        await asyncio.wait([running], timeout=_SECONDS_TO_DIE)
    finally:
        running.cancel()
        with suppress(ProcessLookupError):
            process.kill()
        await asyncio.gather(running, process.wait(), return_exceptions=True)
