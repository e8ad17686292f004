"""A Ctrl-C that comes while Ray starts leaves no process behind."""

import signal

import psutil
import pytest

from arena.tournaments.runtime.ray.signals import ctrl_c_held
from tests.commands import write_games
from tests.survival.processes import is_alive, start_run

DREAMER = """
import asyncio

class Dreamer(Agent):
    async def play(self, turn):
        await asyncio.Event().wait()
"""


@pytest.mark.parametrize(("presses", "ends_its_work"), [(1, True), (2, False)])
def test_one_press_waits_for_the_work_and_two_do_not(presses, ends_its_work):
    done = []

    def work():
        with ctrl_c_held():
            for _ in range(presses):
                signal.raise_signal(signal.SIGINT)
            done.append(True)

    with pytest.raises(KeyboardInterrupt):
        work()
    assert bool(done) == ends_its_work
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ray_s_helpers_end_with_the_command(tmp_path):
    file = write_games(tmp_path, ["cfo"], {"mine": 'agent = "agents.py:Dreamer"'}, agents=DREAMER)
    with start_run(file, tmp_path / "run") as driver:
        # The driver, Ray's head and its node come first, and then the node's helpers.
        driver.wait_for(lambda: len(driver.members()) > 4, "Ray's node began to start its helpers")
        driver.signal_group(signal.SIGINT)
        assert driver.process.wait() == 3, driver.output
        # A helper that is orphaned lives for a minute.
        _, left = psutil.wait_procs(driver.members(), timeout=30)
        assert list(filter(is_alive, left)) == []
