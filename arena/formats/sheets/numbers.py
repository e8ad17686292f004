"""Parses a column of numbers that are written with a decimal point or with a decimal comma."""

from __future__ import annotations

import numpy as np

from arena.formats.lazy_pandas import pd

_SWAP_MARKS = str.maketrans(".,", ",.")
_IN_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?"


def parse_numbers(cells: pd.Series[str], decimal: str) -> pd.Series[float]:
    """Return each cell's number, or NaN if it has none. The other mark, or a space, may group thousands."""
    texts = cells.astype(object).str.replace("−", "-")
    if decimal == ",":
        texts = texts.str.translate(_SWAP_MARKS)
    texts = texts.mask(texts.str.fullmatch(_IN_THOUSANDS), texts.str.replace("[, ]", "", regex=True))
    numbers = pd.to_numeric(texts, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))
