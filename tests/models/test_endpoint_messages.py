"""Anthropic's Messages API at `turn.endpoint`."""

import anthropic
import pytest
from anthropic.types import Message

from tests.model_server import Answer, Call, call
from tests.models.harness import settings_for
from tests.models.metered import HELLO, LOT, looks_twice, through_endpoint

LOOK = {"name": "look", "input_schema": LOT}
MARK = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}


async def send(clients, stream=False, **body):
    """Return the message, once the library's own types have passed it."""
    body = {"model": "m", "max_tokens": 8000, "messages": HELLO} | body
    if not stream:
        return Message.model_validate((await clients.anthropic.messages.create(**body)).to_dict())
    async with clients.anthropic.messages.stream(**body) as events:
        return await events.get_final_message()


def result(block, content, **more):
    return {"type": "tool_result", "tool_use_id": block.id, "content": content} | more


def test_every_provider_makes_a_round_trip_with_its_signed_reasoning(provider):
    ids = set()

    async def ask(clients):
        for stream in (False, True):
            history = [{"role": "user", "content": f"Hello {stream}"}]
            first = await send(clients, stream, messages=history, tools=[LOOK])
            said, *calls = first.content
            assert (said.text, first.stop_reason) == ("Looking", "tool_use")
            history += [
                {"role": "assistant", "content": first.content},
                {"role": "user", "content": [result(each, f"clock {each.input['lot']}") for each in calls]},
            ]
            second = await send(clients, stream, messages=history, tools=[LOOK])
            assert (second.content[0].text, second.stop_reason) == ("clock 1 and clock 2", "end_turn")
            ids.update((first.id, second.id))

    server, settings = provider(looks_twice)
    assert len(through_endpoint(settings, ask).exchanges) == len(server.requests) == len(ids) == 4


@pytest.mark.parametrize("wire", ["openai", "anthropic"])
def test_a_coding_agents_request_reaches_the_model(serve, wire):
    long_name = f"mcp__{'game' * 20}__look"
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    body = {
        "model": "claude-opus-5-5",
        "max_tokens": 32_000,
        "system": [
            {"type": "text", "text": "x-anthropic-billing-header: cch=1;"},
            {"type": "text", "text": "You write code."} | MARK,
            {"type": "text", "text": "Be brief."} | MARK,
        ],
        "tools": [LOOK | {"name": long_name} | MARK, {"type": "web_search_20250305", "name": "web_search"}],
        "thinking": {"type": "adaptive"},
        "context_management": {"edits": [{"type": "clear_thinking_20251015", "keep": "all"}]},
        "metadata": {"user_id": "me"},
    }

    async def ask(clients):
        # As ANTHROPIC_AUTH_TOKEN sends it, and at the address as OpenAI's clients have it.
        key, url = clients.endpoint.api_key, clients.endpoint.base_url
        async with anthropic.AsyncAnthropic(base_url=url, auth_token=key) as client:
            async with client.beta.messages.stream(messages=HELLO, **body) as events:
                (use,) = (await events.get_final_message()).content
            assert use.name == long_name
            thought = {"type": "thinking", "thinking": "Hm.", "signature": "another model's"}
            failed = result(use, [{"type": "text", "text": "No lot."}, picture], is_error=True)
            history = [
                *HELLO,
                {"role": "assistant", "content": [thought, use]},
                {"role": "user", "content": [failed | MARK, {"type": "text", "text": "Hurry."}]},
            ]
            async with client.beta.messages.stream(messages=history, **body) as events:
                assert await events.get_final_text() == "Done"

    server = serve(lambda seen: "Done" if seen.results else call(seen.tools[0]))
    ledger = through_endpoint(settings_for(server, wire), ask)
    assert len(ledger.exchanges) == len(server.requests) == 2
    last = server.requests[-1]
    assert (last.system, last.prompts) == ("You write code.\n\nBe brief.", ["Hello", "Hurry."])
    assert (last.tools, last.results) == ([last.calls[0].name], ["The call failed.\n\nNo lot."])
    assert b"AAAA" in last.raw
    assert b'"ttl"' not in last.raw
    assert last.raw.count(b"cache_control") == (2 if wire == "anthropic" else 0)


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, {"reasoning_effort": "low"}),
        ({"thinking": {"type": "enabled", "budget_tokens": 4096}}, {"reasoning_effort": "medium"}),
        ({"thinking": {"type": "adaptive"}}, {"reasoning_effort": "high"}),
        ({"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}}, {"reasoning_effort": "low"}),
        ({"thinking": {"type": "disabled"}, "output_config": {"effort": "low"}}, {}),
        ({"stop_sequences": ["End"], "temperature": 0, "top_k": 5}, {"stop": ["End"], "temperature": 0}),
        (
            {"tool_choice": {"type": "any", "disable_parallel_tool_use": True}},
            {"tool_choice": "required", "parallel_tool_calls": False},
        ),
        (
            {"tool_choice": {"type": "tool", "name": "look"}},
            {"tool_choice": {"type": "function", "function": {"name": "look"}}},
        ),
        (
            {"output_config": {"format": {"type": "json_schema", "schema": LOT}}},
            {"response_format": {"type": "json_schema", "json_schema": {"name": "output", "schema": LOT}}},
        ),
    ],
)
def test_settings_are_sent_in_a_chats_terms(serve, given, sent):
    ledger = through_endpoint(
        settings_for(serve("Hi")), lambda clients: send(clients, tools=[LOOK], extra_body=given)
    )
    assert ledger.exchanges[0].sent == {"max_tokens": 8000} | sent


