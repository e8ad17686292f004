"""A run as Inspect AI's logs, read back with Inspect's own reader."""

import asyncio
import json
import math
import shutil
import sys
import weakref
import zipfile

import pytest
from inspect_ai.log import edit_score, list_eval_logs, read_eval_log, write_eval_log
from inspect_ai.scorer import ScoreEdit

import arena
from arena.engine.errors import BadInput
from arena.inspect_logs import exporting, writing
from tests.commands import arena_here, finished_run, model_keys, query, write_games
from tests.model_server import Answer, Call, Fault, ModelServer, call, is_control
from tests.outside.entrants import serving, write_program
from tests.outside.people import Person, running
from tests.outside.sandbox import needs_sandbox
from tests.outside.test_services import Scripted
from tests.promises.test_stored_runs import PAUSED, STORED, unpacked
from tests.ratings.stored_runs import StoredRun

KEY = "a-key-that-stays-at-home"
PRICE = "price = { input = 1.0, cached_input = 0.1, output = 4.0 }\n"
MONTHS = "seeds = 1\noptions.cfo.months = 3\n"
AGENTS = """
import os

class Plain(Agent):
    async def play(self, turn):
        if turn.stop == 2:
            raise RuntimeError("no route to db.internal.example")
        await turn.call("verify_cash")
        await turn.call("close_books")

class Leaky(Agent):
    said = []

    async def play(self, turn):
        secrets = f"{os.environ['HOME_PASS']} {turn.settings.base_url} http://10.1.2.3:80/x"
        self.said = [*self.said, {"role": "user", "content": f"Stop {turn.stop} {secrets}"}]
        reply = await turn.ask(Request(self.said))
        self.said.append(reply.to_message())
        await turn.call("close_books")
"""


def careful(seen):
    usage = (1000, 400, 50)
    if not seen.tools:
        return Answer("attachment://advice", usage=usage)
    if seen.results:
        return Answer("Closing.", [Call("close_books")], thinking="All is well.", usage=usage)
    return Answer(calls=[Call("verify_cash"), Call("no_such_tool")], thinking="Look first.", usage=usage)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inspect")
    with ModelServer(careful) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME_PASS", KEY)
        keys = model_keys(server, f'{PRICE}api_key_env = "HOME_PASS"\n')
        entrants = {
            "model": keys,
            "plain": 'agent = "agents.py:Plain"',
            "leaky": f'agent = "agents.py:Leaky"\n{keys}',
            "dice": 'agent = "random"',
        }
        file = write_games(
            folder, ["cfo"], entrants, "seeds = 2\nsalt = true\noptions.cfo.months = 3", AGENTS
        )
        yield finished_run(file, folder / "run")


@pytest.fixture(scope="module")
def logs(run):
    return exported(run, run.parent / "logs")


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "run")


@pytest.fixture
def small(tmp_path):
    with StoredRun(tmp_path / "run") as run:
        run.match([("a", 1.5), ("house-1", 2)], game="m3/ultimatum")
    return run.folder


def read(paths):
    logs = [read_eval_log(path, resolve_attachments=True) for path in paths]
    return {log.eval.metadata["entrant"]: log for log in logs}


def exported(run, to):
    return read(arena.export_inspect(run, to).paths)


def events(sample, kind):
    return [event for event in sample.events if event.event == kind]


def mean(log, score=0):
    return log.results.scores[score].metrics["mean"].value


def check_ledger(usages, ledger):
    """Check that these usages add up to these rows of `model_calls`."""
    names = "input_tokens", "input_tokens_cache_read", "input_tokens_cache_write", "output_tokens"
    fresh, cached, written, output = (sum(getattr(each, name) or 0 for each in usages) for name in names)
    wanted = ledger[["input_tokens", "cached_tokens", "output_tokens"]].sum().tolist()
    assert [fresh + cached + written, cached, output] == wanted
    assert sum(each.total_tokens for each in usages) == wanted[0] + wanted[2]
    assert sum(each.total_cost or 0 for each in usages) == pytest.approx(ledger["cost_usd"].sum())


