"""An entrant that gives a `url`, against real A2A servers on loopback."""

import asyncio
import threading

import pytest
from a2a.helpers import get_data_parts, new_text_message
from starlette.responses import Response

import arena
from examples.programs.service.service import Manager
from tests.commands import arena_here, finished_run, model_keys, query, run_here, write_games
from tests.model_server import Answer, Call, ModelServer
from tests.outside import seat
from tests.outside.entrants import THREE_STOPS, flags, free_port, outputs, serving

QUICK = "backoff_seconds = 0.01\noutage_seconds = 0\n"


class Scripted(Manager):
    """Answers each task at once with a message, after `act` has had the seat's addresses."""

    def __init__(self, act=lambda addresses: seat.call("advance", addresses)):
        self.act, self.tasks = act, []

    async def execute(self, context, queue):
        (addresses,) = get_data_parts(context.message.parts)
        self.tasks.append((context.get_user_input(), context.context_id, addresses))
        await asyncio.to_thread(self.act, addresses)
        await queue.enqueue_event(new_text_message("Played."))


def write(folder, url, keys="", top=THREE_STOPS):
    return write_games(folder, ["cfo"], {"mine": f'url = "{url}"\n{keys}', "dice": 'agent = "random"'}, top)


def endings(run):
    return [ending for (ending,) in query(run, "SELECT ending FROM turns ORDER BY match, stop")]


def test_the_example_service_plays_through_the_meter(tmp_path):
    def model(seen):
        return (
            Answer("Closing.", [Call("close_books")]) if seen.results else Answer("", [Call("verify_cash")])
        )

    with ModelServer(model) as server, serving(Manager()) as url:
        keys = model_keys(server, "price = { input = 1.0, output = 1.0 }")
        run = finished_run(write(tmp_path, url, keys), tmp_path / "run")
    assert (
        list(arena.export(run, "calls").query("entrant == 'mine'")["tool"])
        == ["verify_cash", "close_books"] * 3
    )
    assert len(arena.export(run, "model_calls")) == server.request_count == 6
    assert outputs(run) == ["Closing."] * 3
    assert "service" in flags(run)["mine"]
    assert arena.verify(run)["verified"].all()


@pytest.mark.parametrize("written", ['{"months": ', "[1]"])
def test_the_example_service_lets_its_model_correct_a_broken_call(tmp_path, written):
    def model(seen):
        return Answer(
            "", [Call("advance") if seen.results else Call("forecast_cash", written, verbatim=True)]
        )

    with ModelServer(model) as server, serving(Manager()) as url:
        run = finished_run(write(tmp_path, url, model_keys(server)), tmp_path / "run")
    assert (endings(run), server.request_count) == (["done"] * 3, 6)
    assert "not a JSON object" in server.requests[1].results[0]


def test_each_stop_is_a_task_with_an_address_of_its_own_and_the_cost_is_unknown(tmp_path):
    with serving(service := Scripted()) as url:
        run = finished_run(write(tmp_path, url, top="seeds = 2\noptions.cfo.months = 3"), tmp_path / "run")
    texts, contexts, addresses = zip(*service.tasks, strict=True)
    briefings = [briefing for (briefing,) in query(run, "SELECT briefing FROM turns")]
    assert all(any(briefing in text for text in texts) for briefing in briefings)
    assert (len(texts), len(set(contexts)), len({each["ARENA_MCP_URL"] for each in addresses})) == (6, 2, 6)
    assert all(each["ARENA_MCP_URL"].startswith("http://127.0.0.1:") for each in addresses)
    assert arena.status(run)["cost_usd"].isna().all()
    assert query(run, "SELECT min(deal_seed) FROM matches") > [(2**32,)]


def test_a_service_that_is_down_pauses_its_entrant_and_forfeits_nothing(tmp_path):
    port = free_port()
    file = write(tmp_path, f"http://127.0.0.1:{port}", QUICK)
    down = run_here(file, tmp_path / "run")
    assert (down.returncode, "can't be reached" in down.stderr) == (3, True)
    with serving(Scripted(), port):
        assert endings(finished_run(file, tmp_path / "run")) == ["done"] * 3


def test_an_outage_in_the_middle_of_a_stop_undoes_its_calls(tmp_path):
    has_failed = threading.Event()

    def failing_once(app):
        async def wrapped(scope, receive, send):
            if scope.get("method") != "POST" or has_failed.is_set():
                return await app(scope, receive, send)
            await app(scope, receive, lambda message: asyncio.sleep(0))
            has_failed.set()
            return await Response(status_code=503)(scope, receive, send)

        return wrapped

    with serving(Scripted(lambda addresses: seat.call("verify_cash", addresses)), wrap=failing_once) as url:
        run = finished_run(write(tmp_path, url), tmp_path / "run")
    assert endings(run) == ["done"] * 3
    assert len(arena.export(run, "calls").query("entrant == 'mine'")) == 3
    assert query(run, "SELECT entrant, kind FROM incidents") == [("mine", "outage")]


def test_a_service_that_fails_at_a_task_loses_that_stop(tmp_path):
    def act(addresses):
        assert seat.call("get_briefing", addresses)["stop"] != 2

    with serving(Scripted(act)) as url:
        assert endings(finished_run(write(tmp_path, url), tmp_path / "run")) == ["done", "error", "done"]


def test_its_identity_is_the_version_that_it_declares(tmp_path):
    with serving(Scripted()) as url:
        run = finished_run(write(tmp_path, url), tmp_path / "run")
    two_seeds = THREE_STOPS.replace("seeds = 1", "seeds = 2")
    with serving(Scripted(), version="2.0") as url:
        changed = run_here(write(tmp_path, url, top=two_seeds), run)
        other = finished_run(write(tmp_path, url), tmp_path / "other")
    assert (changed.returncode, len(endings(run))) == (3, 3)
    assert "was 'Example manager 1.0', and is now 'Example manager 2.0'" in changed.stderr
    assert "is not the same agent" in arena_here("rate", run, other).stderr
    with serving(Scripted()) as url:
        assert len(endings(finished_run(write(tmp_path, url, top=two_seeds), run))) == 6


@pytest.mark.parametrize(("key", "status"), [("right-key-123", 0), ("wrong-key-123", 3)])
def test_a_services_key_is_sent_and_never_stored(tmp_path, monkeypatch, key, status):
    def guarded(app):
        def wrapped(scope, receive, send):
            is_let_in = (
                scope["type"] != "http" or (b"authorization", b"Bearer right-key-123") in scope["headers"]
            )
            return (app if is_let_in else Response(status_code=401))(scope, receive, send)

        async def as_app(scope, receive, send):
            await wrapped(scope, receive, send)

        return as_app

    monkeypatch.setenv("SERVICE_KEY", key)
    with serving(Scripted(), wrap=guarded) as url:
        result = run_here(write(tmp_path, url, 'service_key_env = "SERVICE_KEY"'), tmp_path / "run")
    assert result.returncode == status
    assert not any(key.encode() in path.read_bytes() for path in (tmp_path / "run").iterdir())


def test_it_is_sent_the_address_that_the_file_asks_for(tmp_path):
    port = free_port()
    keys = f'listen = "127.0.0.2:{port}"'
    with serving(service := Scripted()) as url:
        finished_run(write(tmp_path, url, keys), tmp_path / "run")
    assert {each["ARENA_MCP_URL"].split("/")[2] for *_, each in service.tasks} == {f"127.0.0.2:{port}"}
