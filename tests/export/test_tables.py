"""Each table's rows, in each format."""

import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from arena.agents.models.messages import Reply, Request
from arena.agents.models.stored_calls import split_request
from arena.engine.errors import BadInput
from arena.tables import export, write_table, writers
from arena.tables.definitions import all_tables
from arena.tournaments.stored_names import DATABASE
from tests.ratings.stored_runs import StoredRun

PROMISED = {
    "matches": "match game seed status state_hash",
    "results": "match game seed seat entrant role score status stops refused_calls defaulted_stops",
    "seasons": "match season seat entrant position points cash net_worth squad_value",
    "fixtures": "match season home away home_goals away_goals",
    "calls": "match seat stop tool arguments ok",
    "model_calls": "match seat entrant stop input_tokens cached_tokens output_tokens cost_usd seconds",
    "messages": "match seat stop audience text",
    "transcripts": "match seat entrant stop messages",
    "behaviour": "match seat entrant measure value",
}
FORMULA = '=HYPERLINK("x"),\né'


def converse(run, match, said, answer):
    messages = [{"role": "user", "content": text} for text in said]
    request, texts = split_request(Request(messages, [{"name": said[-1]}]))
    for digest, body in texts.items():
        run.insert("texts", digest=digest, body=body)
    reply = json.dumps(Reply(text=answer).to_json())
    run.model_call(match, 0, "a", request=request, reply=reply, cost_usd=None)


@pytest.fixture
def folder(tmp_path):
    with StoredRun(tmp_path / "run") as run:
        match = run.match([("a", -1.5, {"team": "red"}), ("house-1", 2)])
        run.match([("a", None), ("house-1", None)], seed=2, status="paused")
        run.season(match, 1, [2, 1], out_days={0: 30})
        run.event(match, "fixture", season=1, round=1, home=1, away=0, home_goals=3, away_goals=0)
        talk = run.match([("a", None), ("house-1", None)], game="m3/ultimatum", status="paused")
        run.event(talk, "message", seat=0, audience=[0, 1], text=FORMULA)
        run.insert("calls", match=match, stop=4, seat=0, step=0, tool="bid", arguments='{"fee": 3}', ok=0)
        run.turn(match, 0, 0)
        converse(run, match, ["one"], "superseded")
        converse(run, match, ["aside"], "an answer")
        converse(run, match, ["one", "two"], "the last word")
    return run.folder


@pytest.mark.parametrize("table", PROMISED)
def test_every_format_has_the_promised_columns_and_the_same_rows(folder, tmp_path, table):
    frame = export(folder, table)
    assert set(PROMISED[table].split()) <= set(frame.columns)
    assert frame["match"].iloc[0] == ("m3/ultimatum-3" if table == "messages" else "football-1")
    readers = {
        "csv": pd.read_csv,
        "jsonl": lambda path: pd.read_json(path, lines=True),
        "parquet": pd.read_parquet,
    }
    for suffix, read in readers.items():
        write_table(folder, table, tmp_path / f"out.{suffix}")
        written = read(tmp_path / f"out.{suffix}")
        assert written.columns.tolist() == frame.columns.tolist()
        assert written["match"].tolist() == frame["match"].tolist()


@pytest.mark.parametrize("table", all_tables())
def test_an_empty_table_keeps_its_columns(tmp_path, table):
    with StoredRun(tmp_path / "run") as run:
        pass
    write_table(run.folder, table, tmp_path / "out.parquet")
    for frame in (export(run.folder, table), pd.read_parquet(tmp_path / "out.parquet")):
        assert frame.empty
        assert frame.columns.tolist() == list(all_tables()[table].columns)


def test_rows_hold_the_recorded_facts(folder):
    def column(table, name):
        return export(folder, table)[name].tolist()

    assert column("matches", "status") == ["finished", "paused", "paused"]
    assert column("results", "score") == [-1.5, 2]
    assert column("results", "team")[0] == "red"
    assert column("model_calls", "from_cache") == [False] * 3
    assert column("seasons", "entrant") == ["a", "house-1"]
    assert column("seasons", "position") == [2, 1]
    assert column("seasons", "out") == [True, False]
    assert (column("fixtures", "home_entrant"), column("fixtures", "home_goals")) == (["house-1"], [3])
    assert (column("calls", "arguments"), column("calls", "ok")) == ([{"fee": 3}], [False])
    assert export(folder, "model_calls")["cost_usd"].isna().all()


def test_a_transcript_is_each_conversation_at_its_longest(folder):
    conversations = export(folder, "transcripts")["messages"]
    said = [[message["content"] for message in messages] for messages in conversations]
    assert said == [["aside", "an answer"], ["one", "two", "the last word"]]
    assert conversations[1][-1]["role"] == "assistant"


def test_csv_defuses_text_but_not_numbers_and_jsonl_is_exact(folder, capsys):
    def printed(table, format=None):
        write_table(folder, table, format=format)
        return io.StringIO(capsys.readouterr().out)

    assert next(csv.DictReader(printed("messages")))["text"] == "'" + FORMULA
    assert next(csv.DictReader(printed("results")))["score"] == "-1.5"
    assert json.load(printed("messages", "jsonl"))["text"] == FORMULA


def test_parquet_is_written_in_groups(tmp_path):
    import pyarrow.parquet as pq

    with (tmp_path / "out.parquet").open("wb") as file:
        writers.write_parquet({"n": "int"}, ([n] for n in range(50_001)), file)
    written = pq.ParquetFile(tmp_path / "out.parquet")
    assert (written.num_row_groups, written.read()["n"].to_pylist()) == (2, list(range(50_001)))


def test_without_pyarrow_the_message_says_what_to_install_and_the_old_file_stays(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    old = tmp_path / "old.parquet"
    old.write_text("precious")
    with pytest.raises(BadInput, match="pip install pyarrow"):
        write_table(folder, "results", old)
    assert old.read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.parquet", "run"]


def test_the_database_is_never_overwritten(folder, tmp_path):
    database = folder / DATABASE
    before = database.read_bytes()
    (tmp_path / "soft.csv").symlink_to(database)
    (tmp_path / "hard.csv").hardlink_to(database)
    for target in (database, folder / f"{DATABASE}-wal", tmp_path / "soft.csv", tmp_path / "hard.csv"):
        with pytest.raises(BadInput, match="part of a run's database"):
            write_table(folder, "results", target)
    assert database.read_bytes() == before


def test_bad_requests_are_named(folder, tmp_path):
    with pytest.raises(BadInput, match="Did you mean 'results'"):
        export(folder, "result")
    with pytest.raises(BadInput, match="not a run"):
        export(tmp_path, "results")
    with pytest.raises(BadInput, match="Did you mean 'jsonl'"):
        write_table(folder, "results", format="json")
    for target in (tmp_path, tmp_path / "no" / "out.csv"):
        with pytest.raises(BadInput, match="Can't write"):
            write_table(folder, "results", target)


def test_a_closed_pipe_ends_the_export_quietly(tmp_path):
    with StoredRun(tmp_path) as run:
        match = run.match([("a", 0)], game="m3/ultimatum")
        for _ in range(50):
            run.event(match, "message", seat=0, audience="all", text="x" * 10_000)
    program = "import sys; from arena.tables import write_table; write_table(sys.argv[1], 'messages')"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) as process:
        assert process.stdout.readline().startswith(b"match,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
