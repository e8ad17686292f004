"""OpenAI's Responses API at `turn.endpoint`."""

import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from tests.model_server import Answer, Call, call
from tests.models.harness import settings_for
from tests.models.metered import HELLO, LOT, looks_twice, through_endpoint

LOOK = {"type": "function", "name": "look", "parameters": LOT}
EVENT = TypeAdapter(ResponseStreamEvent)
PICTURE = "data:image/png;base64,AAAA"


async def respond(clients, stream=False, **body):
    """Return the response, once the library's own types have passed it and each of its events."""
    if not stream:
        return Response.model_validate((await clients.openai.responses.create(model="m", **body)).to_dict())
    events = [event async for event in await clients.openai.responses.create(model="m", stream=True, **body)]
    assert [EVENT.validate_python(event.to_dict()).sequence_number for event in events] == [
        *range(len(events))
    ]
    done = [event.item for event in events if event.type == "response.output_item.done"]
    assert done == events[-1].response.output
    return events[-1].response


def items_of(response):
    return [item.to_dict() for item in response.output]


def result(item, output):
    return {"type": f"{item.type}_output", "call_id": item.call_id, "output": output}


def test_every_provider_makes_a_round_trip_with_its_signed_reasoning(provider):
    async def ask(clients):
        for stream in (False, True):
            opening = [{"role": "user", "content": f"Hello {stream}"}]
            first = await respond(clients, stream, input=opening, tools=[LOOK])
            said, *calls = first.output
            assert said.content[0].text == "Looking"
            results = [result(each, f"clock {json.loads(each.arguments)['lot']}") for each in calls]
            second = await respond(
                clients, stream, input=[*opening, *items_of(first), *results], tools=[LOOK]
            )
            assert (second.output_text, second.status) == ("clock 1 and clock 2", "completed")

    server, settings = provider(looks_twice)
    assert len(through_endpoint(settings, ask).exchanges) == len(server.requests) == 4


def test_a_second_output_of_one_call_joins_the_first_for_every_provider(provider):
    async def ask(clients):
        first = await respond(clients, input=HELLO, tools=[LOOK])
        _, one, two = first.output
        outputs = [result(one, "clock"), result(one, "and a key"), result(two, "vase")]
        second = await respond(clients, input=[*HELLO, *items_of(first), *outputs], tools=[LOOK])
        more = f"More output of the call {one.call_id}:\n\nand a key"
        assert second.output_text == f"clock\n\n{more} and vase"

    server, settings = provider(looks_twice)
    assert len(through_endpoint(settings, ask).exchanges) == len(server.requests) == 2


@pytest.mark.parametrize("wire", ["openai", "anthropic"])
def test_a_coding_agents_tools_reach_the_model_as_functions_and_come_back_as_they_were(serve, wire):
    grammar = {"type": "grammar", "syntax": "lark", "definition": "start: PATCH"}
    game = {"type": "namespace", "name": "mcp__game__", "description": "The game", "tools": [LOOK]}
    body = {
        "instructions": "You write code.",
        "tools": [
            {"type": "custom", "name": "apply_patch", "format": grammar},
            {"type": "tool_search", "execution": "client", "parameters": LOT},
            {"type": "web_search"},
        ],
        "tool_choice": "auto",
        "reasoning": {"summary": "auto"},
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "extra_body": {"client_metadata": {"session": "1"}},
    }

    async def ask(clients):
        history = [{"role": "developer", "content": [{"type": "input_text", "text": "No network."}]}, *HELLO]
        first = await respond(clients, True, input=history, **body)
        patch, search = first.output
        assert (patch.type, patch.input, search.arguments) == ("custom_tool_call", "*** Begin", {"lot": 1})
        history += [
            {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "another model's"},
            *items_of(first),
            {"role": "developer", "content": "Hurry."},
            result(patch, ""),
            {"type": "tool_search_output", "call_id": search.call_id, "tools": [game]},
        ]
        second = await respond(clients, True, input=history, **body)
        (look,) = second.output
        assert (look.namespace, look.name) == ("mcp__game__", "look")
        history += [*items_of(second), result(look, "A clock")]
        assert (await respond(clients, True, input=history, **body)).output_text == "Done"

    opening = Answer(calls=[Call("apply_patch", {"input": "*** Begin"}), Call("tool_search", {"lot": 1})])
    server = serve(opening, call("mcp__game__look"), "Done")
    assert len(through_endpoint(settings_for(server, wire), ask).exchanges) == len(server.requests) == 3
    last = server.requests[-1]
    assert (last.system, last.prompts) == ("You write code.\n\nNo network.", ["Hello", "Hurry."])
    assert (
        last.tools == [each.name for each in last.calls] == ["apply_patch", "tool_search", "mcp__game__look"]
    )
    assert last.results == ["(no output)", "Tools found, which you can now call: mcp__game__look", "A clock"]
    assert b"start: PATCH" in last.raw
    assert b"another model" not in last.raw


