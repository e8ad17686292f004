"""Runs the viewer's slow work in processes of low priority, so that it holds up neither a page nor a run."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from arena.engine.errors import BadInput
from arena.tournaments.store.database import may_have_changed
from arena.viewer.indexing import Indexer
from arena.viewer.rating import Rater
from arena.viewer.scratch import JobName, Scratch

_JOBS: dict[JobName, type[Indexer | Rater]] = {"indexing": Indexer, "rating": Rater}
# At the very lowest priority, a job would all but stop while a run kept the cores busy.
_NICENESS = 7
_SECONDS_BETWEEN_LOOKS = 0.5
# A job that has caught up rests for this many times as long as its last step took.
_RESTS = 3


@contextmanager
def working(job: JobName, scratch: Scratch, folders: Sequence[Path]) -> Iterator[subprocess.Popen[bytes]]:
    """Start a job's process, and end it with the block."""
    # -P, since a folder of the user's called `arena` must not be imported in this one's place.
    words = [sys.executable, "-P", "-m", __name__, job, str(scratch.folder), *map(str, folders)]
    # In a group of its own, Ctrl-C doesn't reach it.
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, process_group=0
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _keep_up(name: JobName, scratch: Scratch, folders: list[Path]) -> None:
    job, looked_at = _JOBS[name](scratch, folders), 0.0
    while True:
        began_at = time.time()
        try:
            if any(may_have_changed(folder, looked_at) for folder in folders):
                if not job.step():
                    continue
                looked_at = began_at
        except BadInput as error:
            scratch.write_report(name, problem=str(error))
            looked_at = 0
        time.sleep(max(_SECONDS_BETWEEN_LOOKS, _RESTS * (time.time() - began_at)))


def _end_with_the_server(scratch: Scratch) -> None:
    """Clear up in the server's place once standard input closes, as it does if the server is killed."""

    def clear_up(*_: object) -> None:
        shutil.rmtree(scratch.folder, ignore_errors=True)
        os._exit(0)

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        signal.pthread_kill(worker, signal.SIGUSR1)

    # A handler runs in the thread that does the job, so no later write can make the folder again.
    worker = threading.get_ident()
    signal.signal(signal.SIGUSR1, clear_up)
    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    os.nice(_NICENESS)
    _end_with_the_server(own := Scratch(Path(sys.argv[2])))
    _keep_up(next(name for name in _JOBS if name == sys.argv[1]), own, list(map(Path, sys.argv[3:])))
