"""The tool loop, and the failures that are the model's own."""

import pytest

from arena.agents.errors import GaveUp
from arena.agents.llm import prompt
from tests.model_server import Answer, Call, Fault, call
from tests.models.harness import Seat, bid, look, settings_for

FINISH = call("finish")


def test_a_model_calls_tools_and_reads_their_results_until_it_ends_the_stop(serve, wire):
    server = serve(call("look", lot=2), call("bid", amount=30), FINISH)
    seat = Seat(settings_for(server, wire)).play()
    assert seat.accepted == [("look", {"lot": 2}), ("bid", {"amount": 30}), ("finish", {})]
    assert [result[:6] for result in server.requests[-1].results] == ["Lot 2:", "You bi"]
    assert server.requests[0].tools == ["look", "bid", "say", "finish"]
    assert not seat.slips


def test_the_prefix_is_the_same_at_every_stop_and_the_briefing_and_notes_follow(serve, wire):
    server = serve(FINISH)
    settings = settings_for(server, wire, instructions="Prefer clocks.")
    Seat(settings).play(briefing="Monday.")
    Seat(settings, memory="Rival bids late.").play(briefing="Tuesday.")
    first, second = server.requests
    assert (first.system, first.body["tools"]) == (second.system, second.body["tools"])
    assert first.system.startswith("Buy cheaply.")
    assert first.system.endswith("Prefer clocks.")
    assert (first.briefing, second.briefing) == ("Monday.", "Tuesday.\n\nYour notes:\nRival bids late.")


def test_calls_run_in_order_and_those_after_the_end_are_dropped(serve, wire):
    bids = [Call("bid", {"amount": amount}) for amount in (1, 2, 3, 4)]
    server = serve(Answer(calls=bids[:2]), Answer(calls=[bids[2], Call("finish"), bids[3]]))
    seat = Seat(settings_for(server, wire)).play()
    assert [arguments.get("amount") for _, arguments in seat.accepted] == [1, 2, 3, None]
    assert server.requests[-1].results == ["You bid 1.", "You bid 2."]
    assert seat.slips == {"call_after_end": 1}


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        (Answer("I bid 30, so bid(amount=30)."), "prose"),
        (Answer(), "empty"),
        (Answer(" \n"), "empty"),
        (Answer(thinking="Hmm."), "empty"),
        (Answer("Let me weigh up", cut_off=True), "cut_off"),
    ],
)
def test_a_reply_without_a_call_is_counted_and_nudged_but_never_made_a_move(serve, wire, answer, slip):
    server = serve(answer, FINISH)
    seat = Seat(settings_for(server, wire)).play()
    assert seat.accepted == [("finish", {})]
    assert seat.slips == {slip: 1}
    assert server.requests[-1].prompts[-1].startswith(prompt.NUDGES[slip])
    assert seat.ledger.releases == []


@pytest.mark.parametrize(
    ("mistake", "code"),
    [(call("steal"), "unknown_tool"), (call("bid now!"), "unknown_tool"), (call("bid"), "bad_arguments")],
)
def test_a_wrong_call_reaches_the_referee_and_is_answered_with_its_refusal(serve, wire, mistake, code):
    server = serve(mistake, FINISH)
    seat = Seat(settings_for(server, wire)).play()
    assert seat.refused == [code]
    assert server.requests[-1].results[0].startswith(f"Refused ({code})")


@pytest.mark.parametrize("answer", ["Hello!", call("steal"), call("bid", amount="lots")])
def test_a_model_that_keeps_slipping_gives_up_after_a_few_tries(serve, wire, answer):
    server = serve(answer)
    with pytest.raises(GaveUp, match="3 unusable replies"):
        Seat(settings_for(server, wire, max_tries=3)).play()
    assert len(server.requests) == 3


def test_a_usable_call_restores_the_tries_even_if_the_game_refuses_it(serve):
    server = serve("Hm.", call("look"), "Hm.", call("bid", amount=500), "Hm.", FINISH)
    assert Seat(settings_for(server, max_tries=2)).play().ended


def test_a_model_is_reminded_as_it_nears_the_step_limit(serve, wire):
    server = serve(call("bid", amount=1))
    with pytest.raises(GaveUp, match="5 steps"):
        Seat(settings_for(server, wire, max_steps=5)).play()
    assert len(server.requests) == 5
    assert server.requests[-1].results == [
        "You bid 1.",
        *(
            f"You bid 1.\n\nYou have {left} left at this stop. End the stop by calling finish."
            for left in ("3 replies", "2 replies", "1 reply")
        ),
    ]


def test_where_no_tool_ends_the_stop_a_plain_reply_does(serve):
    server = serve(call("bid", amount=1), "That is all.")
    seat = Seat(settings_for(server), tools=(look, bid)).play()
    assert (len(server.requests), seat.slips) == (2, {})
    assert "replying without a call" in server.requests[0].system


@pytest.mark.parametrize(
    ("wire", "fault"),
    [
        ("openai", Fault(400, body={"error": {"code": "tool_use_failed", "failed_generation": "<fn"}})),
        ("openai", Fault(500, "Failed to parse tool call arguments as JSON")),
        (
            "gemini",
            Fault(
                200, body={"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}], "usageMetadata": {}}
            ),
        ),
    ],
)
def test_a_call_that_the_provider_cannot_parse_is_the_models_slip_and_no_outage(serve, wire, fault):
    seat = Seat(settings_for(serve(fault, FINISH), wire)).play()
    assert seat.slips == {"malformed_call": 1}
    assert seat.ledger.releases == []


def test_a_filtered_reply_is_counted_apart(serve):
    blocked = Fault(200, body={"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": {}})
    assert Seat(settings_for(serve(blocked, FINISH), "gemini")).play().slips == {"filtered": 1}
