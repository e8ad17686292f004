"""Where an event loop is running, as in a notebook, Ctrl-C stops the spending as it does anywhere."""

import asyncio
import signal
import threading
from contextlib import closing

import pytest

import arena
from tests.commands import model_keys, write_games
from tests.model_server import ModelServer, call
from tests.suites.small import DILEMMA, write_suite
from tests.view.playing import Gate

CALLS = {
    "run": lambda file, out: arena.run(file, out, backend="local"),
    "check": lambda file, out: arena.check(file),
    "bench": lambda file, out: arena.bench(file, write_suite(file.parent, DILEMMA), out, backend="local"),
}


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_ends_a_call_whose_provider_hangs(tmp_path, name):
    def model(seen):
        if server.request_count == 1:
            return call("choose", action="defect")
        if server.request_count == 2:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return Gate()(seen)

    async def cell():
        CALLS[name](file, tmp_path / "run")

    with ModelServer(model) as server, closing(asyncio.new_event_loop()) as loop:
        keys = model_keys(server)
        top = 'format = "solo"\nconcurrent_matches = 1'
        file = write_games(tmp_path, ["m3/repeated-prisoners-dilemma"], {"gpt": keys}, top)
        if name == "bench":
            file.write_text(f'[[entrants]]\nname = "gpt"\n{keys}')
        with pytest.raises(KeyboardInterrupt):
            loop.run_until_complete(cell())
    assert server.request_count == 2