@pytest.mark.parametrize("stream", [False, True])
def test_a_message_reports_its_usage_and_that_a_call_was_cut_off(serve, stream):
    async def ask(clients):
        message = await send(clients, stream, tools=[LOOK])
        assert (message.stop_reason, message.content[0].input) == ("max_tokens", {})
        usage = message.usage
        assert (usage.input_tokens, usage.cache_read_input_tokens, usage.output_tokens) == (25, 10, 20)

    broken = Call("look", '{"lot": ', verbatim=True)
    through_endpoint(settings_for(serve(Answer(calls=[broken], cut_off=True, usage=(35, 10, 20)))), ask)


def test_tokens_are_counted_without_asking_the_model(serve):
    async def ask(clients):
        long = [{"role": "user", "content": "word " * 1000}]
        counted = await clients.anthropic.beta.messages.count_tokens(model="m", messages=long)
        assert 1000 <= counted.input_tokens <= 2000

    server = serve("Hi")
    through_endpoint(settings_for(server), ask)
    assert not server.requests


def test_a_request_that_cannot_be_served_is_told_why(serve):
    def saying(block):
        return {"messages": [{"role": "user", "content": [block]}]}

    async def ask(clients):
        for bad, said in (
            ({"mcp_servers": [{"type": "url"}]}, "`mcp_servers` is not served"),
            ({"messages": []}, "at least one message"),
            ({"messages": ["Hello"]}, "`messages` must be a list of objects"),
            (saying({"type": "container_upload"}), "'container_upload' is not served"),
            (saying({"type": "image", "source": {"type": "file"}}), "must hold its data"),
            (saying({"type": "tool_result"}), "`tool_use_id` in 'tool_result' must be a string"),
            ({"tools": [{"type": "bash_20250124", "name": "bash"}]}, "Offer it with an `input_schema`"),
            ({"tools": [{"name": "look"}]}, "`input_schema` must be an object"),
            ({"tool_choice": {"type": "tool", "name": "web_search"}}, "names 'web_search'"),
        ):
            with pytest.raises(anthropic.BadRequestError) as raised:
                await send(clients, extra_body=bad)
            assert said in raised.value.body["error"]["message"]

    server = serve("Hi")
    through_endpoint(settings_for(server), ask)
    assert not server.requests
