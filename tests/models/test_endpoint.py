"""`turn.endpoint`, through real clients and frameworks."""

import json
import shutil
from pathlib import Path

import anthropic
import openai
import pytest

import arena as api
from arena.agents import Agent
from arena.agents.endpoint import routes
from tests.commands import arena, arena_here, query, run_here, write_tournament
from tests.model_server import Answer, Call, Fault, call, in_order
from tests.models.harness import settings_for

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [
    {"type": "function", "function": {"name": "look", "parameters": {"type": "object", "properties": {}}}}
]
PRICE = {"input": 1, "output": 1}


@pytest.fixture
def play(tmp_path):
    """Plays a stop or two, in each of which `ask` is given the turn and a client of its endpoint."""

    def run(server, ask, *, client=openai.AsyncOpenAI, **keys):
        class Framework(Agent):
            async def play(self, turn):
                endpoint = turn.endpoint
                await ask(turn, client(base_url=endpoint.base_url, api_key=endpoint.api_key, max_retries=0))

        entrant = {"name": "own", "agent": Framework, "model": "openai/real", "base_url": server.base_url}
        cup = {
            "games": ["m3/prisoners-dilemma"],
            "format": "solo",
            "seeds": 1,
            "concurrent_matches": 1,
            "entrants": [entrant | {"backoff_seconds": 0.01} | keys],
        }
        api.run(cup, tmp_path / "run", backend="local")
        return query(tmp_path / "run", "SELECT DISTINCT ending, detail FROM turns")

    return run


def test_requests_go_to_the_entrants_model_and_key_and_are_recorded(serve, play, tmp_path, monkeypatch):
    monkeypatch.setenv("REAL_KEY", "the-real-key")
    server, keys = serve(in_order(Fault(503), "Hi")), set()

    async def ask(turn, client):
        keys.add(turn.endpoint.api_key)
        reply = await client.chat.completions.create(model="other", messages=HELLO, max_completion_tokens=7)
        assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Hi", "stop")

    assert play(server, ask, api_key_env="REAL_KEY", price=PRICE) == [("done", "")]
    sent = {(s.body["model"], s.body["max_tokens"], s.headers["authorization"]) for s in server.requests}
    assert sent == {("real", 7, "Bearer the-real-key")}
    (row,) = api.status(tmp_path / "run").itertuples()
    assert row.requests == row.stops == len(keys) == len(server.requests) - 1
    assert row.cost_usd > 0


def test_the_ledger_counts_the_requests_of_every_api(serve, play, tmp_path):
    async def ask(turn, client):
        await client.responses.create(model="m", input="Hello")
        endpoint = turn.endpoint
        async with anthropic.AsyncAnthropic(base_url=endpoint.base_url, api_key=endpoint.api_key) as other:
            await other.messages.create(model="m", max_tokens=50, messages=HELLO)
            await other.messages.count_tokens(model="m", messages=HELLO)

    server = serve(lambda seen: Answer("Hi", usage=(30, 0, 20)))
    assert play(server, ask, price=PRICE) == [("done", "")]
    (row,) = api.status(tmp_path / "run").itertuples()
    assert row.requests == 2 * row.stops == len(server.requests)
    assert row.cost_usd == pytest.approx(len(server.requests) * 50 / 1e6)


def test_a_stream_carries_text_calls_and_usage(serve, play):
    async def ask(turn, client):
        asked = {"model": "m", "messages": HELLO, "stream_options": {"include_usage": True}}
        async with client.chat.completions.stream(**asked) as stream:
            whole = await stream.get_final_completion()
        message = whole.choices[0].message
        assert (message.content, whole.choices[0].finish_reason) == ("Looking", "tool_calls")
        assert [json.loads(each.function.arguments) for each in message.tool_calls] == [{"at": 1}, {"at": 2}]
        assert whole.usage.total_tokens > 0

    server = serve(lambda seen: Answer("Looking", calls=[Call("look", {"at": 1}), Call("look", {"at": 2})]))
    assert play(server, ask) == [("done", "")]


def test_each_provider_gets_back_the_signed_reasoning_that_a_framework_drops(serve, wire, play):
    async def ask(turn, client):
        first = await client.chat.completions.create(model="m", messages=HELLO, tools=TOOLS)
        said = first.choices[0].message.model_dump(exclude_none=True)
        result = {"role": "tool", "tool_call_id": said["tool_calls"][0]["id"], "content": "Nothing"}
        second = await client.chat.completions.create(model="m", messages=[*HELLO, said, result], tools=TOOLS)
        assert second.choices[0].message.content == "Done"

    server = serve(lambda seen: "Done" if seen.results else Answer(calls=[Call("look", {})], thinking="Hm."))
    settings = settings_for(server, wire)
    assert play(server, ask, model=settings.model, base_url=settings.base_url) == [("done", "")]


