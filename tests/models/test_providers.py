"""Stops of several steps against a strict double of each provider, through the real clients."""

import re
import socket

import psutil
import pytest

from arena.agents.models.transport.connection import MOST_RESPONSE_BYTES
from tests.model_server import Answer, Call, Fault, call
from tests.models.harness import Ledger, Seat, settings_for

LOOKS = Answer("Two lots.", [Call("look", {"lot": 1}), Call("look", {"lot": 2})], thinking="Look first.")
BID = Answer(calls=[Call("bid", {"amount": 5})], thinking="Start low.")
FINISH = Answer(calls=[Call("finish")], thinking="Enough.")
PLAYED = [("look", {"lot": 1}), ("look", {"lot": 2}), ("bid", {"amount": 5}), ("finish", {})]


def test_a_stop_of_several_steps_is_taken_as_we_send_it(provider):
    server, settings = provider(LOOKS, BID, FINISH)
    seat = Seat(settings).play()
    assert (seat.accepted, seat.slips, server.wire.rejections) == (PLAYED, {}, [])
    assert [seen.step > 0 for seen in server.requests] == [False, True, True]
    assert server.requests[-1].results[-1] == "You bid 5."
    assert not any(exchange.estimated for exchange in seat.ledger.exchanges)
    assert set(seat.ledger.warnings) <= {"The Responses API takes no seed, so none is sent."}


def test_a_later_round_goes_on_in_a_form_that_is_taken(provider):
    server, settings = provider(
        LOOKS, Answer(calls=[Call("finish"), Call("look")], thinking="Go."), BID, FINISH
    )
    earlier = Seat(settings).play(rounds=2).turn.conversation
    seat = Seat(settings).play(briefing="Lot 2 is up.", round=2, rounds=2, earlier_conversation=earlier)
    assert (seat.accepted, seat.slips, server.wire.rejections) == (PLAYED[2:], {}, [])
    assert server.request_count == 4
    assert server.requests[2].results[2:] == ["Finished.", "Not run: the stop had ended.\n\nLot 2 is up."]


def test_a_resumed_stop_sends_the_same_history(provider):
    server, settings = provider(LOOKS, BID, FINISH)
    unbroken = Seat(settings).play()
    resumed = Seat(settings, ledger=Ledger(unbroken.ledger.exchanges[:2])).play()
    assert (resumed.accepted, server.wire.rejections) == (PLAYED, [])
    assert server.requests[-1].body == server.requests[-2].body


def test_a_reply_that_was_cut_off_in_thought_goes_back_in_a_form_that_is_taken(provider):
    server, settings = provider(Answer(thinking="Let me see", cut_off=True), BID, FINISH)
    seat = Seat(settings).play()
    assert (seat.accepted, seat.slips) == (PLAYED[2:], {"cut_off": 1})
    # A way to enforce a call may be refused, but never the history.
    assert [
        text for text in server.wire.rejections if not re.search("tool_choice|response_format", text)
    ] == []


def test_a_shortened_conversation_is_taken(provider):
    server, settings = provider(LOOKS, LOOKS, Fault(400, "prompt is too long"), BID, FINISH)
    seat = Seat(settings).play()
    assert (seat.ended, seat.slips, server.wire.rejections) == (True, {}, [])
    assert len(server.requests[3].raw) < 0.9 * len(server.requests[2].raw)
    assert server.requests[-1].results[-1] == "You bid 5."


def test_the_reported_model_is_the_providers(provider):
    _, settings = provider(Answer(calls=[Call("finish")], model="snapshot-7"))
    (exchange,) = Seat(settings).play().ledger.exchanges
    # Bedrock reports none.
    assert exchange.reply.model == (
        "us.anthropic.claude-sonnet-4-6" if "bedrock" in settings.model else "snapshot-7"
    )


def test_a_refusal_from_the_responses_api_is_counted_as_filtered(serve):
    item = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "I won't."}]}
    server = serve(Fault(200, body={"status": "completed", "output": [item]}), call("finish"))
    seat = Seat(settings_for(server, model="openai/responses/gpt-5.4")).play()
    assert (seat.ended, seat.slips) == (True, {"filtered": 1})


def test_null_for_an_optional_argument_is_taken_as_absent(provider):
    _, settings = provider(call("bid", amount=5, style=None), call("finish"))
    assert Seat(settings).play().accepted == PLAYED[2:]


def test_a_call_is_enforced_where_the_provider_can(provider):
    _, settings = provider(Answer("I bid 5.", thinking="Hm."), BID, FINISH)
    seat = Seat(settings).play()
    # DeepSeek and Claude can't be made to call while they think.
    way = {"ollama": "response_format", "deepseek": None, "anthropic": None}.get(provider.name, "tool_choice")
    assert seat.ended
    assert [exchange.sent.get("enforced_by") for exchange in seat.ledger.exchanges] == [None, way, None]


def test_an_endless_body_is_cut_off_and_is_the_providers_failure(provider):
    _, settings = provider(Fault(200, endless=True), call("finish"))
    seat = Seat(settings).play()
    assert (seat.ended, seat.slips) == (True, {})
    assert f"limit of {MOST_RESPONSE_BYTES:,} bytes" in seat.ledger.releases[0]


@pytest.mark.parametrize("depth", [500, 100_000])
def test_a_body_that_is_nested_too_deeply_is_the_providers_failure(provider, depth):
    _, settings = provider(Fault(200, body='{"choices":' + "[" * depth + "]" * depth + "}"), call("finish"))
    seat = Seat(settings).play()
    assert (seat.ended, seat.slips) == (True, {})
    assert "nested" in seat.ledger.releases[0]


def test_a_connection_that_waits_for_a_reply_is_kept_alive(provider):
    timers = []

    def model(seen):
        timers.append(keep_alive_seconds(seen.port, int(seen.headers["host"].rpartition(":")[2])))
        return call("finish")

    Seat(provider(model)[1]).play()
    assert timers == [30]


def keep_alive_seconds(port, server_port):
    """Of this process's socket between these ports: how long it may be silent before a probe is sent."""
    # The system may give one local port to connections with different servers.
    connected = (each for each in psutil.Process().net_connections("tcp") if each.raddr)
    (descriptor,) = [
        each.fd for each in connected if (each.laddr.port, each.raddr.port) == (port, server_port)
    ]
    with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
        idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
        return copy.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE) and copy.getsockopt(
            socket.IPPROTO_TCP, idle
        )
