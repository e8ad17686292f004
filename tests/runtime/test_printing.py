"""What an agent prints comes out whole and without keys, however it is cut into writes."""

import contextvars
import io
import os
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.agents.printing import BlankingStream, printing_apart
from tests.commands import run_here, write_games
from tests.survival.processes import start_run

KEYS = {"FIRST": "plum-81c4e07a55d2", "SIGNING_KEY": "begin-7731\nbody-90ce"}
PRINTED = "a plum, {FIRST}{FIRST}\nand {SIGNING_KEY} end with plu"


class Log(list):
    """Keeps each write apart, as Ray may show it."""

    write = list.append

    def flush(self):
        pass


def test_a_printed_line_is_one_write(monkeypatch):
    monkeypatch.setenv("FIRST", KEYS["FIRST"])
    print("printed", KEYS["FIRST"], "once", file=BlankingStream(log := Log(), ["FIRST"]))
    assert log == ["printed [key] once\n"]


def test_a_flush_shows_an_unfinished_line():
    print("loading: 40%", end="", flush=True, file=BlankingStream(shown := io.StringIO(), []))
    assert shown.getvalue() == "loading: 40%"


def test_a_key_that_is_cut_short_is_blanked_too(monkeypatch):
    monkeypatch.setenv("FIRST", KEYS["FIRST"])
    with BlankingStream(shown := io.StringIO(), ["FIRST"]) as stream:
        print("late", KEYS["FIRST"][:-1], end="", flush=True, file=stream)
    assert shown.getvalue() == "late [key]"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a plu", "m-81c4e07a55d2 end", "a plu[key] end"),
        ("a plum-81c4", "e07a55d2 end", "a [key][key] end"),
        ("a plu", "m tree", "a plum tree"),
    ],
)
def test_a_thread_that_outlives_its_stop_shows_no_more_of_a_key(monkeypatch, before, after, expected):
    monkeypatch.setenv("FIRST", KEYS["FIRST"])
    stream = BlankingStream(shown := io.StringIO(), ["FIRST"])

    def stop():
        with printing_apart():
            stream.write(before)
            return contextvars.copy_context()

    thread = contextvars.copy_context().run(stop)
    for letter in after:
        thread.run(print, letter, end="", flush=True, file=stream)
    assert shown.getvalue() == expected


@given(cuts=st.sets(st.integers(0, 85)), flush=st.booleans())
def test_a_key_is_blanked_wherever_it_is_cut(cuts, flush):
    text, shown = PRINTED.format(**KEYS), io.StringIO()
    with patch.dict(os.environ, KEYS), BlankingStream(shown, ["FIRST"]) as stream:
        for start, end in pairwise([0, *sorted(cuts), None]):
            print(text[start:end], end="", flush=flush, file=stream)
    assert shown.getvalue() == PRINTED.format(**dict.fromkeys(KEYS, "[key]"))


STREAMER = """
import asyncio, os, sys

class Streamer(Agent):
    async def play(self, turn):
        for letter in f"<{os.environ['FIRST']}>":
            print(letter, end="", flush=True, file=sys.stderr)
            await asyncio.sleep(0.03)
        sys.stdout.buffer.write(f"in bytés {os.environ['FIRST']}\\n".encode())
        print("it ends with plu", end="", flush=True)
"""


def test_seats_that_stream_a_key_at_once_show_none_of_it_and_lose_no_text(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRST", KEYS["FIRST"])
    entrants = {"mine": 'agent = "agents.py:Streamer"\napi_key_env = "FIRST"'}
    top = 'seeds = 2\nformat = "solo"\noptions.cfo.months = 1'
    result = run_here(write_games(tmp_path, ["cfo"], entrants, top, STREAMER), tmp_path / "run")
    assert result.returncode == 0, result.stderr
    assert "<<" in result.stderr
    assert result.stderr.count("[key]") == 4
    assert result.stderr.count("in bytés [key]") == result.stderr.count("it ends with plu") == 2


COUNTER = """
import asyncio

class Counter(Agent):
    async def play(self, turn):
        print(*(f"step {step}" for step in range(3)), sep="\\n")
        await asyncio.sleep(3600)
"""


def test_on_ray_no_line_is_taken_for_a_repeat_of_another_actors(tmp_path):
    entrants = dict.fromkeys(["one", "two"], 'agent = "agents.py:Counter"')
    file = write_games(tmp_path, ["cfo"], entrants, 'seeds = 1\nformat = "solo"', COUNTER)
    with start_run(file, tmp_path / "run") as driver:
        driver.wait_for(
            lambda: driver.output.count("step") == 6 or "repeated" in driver.output, "both printed"
        )
    assert [driver.output.count(f"step {step}\n") for step in range(3)] == [2, 2, 2]
