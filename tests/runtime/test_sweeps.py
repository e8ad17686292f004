"""Lists of values in an entrant's table: their cells, names and faults."""

import re

import pytest

import arena as api
from arena.experiments.loading import load_tournament
from arena.experiments.spartan.design import load_study
from arena.tournaments.config.tables import read_table
from arena.tournaments.schedule.stored import tournament_of
from arena.tournaments.store.reader import open_run
from tests.commands import arena_here, finished_run, model_keys, query, run_here, write_games
from tests.model_server import ModelServer, call

LONG = "You are a careful manager, who never spends more than the club earns."


def tournament(**keys):
    return {"games": ["cfo"], "entrants": [{"name": "m", "model": "openai/a"} | keys]}


def cells(**keys):
    return {each.name: each for each in read_table(tournament(**keys))[0].entrants}


def test_each_combination_is_an_entrant_that_is_named_for_its_values():
    found = cells(memory=["none", "plan"], temperature=(0, 0.7), model=["openai/a", "ollama/b:8b"], top_p=0.5)
    assert list(found) == [
        f"m+{model}+{temperature}+{memory}"
        for model in ("a", "b-8b")
        for temperature in ("t0", "t0.7")
        for memory in ("none", "plan")
    ]
    last = found["m+b-8b+t0.7+plan"]
    assert (last.model, last.temperature, last.top_p, last.memory) == ("ollama/b:8b", 0.7, 0.5, "plan")
    assert {each.family for each in found.values()} == {"m"}


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ({"top_p": [None, 0.9, 1.0]}, ["p-default", "p0.9", "p1"]),
        ({"reasoning_effort": ["", "none", "high"]}, ["effort-default", "effort-none", "effort-high"]),
        ({"instructions": ["", "Be bold!", "节省开支"]}, ["no-instructions", "be-bold", "节省开支"]),
        ({"instructions": [LONG, f"{LONG} Ever.", "?"]}, [r"you-are-a-careful-\w{4}"] * 2 + [r"\w{4}"]),
        ({"instructions": {"plain": "", "careful": LONG}}, ["plain", "careful"]),
        ({"playbook": ["", "/home/ann/v1.2.md", r"C:\ann\x.md"]}, ["no-playbook", "v1.2", "x"]),
        ({"model": ["openai//home/ann/q.gguf", "bedrock/arn:aws:bedrock:x:123:profile/p"]}, ["q.gguf", "p"]),
        ({"memory": ["none", "private/mine.py:Diary"]}, ["none", "Diary"]),
    ],
)
def test_a_label_is_short_and_holds_no_folder(keys, labels):
    assert re.fullmatch(" ".join(rf"m\+{label}" for label in labels), " ".join(cells(**keys)))


def test_an_empty_value_leaves_the_key_unset():
    (cell,) = cells(temperature=[""], reasoning_effort=[None], instructions=[None], playbook=[""]).values()
    assert (cell.temperature, cell.reasoning_effort, cell.instructions, cell.playbook) == (None, None, "", "")


def test_long_names_fit_and_stay_when_values_are_added():
    keys = {
        "name": "n" * 64,
        "model": [f"openai/{'long-' * 20}{end}" for end in "ab"],
        "temperature": [0.25, 1],
        "instructions": [LONG, f"{LONG} Ever."],
    }
    before = cells(**keys)
    after = cells(**keys | {key: [new, *keys[key]] for key, new in (("model", "a/b"), ("temperature", 2))})
    assert (len(before), len(after), max(map(len, after))) == (8, 18, 64)
    assert all(after[name] == cell for name, cell in before.items())
    assert all("+t0.25+" in name or "+t1+" in name for name in before)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"temperature": []}, "`temperature` lists no value"),
        ({"temperature": [1, 1.0]}, "`temperature` lists 1.0 twice"),
        ({"temperature": [0, -1]}, "key temperature: Input should be greater than or equal to 0, not -1"),
        ({"temperature": [0, "0.7"]}, "key temperature: drop the quotes"),
        ({"top_p": [[0.5]]}, "no list or table inside"),
        ({"model": ["openai/a", "azure/A"]}, "would both be called 'A'. Label them yourself"),
        ({"model": ["openai/a", ""]}, "give it a `model`"),
        ({"model": ["azure/a", "azure/b"], "deployment": "d"}, "a `deployment` serves one model"),
        ({"instructions": {"a+b": "Win."}}, "has the label 'a\\+b'"),
        ({"instructions": {"a": "Win.", "b": "Win."}}, "lists 'Win.' twice"),
        ({"instructions": ["a", 5]}, "key instructions: Input should be a valid string"),
        ({"memory": ["none", ""]}, "key memory: '' is neither a mode nor a class"),
        ({"temperature": [0, 1], "max_tokens": [1, 2]}, "key max_tokens: Input should be a valid integer"),
        ({"temperature": [0, 1], "labels": {"modle": "x"}}, "Did you mean 'model'"),
        ({"temperature": [0, 1], "tempo": 1}, "key tempo: no such key"),
    ],
)
def test_a_fault_is_reported_at_the_table_that_was_written(keys, message):
    first, second = (tournament(**own)["entrants"][0] for own in ({"name": "n", "top_p": [0.5, 1]}, keys))
    with pytest.raises(api.BadInput, match=f"^entrant 'm'.*{message}"):
        read_table(tournament() | {"entrants": [first, second]})