def test_each_entrant_has_a_log_with_its_model_its_scores_and_their_mean(run, logs):
    models = {
        "model": "openai/scripted",
        "leaky": "openai/scripted",
        "plain": "none/plain",
        "dice": "none/dice",
    }
    assert {name: log.eval.model for name, log in logs.items()} == models
    assert len({info.task_id for info in list_eval_logs(str(run.parent / "logs"))}) == 4
    for name, results in arena.export(run, "results").groupby("entrant"):
        log = logs[name]
        assert log.eval.tags == [name]
        assert (log.status, log.eval.task, log.eval.task_args["months"]) == ("success", "cfo", 3)
        found = [[s.metadata["match"], s.metadata["seat"], s.scores["score"].value] for s in log.samples]
        assert sorted(found) == sorted(results[["match", "seat", "score"]].values.tolist())
        assert mean(log) == pytest.approx(results["score"].mean())


def test_tokens_and_cost_are_the_ledgers_in_the_log_in_each_sample_and_in_its_events(run, logs):
    ledger = arena.export(run, "model_calls").query("entrant == 'model'")
    assert len(ledger) == 12
    check_ledger(logs["model"].stats.model_usage.values(), ledger)
    for sample in logs["model"].samples:
        own = ledger[ledger["match"] == sample.metadata["match"]]
        check_ledger(sample.model_usage.values(), own)
        check_ledger([event.output.usage for event in events(sample, "model")], own)


def test_messages_hold_the_reasoning_the_calls_and_every_result_with_the_rules_once(run, logs):
    sample = logs["model"].samples[0]
    stop = ["user", "assistant", "tool", "tool", "assistant", "tool"]
    assert [message.role for message in sample.messages] == ["system", *stop * 3]
    assert [message.metadata["stop"] for message in sample.messages] == [1] * 7 + [2] * 6 + [3] * 6
    replies = [message for message in sample.messages if message.role == "assistant"]
    assert [each.content[0].reasoning for each in replies] == ["Look first.", "All is well."] * 3
    assert [each.text for each in replies] == ["", "Closing."] * 3
    asked = [(call.id, call.function) for each in replies for call in each.tool_calls]
    results = [message for message in sample.messages if message.role == "tool"]
    assert [(each.tool_call_id, each.function) for each in results] == asked
    assert [(each.id, each.function) for each in events(sample, "tool")] == asked
    calls = arena.export(run, "calls").query("match == @sample.metadata['match']")
    stored = [[tool, reply.strip(), ok] for tool, reply, ok in calls[["tool", "reply", "ok"]].values]
    assert [[each.function, each.text.strip(), not each.error] for each in results] == stored
    assert [[e.function, e.result.strip(), not e.error] for e in events(sample, "tool")] == stored


def test_a_stop_is_a_span_whose_requests_are_whole(logs):
    sample = logs["model"].samples[0]
    own = [event for event in sample.events if event.span_id == "stop-2"]
    assert [event.event for event in own] == ["model", "tool", "tool", "model", "tool"]
    assert [message.role for message in own[3].input] == ["system", "user", "assistant", "tool", "tool"]
    assert "close_books" in [tool.name for tool in own[3].tools]


def test_times_sort_as_text_which_is_how_inspect_view_orders_stops(logs):
    times = [event["timestamp"] for event in logs["model"].samples[0].model_dump(mode="json")["events"]]
    assert times == sorted(times)
    assert len(set(map(len, times))) == 1


def test_a_class_without_a_model_shows_its_briefings_its_calls_and_its_lost_stop(logs):
    sample = logs["plain"].samples[0]
    stop = ["user", "assistant", "tool", "assistant", "tool"]
    assert [message.role for message in sample.messages] == [*stop, "user", *stop]
    assert [(e.span_id, e.error.message) for e in events(sample, "error")] == [
        ("stop-2", "The stop was lost: error.")
    ]
    assert (sample.metadata["lost_stops"], mean(logs["plain"], 1), sample.error) == ([2], 1, None)


def test_a_conversation_that_lasts_the_match_is_told_once_and_word_for_word(logs):
    messages = logs["leaky"].samples[0].messages
    assert [message.text for message in messages[1::2]] == ["attachment://advice"] * 3
    assert [each.text for each in messages[::2]] == [f"Stop {n}{' (withheld)' * 3}" for n in (1, 2, 3)]


