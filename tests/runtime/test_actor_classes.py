"""Classes as a Ray user or a notebook writes them, and who shares an actor with whom."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arena as api
from arena.agents import Agent
from arena.experiments.loading import load_tournament
from tests.commands import arena, query, run_here, write_games
from tests.model_server import ModelServer

GAME = "m3/prisoners-dilemma"
NOTEBOOK = """
import asyncio, json, os, sys, time
import psutil, ray
import arena
from arena.agents import LLMAgent, Reply

@ray.remote(num_cpus=0.25)
class Mine(LLMAgent):
    @classmethod
    def setup(cls, params):
        cls.checkpoint = params["checkpoint"]

    async def complete(self, request):
        began = time.time()
        await asyncio.sleep(0.02)
        held = ray.get_runtime_context().get_assigned_resources()
        listening = {c.laddr.ip for c in psutil.Process().net_connections() if c.status == "LISTEN"}
        facts = [self.checkpoint, os.getpid(), held, sorted(listening), began, time.time()]
        return Reply(json.dumps(facts))

async def cell():
    mine = {"name": "mine", "agent": Mine, "params": {"checkpoint": "big"}}
    mine |= {"replicas": 2, "max_concurrency": 3, "max_tries": 1}
    cup = {"games": [sys.argv[2]], "seeds": range(4), "entrants": [mine, {"name": "r", "agent": "random"}]}
    print(len(arena.run(cup, sys.argv[1])))

asyncio.run(cell())
"""
CHECKPOINTS = """
class Mine(Agent):
    def __init__(self, style="bold"):
        self.style = style

    @classmethod
    def setup(cls, checkpoint):
        cls.weights = checkpoint

    async def play(self, turn): ...

    def save(self):
        return [self.weights, self.style]
