"""Ray under a batch scheduler or in a small container. Each case runs in a process of its own."""

import os
import subprocess
import sys
from textwrap import dedent

from tests.commands import write_games

SPREAD_WORK = """
    from arena.tournaments.runtime.ray.tasks import ray_starmap

    with ray_starmap(["cfo"]) as starmap:
        assert list(starmap(pow, [(2, 3), (3, 2)])) == [8, 9]
        print("in the driver" if set(starmap(os.getpid, [()])) == {os.getpid()} else "in a worker")
"""


def output_of(program, *arguments, env=None):
    start = (
        "import os, sys\nfrom arena.tournaments.runtime.ray.start import *\nray = import_ray(local=True)\n"
    )
    command = [sys.executable, "-c", start + dedent(program) + SPREAD_WORK, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}))
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_half_a_cpu_and_a_long_tmpdir_are_enough(tmp_path):
    scratch = tmp_path / ("job-0123456789" * 4)
    scratch.mkdir()
    agents = """
        class Busy(Agent):
            resources = {"num_cpus": 1}

            async def play(self, turn): ...
    """
    entrants = {"busy": 'agent = "agents.py:Busy"', "dice": 'agent = "random"'}
    file = write_games(tmp_path, ["m3/prisoners-dilemma"], entrants, agents=agents)
    program = """
        import arena

        ray._private.utils._get_docker_cpus = lambda: 0.5
        with ray_session(None):
            arena.run(sys.argv[1], sys.argv[2])
    """
    assert "in a worker" in output_of(program, file, tmp_path / "run", env={"TMPDIR": str(scratch)})
    assert list(scratch.glob("ray/session_2*/logs"))


def test_work_is_done_on_a_cluster_that_has_no_cpu():
    program = """
        start = ray.init
        ray.init = lambda **options: start(**options | {"num_cpus": 0})
        with ray_session(None):
    """
    assert "in the driver" in output_of(program)
