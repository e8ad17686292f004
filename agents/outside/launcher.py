"""Starts a program, and ends all its processes when it exits or the run lets go.

This file's text is run by a bare interpreter, inside the sandbox if there is one. So it imports nothing of
ours. Its argument is the descriptor of a socket to the run, on which this passes:

1. To the run, a listening socket. It is made here, since a sandbox has a loopback of its own.
2. From the run, a line of JSON with the command and its environment.
3. To the run, the reason if the command can't be started.
"""

import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def _main() -> int:
    # Ray kills an actor's own children outright, so the one that must tidy up is a grandchild.
    if worker := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    run = socket.socket(fileno=int(sys.argv[1]))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.send_fds(run, [b"."], [listener.fileno()])
    if not (line := run.makefile("rb").readline()):
        return 1
    if sys.platform == "linux":
        # A process whose parent has gone then becomes a child of this one, even if it left the group.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        program = subprocess.Popen(**json.loads(line), process_group=0)
    except OSError as error:
        run.sendall(str(error.strerror).encode())
        return 1
    threading.Thread(target=_end_with_the_run, args=(run, program.pid), daemon=True).start()
    status = program.wait()
    _kill(-program.pid)
    _kill_orphans()
    return 128 - status if status < 0 else status


def _end_with_the_run(run: socket.socket, group: int) -> None:
    with suppress(OSError):
        run.recv(1)
    _kill(-group)


def _kill_orphans() -> None:
    with suppress(OSError):
        while True:
            with open(f"/proc/self/task/{os.getpid()}/children") as children:  # noqa: PTH123 - starts faster
                for child in children.read().split():
                    _kill(int(child))
            os.wait()


def _kill(target: int) -> None:
    with suppress(OSError):
        os.kill(target, signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(_main())