"""


def test_a_notebooks_decorated_class_plays_on_its_replicas_within_one_limit(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", NOTEBOOK, tmp_path / "run", GAME], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["2"]), done.stderr
    rows = query(tmp_path / "run", "SELECT match, json_extract(reply, '$.text') FROM model_calls")
    checkpoints, pids, resources, listening, began, ended = zip(
        *(json.loads(text) for _, text in rows), strict=True
    )
    assert (set(checkpoints), resources[0]) == ({"big"}, {"CPU": 0.25})
    assert {address.removeprefix("::ffff:") for address in listening[0]} == {"127.0.0.1"}
    homes = {(match, pid) for (match, _), pid in zip(rows, pids, strict=True)}
    assert sorted(sum(pid == own for _, own in homes) for pid in set(pids)) == [4, 4]
    assert max(sum(start <= now < end for start, end in zip(began, ended, strict=True)) for now in began) <= 3


def test_models_that_share_an_actor_each_keep_their_key(tmp_path):
    with ModelServer(lambda seen: "Thinking.") as server:
        keys = f'base_url = "{server.base_url}"\nmax_tries = 1\nmax_concurrency = 1'
        entrants = {f"m{n}": f'model = "openai/m{n}"\napi_key_env = "KEY_{n}"\n{keys}' for n in range(20)}
        file = write_games(
            tmp_path,
            ["m3/kuhn-poker"],
            entrants,
            'seeds = 1\nformat = "solo"\noptions = { "m3/kuhn-poker" = { rounds = 1 } }',
        )
        done = arena(
            "run", file, "--out", tmp_path / "run", env={f"KEY_{n}": f"key-of-m{n}" for n in range(20)}
        )
    assert done.returncode == 0, done.stderr
    sent = {(seen.body["model"], seen.headers["authorization"]) for seen in server.requests}
    assert sent == {(name, f"Bearer key-of-{name}") for name in entrants}


def test_only_entrants_that_run_no_code_of_the_users_share(tmp_path):
    from arena.tournaments.runtime.ray.placement import place_entrants

    entrants = {f"m{n}": 'model = "openai/m"' for n in range(5)}
    entrants["own"] = 'agent = "agents.py:Mine"\nparams = { checkpoint = "a" }\nreplicas = 2'
    cup = load_tournament(write_games(tmp_path, [GAME], entrants, agents=CHECKPOINTS))
    placements = place_entrants(list(cup.hosted.values()), cup.resources, cores=2, seats=64)
    names = [[spec.name for spec in placement.entrants] for placement in placements]
    assert names == [["m0", "m2", "m4"], ["m1", "m3"], ["own"], ["own"]]


@pytest.mark.parametrize(
    ("keys", "cores", "seats", "replicas"),
    [
        ("", 100, 10_000, 13),
        ("", 4, 10_000, 4),
        ("", 100, 64, 1),
        ("requests_per_minute = 600", 100, 10_000, 1),
    ],
)
def test_a_model_with_many_requests_in_flight_is_spread_over_actors(tmp_path, keys, cores, seats, replicas):
    from arena.tournaments.runtime.ray.placement import place_entrants

    entrants = {"big": f'model = "openai/m"\nmax_concurrency = 2500\n{keys}', "small": 'model = "openai/m"'}
    cup = load_tournament(write_games(tmp_path, [GAME], entrants))
    placements = place_entrants(list(cup.hosted.values()), cup.resources, cores, seats)
    parts = [
        [(spec.replica, spec.replicas) for spec in each.entrants if spec.name == "big"] for each in placements
    ]
    assert [part for part in parts if part] == [[(replica, replicas)] for replica in range(replicas)]
    assert all(each.is_shared for each in placements)


def test_one_class_serves_two_checkpoints_even_in_one_process(tmp_path):
    entrants = {
        "a": 'agent = "agents.py:Mine"\nparams = { checkpoint = "small" }',
        "b": 'agent = "agents.py:Mine"\nparams = { checkpoint = "large", style = "shy" }',
    }
    assert (
        run_here(write_games(tmp_path, [GAME], entrants, agents=CHECKPOINTS), tmp_path / "run").returncode
        == 0
    )
    states = query(
        tmp_path / "run", "SELECT DISTINCT entrant, state FROM agent_states JOIN seats USING (match, seat)"
    )
    assert sorted(states) == [("a", '["small","bold"]'), ("b", '["large","shy"]')]


@pytest.mark.parametrize(
    ("decorator", "keys", "problem"),
    [
        ("", "params = { chekpoint = 'a' }", "Did you mean 'checkpoint'"),
        ("", "", "can't be set up from them"),
        ("", "params = { checkpoint = 'a' }\nreplicas = 17", "share its max_concurrency"),
        (
            "import ray\n@ray.remote(max_restarts=3)",
            "params = { checkpoint = 'a' }",
            "sets max_restarts itself",
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, decorator, keys, problem):
    file = write_games(
        tmp_path, [GAME], {"a": f'agent = "agents.py:Mine"\n{keys}'}, agents=decorator + CHECKPOINTS
    )
    with pytest.raises(api.BadInput, match=problem):
        api.check(file, offline=True)


def cup_with(agent, seeds):
    return {
        "games": (GAME,),
        "seeds": seeds,
        "entrants": [{"name": "a", "agent": agent}, {"name": "b", "agent": "random"}],
    }


def class_that_notes(word):
    class Noting(Agent):
        async def play(self, turn): ...

        def save(self):
            return word

    return Noting


def test_a_class_that_is_defined_again_resumes_unless_it_has_changed(tmp_path):
    api.run(cup_with(class_that_notes("same"), 1), tmp_path / "run", backend="local")
    api.run(cup_with(class_that_notes("same"), np.arange(1, 3)), tmp_path / "run", backend="local")
    assert len(api.verify(tmp_path / "run").query("verified")) == 4
    with pytest.raises(api.BadInput, match=r"the code of .*Noting has changed"):
        api.run(cup_with(class_that_notes("other"), 3), tmp_path / "run", backend="local")
    with pytest.raises(api.BadInput, match="class, not an agent"):
        api.run(cup_with(class_that_notes("same")(), 1), tmp_path / "other")


def test_an_imported_class_is_shipped_with_its_files(tmp_path, monkeypatch):
    (tmp_path / "shipped_player.py").write_text(
        "from arena.agents import LLMAgent\nclass Mine(LLMAgent): ..."
    )
    monkeypatch.syspath_prepend(tmp_path)
    from shipped_player import Mine

    assert list(load_tournament(cup_with(Mine, 1)).hosted["a"].source.files) == ["shipped_player.py"]


@pytest.mark.extras
@pytest.mark.timeout(900)
def test_the_example_loads_real_weights_and_answers_in_batches(tmp_path):
    done = arena("run", Path(__file__).parents[2] / "examples/local_weights.toml", "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    assert {ending for (ending,) in query(tmp_path / "run", "SELECT ending FROM turns")} <= {
        "done",
        "gave_up",
    }
    assert query(tmp_path / "run", "SELECT min(output_tokens) > 0, max(estimated) FROM model_calls") == [
        (1, 0)
    ]


def test_a_setup_that_would_never_run_is_refused_before_play(tmp_path):
    class Late(Agent):
        @classmethod
        async def setup(cls): ...

        async def play(self, turn): ...

    class Unbound(Late):
        def setup(self): ...

    for agent in (Late, Unbound):
        with pytest.raises(api.BadInput, match="plain `def`, under @classmethod"):
            api.run({"games": ["m3/kuhn-poker"], "entrants": [{"name": "a", "agent": agent}]}, tmp_path)