def test_too_many_cells_are_refused_without_being_spelt_out():
    words = [f"w{number}" for number in range(1000)]
    with pytest.raises(api.BadInput, match=r"1,000,000,000,000, counting each cell .* at most 500"):
        cells(model=words, temperature=range(1000), instructions=words, playbook=words)
    assert len(cells(model=words[:20], temperature=range(25))) == 500


def test_an_anchor_and_a_study_take_no_list(tmp_path):
    anchor = {"name": "a", "agent": "heuristic", "temperature": [0, 1]}
    with pytest.raises(api.BadInput, match="takes no 'temperature'"):
        load_tournament(tournament() | {"entrants": [anchor]})
    study = tmp_path / "study.toml"
    study.write_text('design = "rounds"\ngames = ["m3/auction"]\nlearner.model = ["a/a", "a/b"]')
    with pytest.raises(api.BadInput, match=r"learner\.model: give one value"):
        load_study(study)


def test_limits_and_a_price_that_each_cell_takes_are_pointed_out():
    def advice(**keys):
        return " ".join(load_tournament(tournament(**keys)).advice())

    assert not advice(temperature=[0, 1], price={"input": 1, "output": 1})
    said = advice(temperature=[0, 1, 2], budget_usd=1.5, max_concurrency=1)
    assert "its 3 cells has its own limits. Together they have budget_usd = 4.5, max_concurrency = 3." in said
    assert "one `price`" in advice(model=["openai/a", "openai/b"], price={"input": 1, "output": 1})


def test_a_stored_sweep_grows_verifies_and_forks(tmp_path):
    (tmp_path / "advice.md").write_text("Hold cash.")

    def write(temperatures):
        keys = model_keys(server, f'temperature = {temperatures}\nplaybook = ["", "advice.md"]')
        return write_games(tmp_path, ["cfo"], {"m": keys}, "seeds = 1\noptions.cfo.months = 3")

    with ModelServer(lambda seen: call("advance")) as server:
        run = finished_run(write([1]), tmp_path / "run")
        server.requests.clear()
        finished_run(write([0, 1]), run)
        sent = {(seen.body["temperature"], "Hold cash." in seen.system) for seen in server.requests}
        assert sent == {(0, False), (0, True)}
        assert "is gone" in run_here(write([0]), run).stderr
        assert arena_here("verify", run).returncode == 0
        with open_run(run) as stored:
            cell = tournament_of(stored).entrants["m+t0+advice"]
        assert (cell.playbook, cell.labels) == ("Hold cash.", {"temperature": "t0", "playbook": "advice"})

        server.requests.clear()
        match = query(run, "SELECT name FROM matches")[0][0]
        words = "--stop", 2, "--seat", 0, "--entrant", cell.name, "--out", tmp_path / "fork"
        forked = arena_here("fork", run, match, *words, "--backend", "local")
        assert forked.returncode == 0, forked.stderr
        assert {(seen.body["temperature"], "Hold cash." in seen.system) for seen in server.requests} == {
            (0, True)
        }
