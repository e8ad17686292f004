"""`arena analyze`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from arena import api
from arena.cli.playing import monitored
from arena.cli.renames import Rename, read_renames
from arena.cli.terminal import print_notes, terminal_width


def analyze(
    folder: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs, which are pooled.")],
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write only this table, whole, as data.")
    ] = None,
    format: Annotated[
        Literal["csv", "json", "latex"] | None,
        typer.Option(help="The form of that data, or `latex` for all the tables. [default: csv]"),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A litellm model name, or a TOML file of a model's keys."),
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="The judge's endpoint.")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable with its key.")
    ] = None,
    samples: Annotated[int, typer.Option(metavar="N", help="Answers to take the median or majority of.")] = 1,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", help="The most to spend on judging these runs.")
    ] = None,
    mix_rules: Annotated[bool, typer.Option("--mix-rules", help="As for `arena rate`.")] = False,
    rename: Rename = None,
) -> None:
    """Measure how entrants behaved: management, memory, conduct and talk."""
    from arena.formats.sections import as_latex, as_text
    from arena.tables.writers import standard_output, write_data

    if format in ("csv", "json") and not table:
        raise api.BadInput(
            "--format needs --table NAME. For every measure of every seat, export the behaviour table."
        )
    renames = read_renames(rename, folder)
    with monitored("goes on, with any answers that the judge has given") as monitor:
        tables = api.analyze(
            *folder,
            mix_rules=mix_rules,
            renames=renames,
            judge=judge,
            base_url=base_url,
            api_key_env=api_key_env,
            samples=samples,
            budget_usd=budget,
            monitor=monitor,
        )
    sections, notes = tables.sections, tables.notes
    if table is not None:
        tables.require(table, "analysis")
    with standard_output() as out:
        if format == "latex":
            print(
                as_latex([each for each in sections if (each.name == table if table else each.printed)]),
                file=out,
            )
        elif table:
            write_data(tables[table], format or "csv", out)
        else:
            print(as_text([section for section in sections if section.printed], terminal_width()), file=out)
            notes.append(f"Tables for --table: {', '.join(tables)}.")
    print_notes(notes)
