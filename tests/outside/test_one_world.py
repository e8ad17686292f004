"""Every kind of entrant shares one league on Ray, whose driver is killed in the middle of a stop."""

import json
import re
import shutil
import signal
from collections import Counter
from contextlib import suppress

import psutil
import pytest

import arena
from examples.programs.service.service import Manager
from tests.commands import arena_here, model_keys, query, write_games
from tests.model_server import ModelServer
from tests.outside.entrants import serving
from tests.outside.people import Person
from tests.outside.ready import call_offered, counted, has_looked, installed, ledger, manager, needs_npm
from tests.outside.sandbox import needs_sandbox
from tests.survival.processes import (
    LONG_TEST_SECONDS,
    is_alive,
    kill,
    ray_folder,
    start_run,
    titled,
    wait_for,
)

pytestmark = [needs_sandbox, needs_npm]
METERED = ("model", "class", "cli", "service")
# The second round of the summer window, which wakes every club.
KILLED_AT = 3
COACH = """
import ray

@ray.remote(num_cpus=0.25)
class Coach(LLMAgent):
    stops = 0

    async def play(self, turn):
        self.stops += 1
        await turn.call("rewrite_notes", text=f"Stop {self.stops}.")
        await super().play(turn)

    def save(self):
        return self.stops

    def restore(self, state):
        self.stops = state
"""
# It keeps the CLI alive in its shell, with no request in flight, until the test opens the gate.
WAIT_AT_THE_GATE = "until [ -e gate/open ]; do sleep 0.1; done"


class Provider:
    """Plays for every entrant, and knows each by its model's name. It makes the CLI wait at one stop."""

    def __init__(self):
        self.stops_ended = Counter()

    def __call__(self, seen):
        if seen.model == "cli" and self.stops_ended["cli"] == KILLED_AT - 1 and seen.step == 1:
            return call_offered(seen, "Bash", command=WAIT_AT_THE_GATE, timeout=600_000)
        self.stops_ended[seen.model] += has_looked(seen)
        return manager(seen)


def write_league(folder, server, url):
    own = {
        "model": "",
        "class": 'agent = "agents.py:Coach"',
        "cli": 'command = ["sh", "play.sh"]\nmounts = ["gate"]',
        "service": f'url = "{url}"',
    }
    keys = model_keys(server, "price = { input = 1.0, output = 1.0 }\nmax_tokens = 100")
    entrants = {name: f"{own[name]}\n{keys.replace('scripted', name)}" for name in METERED}
    top = "seeds = 1\noptions.football-league.seasons = 1"
    return write_games(folder, ["football-league"], entrants | {"person": 'agent = "human"'}, top, COACH)


def person_at(driver):
    found = driver.wait_for(lambda: re.search(r"person plays at (\S+)\n", driver.output), "the desk opened")
    return Person(found[1])


def sandboxed(driver):
    """Return the processes of the run's programs."""
    boxes = titled(shutil.which("bwrap"), driver.process.children(recursive=True))
    found = set(boxes)
    for box in boxes:
        with suppress(psutil.NoSuchProcess):
            found.update(box.children(recursive=True))
    return found


def play_until_killed(driver, run, server):
    """Play the person into a stop, and kill the driver once nobody waits for a model. Return the address."""
    person = person_at(driver)
    for _ in range(KILLED_AT - 1):
        person.call("advance")
    assert person.call("append_note", text="Before the kill.")["answer"]["ok"]

    def is_quiet():
        have_ended = all(server.model.stops_ended[name] == KILLED_AT for name in METERED if name != "cli")
        return have_ended and query(run, "SELECT count(*) FROM model_calls") == [(server.request_count,)]

    driver.wait_for(lambda: titled("sleep 0.1", sandboxed(driver)), "the CLI's shell began to wait")
    driver.wait_for(is_quiet, "the other entrants ended their stop")
    program = sandboxed(driver)
    assert titled("claude", program)
    kill(driver.process)
    wait_for(lambda: not any(map(is_alive, program)), "the program's processes to end")
    driver.kill_ray_s_agents()
    assert driver.finish() == -signal.SIGKILL
    return person.address


@pytest.mark.timeout(LONG_TEST_SECONDS)
def test_five_kinds_of_entrant_share_a_world_that_is_killed_resumed_verified_and_published(tmp_path):
    run, site = tmp_path / "run", tmp_path / "site"
    with (
        installed("claude-code", tmp_path / "cup") as folder,
        ModelServer(Provider()) as server,
        serving(Manager()) as url,
        ray_folder() as logs,
    ):
        (folder / "gate").mkdir()
        file = write_league(folder, server, url)
        with start_run(file, run, env={"RAY_TMPDIR": logs}) as driver:
            address = play_until_killed(driver, run, server)
        (folder / "gate/open").touch()
        with start_run(file, run, env={"RAY_TMPDIR": logs}) as driver:
            person = person_at(driver)
            state = person.next_stop()
            assert (person.address, state["stop"]) == (address, KILLED_AT)
            assert [call["arguments"] for call in state["made"]] == [{"text": "Before the kill."}]
            person.play_out()
            assert driver.finish() == 0, driver.output

    assert query(run, "SELECT count(*) FROM matches") == [(1,)]
    assert query(run, "SELECT DISTINCT ending FROM turns") == [("done",)]
    stops, calls = arena.status(run).set_index("entrant")["stops"], arena.export(run, "calls")
    made = calls.groupby("entrant")["tool"].agg(list)
    assert (len(stops), stops.min() > KILLED_AT) == (5, True)
    for name in METERED:
        notes = ["rewrite_notes"] if name == "class" else []
        assert made[name] == [*notes, "get_squad", "advance"] * stops[name]
        assert ledger(run, name) == counted([seen for seen in server.requests if seen.model == name])
    assert query(run, "SELECT count(*) FROM model_calls") == [(server.request_count,)]
    assert Counter(made["person"]) == {"append_note": 1, "advance": stops["person"]}
    written = calls.query("tool == 'rewrite_notes'")["arguments"]
    assert list(written) == [{"text": f"Stop {stop + 1}."} for stop in range(stops["class"])]

    assert arena_here("verify", run).returncode == 0
    assert arena_here("publish", run, "--site", site).returncode == 0
    rated = {row["entrant"] for row in json.loads((site / "data/ratings.json").read_text())}
    assert rated == {*METERED, "person"}
    assert all(f">{name}<" in (site / "index.html").read_text() for name in rated)
