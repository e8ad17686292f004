"""The flex tier halves the price, its queue costs no stop, and a run can go on at another tier."""

import asyncio
import json

import pytest

import arena as api
from arena.agents import Request
from arena.agents.errors import Paused
from arena.agents.models.preflight import check_settings
from arena.agents.models.settings import ModelSettings
from arena.engine import BadInput
from tests.commands import arena_here, finished_run, model_keys, query, run_here, write_games
from tests.model_server import Answer, Call, Fault
from tests.models.harness import HELLO, Ledger, Seat, settings_for

LOOK = Request(HELLO.messages, [{"type": "function", "function": {"name": "look", "parameters": {}}}])
USAGE = 1_000, 0, 1_000
# A thousand tokens each way cost this much at gpt-5.4's standard tier.
STANDARD_USD = 0.0175
PRICE = {"input": 2.5, "output": 15, "flex": 0.5}
NO_ROOM = Fault(429, body={"error": {"message": "Resource unavailable.", "code": "resource_unavailable"}})
# For each provider with tiers: where a request names its tier, and a model that has them if the usual lacks.
WITH_TIERS = {
    **dict.fromkeys(
        ("openai", "responses", "azure responses", "openrouter"), (lambda seen: seen.body["service_tier"], {})
    ),
    "azure": (lambda seen: seen.body["service_tier"], {"model": "azure/gpt-5.4"}),
    "gemini": (lambda seen: seen.body["serviceTier"], {}),
    "vertex": (lambda seen: seen.headers["x-vertex-ai-llm-shared-request-type"], {}),
    "bedrock": (
        lambda seen: seen.body["serviceTier"]["type"],
        {"model": "bedrock/us.amazon.nova-2-lite-v1:0"},
    ),
}


def served(seen):
    return Answer("Hi", usage=USAGE, tier=seen.body.get("service_tier", "default"))


def flex_seat(server, budget=1, **keys):
    settings = settings_for(server, **{"model": "openai/gpt-5.4", "service_tier": "flex"} | keys)
    return Seat(settings.model_copy(update={"max_tokens": 1_000}), ledger=Ledger(budget=budget))


def tiers_asked(server):
    return [seen.body.get("service_tier") for seen in server.requests]


@pytest.mark.parametrize("keys", [{}, {"price": PRICE}])
def test_a_server_of_ones_own_that_names_no_tier_is_not_taken_to_have_halved_its_price(serve, keys):
    seat = flex_seat(serve(lambda seen: Answer("Hi", usage=USAGE)), **keys)
    seat.ask(LOOK)
    assert [exchange.cost_usd for exchange in seat.ledger.exchanges] == pytest.approx([STANDARD_USD])
    assert any("priced at the standard tier" in text for text in seat.ledger.warnings)


@pytest.mark.parametrize("provider", WITH_TIERS, indirect=True)
def test_no_provider_gets_the_flex_price_for_a_reply_that_names_no_tier(provider):
    keys = WITH_TIERS[provider.name][1] | {"price": PRICE}
    _, settings = provider(Answer("Hi", usage=USAGE), service_tier="flex", max_tokens=5_000, **keys)
    Seat(settings, ledger=(ledger := Ledger(budget=100))).ask(LOOK)
    assert [exchange.cost_usd for exchange in ledger.exchanges] == pytest.approx([STANDARD_USD])


@pytest.mark.parametrize("provider", WITH_TIERS, indirect=True)
def test_each_provider_is_asked_in_its_own_way_and_the_tier_that_served_sets_the_price(provider):
    tier_in, keys = WITH_TIERS[provider.name]
    answers = [Answer("Hi", usage=USAGE, tier=tier) for tier in ("flex", "default")]
    # OpenRouter reports its own costs, and the catalogue has no flex price for it.
    keys = keys | ({"price": PRICE} if provider.name == "openrouter" else {})
    server, settings = provider(*answers, service_tier="flex", max_tokens=5_000, **keys)
    check_settings(settings, needs_price=True, own_client=False)
    ledger = Ledger(budget=100)
    for _ in answers:
        Seat(settings, ledger=ledger).ask(LOOK)
    assert list(map(tier_in, server.requests)) == ["flex", "flex"]
    flex, standard = (exchange.cost_usd for exchange in ledger.exchanges)
    assert flex == pytest.approx(standard / 2, rel=0.01)
    assert min(ledger.reserved) >= standard > 0
    assert [text for text in ledger.warnings if "tier" in text] == [
        "A request for the flex tier was served at 'default', and costs that tier's price."
    ]
    if provider.name in ("gemini", "vertex"):
        assert 900 <= int(server.requests[0].headers["x-server-timeout"]) < settings.request_timeout


