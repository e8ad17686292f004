import pytest

from arena.agents import Reply
from arena.agents.llm.call_formats import TextProtocol
from tests.model_server import Answer
from tests.models.harness import Seat, settings_for

BID = '{"tool": "bid", "arguments": {"amount": 5}}'
FINISH = '{"tool": "finish"}'


def test_a_model_without_tool_calling_plays_in_text(serve, wire):
    server = serve(f"I'll start low.\n{BID}", FINISH)
    seat = Seat(settings_for(server, wire, tool_protocol="text")).play()
    assert seat.accepted == [("bid", {"amount": 5}), ("finish", {})]
    last = server.requests[-1]
    assert "tools" not in last.body
    assert '- bid(amount: integer, style?: "open"|"sealed"): Bid for the lot.' in last.system
    assert "- look(lot?: integer (Which lot)): Describe a lot." in last.system
    assert last.prompts[-1] == "Result of bid:\nYou bid 5."


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (BID, 1),
        (f"Here:\n```json\n{BID}\n```\nDone.", 1),
        (f"<tool_call>{BID}</tool_call>", 1),
        ('{\n  "tool": "bid",\n  "arguments":\n  {"amount": 5}\n}', 1),
        ('{"name": "bid", "parameters": {"amount": 5}}', 1),
        ('{"tool": "bid", "amount": 5}', 1),
        (f"{BID}\n{BID}", 2),
        (f"{BID}, {BID}", 2),
        (f"[{BID},\n{BID}]", 2),
        (f"I could say {BID} but I won't.", 0),
        ('{"name": "Ada", "age": 31}', 0),
        ('{"plan": {"tool": "bid"}}', 0),
        ("bid(amount=5)", 0),
    ],
)
def test_calls_are_read_only_where_they_are_plainly_meant(text, count):
    calls = TextProtocol([]).calls_in(Reply(text))
    assert [(call.name, call.read_arguments()) for call in calls] == [("bid", {"amount": 5})] * count


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        (Answer('{"tool": "bid", "arguments": {"amount": 5', cut_off=True), "cut_off"),
        (Answer('{"tool": "bid", "arguments": {amount: 5}}'), "unreadable_arguments"),
        (Answer('{"tool": "bid", "arguments": [5]}'), "unreadable_arguments"),
        (Answer(f"<think>\n{BID}\n</think>No."), "prose"),
    ],
)
def test_broken_or_merely_considered_calls_are_not_run(serve, answer, slip):
    seat = Seat(settings_for(serve(answer, FINISH), tool_protocol="text")).play()
    assert (seat.accepted, seat.slips) == ([("finish", {})], {slip: 1})


def test_a_whole_call_stands_though_the_rambling_after_it_was_cut_off(serve):
    server = serve(Answer(f"{BID}\nAnd so, in", cut_off=True), FINISH)
    assert Seat(settings_for(server, tool_protocol="text")).play().accepted[0] == ("bid", {"amount": 5})