def test_settings_and_pictures_are_sent_in_a_chats_terms(serve):
    given = [{"type": "input_text", "text": "See"}, {"type": "input_image", "image_url": PICTURE}]
    sent = [{"type": "text", "text": "See"}, {"type": "image_url", "image_url": {"url": PICTURE}}]

    async def ask(clients):
        await respond(
            clients,
            input=[{"role": "user", "content": given}],
            tools=[LOOK, LOOK | {"name": "other"}],
            tool_choice={"type": "allowed_tools", "mode": "required", "tools": [LOOK]},
            max_output_tokens=99,
            temperature=0,
            reasoning={"effort": "low"},
            text={"verbosity": "low"},
        )

    server = serve(call("look"))
    through_endpoint(settings_for(server), ask)
    assert server.requests[0].body == {
        "model": "test-model",
        "messages": [{"role": "user", "content": sent}],
        "tools": [{"type": "function", "function": {"name": "look", "parameters": LOT}}],
        "tool_choice": "required",
        "max_tokens": 99,
        "temperature": 0,
        "reasoning_effort": "low",
        "verbosity": "low",
    }


def test_a_typed_answer_is_asked_for_and_parsed(serve):
    class Bid(BaseModel):
        amount: int

    async def ask(clients):
        response = await clients.openai.responses.parse(model="m", input="Bid", text_format=Bid)
        assert response.output_parsed == Bid(amount=7)

    server = serve('{"amount": 7}')
    through_endpoint(settings_for(server), ask)
    assert server.requests[0].body["response_format"]["json_schema"]["schema"]["required"] == ["amount"]


@pytest.mark.parametrize("stream", [False, True])
def test_a_response_reports_its_usage_its_logprobs_and_that_it_was_cut_off(serve, stream):
    async def ask(clients):
        response = await respond(clients, stream, input="Hello", include=["message.output_text.logprobs"])
        assert (response.status, response.incomplete_details.reason) == ("incomplete", "max_output_tokens")
        assert (response.usage.total_tokens, response.usage.input_tokens_details.cached_tokens) == (50, 10)
        assert response.output[0].content[0].logprobs[0].logprob == -0.5

    logprobs = [{"token": "Hi", "logprob": -0.5, "top_logprobs": [{"token": "Ho", "logprob": -1}]}]
    server = serve(Answer("Hi", cut_off=True, usage=(30, 10, 20), logprobs=logprobs))
    through_endpoint(settings_for(server), ask)
    assert server.requests[0].body["logprobs"] is True


def test_a_request_that_cannot_be_served_is_told_why(serve):
    clash = [LOOK | {"name": "a__look"}, {"type": "namespace", "name": "a", "tools": [LOOK]}]

    async def ask(clients):
        for bad, said in (
            ({"previous_response_id": "resp_1"}, "send the whole conversation"),
            ({"input": [{"type": "item_reference", "id": "msg_1"}]}, "set `store` to false"),
            ({"input": [{"type": "mcp_call"}]}, "'mcp_call' is not served"),
            ({"input": [{"role": "user", "content": [{"type": "input_audio"}]}]}, "'input_audio'"),
            ({"input": [{"role": "judge", "content": "Hi"}]}, "can't be 'judge'"),
            ({"input": [{"type": "function_call", "name": "look"}]}, "`call_id` in 'function_call' must be"),
            ({"input": 7}, "`input` must be a list"),
            ({"input": " "}, "at least one message"),
            ({"temperature": "hot"}, "`temperature` must be a number"),
            ({"max_output_tokens": 0}, "`max_output_tokens` must be a whole number from 1 up"),
            ({"tools": [{"type": "local_shell"}]}, "Offer it as a function"),
            ({"tools": clash}, "both be called 'a__look'"),
            ({"tool_choice": {"type": "web_search"}}, "`tool_choice` must be"),
            ({"tool_choice": {"type": "function", "name": "look"}}, "names 'look'"),
        ):
            with pytest.raises(openai.BadRequestError) as raised:
                await respond(clients, input="Hello", extra_body=bad)
            assert said in raised.value.body["message"]

    server = serve("Hi")
    through_endpoint(settings_for(server), ask)
    assert not server.requests
