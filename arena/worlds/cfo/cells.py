"""Reads a series' columns of dates and numbers. All the cells of a column must be written in one way."""

from __future__ import annotations

from arena.engine.errors import quote
from arena.formats.lazy_pandas import pd
from arena.formats.sheets import Sheet, parse_numbers

# With a space for any punctuation between the parts. Left to guess, pandas reads 01.02.2000 as 2 January.
_DATE_FORMATS = [
    *("%Y %m %d", "%Y %m", "%Ym%m", "%Y m%m", "%Y%m%d", "%Y%m", "%m %d %Y", "%d %m %Y", "%m %Y"),
    *("%b %Y", "%Y %b", "%d %b %Y", "%b %d %Y", "%Y %b %d"),
    *("%B %Y", "%Y %B", "%d %B %Y", "%B %d %Y", "%Y %B %d"),
]
_GAPS = {"", ".", "..", "-", "na", "n/a", "#n/a", "nan", "null", "nd"}


def read_dates(sheet: Sheet, cells: pd.Series[str]) -> pd.Series[pd.Timestamp]:
    """Return each row's date, in the one format that fits the whole column."""
    texts = cells.str.strip().str.replace(r"[T ]\d\d?:\d\d.*", "", regex=True).str.lower()
    texts = texts.str.replace(r"[-/.,:\s]+", " ", regex=True)
    # No format has a code for quarters, so each becomes its first month.
    for quarter in (r"^(?P<year>\d{4}) ?q(?P<n>[1-4])$", r"^q(?P<n>[1-4]) ?(?P<year>\d{4})$"):
        texts = texts.str.replace(quarter, lambda q: f"{q['year']} {3 * int(q['n']) - 2}", regex=True)
    readings = [pd.to_datetime(texts, format=each, errors="coerce") for each in _DATE_FORMATS]
    readings = [dates.where(dates.dt.year.between(1000, 2999)) for dates in readings]
    if not (whole := [dates for dates in readings if dates.notna().all()]):
        unread = max(readings, key=pd.Series.count).isna()
        _refuse(sheet, cells, unread, "can't read the date {}. Write them all as in 2006-01-31.")
    # Monthly dates such as 01/02/2000 also fit with the day and month swapped, but then all lie in one month.
    first, *others = [dates for dates in whole if dates.dt.month.nunique() > 1] or whole
    for other in others:
        _refuse(sheet, cells, first != other, "{} may have the day or the month first. Write 2006-01-31.")
    return first


def read_numbers(sheet: Sheet, cells: pd.Series[str]) -> pd.Series[float]:
    """Return the number of each row that is no gap, with the one decimal mark that fits the whole column."""
    texts = cells.str.replace(r"[\s%$€£'\u2019]", "", regex=True).str.replace(
        r"^\((.*)\)$", r"-\1", regex=True
    )
    texts = texts[~texts.str.lower().isin(_GAPS)]
    by_point, by_comma = parse_numbers(texts, "."), parse_numbers(texts, ",")
    numbers = max(by_point, by_comma, key=pd.Series.count)
    _refuse(sheet, cells, numbers.isna(), "{} is not a number, or not written like the others.")
    # FRED gives every value of many series three decimals, which could pass for groups of thousands.
    has_points = texts.str.contains(".", regex=False)
    shows_point = has_points.all() or (sheet.stores_numbers and has_points.any())
    if by_comma.notna().all() and not shows_point:
        doubt = "{} may hold a decimal mark or a thousands mark. Write numbers as in 1234.5."
        _refuse(sheet, cells, numbers != by_comma, doubt)
    return numbers


def _refuse(sheet: Sheet, cells: pd.Series[str], wrong: pd.Series[bool], problem: str) -> None:
    """Raise for the first wrong row, if any, with its cell in the problem's `{}`."""
    for row in wrong.index[wrong]:
        raise sheet.error(row, problem.format(quote(cells[row])))
