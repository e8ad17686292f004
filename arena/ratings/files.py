"""Comparison files: other people's results, a row for each meeting of two entrants."""

import re
import shlex
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.engine.errors import BadInput, quote, suggest
from arena.ratings.columns import BY_SCORES, BY_WINNER, LIKELY_BLOCKS, OUTCOMES, Naming
from arena.ratings.comparisons import FILE_GAME, check_size
from arena.ratings.folds import Floats, Mask
from arena.sheets import NoHeader, Sheet, column_name, read_frame, read_sheet
from arena.text.wording import count, listing
from arena.tournaments.config.names import likeness

FRAME = Path("the frame")
_STRAY_ROW = "Fill it in, or remove the row if it is a total, a note or a code fence."
# Such as 3, 3,0 or R's 1e+05. Not 1,000 or 1.000: each is one in some countries and a thousand in others.
_PLAIN_NUMBER = re.compile(r"\+?\d+([.,]\d\d?)?|\d([.,]\d+)?[eE]\+?\d\d?")
_SCORE = re.compile(r"[-+−]?(\d+(\.\d*|,\d\d?)?|\.\d+)([eE][-+]?\d\d?)?")
# What pasting from a web page leaves in a cell.
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200e\u200f\u2060\ufeff")

# What a terminal's log, or a fixed-width export, leaves in one.
_COLOURS_AND_PADDING = re.compile(r"\x1b\[[\d;]*m|\x00+$")


def read_comparisons(source: Path | pd.DataFrame, naming: Naming) -> tuple[pd.DataFrame, list[str]]:
    """The comparisons of a file or a frame, and notes on them."""
    sheet = _read_rows(source, naming)
    cells, path = sheet.cells, sheet.path
    if "model_a" in cells:
        first, second = _names(sheet, "model_a", "model_b")
        share = _first_shares(sheet, naming) if "winner" in cells else _shares_by_score(sheet)
    else:
        first, second = _names(sheet, "winner", "loser")
        no_ties = "the winner is {}, but a tie needs the columns model_a, model_b and winner."
        _refuse(sheet, _each(cells["winner"], naming.share) == 0.5, "winner", no_ties)
        share = np.ones(len(cells))
    counts = _counts(sheet)
    check_size(counts.sum(), str(path))

    rows = pd.DataFrame(
        {
            "winner": pd.Categorical.from_codes(
                np.where(share > 0, first.codes, second.codes), dtype=first.dtype
            ),
            "loser": pd.Categorical.from_codes(
                np.where(share > 0, second.codes, first.codes), dtype=first.dtype
            ),
            "tied": share == 0.5,
            "block": _blocks(sheet),
        }
    )
    mirrored = first.codes == second.codes
    rows = rows.iloc[np.repeat(np.arange(len(rows)), np.where(mirrored, 0, counts).astype(int))]
    if rows.empty:
        raise BadInput(f"{path} holds no comparison between two entrants.")
    everywhere = pd.Categorical.from_codes(np.zeros(len(rows), dtype=int), pd.Index([FILE_GAME]))
    return rows.assign(weight=1.0, game=everywhere, role=everywhere, season=0), _notes(sheet, mirrored)


def _notes(sheet: Sheet, mirrored: Mask) -> list[str]:
    notes = []
    if mirrored.any():
        notes.append(
            f"left out {count(mirrored.sum(), 'row')} in which an entrant meets itself, "
            f"first at {sheet.unit} {sheet.cells.index[mirrored][0]}."
        )
    hints = [name for name in LIKELY_BLOCKS if name in sheet.cells]
    # One of them may be a misspelt `count` or `block`.
    if ignored := sorted({*sheet.header, *hints} - {""}):
        notes.append(f"ignored {count(len(ignored), 'column')}: {listing(ignored)}.")
    if repeating := [name for name in hints if sheet.cells[name][sheet.cells[name] != ""].duplicated().any()]:
        notes.append(
            f"{repeating[0]} repeats, so the rows are not independent, and the intervals are too narrow. "
            f"Add --column block={repeating[0]}."
        )
    elif "block" not in sheet.cells:
        notes.append("with no block column, the intervals take every comparison as independent.")
    return [f"{sheet.path}: {note}" for note in notes]


def _read_rows(source: Path | pd.DataFrame, naming: Naming) -> Sheet:
    """Tidy cells under our names, less blank rows and the repeated headers of files joined end to end.

    Its `header` holds only the columns that were not read.
    """
    try:
        if isinstance(source, Path):
            sheet = read_sheet(source, naming.choose, check_size)
        else:
            sheet = read_frame(source, FRAME, naming.choose, check_size)
    except NoHeader as error:
        raise BadInput(f"{error.place}: {naming.explain(error.nearest)}") from None
    cells = pd.DataFrame({name: _tidy(column) for name, column in sheet.cells.items()}, sheet.cells.index)
    blank = (cells == "").all(axis=1)
    header = np.logical_and.reduce([_each(cells[name], column_name) == name for name in cells.columns[:3]])
    ours = {theirs: ours for ours, theirs in naming.in_header(map(str, cells.columns)).items()}
    cells = cells.rename(columns=ours)
    if {"model_a", "loser"} <= set(cells):
        row = cells.index[((cells["model_a"] == "") != (cells["model_a"].iloc[0] == "")).argmax()]
        raise sheet.error(row, "rows with model_a and model_b are mixed with rows of winner and loser.")
    return replace(sheet, cells=cells[~blank & ~header], header=sheet.header - {*sheet.cells})


