"""How a sweep is printed after a run."""

from pathlib import Path

from arena.cli.terminal import terminal_width


def print_families(folder: Path, most_tables: int | None = None) -> None:
    """Print how the cells of each sweep compare, with the most general table first."""
    from arena.formats.sections import as_text
    from arena.results.analysis.summary import compare_families

    if sections := compare_families(folder)[:most_tables]:
        print(f"\n{as_text(sections, terminal_width())}")