def test_no_log_holds_a_key_an_address_a_folder_the_salt_or_a_salted_seed(run, logs):
    assert KEY in str(query(run, "SELECT body FROM texts"))
    ((salt,),) = query(run, "SELECT value FROM meta WHERE key = 'salt'")
    deals = [str(deal) for (deal,) in query(run, "SELECT deal_seed FROM matches")]
    for log in logs.values():
        with zipfile.ZipFile(log.location) as archive:
            text = "".join(archive.read(member).decode() for member in archive.infolist())
        assert log.samples[0].id in text
        for secret in (KEY, "127.0.0.1", "internal.example", str(run.parent), "arena-inspect", *deals):
            assert secret not in text
        assert json.loads(salt) not in text


def test_a_stand_in_key_and_a_positions_small_seed_garble_nothing(small, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ultimatum")
    query(small, "UPDATE matches SET deal_seed = 3")
    assert exported(small, tmp_path / "logs")["a"].samples[0].input == "m3/ultimatum, seed 1, seat 0"


def test_embeddings_given_up_requests_and_cached_replies_are_counted_but_are_no_talk(copy, tmp_path):
    chosen = "UPDATE model_calls SET {} WHERE entrant = 'model' AND stop = {}"
    query(copy, chosen.format("embedding = 1, model = 'vectors'", 1))
    query(copy, chosen.format("sent = json_object('dropped', 1)", 2))
    query(copy, chosen.format("from_cache = 1, cost_usd = 0", 3))
    log = exported(copy, tmp_path / "logs")["model"]
    assert log.stats.model_usage.keys() == {"vectors", "openai/scripted"}
    check_ledger(
        log.stats.model_usage.values(), arena.export(copy, "model_calls").query("entrant == 'model'")
    )
    found = [
        (e.role, bool(e.error), e.cache, bool(e.output.choices)) for e in events(log.samples[0], "model")
    ]
    assert found[::2] == [
        ("embedding", False, None, False),
        (None, True, None, False),
        (None, False, "read", True),
    ]
    assert [each.metadata["stop"] for each in log.samples[0].messages if each.source == "generate"] == [3, 3]


def test_the_rounds_of_an_exchange_are_one_conversation_inside_their_season(tmp_path):
    top = "seeds = 1\noptions.football-league.seasons = 2"
    with ModelServer(lambda seen: call("advance")) as server:
        entrants = {"model": model_keys(server), "dice": 'agent = "random"'}
        run = finished_run(write_games(tmp_path, ["football-league"], entrants, top), tmp_path / "run")
    result = arena.export_inspect(run, tmp_path / "logs")
    assert result.notes == ["The costs leave out the requests of 'model' that have no known price."]
    (sample,) = read(result.paths)["model"].samples
    roles, ledger = [message.role for message in sample.messages], arena.export(run, "model_calls")
    assert roles.count("user") == len(arena.export(run, "transcripts")) < len(ledger)
    assert roles.count("assistant") == roles.count("tool") == len(ledger)
    assert [each.metadata["stop"] for each in sample.messages if each.role == "assistant"] == [
        *ledger["stop"]
    ]
    seasons = {span.id: span.parent_id for span in events(sample, "span_begin") if span.parent_id}
    assert seasons == {
        f"stop-{stop}": f"season-{season}" for stop, season in ledger[["stop", "season"]].values
    }


def test_a_rejected_request_is_an_error_with_no_reply_and_none_of_the_providers_words(tmp_path):
    briefings = {}

    def model(seen):
        if is_control(seen):
            return "OK"
        briefings.setdefault(seen.briefing, len(briefings) + 1)
        return (
            Fault(400, "Ask gateway.corp.example") if briefings[seen.briefing] == 2 else call("close_books")
        )

    with ModelServer(model) as server:
        file = write_games(tmp_path, ["cfo"], {"model": model_keys(server, PRICE)}, MONTHS)
        run = finished_run(file, tmp_path / "run")
    (sample,) = exported(run, tmp_path / "logs")["model"].samples
    assert "The provider refused this prompt." in [event.error for event in events(sample, "model")]
    assert [each.role for each in sample.messages if each.metadata["stop"] == 2] == ["user"]
    assert "corp.example" not in sample.model_dump_json()
    check_ledger(sample.model_usage.values(), arena.export(run, "model_calls"))


def check_three_stops(log, tool):
    (sample,) = log.samples
    assert [message.role for message in sample.messages] == ["user", "assistant", "tool"] * 3
    assert [event.function for event in events(sample, "tool")] == [tool] * 3
    assert "127.0.0.1" not in log.model_dump_json()
    return sample


@needs_sandbox
def test_a_program_is_exported_without_its_seats_address_or_what_it_printed(tmp_path):
    code = """
        print("for its owner")
        call("append_note", text=os.environ["ARENA_MCP_URL"]) if "Your notes" not in sys.stdin.read() else 0
        call("close_books")
    """
    run = finished_run(write_program(tmp_path, code), tmp_path / "run")
    log = exported(run, tmp_path / "logs")["mine"]
    calls = events(log.samples[0], "tool")
    assert (calls[0].arguments, calls[-1].function) == ({"text": "(withheld)"}, "close_books")
    assert log.eval.metadata["settings"]["agent"] == "(a program)"
    assert "for its owner" not in log.model_dump_json()


def test_a_service_is_exported_without_its_address(tmp_path):
    with serving(Scripted()) as url:
        run = finished_run(
            write_games(tmp_path, ["cfo"], {"mine": f'url = "{url}"'}, MONTHS), tmp_path / "run"
        )
    check_three_stops(exported(run, tmp_path / "logs")["mine"], "advance")


def test_a_person_is_exported(tmp_path):
    file = write_games(tmp_path, ["cfo"], {"ann": 'agent = "human"'}, MONTHS)
    with running(file, tmp_path / "run") as (desks, ratings):
        score = Person(desks.get(timeout=60)[1]).play_out()["ending"]["score"]
        ratings.result()
    log = exported(tmp_path / "run", tmp_path / "logs")["ann"]
    assert check_three_stops(log, "advance").scores["score"].value == score


def test_a_fork_holds_only_the_stops_that_it_played(run, logs, tmp_path):
    match = logs["plain"].samples[0].metadata["match"]
    result = arena_here("fork", run, match, "--stop", 3, "--out", tmp_path / "fork", "--backend", "local")
    assert result.returncode == 0, result.stderr
    (sample,) = exported(tmp_path / "fork", tmp_path / "logs")["plain"].samples
    assert [span.id for span in events(sample, "span_begin")] == ["stop-3"]
    assert (sample.metadata["forked_from"], sample.metadata["lost_stops"]) == (
        {"match": match, "stop": 3},
        [],
    )


def test_seats_without_a_score_stay_out_of_the_mean_and_the_notes_say_which(tmp_path):
    with StoredRun(tmp_path / "run") as run:
        run.match([("a", 3.0)], game="g")
        run.match([("a", 0.0, {"status": "void", "details": '{"reason": "It broke."}'})], game="g")
        run.match([("a", 9.0, {"status": "withdrawn"})], game="g")
        run.match([("a", None), ("b", None)], game="g", status="paused")
        run.insert("meta", key="matches", value="6")
    result = arena_here("export", run.folder, "inspect", "--to", tmp_path / "logs")
    logs = read(result.stdout.splitlines())
    assert [each.scores["score"].reason for each in logs["a"].samples] == [
        None,
        "void",
        "withdrawn",
        "unfinished",
    ]
    assert (mean(logs["a"]), logs["a"].results.scores[0].scored_samples, logs["a"].status) == (
        3,
        1,
        "cancelled",
    )
    assert logs["a"].samples[1].error.message == "The match is void. It broke."
    assert math.isnan(mean(logs["b"]))
    ends = [line.rpartition(": ")[2] for line in result.stderr.splitlines()]
    assert ends == ["2 matches of 6.", "'g-4'.", "'g-2'.", "'g-3'."]


EARLIER = [
    *(path for path in STORED if path.parts[-2:] in {("format-1", "games"), ("format-2", "cfo")}),
    *(path for path in PAUSED if path.parts[-2:] == ("release-1", "football")),
]


@pytest.mark.parametrize("stored", EARLIER, ids=lambda path: "/".join(path.parts[-2:]))
def test_a_run_of_an_earlier_format_is_exported_with_its_whole_ledger(stored, tmp_path):
    run = unpacked(stored, tmp_path)
    logs = [read_eval_log(path) for path in arena.export_inspect(run, tmp_path / "logs").paths]
    ledger = arena.export(run, "model_calls")
    check_ledger([usage for log in logs for usage in log.stats.model_usage.values()], ledger)
    assert sum(len(events(sample, "model")) for log in logs for sample in log.samples) == len(ledger) > 0


def test_hostile_names_stay_names_inside_the_folder(tmp_path):
    names = ["../../up", "A", "a", "s3://x?y*", "<img src=x>\x1b[2J\u202e", "名" * 64]
    with StoredRun(tmp_path / "run") as run:
        run.match([(name, 1.0) for name in names], game="g")
    logs = exported(run.folder, tmp_path / "a [b]" / "logs")
    assert sorted(logs) == sorted(names)
    assert len({path.name.lower() for path in (tmp_path / "a [b]" / "logs").glob("*.eval")}) == len(names)
    assert all(f"{log.eval.model}{log.eval.tags[0]}".isprintable() for log in logs.values())


def test_odd_messages_and_arguments_are_written(copy, tmp_path):
    deep = '{"a":' * 400 + "1" + "}" * 400
    query(copy, "UPDATE calls SET arguments = iif(step = 0, ?, '\"no object\"')", deep)
    parts = [{"type": "text", "text": "half \ud83d"}, {"type": "image_url", "image_url": {"url": "x"}}]
    query(copy, "UPDATE texts SET body = ? WHERE body LIKE '%\"system\"%'", json.dumps({"content": parts}))
    query(copy, 'UPDATE texts SET body = \'[{"name": "t", "parameters": 3}]\' WHERE body LIKE \'[{%\'')
    logs = exported(copy, tmp_path / "logs")
    assert logs["model"].samples[0].messages[0].text == "half ?\n\n(image_url)"
    assert [tool.name for tool in events(logs["model"].samples[0], "model")[0].tools] == ["t"]
    assert "no object" in logs["plain"].samples[0].messages[3].tool_calls[0].parse_error


def test_a_long_log_is_written_without_holding_its_samples(tmp_path, monkeypatch):
    with StoredRun(tmp_path / "run") as run:
        for score in range(8):
            run.match([("a", score)], game="g")
    made, held, seat_sample = [], [], exporting.seat_sample

    def watched(*arguments):
        held.append(sum(each() is not None for each in made))
        made.append(weakref.ref(sample := seat_sample(*arguments)))
        return sample

    monkeypatch.setattr(writing, "_EVENTS_A_SHARD", 4)
    monkeypatch.setattr(exporting, "seat_sample", watched)
    log = exported(run.folder, tmp_path / "logs")["a"]
    assert [sample.scores["score"].value for sample in log.samples] == list(range(8))
    assert max(held) <= 2


def test_an_export_replaces_its_own_log_and_keeps_one_that_was_edited(small, tmp_path):
    (path,) = arena.export_inspect(small, to := tmp_path / "logs").paths
    (theirs := to / "theirs.eval").write_text("mine")
    query(small, "UPDATE seats SET score = 7")
    log = exported(small, to)["a"]
    assert mean(log) == 7
    assert (set(to.glob("*.eval")), theirs.read_text()) == ({path, theirs}, "mine")

    edit_score(log, log.samples[0].id, "score", ScoreEdit(value=2))
    write_eval_log(log, path)
    with pytest.raises(BadInput, match="is in the way, and is not as an export left it"):
        arena.export_inspect(small, to)
    assert mean(read_eval_log(path)) == 2


def test_two_runs_share_a_folder_even_from_inside_an_event_loop(small, tmp_path):
    async def export(run):
        return arena.export_inspect(run, tmp_path / "logs").paths

    other = shutil.copytree(small, tmp_path / "other" / "run")
    assert asyncio.run(export(small)) != asyncio.run(export(other))
    assert len(list_eval_logs(str(tmp_path / "logs"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Name a folder"),
        (["--to", "logs", "--format", "csv"], "Leave out --format"),
        (["--to", "run/run.sqlite"], "run/run.sqlite is not a folder"),
        (["--to", "run/run.sqlite/logs"], "Not a directory"),
    ],
)
def test_bad_options_are_named(small, monkeypatch, words, message):
    monkeypatch.chdir(small.parent)
    result = arena_here("export", small, "inspect", *words)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert len(arena.export(small, "results")) == 2


def test_an_empty_run_a_missing_extra_and_the_wrong_function_are_explained(small, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match=r"arena\.export_inspect"):
        arena.export(small, "inspect")
    query(small, "DELETE FROM matches")
    with pytest.raises(BadInput, match="nothing to export"):
        arena.export_inspect(small, tmp_path / "logs")
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    with pytest.raises(BadInput, match=r"pip install 'touchline-arena\[inspect\]'"):
        arena.export_inspect(small, tmp_path / "logs")
    assert not (tmp_path / "logs").exists()
