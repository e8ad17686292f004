"""pandas, imported on first use, for the modules that `show` and `export` load without making a frame.

A module that uses this needs `from __future__ import annotations`, or its signatures would be a use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any


class _Pandas:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("pandas"), name)


if TYPE_CHECKING:
    import pandas as pd
else:
    pd = _Pandas()

__all__ = ["pd"]
