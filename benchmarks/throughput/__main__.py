"""Measures what the runtime costs around a model: python -m benchmarks.throughput [PART ...]

Every figure is of `arena run` on Ray, with its store, 26 tools and a 10 KB system prompt. For the comparison
with Inspect AI, install the `benchmarks` dependency group.
"""

import argparse
import sys
import time
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.throughput.scaling import ENTRANTS, measure_costs, print_limits
from benchmarks.throughput.server import PADDING, STEPS, serve
from benchmarks.throughput.viewing import viewing
from benchmarks.throughput.watch import Measurement, watch
from tests.commands import ARENA, query, write_tournament


def run_arena(
    models: int, worlds: int, at_once: int, latency: float = 0, *, is_viewed: bool = False
) -> tuple[Measurement, int]:
    """Measure a run, and return also the most stops for which any world waited on a model."""
    with serve(latency) as endpoint, TemporaryDirectory() as folder:
        keys = f'model = "openai/scripted"\nbase_url = "{endpoint.url}"\ninstructions = "{PADDING}"'
        top = f"seeds = {worlds}\nconcurrent_matches = {at_once}"
        file = write_tournament(Path(folder), {f"m{number}": keys for number in range(models)}, top=top)
        with viewing(Path(folder, "run")) if is_viewed else nullcontext():
            measured = watch([ARENA, "run", file, "--out", f"{folder}/run"], endpoint)
        stops = query(f"{folder}/run", "SELECT count(DISTINCT stop) FROM turns GROUP BY match")
    return measured, max(stops)[0]


def rate() -> None:
    ours, _ = run_arena(models=4, worlds=16, at_once=16)
    print(f"No latency, 64 seats\n  arena    {ours}")
    if find_spec("inspect_ai"):
        with serve(0) as endpoint, TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "benchmarks.throughput.inspect_ai_run", endpoint.url, folder]
            theirs = watch(command, endpoint)
        ratio = (ours.requests / ours.seconds) / (theirs.requests / theirs.seconds)
        print(f"  Inspect  {theirs}\n  arena makes {ratio:.1f} times as many a second")


def latency() -> None:
    measured, stops = run_arena(models=16, worlds=4, at_once=4, latency=1)
    path = stops * len(STEPS)
    print(f"1 s latency, 64 seats\n  {measured}")
    print(f"  {measured.seconds / path:.2f} times the critical path of {path} s")


def viewed() -> None:
    for latency, models, worlds in (1, 16, 4), (0, 4, 16):
        print(f"{latency} s latency, 64 seats")
        for is_viewed in False, True, True, False:
            measured, _ = run_arena(models, worlds, worlds, latency, is_viewed=is_viewed)
            print(f"  {'viewed' if is_viewed else 'alone '} {measured}", flush=True)


def scale() -> None:
    few, many = (run_arena(models=1, worlds=worlds, at_once=8)[0] for worlds in (16, 160))
    print(f"Ten times the matches\n   16: {few}\n  160: {many}")
    time, memory = many.seconds / few.seconds, many.peak_bytes / few.peak_bytes
    print(f"  {time:.1f} times the time, {memory:.2f} times the memory")


def field() -> None:
    for models in 50, 200:
        began = time.time()
        with serve(0) as endpoint, TemporaryDirectory() as folder:
            keys = f'base_url = "{endpoint.url}"\ninstructions = "{PADDING}"'
            entrants = {f"m{number}": f'model = "openai/m{number}"\n{keys}' for number in range(models)}
            file = write_tournament(Path(folder), entrants)
            measured = watch([ARENA, "run", file, "--out", f"{folder}/run"], endpoint)
            waited = endpoint.last_newcomer_at() - began
        print(f"{models} models\n  {measured}\n  each had sent a request after {waited:.0f} s")


def scaling() -> None:
    print_limits(measure_costs(run_arena(models=ENTRANTS, worlds=32, at_once=32)[0]))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, latency, viewed, scale, field, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}, or all by default")
    asked = parser.parse_args().parts
    if unknown := set(asked) - set(parts):
        parser.error(f"there is no part {min(unknown)!r}")
    for name in asked or parts:
        parts[name]()
