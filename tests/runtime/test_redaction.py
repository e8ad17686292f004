"""What an agent prints comes out whole and without keys, however it is cut into writes."""

import io
import os
from itertools import pairwise
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from arena.agents.redaction import BlankingStream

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


@given(cuts=st.sets(st.integers(0, 85)), flush=st.booleans())
def test_a_key_is_blanked_wherever_it_is_cut(cuts, flush):
    text, shown = PRINTED.format(**KEYS), io.StringIO()
    with patch.dict(os.environ, KEYS), BlankingStream(shown, ["FIRST"]) as stream:
        for start, end in pairwise([0, *sorted(cuts), None]):
            print(text[start:end], end="", flush=flush, file=stream)
    assert shown.getvalue() == PRINTED.format(**dict.fromkeys(KEYS, "[key]"))
