"""Files with other people's columns, outcomes and formats give the ratings of the same results in ours."""

import gzip
import json

import pandas as pd
import pytest

from arena import BadInput, rate
from tests.commands import arena_here

GAMES = [("a", "b", 1), ("b", "c", 1), ("c", "a", 0.5), ("b", "a", 1), ("c", "b", 0), ("a", "c", 1)]
ANSWER = 'He wrote:\n{"tool": "x", "n": 1},\n\n' + "words, " * 40_000


def frame(columns=("model_a", "model_b", "winner"), outcomes=("model_a", "tie", "model_b")):
    return pd.DataFrame([(a, b, outcomes[int(2 - 2 * share)]) for a, b, share in GAMES], columns=columns)


def rated(*words):
    result = arena_here("rate", *words, "--format", "json")
    assert result.returncode == 0, result.stderr
    return {row["entrant"]: row["elo"] for row in json.loads(result.stdout)}


@pytest.fixture
def expected():
    return pytest.approx(dict(rate(frame())[["entrant", "elo"]].to_numpy()), abs=1e-3)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (frame(outcomes=("model_a", "both_bad", "model_b")), ""),
        (frame(outcomes=("model_a", "tie (inconsistent)", "model_b")), ""),
        (frame().assign(answer=ANSWER), ""),
        (
            frame(("Left", "Right", "winner"), ("left", "tie", "right")),
            "--column model_a=left --column model_b=Right --outcome left=model_a --outcome right=model_b",
        ),
        (
            frame(("model_a", "model_b", "verdict"), ("A>B", "A=B", "A<B")).assign(winner="unused"),
            "--column winner=verdict --outcome A>B=model_a --outcome A=B=tie --outcome A<B=model_b",
        ),
        (frame(outcomes=(1, 0, -1)), "--outcome 1=model_a --outcome 0=tie --outcome=-1=model_b"),
        (
            frame(("HomeTeam", "AwayTeam", "FTHG"), (10, 9, 2.5)).assign(FTAG=9, winner="unused"),
            "--column model_a=HomeTeam --column model_b=AwayTeam --column score_a=FTHG --column score_b=FTAG",
        ),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "jsonl.gz", "parquet", "xlsx"])
@pytest.mark.filterwarnings("ignore:Cell contents too long")
def test_a_file_reads_like_ours(tmp_path, expected, table, options, suffix):
    path = tmp_path / f"games.{suffix}"
    if suffix == "jsonl.gz":
        table.to_json(path, orient="records", lines=True)
    else:
        {"parquet": table.to_parquet, "xlsx": table.to_excel}.get(suffix, table.to_csv)(path, index=False)
    assert rated(path, *options.split()) == expected


def test_a_workbook_s_table_is_found_under_a_title_on_a_later_sheet(tmp_path, expected):
    with pd.ExcelWriter(tmp_path / "games.xlsx") as book:
        pd.DataFrame({"About": ["Votes"]}).to_excel(book, sheet_name="Notes")
        frame().to_excel(book, sheet_name="Votes", startrow=3, startcol=1)
    assert rated(tmp_path / "games.xlsx") == expected


def test_a_column_that_repeats_is_a_warning_until_it_is_named_the_block():
    judged = frame().assign(question_id=[0, 0, 1, 1, 2, 2])
    assert "too narrow. Add --column block=question_id" in str(rate(judged).attrs["notes"])
    assert "too narrow" not in str(rate(judged.assign(question_id=range(6))).attrs["notes"])
    blocked = rate(judged, columns={"block": "question_id"})
    assert "in 3 blocks" in blocked.attrs["method"]
    assert "too narrow" not in str(blocked.attrs["notes"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "--column model_a=left --column model_b=right."),
        ("--column model_a=lfet", "no column 'lfet'. Did you mean 'left'?"),
        ("--column left=model_a", "'left' is not ours"),
        ("--column model_a", "joined by ="),
        ("--column model_a=left --column model_b=left", "two jobs"),
        ("--column model_a=left --column model_b=right", "--outcome L=model_a"),
        ("--outcome model_a=L", "'L' is not ours"),
    ],
)
def test_a_refusal_says_what_to_add(tmp_path, options, said):
    frame(("left", "right", "winner"), "LTR").to_csv(tmp_path / "games.csv", index=False)
    result = arena_here("rate", tmp_path / "games.csv", *options.split())
    assert (result.returncode, said in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (gzip.compress(b"winner,loser\na,b\n" * 99)[:-20], "can't be read"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"model_a,model_b,score_a,score_b\na,b,1,\n", "line 2: score_b must be a number"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, content, said):
    (tmp_path / "games").write_bytes(content)
    with pytest.raises(BadInput, match=said):
        rate(tmp_path / "games")


def test_whole_numbers_name_outcomes_that_were_saved_as_decimals(tmp_path):
    frame = pd.DataFrame({"model_a": "a", "model_b": "b", "winner": [1, 1, 0, 0.5]})
    frame.to_csv(tmp_path / "saved.csv", index=False)
    rated = rate(tmp_path / "saved.csv", outcomes={"1": "model_a", "0": "model_b", "0.5": "tie"})
    assert rated.set_index("entrant")["win_rate"].to_dict() == {"a": 0.625, "b": 0.375}
