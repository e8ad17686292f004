"""`LLMAgent` subclasses that override `complete`."""

import asyncio
import threading

import pytest

from arena.agents import ContextOverflow, LLMAgent, Reply, ToolCall, Unavailable, Usage
from arena.agents.errors import Paused
from arena.agents.llm import prompt
from arena.agents.models.settings import ModelSettings
from tests.model_server import Answer, Call, Fault, call
from tests.models.harness import HELLO, Ledger, Seat, settings_for
from tests.models.virtual_time import run_in_virtual_time

FINISH = Reply(tool_calls=[ToolCall("finish")])
QUICK = ModelSettings(backoff_seconds=0.001)


class Plain(LLMAgent):
    def __init__(self, *script):
        self.script = list(script)
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        if isinstance(answer := self.script.pop(0), Exception):
            raise answer
        return answer


class Async(Plain):
    async def complete(self, request):
        return Plain.complete(self, request)


class PlainWrapper(LLMAgent):
    def complete(self, request):
        request.messages[0]["content"] += " Be bold."
        return super().complete(request)


class AsyncWrapper(LLMAgent):
    async def complete(self, request):
        request.messages[0]["content"] += " Be bold."
        return await super().complete(request)


either_kind = pytest.mark.parametrize("kind", [Plain, Async])


@either_kind
def test_an_own_client_gets_the_tool_loop_and_the_record(kind):
    agent = kind(Reply(tool_calls=[ToolCall("bid", {"amount": 4})], usage=Usage(400, 0, 10)), FINISH)
    seat = Seat(ModelSettings(price={"input": 1, "output": 100})).play(agent)
    assert seat.accepted == [("bid", {"amount": 4}), ("finish", {})]
    assert agent.requests[1].messages[-1] == {
        "role": "tool",
        "tool_call_id": "call00001",
        "content": "You bid 4.",
    }
    assert seat.ledger.exchanges[0].cost_usd == pytest.approx(0.0014)
    assert Seat(QUICK, ledger=Ledger(seat.ledger.exchanges)).play(kind()).accepted == seat.accepted


def test_an_own_client_is_handed_the_entrants_parameters():
    agent = Plain(FINISH)
    seat = Seat(ModelSettings(temperature=0.3, max_tokens=64)).play(agent)
    assert (
        agent.requests[0].parameters
        == seat.ledger.exchanges[0].sent
        == {"temperature": 0.3, "max_tokens": 64}
    )


@either_kind
def test_unavailable_is_retried(kind):
    seat = Seat(QUICK).play(kind(Unavailable("loading"), FINISH))
    assert (seat.ended, seat.ledger.releases) == (True, ["loading"])


@either_kind
def test_an_overflow_is_shortened(kind):
    agent = kind(Reply(tool_calls=[ToolCall("look")]), ContextOverflow(), FINISH)
    assert Seat(QUICK).play(agent).ended
    assert agent.requests[-1].messages[-1]["content"] == prompt.DROPPED_RESULT


@either_kind
@pytest.mark.parametrize(
    ("answer", "error", "text"),
    [
        (KeyError("oops"), KeyError, "oops"),
        (TimeoutError("mine"), TimeoutError, "mine"),
        (StopIteration(), RuntimeError, "StopIteration"),
        ("Hello", TypeError, "must return an arena.agents.Reply, not str"),
        (Reply(tool_calls=[{"name": "finish"}]), TypeError, "ToolCall"),
        (Reply(usage={"input_tokens": 1}), TypeError, "Usage"),
        (Reply(usage=Usage(-5)), TypeError, "Usage"),
        (Reply(opaque={"session": object()}), TypeError, "JSON"),
    ],
)
def test_any_other_failure_is_the_agents_own(kind, answer, error, text):
    seat = Seat(QUICK)
    with pytest.raises(error, match=text):
        seat.play(kind(answer))
    assert (len(seat.ledger.releases), seat.ledger.exchanges) == (1, [])


def test_plain_clients_run_side_by_side_beyond_the_default_executors_size():
    together = threading.Barrier(48, timeout=60)

    class Waits(LLMAgent):
        def complete(self, request):
            together.wait()
            return FINISH

    seat = Seat(ModelSettings(max_concurrency=48))

    async def crowd():
        return await asyncio.gather(*(seat.complete(HELLO, Waits()._send) for _ in range(48)))

    assert len(seat.run(crowd())) == 48


def test_a_client_that_hangs_runs_out_the_stops_clock():
    seat = Seat(QUICK, seconds=30)
    with pytest.raises(TimeoutError, match="stop_timeout"):
        run_in_virtual_time(seat.complete(HELLO, lambda request: asyncio.sleep(10**6)))
    assert seat.clock.seconds_left <= 0
    assert seat.ledger.open == {}


@pytest.mark.parametrize("kind", [PlainWrapper, AsyncWrapper])
def test_an_override_may_pass_an_edited_request_on_to_the_entrants_model(serve, kind):
    server = serve(Fault(503), call("look"), call("finish"))
    settings = settings_for(server, max_concurrency=1, temperature=0.5)
    seat = Seat(settings).play(kind())
    assert [seen.system.count("Be bold.") for seen in server.requests] == [1, 1, 1]
    assert (len(seat.ledger.exchanges), len(seat.ledger.releases)) == (2, 1)
    assert Seat(settings, ledger=Ledger(seat.ledger.exchanges)).play(kind()).ended
    assert len(server.requests) == 3


def test_a_slow_provider_behind_an_override_is_an_outage_and_no_forfeit(serve):
    server = serve(Fault(hang=True))
    seat = Seat(settings_for(server, request_timeout=0.6, outage_seconds=0), seconds=0.5)
    with seat.clock.held(), pytest.raises(Paused, match="no reply within"):
        seat.play(AsyncWrapper())


def test_every_request_that_an_override_passes_on_is_billed(serve):
    class BestOfTwo(LLMAgent):
        async def complete(self, request):
            return (await asyncio.gather(super().complete(request), super().complete(request)))[0]

    server = serve(Answer(calls=[Call("finish")], usage=(300, 0, 10)))
    assert Seat(settings_for(server)).play(BestOfTwo()).ledger.exchanges[0].usage == Usage(600, 0, 20)


def test_an_override_that_fails_after_the_model_answered_still_pays(serve):
    class Clumsy(LLMAgent):
        def complete(self, request):
            return super().complete(request).no_such_field

    server = serve(Answer("Hi", usage=(300, 0, 0)))
    seat = Seat(settings_for(server, price={"input": 1000, "output": 0}))
    with pytest.raises(AttributeError):
        seat.play(Clumsy())
    assert seat.ledger.spent == pytest.approx(0.3)
    with pytest.raises(AttributeError):
        Seat(seat.settings, ledger=Ledger(seat.ledger.exchanges)).play(Clumsy())


def test_an_entrant_without_a_model_is_told_so():
    with pytest.raises(ValueError, match="no model"):
        Seat(QUICK).play()