def test_any_provider_takes_the_standard_tier(provider):
    server, settings = provider(Answer("Hi"), service_tier="standard")
    check_settings(settings, needs_price=False, own_client=False)
    assert Seat(settings).ask(LOOK).text == "Hi"
    assert "flex" not in json.dumps([server.requests[0].body, server.requests[0].headers])


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"model": "anthropic/claude-sonnet-4-6"}, "has no flex tier at anthropic"),
        ({"model": "vertex_ai/claude-sonnet-4-6"}, "has no flex tier at vertex_ai"),
        ({"model": "ollama/qwen3"}, "has no flex tier at ollama"),
        ({"model": "bedrock/us.anthropic.claude-sonnet-4-6"}, "lists no flex tier"),
        ({"model": "openai/gpt-4.1"}, "lists no flex tier"),
        ({"model": "vertex_ai/gemini-3.5-flash"}, "VERTEXAI_LOCATION=global"),
        ({"extra_body": {"service_tier": "flex"}}, "remove service_tier from extra_body"),
        ({"service_tier": None, "fallback_seconds": 60}, "fallback_seconds needs service_tier"),
        ({"price": {"input": 1, "output": 4}, "fallback_seconds": 60}, "flex = 0.5"),
    ],
)
def test_a_tier_that_cannot_be_had_is_refused_before_anything_is_sent(monkeypatch, keys, complaint):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "made-up")
    monkeypatch.setenv("VERTEXAI_LOCATION", "europe-west4")
    settings = ModelSettings(**{"model": "openai/gpt-5.4", "service_tier": "flex"} | keys)
    with pytest.raises(BadInput, match=complaint):
        check_settings(settings, needs_price=False, own_client=False)


def test_a_request_that_is_refused_or_dropped_is_sent_again_at_flex_and_paid_for_once(serve):
    faults = NO_ROOM, Fault(408), Fault(503), Fault(drop=True)
    server = serve(*faults, Answer("Hi", usage=USAGE, tier="flex"))
    seat = flex_seat(server)
    assert seat.ask().text == "Hi"
    assert (tiers_asked(server), len(seat.ledger.releases)) == (["flex"] * 5, 4)
    assert seat.ledger.spent == pytest.approx(STANDARD_USD / 2)


def test_want_of_room_does_not_lower_the_concurrency(serve):
    async def model(seen):
        if server.request_count == 1:
            return NO_ROOM
        await asyncio.sleep(0.1)
        return served(seen)

    async def one_and_then_eight():
        await seat.complete(HELLO)
        await asyncio.gather(*(seat.complete(HELLO) for _ in range(8)))

    server = serve(model)
    seat = flex_seat(server, max_concurrency=8)
    seat.run(one_and_then_eight())
    assert server.most_in_flight == 8


def test_time_in_the_queue_of_a_dropped_request_is_no_outage(serve):
    def seat(tier):
        server = serve(Fault(503), Fault(503), Fault(503), "Hi", latency=0.1)
        return flex_seat(server, service_tier=tier, outage_seconds=0.05)

    assert seat("flex").ask().text == "Hi"
    with pytest.raises(Paused, match="outage"):
        seat("standard").ask()


def test_unasked_it_pauses_and_never_pays_the_standard_price(serve):
    server = serve(NO_ROOM)
    seat = flex_seat(server, outage_seconds=0.02)
    with pytest.raises(Paused, match='set fallback_seconds, or set service_tier = "standard"'):
        seat.ask()
    assert (set(tiers_asked(server)), seat.ledger.spent) == ({"flex"}, 0)


