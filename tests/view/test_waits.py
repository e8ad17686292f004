"""`arena status` and `arena show` say whom a match waits for, and why."""

import asyncio
import time

import pytest

import arena
from arena.tournaments.store.writer import write_run
from tests.commands import arena_here, finished_run, model_keys, write_games, write_tournament
from tests.model_server import Fault, ModelServer, call
from tests.outside.people import running
from tests.view.playing import Gate, causes, playing, until, waits

AGENTS = """
import asyncio

class Dreamer(Agent):
    async def play(self, turn):
        await asyncio.Event().wait()

class Asker(Agent):
    async def play(self, turn):
        await turn.complete([{"role": "user", "content": "Well?"}])

class CutOff(Agent):
    async def play(self, turn):
        raise Unavailable("The vector store is down.", 5)
"""
DEAR = "price = { input = 0, output = 100 }\nmax_tokens = 1000"


@pytest.mark.parametrize("backend", ["local", "ray"])
def test_status_says_why_each_seat_holds_its_match_up(tmp_path, backend):
    run = tmp_path / "run"
    with (
        ModelServer(Gate()) as hung,
        ModelServer(lambda seen: call("advance")) as sound,
        ModelServer(lambda seen: Fault(429, "Slow down.", {"retry-after": "30"})) as limited,
        ModelServer(lambda seen: Fault(503, "Back soon.")) as down,
    ):
        entrants = {
            "hung": model_keys(hung),
            "quick": model_keys(sound),
            "limited": model_keys(limited),
            "down": model_keys(down),
            "poor": model_keys(sound, f"{DEAR}\nbudget_usd = 0.01"),
            "dreamer": 'agent = "agents.py:Dreamer"',
            "asker": model_keys(hung, 'agent = "agents.py:Asker"'),
            "cut-off": 'agent = "agents.py:CutOff"',
        }
        expected = {
            **dict.fromkeys(("hung", "asker"), "a reply"),
            **dict.fromkeys(("down", "cut-off"), "an outage"),
            "limited": "a rate limit",
            "poor": "a budget",
            "dreamer": "its own code",
        }
        began = time.time()
        with playing(write_tournament(tmp_path, entrants, agents=AGENTS), run, backend) as driver:
            until(lambda: causes(run) == expected, driver)
            found, page = waits(run), arena_here("status", run).stdout
            match, seat = found["hung"]["match"], found["hung"]["seat"]
            told = [arena.show(run, match, *place) for place in (("hung", 1), ("hung",), (), ("quick", 1))]
    assert all(began < wait["since"] < time.time() for wait in found.values())
    assert "Slow down." in found["limited"]["detail"]
    assert "Back soon." in found["down"]["detail"]
    assert found["cut-off"]["detail"] == "The vector store is down."
    assert "its budget_usd of $0.01 has" in found["poor"]["detail"]
    assert f"{match} waits at stop 1 for:" in page
    assert f"hung, seat {seat}: a reply, for " in page
    still = f"Seat {seat}, hung, is still playing stop 1. It is held up by a reply"
    assert [still in text for text in told] == [True, True, True, False]
    assert not any("woken" in text for text in told)
    assert [path.name for path in run.iterdir() if "live" in path.name] == []


def test_a_request_waits_for_money_that_another_holds_and_a_spent_budget_outlasts_the_driver(tmp_path):
    run, gate = tmp_path / "run", Gate()
    with ModelServer(gate) as server:
        entrants = dict.fromkeys(("one", "two"), model_keys(server, DEAR))
        with playing(
            write_tournament(tmp_path, entrants, top="seeds = 1\nbudget_usd = 0.105"), run
        ) as driver:
            until(lambda: sorted(causes(run).values()) == ["a budget", "a reply"], driver)
            gate.open()
            driver.join()
    (wait,) = waits(run).values()
    assert wait["why"] == "a budget"
    assert wait["detail"].endswith("Raise the budget to go on.")
    assert f"is paused at stop {wait['stop']}" in arena.show(run, wait["match"], wait["seat"], wait["stop"])


def test_what_a_killed_driver_waited_for_is_not_believed(tmp_path):
    run = tmp_path / "run"
    with (
        ModelServer(Gate()) as server,
        playing(write_tournament(tmp_path, {"hung": model_keys(server)}), run) as driver,
    ):
        wait = until(lambda: waits(run), driver)["hung"]
        driver.kill()
        driver.join()
    assert (run / ".live.json").exists()
    assert waits(run) == {}
    assert "Stop 1 is not over." in arena.show(run, wait["match"], "hung", 1)
    with write_run(run):
        assert waits(run) == {}


def test_a_person_is_waited_for_in_one_match_at_a_time(tmp_path):
    run = tmp_path / "run"
    file = write_games(tmp_path, ["cfo"], {"ann": 'agent = "human"'}, "seeds = 2\noptions.cfo.months = 1")
    with running(file, run) as (desks, _):
        desks.get(timeout=60)
        found = until(lambda: arena.status(run).attrs["waits"])
    assert sorted((wait["why"], wait["detail"]) for wait in found) == [
        ("a person", ""),
        ("a person", "They have another match to finish first."),
    ]


def test_status_gives_the_latency_that_is_on_record(tmp_path):
    async def model(seen):
        await asyncio.sleep(0.2 * (server.request_count == 1))
        return call("advance")

    with ModelServer(model) as server:
        run = finished_run(write_tournament(tmp_path, {"gpt": model_keys(server)}), tmp_path / "run")
    seconds, row = arena.export(run, "model_calls")["seconds"], arena.status(run).iloc[0]
    assert row["median_seconds"] == pytest.approx(seconds.median())
    assert row["longest_seconds"] == pytest.approx(seconds.max())
    assert f"{seconds.max():.1f} s" in arena_here("status", run).stdout
