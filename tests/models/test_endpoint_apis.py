"""What holds for every API of `turn.endpoint`: frameworks, any provider's limits, waits and errors."""

import asyncio
import io
import os
import subprocess
import sys
import threading
from pathlib import Path

import aiohttp
import anthropic
import openai
import pytest

from arena.agents.endpoint import routes
from tests.model_server import Fault, call, is_control
from tests.models.harness import Ledger, finish, settings_for
from tests.models.metered import HELLO, looks_twice, through_endpoint

BODIES = {
    "chat/completions": {"messages": HELLO},
    "responses": {"input": "Hello"},
    "messages": {"messages": HELLO, "max_tokens": 50},
}
TOO_LONG = Fault(400, "This model's maximum context length is 8 tokens.")
both_providers = pytest.mark.parametrize("wire", ["openai", "anthropic"])


async def streamed_text(clients, route):
    if route == "messages":
        async with clients.anthropic.messages.stream(model="m", **BODIES[route]) as stream:
            return await stream.get_final_text()
    if route == "responses":
        async with clients.openai.responses.stream(model="m", **BODIES[route]) as stream:
            return (await stream.get_final_response()).output_text
    async with clients.openai.chat.completions.stream(model="m", **BODIES[route]) as stream:
        return (await stream.get_final_completion()).choices[0].message.content


def http_client(clients):
    key = {"x-api-key": clients.endpoint.api_key}
    return aiohttp.ClientSession(f"{clients.endpoint.base_url}/", headers=key)


@both_providers
def test_the_agents_sdk_works_with_its_defaults(serve, wire, tmp_path):
    async def ask(clients):
        address = {"OPENAI_BASE_URL": clients.endpoint.base_url, "OPENAI_API_KEY": clients.endpoint.api_key}
        done = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, "-I", Path(__file__).with_name("sdk_agent.py")],
            env=os.environ | address,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.stdout.splitlines() == ["clock 1 and clock 2"] * 2, done.stderr

    server = serve(looks_twice)
    ledger = through_endpoint(settings_for(server, wire), ask)
    assert len(ledger.exchanges) == len(server.requests) == 4
    assert {seen.system for seen in server.requests} == {"Buy cheaply."}


@both_providers
@pytest.mark.parametrize("model", ["openai:gpt-5.4", "anthropic:claude-sonnet-4-6"])
def test_pydantic_ai_works_with_its_defaults(serve, wire, model, monkeypatch):
    import pydantic_ai

    def look(lot: int) -> str:
        return f"clock {lot}"

    async def ask(clients):
        url, key = clients.endpoint.base_url, clients.endpoint.api_key
        for maker, address in (("OPENAI", url), ("ANTHROPIC", url.removesuffix("/v1"))):
            monkeypatch.setenv(f"{maker}_BASE_URL", address)
            monkeypatch.setenv(f"{maker}_API_KEY", key)
        async with pydantic_ai.Agent(model, instructions="Buy cheaply.", tools=[look]) as agent:
            assert (await agent.run("Hello")).output == "clock 1 and clock 2"
            async with agent.run_stream_events("Hello again") as events:
                *_, last = [event async for event in events]
            assert last.result.output == "clock 1 and clock 2"

    server = serve(looks_twice)
    ledger = through_endpoint(settings_for(server, wire), ask)
    assert len(ledger.exchanges) == len(server.requests) == 4


def test_the_endpoint_does_not_import_litellm():
    code = "import sys, arena.agents.endpoint.server; print('litellm' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_each_client_lists_the_entrants_model(serve):
    async def ask(clients):
        for client in (clients.openai, clients.anthropic):
            (listed,) = [each async for each in client.models.list()]
            assert type(listed).model_validate(listed.to_dict()).id == "openai/test-model"
            assert (await client.models.retrieve("any")).id == listed.id

    assert not through_endpoint(settings_for(serve("Hi")), ask).exchanges


@pytest.mark.parametrize("route", BODIES)
def test_a_resumed_stop_is_told_the_same_and_pays_nothing(serve, route):
    told = []

    async def ask(clients):
        async with http_client(clients) as http:
            told.append(await (await http.post(route, json=BODIES[route] | {"stream": True})).text())

    server = serve(looks_twice)
    first = through_endpoint(settings_for(server), ask)
    through_endpoint(settings_for(server), ask, Ledger(first.exchanges))
    assert "Looking" in told[0]
    assert (told[1], len(server.requests)) == (told[0], 1)


@pytest.mark.parametrize(
    ("route", "sign"),
    [("chat/completions", b"\n"), ("responses", b"response.in_progress"), ("messages", b"ping")],
)
def test_a_stream_shows_signs_of_life_until_the_model_answers(serve, monkeypatch, route, sign):
    monkeypatch.setattr(routes, "SECONDS_BETWEEN_SIGNS_OF_LIFE", 0.2)
    heard = threading.Event()

    async def model(seen):
        await asyncio.to_thread(heard.wait)
        return "Hi"

    async def ask(clients):
        waiting = asyncio.create_task(streamed_text(clients, route))
        async with http_client(clients) as http:
            response, said = await http.post(route, json=BODIES[route] | {"stream": True}), b""
            while said.count(sign) < 2 and not response.content.at_eof():
                said += await response.content.readany()
            heard.set()
            assert b"Hi" in await response.read()
        assert await waiting == "Hi"

    try:
        assert len(through_endpoint(settings_for(serve(model)), ask).exchanges) == 2
    finally:
        heard.set()