@pytest.mark.parametrize("keys", [{}, {"price": PRICE}])
def test_a_fallback_is_for_one_request_and_is_billed_at_the_standard_price(serve, keys):
    def model(seen):
        is_full = seen.body["service_tier"] == "flex" and "default" not in tiers_asked(server)
        return NO_ROOM if is_full else served(seen)

    async def twice():
        return [await seat.complete(HELLO) for _ in range(2)]

    server = serve(model)
    seat = flex_seat(server, fallback_seconds=0.5, backoff_seconds=0.2, **keys)
    seat.run(twice())
    assert tiers_asked(server)[-4:] == ["flex", "flex", "default", "flex"]
    assert [each.cost_usd for each in seat.ledger.exchanges] == pytest.approx(
        [STANDARD_USD, STANDARD_USD / 2]
    )
    assert seat.ledger.exchanges[0].request == HELLO
    assert "sent at the standard tier" in seat.ledger.warnings[0]


def player(seen):
    return Answer(calls=[Call("choose", {"action": "defect"})], usage=USAGE, tier=served(seen).tier)


def cup(folder, server, keys, seeds="[1]"):
    price = "price = { input = 2.5, output = 15, flex = 0.5 }"
    entrants = {"m": model_keys(server, f"{price}\n{keys}"), "dice": 'agent = "random"'}
    top = f'seeds = {seeds}\noptions."m3/prisoners-dilemma".rounds = 2'
    return write_games(folder, ["m3/prisoners-dilemma"], entrants, top)


@pytest.mark.parametrize(("tier", "ending"), [("flex", "done"), ("standard", "timeout")])
def test_a_queue_that_is_longer_than_stop_timeout_loses_no_stop(serve, tmp_path, tier, ending):
    server = serve(player, latency=0.4)
    keys = f'service_tier = "{tier}"\nstop_timeout = 0.3\nmax_concurrency = 1'
    run = finished_run(cup(tmp_path, server, keys), tmp_path / "run")
    assert query(run, "SELECT DISTINCT ending FROM turns") == [(ending,)]


@pytest.mark.parametrize("begun_with", ['service_tier = "flex"', 'extra_body = { service_tier = "flex" }'])
def test_a_run_goes_on_at_another_tier_and_pays_for_no_reply_twice(serve, tmp_path, begun_with):
    def model(seen):
        return NO_ROOM if seen.body["service_tier"] == "flex" and server.request_count > 1 else player(seen)

    server, run = serve(model), tmp_path / "run"
    for _ in range(2):
        assert run_here(cup(tmp_path, server, f"{begun_with}\noutage_seconds = 0"), run).returncode == 3
    finished_run(cup(tmp_path, server, 'service_tier = "standard"'), run)
    calls, ((stops,),) = api.export(run, "model_calls"), query(run, "SELECT count(*) FROM turns")
    assert calls["service_tier"].value_counts().to_dict() == {"flex": 1, "default": stops - 1}
    assert calls["cost_usd"].sum() == pytest.approx((stops - 0.5) * STANDARD_USD)
    assert arena_here("verify", run).returncode == 0


def test_runs_at_two_tiers_pool_as_one_entrant_and_the_estimate_is_at_each_tiers_price(serve, tmp_path):
    server, runs, quotes = serve(player), [], []
    for seed, keys in enumerate(['service_tier = "flex"', ""]):
        file = cup(tmp_path / str(seed), server, keys, f"[{seed}]")
        runs.append(finished_run(file, tmp_path / str(seed) / "run"))
        quotes.append([api.check(file, offline=each)["cost_usd_high"].item() for each in (True, False)])
    assert sorted(api.rate(*runs)["entrant"]) == ["dice", "m"]
    assert quotes[0] == pytest.approx([usd / 2 for usd in quotes[1]], rel=0.05)


def test_the_estimate_is_not_halved_for_a_server_that_names_no_tier(serve, tmp_path):
    server = serve(lambda seen: Answer(calls=[Call("choose", {"action": "defect"})], usage=USAGE))
    flex, standard = (
        api.check(cup(tmp_path / str(at), server, keys))["cost_usd_high"].item()
        for at, keys in enumerate(['service_tier = "flex"', ""])
    )
    assert flex == pytest.approx(standard, rel=0.05)
