"""Runs a command against the endpoint, and measures it from its first request to its last."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

from benchmarks.throughput.server import Endpoint

_SECONDS_BETWEEN_LOOKS = 0.25


class Measurement(NamedTuple):
    requests: int
    seconds: float
    # Of the command and every process under it, Ray's own included.
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.requests:6,} requests in {self.seconds:5.1f} s: "
            f"{self.requests / self.seconds:4.0f} a second, "
            f"{1000 * self.cpu_seconds / self.requests:4.1f} ms of CPU each, {self.peak_bytes / 1e6:,.0f} MB"
        )


def watch(command: Sequence[object], endpoint: Endpoint) -> Measurement:
    process = psutil.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    requests, last_at, peak, first_at = 0, 0.0, 0, 0.0
    cpu_at_start: dict[int, float] = {}
    cpu: dict[int, float] = {}
    while process.poll() is None:
        count, first_at = endpoint.tally()
        used, memory = _usage(process)
        if not count:
            cpu_at_start = used
        elif count > requests:
            requests, last_at, peak = count, time.time(), max(peak, memory)
            cpu |= used
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode or not requests:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    spent = sum(seconds - cpu_at_start.get(pid, 0) for pid, seconds in cpu.items())
    return Measurement(endpoint.tally()[0], last_at - first_at, spent, peak)


def _usage(root: psutil.Process) -> tuple[dict[int, float], int]:
    """CPU seconds by process, and the memory that they don't share."""
    cpu, memory = {}, 0
    with suppress(psutil.NoSuchProcess):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times, sizes = process.cpu_times(), process.memory_info()
                cpu[process.pid] = times.user + times.system
                memory += sizes.rss - getattr(sizes, "shared", 0)
    return cpu, memory
