"""A conversation that outgrows the window that is really served."""

import pytest

from arena.agents import Request
from arena.agents.errors import Paused
from arena.agents.llm import prompt
from tests.model_server import Answer, Call, Fault, call
from tests.models.harness import Ledger, Seat, settings_for

TOO_LONG = {
    "openai": "This model's maximum context length is 1000 tokens. However, you requested 1400 tokens.",
    "anthropic": "prompt is too long: 1400 tokens > 1000 maximum",
    "gemini": "The input token count (1400) exceeds the maximum number of tokens allowed (1000).",
}


def browser(wire, window_bytes, lots=6):
    """Looks at each lot in turn, behind a server with a small window."""

    def model(seen):
        if len(seen.raw) > window_bytes:
            return Fault(400, TOO_LONG[wire])
        lot = seen.calls[-1].arguments["lot"] + 1 if seen.calls else 1
        return call("look", lot=lot) if lot <= lots else call("finish")

    return model


def test_an_overflow_drops_the_oldest_results_and_asks_again(serve, wire):
    server = serve(browser(wire, 5000))
    seat = Seat(settings_for(server, wire)).play()
    assert (len(seat.accepted), seat.slips) == (7, {})
    results = server.requests[-1].results
    assert results[0] == prompt.DROPPED_RESULT
    assert results[-1].startswith("Lot 6")


def test_a_resumed_stop_shortens_at_the_same_steps_without_asking(serve, wire):
    first = Seat(settings_for(serve(browser(wire, 5000)), wire, price={"input": 1, "output": 1})).play()
    overflows = [made for made in first.ledger.exchanges if made.reply.finish_reason == "context_overflow"]
    assert overflows
    assert {made.cost_usd for made in overflows} == {0}
    roomier = serve(browser(wire, 50_000))
    again = Seat(settings_for(roomier, wire), ledger=Ledger(first.ledger.exchanges)).play()
    assert (again.accepted, roomier.requests) == (first.accepted, [])


def test_a_declared_window_is_kept_to_without_a_failed_request(serve, wire):
    server = serve(browser(wire, 5000))
    assert Seat(settings_for(server, wire, context_window=1200, max_tokens=100)).play().ended
    assert len(server.requests) == 7


def test_whole_steps_go_when_the_models_own_words_fill_the_window(serve):
    answers = iter([Answer("Well... " * 250, [Call("bid", {"amount": 1})])] * 3 + [call("finish")])
    server = serve(lambda seen: Fault(400, TOO_LONG["openai"]) if len(seen.raw) > 5000 else next(answers))
    assert Seat(settings_for(server)).play().ended
    assert server.requests[-1].step == 1
    assert server.requests[-1].briefing.endswith(prompt.DROPPED_STEPS)


def test_a_window_too_small_for_the_opening_pauses_and_leaves_nothing_to_recall(serve, wire):
    seat = Seat(settings_for(serve(browser(wire, 100)), wire))
    with pytest.raises(Paused, match="opening prompt alone does not fit"):
        seat.play()
    assert seat.ledger.exchanges == []


def test_a_request_too_large_for_the_providers_door_is_an_overflow(serve, wire):
    server = serve(call("look"), Fault(413, "Too large."), call("finish"))
    assert Seat(settings_for(server, wire)).play().ended
    assert server.requests[-1].results == [prompt.DROPPED_RESULT]


@pytest.mark.parametrize(("reported", "warnings"), [(512, 1), (2500, 0)])
def test_implausibly_few_prompt_tokens_bring_a_warning(serve, wire, reported, warnings):
    seat = Seat(settings_for(serve(Answer("Hi", usage=(reported, 0, 1))), wire))
    seat.ask(Request([{"role": "user", "content": "word " * 2500}]))
    assert ["truncating" in warning for warning in seat.ledger.warnings] == [True] * warnings
