"""A run as tables: pandas frames, or files written a row at a time."""

from arena.tables.exporting import export, write_table

__all__ = ["export", "write_table"]
