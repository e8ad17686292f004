"""Runs a command against the endpoint, and measures it from its first request to its last."""

import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

from benchmarks.throughput.server import Endpoint

_SECONDS_BETWEEN_LOOKS = 0.1
# Reading every process's figures is dear, and shares the cores with what is measured.
_SECONDS_BETWEEN_READINGS = 2
_ROLES = {"ray::EntrantActor": "actor", "ray::MatchWorker": "worker"}


class Measurement(NamedTuple):
    requests: int
    seconds: float
    # The seconds of the command, which is the "driver", and of every process under it.
    cpu_by_role: dict[str, float]
    peak_bytes: int

    def __str__(self) -> str:
        cpu_seconds = sum(self.cpu_by_role.values()) / self.requests
        return (
            f"{self.requests:6,} requests in {self.seconds:5.1f} s: "
            f"{self.requests / self.seconds:4.0f} a second, "
            f"{1000 * cpu_seconds:4.1f} ms of CPU each, {self.peak_bytes / 1e6:,.0f} MB"
        )


def watch(command: Sequence[object], endpoint: Endpoint) -> Measurement:
    process = psutil.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    requests, last_at, first_at, read_at = 0, 0.0, 0.0, 0.0
    # Each is the requests by then, CPU seconds by role, and memory.
    readings: list[tuple[int, Counter[str], int]] = []
    while process.poll() is None:
        count, first_at = endpoint.tally()
        if count > requests:
            requests, last_at = count, time.time()
            if last_at - read_at > _SECONDS_BETWEEN_READINGS:
                readings, read_at = [*readings, (count, *_usage(process))], last_at
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode or len(readings) < 2:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    (early, before, _), (late, after, _) = readings[0], readings[-1]
    cpu = {role: (seconds - before[role]) * requests / (late - early) for role, seconds in after.items()}
    return Measurement(requests, last_at - first_at, cpu, max(memory for *_, memory in readings))


def _usage(root: psutil.Process) -> tuple[Counter[str], int]:
    """Return the processes' CPU seconds by role, and the memory that they don't share."""
    cpu, memory = Counter[str](), 0
    with suppress(psutil.NoSuchProcess):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times, sizes = process.cpu_times(), process.memory_info()
                title = "".join(process.cmdline()[:1]).strip().partition(".")[0]
                cpu["driver" if process is root else _ROLES.get(title, "other")] += times.user + times.system
                memory += sizes.rss - getattr(sizes, "shared", 0)
    return cpu, memory