def _tidy(column: "pd.Series[str]") -> pd.Categorical:
    codes, written = pd.factorize(column)
    tidied = [
        _COLOURS_AND_PADDING.sub("", unicodedata.normalize("NFC", cell)).translate(_INVISIBLE).strip()
        for cell in written
    ]
    merged, distinct = pd.factorize(np.array(tidied, dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object))


def _each(column: "pd.Series[str]", read: Callable[[str], object]) -> np.ndarray[Any, Any]:
    """`read` of every cell. It runs once for each distinct cell, which keeps a million rows fast."""
    return np.array([read(cell) for cell in column.cat.categories])[column.cat.codes.to_numpy()]


def _refuse(sheet: Sheet, wrong: Mask, column: str, problem: str) -> None:
    """Raise for the first wrong row, if any, with its cell in the problem's `{}`."""
    if wrong.any():
        row = int(wrong.argmax())
        raise sheet.error(sheet.cells.index[row], problem.format(quote(sheet.cells[column].iloc[row])))


def _names(sheet: Sheet, *columns: str) -> list[pd.Categorical]:
    """The columns that name entrants, with the same categories."""
    first_rows: dict[str, tuple[str, object]] = {}
    for column in columns:
        _refuse(sheet, (sheet.cells[column] == "").to_numpy(), column, f"{column} is empty. {_STRAY_ROW}")
        for row, name in sheet.cells[column].drop_duplicates().items():
            if "\n" in name or "\r" in name:
                raise sheet.error(row, f"the name {quote(name)} spans lines. Is a quote left open?")
            spelling, first_row = first_rows.setdefault(likeness(name), (name, row))
            if name != spelling:
                raise sheet.error(
                    row,
                    f"{quote(name)} looks like another spelling of {quote(spelling)} at {sheet.unit} "
                    f"{first_row}. Spell one entrant one way, and give two entrants clearly different names.",
                )
    names = pd.Index([name for name, _ in first_rows.values()], dtype=object)
    return [pd.Categorical(sheet.cells[column].cat.set_categories(names)) for column in columns]


def _shares_by_score(sheet: Sheet) -> Floats:
    def read(cell: str) -> float:
        return float(cell.replace(",", ".").replace("−", "-")) if _SCORE.fullmatch(cell) else np.nan

    first, second = scores = [_each(sheet.cells[column], read) for column in BY_SCORES[2:]]
    for column, values in zip(BY_SCORES[2:], scores, strict=True):
        _refuse(sheet, np.isnan(values), column, f"{column} must be a number, not {{}}. {_STRAY_ROW}")
    return np.asarray((np.sign(first - second) + 1) / 2)


def _first_shares(sheet: Sheet, naming: Naming) -> Floats:
    cells = sheet.cells
    numbers: dict[str, int] = {}
    first, second, winner = (
        _each(cells[column], lambda name: numbers.setdefault(name.casefold(), len(numbers)))
        for column in BY_WINNER
    )
    by_name = np.select([winner == first, winner == second], [1.0, 0.0], np.nan)
    by_word = _each(cells["winner"], naming.share)
    both = "the winner {} is both an outcome and an entrant's name here. Rename the entrant."
    _refuse(sheet, np.abs(by_name - by_word) > 0, "winner", both)

    share = np.where(np.isnan(by_word), by_name, by_word)
    if np.isnan(share).any():
        row = cells.iloc[int(np.isnan(share).argmax())]
        hint = suggest(row["winner"], [*OUTCOMES, row["model_a"], row["model_b"]])
        option = shlex.quote(f"{row['winner']}=model_a")
        advice = f" Or say what it means: --outcome {option}, or =model_b, or =tie." * (
            0 < len(row["winner"]) < 40
        )
        raise sheet.error(row.name, f"unknown winner {quote(row['winner'])}. {hint}{advice}")
    return share


def _counts(sheet: Sheet) -> Floats:
    if "count" not in sheet.cells:
        return np.ones(len(sheet.cells))

    def read(cell: str) -> float:
        digits = re.sub(r"(?<=\d) (?=\d{3}\b)", "", cell)
        number = float(digits.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(digits) else np.nan
        return number if number.is_integer() else np.nan

    counts = _each(sheet.cells["count"], read)
    _refuse(sheet, np.isnan(counts), "count", "count must be a whole number in plain digits, not {}.")
    return counts


def _blocks(sheet: Sheet) -> pd.Categorical:
    if "block" not in sheet.cells:
        return pd.Categorical.from_codes(np.full(len(sheet.cells), -1), pd.Index([], dtype=object))
    blocks = sheet.cells["block"]
    _refuse(sheet, (blocks == "").to_numpy(), "block", "block is empty. Give every row one, or none.")
    # Two spellings of a label would pass for independent evidence. Joining them errs on the safe side.
    merged, labels = pd.factorize(
        np.array([likeness(label) for label in blocks.cat.categories], dtype=object)
    )
    return pd.Categorical.from_codes(merged[blocks.cat.codes.to_numpy()], pd.Index(labels, dtype=object))
