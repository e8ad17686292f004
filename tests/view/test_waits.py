"""`arena status` and `arena show` say whom a match waits for, and why."""

import asyncio
import time

import pytest

import arena
from arena.tournaments.store.live import read_live, write_live
from arena.tournaments.store.writer import write_run
from tests.commands import (
    arena_here,
    finished_run,
    model_keys,
    query,
    run_here,
    write_games,
    write_tournament,
)
from tests.model_server import Answer, Call, Fault, ModelServer, call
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


def test_status_says_why_each_seat_holds_its_match_up_on_ray(tmp_path):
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
            "sleeper": 'command = ["sleep", "600"]\nsandbox = false',
        }
        expected = {
            **dict.fromkeys(("hung", "asker"), "a reply"),
            **dict.fromkeys(("down", "cut-off"), "an outage"),
            "limited": "a rate limit",
            "poor": "a budget",
            "dreamer": "its own code",
            "sleeper": "a program",
        }
        began = time.time()
        with playing(
            write_tournament(tmp_path, entrants, top="seeds = 1\nsalt = true", agents=AGENTS), run, "ray"
        ) as driver:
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


def test_a_pause_is_shown_at_its_own_stop_until_the_run_is_resumed(tmp_path):
    run, gate = tmp_path / "run", Gate()
    dime = Answer(calls=[Call("advance")], usage=(10, 0, 1_000))
    with ModelServer(lambda seen: dime if server.request_count <= 3 else gate(seen)) as server:

        def cup(budget, at_once):
            entrants = {"gpt": model_keys(server, f"{DEAR}\nbudget_usd = {budget}")}
            return write_tournament(tmp_path, entrants, top=f"seeds = 2\nconcurrent_matches = {at_once}")

        assert run_here(cup(0.35, 2), run).returncode == 3
        query(run, "UPDATE incidents SET last_seen = '2020-01-01T00:00:00+00:00'")
        paused = arena.status(run).attrs["waits"]
        assert [wait["why"] for wait in paused] == ["a budget"] * 2
        with playing(cup(9, 1), run) as driver:
            until(lambda: causes(run) == {"gpt": "a reply"}, driver)
            found = arena.status(run).attrs
    assert found["matches"] == {"paused": 1, "playing": 1}
    ((match, stop),) = [(wait["match"], wait["stop"]) for wait in found["waits"]]
    assert (match, stop) in [(wait["match"], wait["stop"]) for wait in paused]
    assert stop > 1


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


def test_a_stopped_runs_matches_are_not_said_to_be_playing(tmp_path):
    entrants = {"calm": 'agent = "idle"', "dice": 'agent = "random"'}
    run = finished_run(write_games(tmp_path, ["cfo"], entrants, "seeds = 3"), tmp_path / "run")
    query(run, "UPDATE matches SET status = 'playing' WHERE id = 1")
    assert "Left out 1 unfinished match (1 interrupted)." in arena.rate(run).attrs["notes"]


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


def test_the_time_left_is_given_until_one_wait_has_outlasted_it(tmp_path):
    run, gate = tmp_path / "run", Gate()

    async def model(seen):
        if "\nseason: 2\n" in seen.briefing:
            return await gate(seen)
        # The first of 20 seasons takes 3 s or more on any machine, so the rest take about a minute or more.
        await asyncio.sleep(3 * (server.request_count == 1))
        return call("advance")

    with (
        ModelServer(model) as server,
        playing(write_tournament(tmp_path, {"gpt": model_keys(server)}, seasons=20), run) as driver,
    ):
        until(lambda: any("\nseason: 2\n" in seen.briefing for seen in server.requests), driver)
        hung_at = time.time()
        live = until(lambda: (live := read_live(run)) and live.written_at > hung_at and live, driver)
    assert live.seconds_left > 50
    with write_run(run):
        write_live(run, live._replace(seconds_left=7_300))
        assert "about 2 h 1 min left" in arena_here("status", run).stdout
        write_live(run, live._replace(seconds_left=0.001, written_at=time.time() - 90))
        page = arena_here("status", run).stdout
    assert " left" not in page
    assert "The driver has said nothing for " in page


@pytest.mark.parametrize("rounds_paid_for", [0, 1, 3])
def test_the_run_and_status_agree_on_the_share_that_a_paused_match_has_played(
    tmp_path, monkeypatch, rounds_paid_for
):
    # So that a resumed match stores each stop that it goes over again, and each is reported.
    monkeypatch.setattr("arena.tournaments.runtime.match_runner._SECONDS_BETWEEN_BATCHES", 0)
    monkeypatch.setattr("arena.tournaments.runtime.driver._SECONDS_BETWEEN_REPORTS", 0)
    game, shares = "m3/prisoners-dilemma", []

    class Watcher(arena.Monitor):
        def update(self, progress):
            shares.append(progress.played / progress.total)

    dime = Answer(calls=[Call("choose", {"action": "defect"})], usage=(10, 0, 1_000))
    with ModelServer(lambda seen: dime) as server:
        entrants = {"gpt": model_keys(server, f"{DEAR}\nbudget_usd = {0.1 * rounds_paid_for + 0.05}")}
        file = write_games(
            tmp_path, [game], entrants, f'seeds = 1\nformat = "solo"\noptions."{game}".rounds = 4'
        )
        for _ in range(2):
            with pytest.raises(arena.RunIncomplete):
                arena.run(file, tmp_path / "run", backend="local", monitor=Watcher())
            found = arena.status(tmp_path / "run").attrs
            # It has a match in each of the two seats.
            assert found["matches"] == {"paused": 2}
            assert shares[-1] == found["share_played"] == rounds_paid_for / 8
    assert shares == sorted(shares)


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
