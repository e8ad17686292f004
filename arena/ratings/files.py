"""Comparison files: `model_a, model_b, winner` or `winner, loser`, with an optional `count` and `block`."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.engine.errors import BadInput, quote, suggest
from arena.ratings.comparisons import FILE_GAME, check_size
from arena.ratings.folds import Floats, Mask
from arena.sheets import NoHeader, Sheet, column_name, read_sheet
from arena.text.wording import count, listing
from arena.tournaments.config.names import likeness

_LAYOUTS = (["model_a", "model_b", "winner"], ["winner", "loser"])
_OPTIONAL = ["count", "block"]
# Model A's share of the game, by the word in `winner` as `column_name` spells it.
_OUTCOMES = {"model_a": 1.0, "model_b": 0.0, "tie": 0.5, "tie_bothbad": 0.5, "draw": 0.5}
_OUTCOME_WORDS = ["model_a", "model_b", "tie", "tie (bothbad)", "draw"]
_STRAY_ROW = "Fill it in, or remove the row if it is a total, a note or a code fence."
# Such as 3, 3,0 or R's 1e+05. Not 1,000 or 1.000: each is one in some countries and a thousand in others.
_PLAIN_NUMBER = re.compile(r"\+?\d+([.,]\d\d?)?|\d([.,]\d+)?[eE]\+?\d\d?")
# What pasting from a web page leaves in a cell.
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\u200e\u200f\u2060\ufeff")

# What a terminal's log, or a fixed-width export, leaves in one.
_COLOURS_AND_PADDING = re.compile(r"\x1b\[[\d;]*m|\x00+$")


def read_comparisons(path: Path) -> tuple[pd.DataFrame, list[str]]:
    """The file's comparisons, and notes on them."""
    sheet = _read_rows(path)
    cells = sheet.cells
    if "model_a" in cells:
        first, second = _names(sheet, "model_a", "model_b")
        share = _first_shares(sheet)
    else:
        first, second = _names(sheet, "winner", "loser")
        no_ties = "the winner is {}, but a tie needs the columns model_a, model_b and winner."
        _refuse(sheet, _each(cells["winner"], _outcome) == 0.5, "winner", no_ties)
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
    # One of them may be a misspelt `count` or `block`.
    if ignored := sorted(sheet.header - {"", *sheet.cells}):
        notes.append(f"ignored {count(len(ignored), 'column')}: {listing(ignored)}.")
    if "block" not in sheet.cells:
        notes.append("with no block column, the intervals take every comparison as independent.")
    return [f"{sheet.path}: {note}" for note in notes]


def _choose_columns(header: list[str]) -> list[str]:
    for layout in _LAYOUTS:
        if set(layout) <= set(header):
            return layout + [column for column in _OPTIONAL if column in header]
    return []


def _read_rows(path: Path) -> Sheet:
    """The sheet with tidy cells, less blank rows and the repeated headers of files joined end to end."""
    try:
        sheet = read_sheet(path, _choose_columns, check_size)
    except NoHeader as error:
        raise BadInput(
            f"{error.place}: expected the columns model_a, model_b and winner, or winner and loser, "
            f"but found {listing(error.nearest) or 'none'}."
        ) from None
    cells = pd.DataFrame({name: _tidy(column) for name, column in sheet.cells.items()}, sheet.cells.index)
    if {"model_a", "loser"} <= set(cells):
        row = cells.index[((cells["model_a"] == "") != (cells["model_a"].iloc[0] == "")).argmax()]
        raise sheet.error(row, "rows with model_a and model_b are mixed with rows of winner and loser.")
    blank = (cells == "").all(axis=1)
    header = np.logical_and.reduce([_each(cells[name], column_name) == name for name in cells.columns[:2]])
    if "model_a" in cells:
        header &= _each(cells["winner"], column_name) == "winner"
    return replace(sheet, cells=cells[~blank & ~header])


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


def _outcome(word: str) -> float:
    return _OUTCOMES.get(column_name(word), np.nan)


def _first_shares(sheet: Sheet) -> Floats:
    cells = sheet.cells
    numbers: dict[str, int] = {}
    first, second, winner = (
        _each(cells[column], lambda name: numbers.setdefault(name.casefold(), len(numbers)))
        for column in _LAYOUTS[0]
    )
    by_name = np.select([winner == first, winner == second], [1.0, 0.0], np.nan)
    by_word = _each(cells["winner"], _outcome)
    both = "the winner {} is both an outcome and an entrant's name here. Rename the entrant."
    _refuse(sheet, np.abs(by_name - by_word) > 0, "winner", both)

    share = np.where(np.isnan(by_word), by_name, by_word)
    if np.isnan(share).any():
        row = cells.iloc[int(np.isnan(share).argmax())]
        hint = suggest(row["winner"], [*_OUTCOME_WORDS, row["model_a"], row["model_b"]])
        raise sheet.error(row.name, f"unknown winner {quote(row['winner'])}. {hint}")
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