def test_pydantic_ais_typed_output_works_on_a_model_that_refuses_a_forced_tool(serve, play):
    import pydantic_ai
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    outputs = set()

    async def ask(turn, client):
        model = OpenAIChatModel("entrant", provider=OpenAIProvider(openai_client=client))
        player = pydantic_ai.Agent(model, output_type=int, model_settings={"frequency_penalty": 0})
        outputs.add((await player.run("Pick a number.")).output)

    server = serve(lambda seen: call(seen.tools[0], response=7) if seen.step else "Seven, I think.")
    assert play(server, ask, model="anthropic/claude-opus-5-5", base_url=server.origin) == [("done", "")]
    assert outputs == {7}


def test_a_key_ends_with_its_stop_and_bad_requests_are_explained(serve, play):
    earlier = []

    async def ask(turn, client):
        for old in earlier[-1:]:
            with pytest.raises(openai.AuthenticationError, match="each stop"):
                await old.chat.completions.create(model="m", messages=HELLO)
        earlier.append(client)
        with pytest.raises(openai.NotFoundError, match="POST /v1/embeddings is not served"):
            await client.embeddings.create(model="m", input="Hello")
        for bad, said in (
            ({"n": 2}, "must be 1"),
            ({"max_tokens": -1}, "from 1 up"),
            ({"messages": ["Hello"]}, "lists of objects"),
            ({"api_base": "elsewhere"}, "'api_base' is not passed on"),
        ):
            with pytest.raises(openai.BadRequestError, match=said):
                await client.chat.completions.create(model="m", messages=HELLO, extra_body=bad)

    server = serve(lambda seen: "Hi")
    assert play(server, ask) == [("done", "")]
    assert len(earlier) > 1
    assert not server.requests


@pytest.mark.parametrize("stream", [False, True])
def test_a_slow_answer_outlasts_the_clients_patience(serve, play, monkeypatch, stream):
    monkeypatch.setattr(routes, "SECONDS_BETWEEN_SIGNS_OF_LIFE", 0.05)
    server = serve(in_order(Fault(503, headers={"Retry-After": "3"}), "Hi"))

    async def ask(turn, client):
        reply = await client.chat.completions.create(model="m", messages=HELLO, timeout=2, stream=stream)
        choice = [chunk async for chunk in reply][0].choices[0].delta if stream else reply.choices[0].message  # noqa: RUF015
        assert choice.content == "Hi"

    assert play(server, ask) == [("done", "")]


def test_a_blocking_client_is_told_what_to_do(serve, play, monkeypatch):
    monkeypatch.setattr(routes, "SECONDS_BETWEEN_SIGNS_OF_LIFE", 0.5)

    async def ask(turn, client):
        if turn.stop == 1:
            client.chat.completions.create(model="m", messages=HELLO)

    server = serve(lambda seen: "Hi")
    assert "asyncio.to_thread" in dict(play(server, ask, client=openai.OpenAI))["error"]
    assert not server.requests


def test_the_examples_pause_at_their_budget_and_resume_without_paying_twice(serve, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "examples/frameworks", tmp_path, dirs_exist_ok=True)
    server = serve(lambda seen: call("advance") if seen.results else call("get_inbox"))
    model = f'model = "openai/m"\nbase_url = "{server.base_url}"\nprice = {{ input = 0, output = 1000 }}'
    entrants = {
        name: f'agent = "{name}"\nmax_tokens = 50\n{model}'
        for name in ("openai_agents.py:SdkPlayer", "pydantic_player.py:PydanticPlayer")
    }
    # In a process of its own, where `agents` is the SDK and not this checkout's folder.
    words = ("--out", tmp_path / "run", "--backend", "local")
    paused = arena("run", write_tournament(tmp_path, entrants, top="seeds = 1\nbudget_usd = 0.1"), *words)
    assert paused.returncode == 3, paused.stderr
    assert 0 < api.status(tmp_path / "run")["cost_usd"].sum() <= 0.1
    resumed = arena("run", write_tournament(tmp_path, entrants, top="seeds = 1\nbudget_usd = 99"), *words)
    assert resumed.returncode == 0, resumed.stderr
    status = api.status(tmp_path / "run")
    assert status["lost_stops"].tolist() == [0, 0]
    assert status["requests"].sum() == 2 * status["stops"].sum() == len(server.requests)


def test_a_class_that_is_not_metered_costs_an_unknown_amount(tmp_path):
    entrants = {"own": 'agent = "agents.py:Own"', "idle": 'agent = "idle"'}
    agents = "class Own(Agent):\n    async def play(self, turn): ..."
    result = run_here(
        write_tournament(tmp_path, entrants, top="seeds = 1\nbudget_usd = 1", agents=agents), tmp_path / "run"
    )
    assert "own: it names no model, so its cost is unknown" in result.stderr
    assert {
        line.split()[0]: line.split()[-1]
        for line in result.stdout.splitlines()
        if line.endswith(("unknown", "$0.00"))
    } == {"own": "unknown", "idle": "$0.00"}
    assert "Spent: unknown" in arena_here("status", tmp_path / "run").stdout