@pytest.mark.parametrize("route", BODIES)
def test_a_client_raises_an_error_that_comes_after_its_stream_began(serve, monkeypatch, route):
    monkeypatch.setattr(routes, "SECONDS_BETWEEN_SIGNS_OF_LIFE", 0.2)
    began = threading.Event()

    async def model(seen):
        await asyncio.to_thread(began.wait)
        return TOO_LONG

    async def ask(clients):
        api = {"messages": clients.anthropic.messages, "responses": clients.openai.responses}
        create = api.get(route, clients.openai.chat.completions).create
        stream = await create(model="m", stream=True, **BODIES[route])
        began.set()
        with pytest.raises((openai.APIError, anthropic.APIError), match="maximum context length"):
            _ = [event async for event in stream]

    try:
        through_endpoint(settings_for(serve(model)), ask)
    finally:
        began.set()


def test_errors_come_in_each_apis_own_shape(serve):
    async def ask(clients):
        with pytest.raises(openai.BadRequestError) as raised:
            await streamed_text(clients, "responses")
        assert raised.value.code == "context_length_exceeded"
        with pytest.raises(anthropic.BadRequestError, match="prompt is too long") as raised:
            await streamed_text(clients, "messages")
        assert raised.value.body["type"] == "error"
        with pytest.raises(anthropic.AuthenticationError, match="authentication_error"):
            await clients.anthropic.with_options(api_key="stale").models.list()
        with pytest.raises(anthropic.NotFoundError, match=r"POST /v1/messages,.*not_found_error"):
            await clients.anthropic.messages.batches.list()
        async with http_client(clients) as http:
            for body, status in ((b"[]", 400), (b"{", 400), (b" " * (routes.LARGEST_BODY + 1), 413)):
                response = await http.post("messages", data=io.BytesIO(body))
                assert (response.status, (await response.json())["type"]) == (status, "error")
            with pytest.raises(aiohttp.WSServerHandshakeError, match="426"):
                await http.ws_connect("responses")

    through_endpoint(settings_for(serve(TOO_LONG)), ask)


def test_chat_fields_that_decide_nothing_here_are_not_sent(serve):
    async def ask(clients):
        idle = {"service_tier": "priority", "prompt_cache_options": {"mode": "explicit"}}
        without_tools = {"tool_choice": "auto", "parallel_tool_calls": True}
        await clients.openai.chat.completions.create(model="m", messages=HELLO, **idle, **without_tools)

    server = serve("Hi")
    through_endpoint(settings_for(server), ask)
    assert [seen.body.keys() for seen in server.requests] == [{"model", "messages"}]


@pytest.mark.parametrize(
    ("keys", "asked", "sent"),
    [
        ({"model": "openai/gpt-4o"}, {"max_tokens": 32_000}, 16_384),
        ({"model": "openai/responses/gpt-5.4"}, {"max_tokens": 1}, 16),
        ({"model": "openai/unlisted"}, {"max_tokens": 500_000}, 500_000),
        ({"model": "anthropic/claude-haiku-4-5", "reasoning_effort": "high"}, {"max_tokens": 1024}, 5120),
        ({"model": "anthropic/claude-haiku-4-5"}, {"max_tokens": 100, "reasoning_effort": "low"}, 1124),
        ({"model": "anthropic/claude-haiku-4-5"}, {"max_tokens": 2000, "reasoning_effort": "low"}, 2000),
    ],
)
def test_a_limit_meant_for_another_model_is_fitted_to_the_entrants(serve, keys, asked, sent):
    async def ask(clients):
        await clients.openai.chat.completions.create(model="m", messages=HELLO, **asked)

    server = serve("Hi")
    through_endpoint(settings_for(server, keys["model"].partition("/")[0], **keys), ask)
    (seen,) = server.requests
    assert seen.body.get("max_tokens", seen.body.get("max_output_tokens")) == sent


def test_every_provider_answers_whatever_effort_a_client_asks_for(provider):
    efforts = ("none", "minimal", "xhigh", "max")

    async def ask(clients):
        for effort in efforts:
            reply = await clients.openai.chat.completions.create(
                model="m", messages=HELLO, tools=[finish.spec.to_json()], reasoning_effort=effort
            )
            assert reply.choices[0].message.tool_calls[0].function.name == "finish"

    _, settings = provider(call("finish"))
    assert len(through_endpoint(settings, ask).exchanges) == len(efforts)


@pytest.mark.parametrize("model", ["openai/responses/gpt-4.1", "gemini/gemini-2.5-flash"])
def test_an_effort_that_the_model_refuses_is_left_out(serve, model):
    async def ask(clients):
        reply = await clients.openai.responses.create(model="m", input="Hello", reasoning={"effort": "xhigh"})
        assert reply.output_text == "Hi"

    refusal = Fault(400, "Unsupported parameter: 'reasoning.effort' is not supported with this model.")
    server = serve(lambda seen: refusal if "reasoning" in seen.body else "Hi")
    through_endpoint(settings_for(server, model=model), ask)
    assert not any(map(is_control, server.requests))


@pytest.mark.parametrize(
    ("name", "written", "sent"),
    [
        ("look", '{"lot": ', ("look", "{}")),
        ("look", "", ("look", "{}")),
        ("look at", '{"lot":1}', ("look_at", '{"lot":1}')),
    ],
)
def test_a_broken_call_that_a_chat_client_sends_back_is_mended(serve, name, written, sent):
    async def ask(clients):
        broken = {"id": "a", "type": "function", "function": {"name": name, "arguments": written}}
        said = {"role": "assistant", "tool_calls": [broken]}
        messages = [*HELLO, said, {"role": "tool", "tool_call_id": "a", "content": "Try again."}]
        await clients.openai.chat.completions.create(model="m", messages=messages)

    through_endpoint(settings_for(server := serve("Sorry.")), ask)
    (seen,) = server.requests
    function = seen.body["messages"][1]["tool_calls"][0]["function"]
    assert (function["name"], function["arguments"]) == sent
