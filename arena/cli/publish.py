"""`arena publish`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.text.safe import for_terminal


def publish(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs, rated together.")],
    site: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the site.")],
    title: Annotated[str | None, typer.Option(help="[default: the tournament's name]")] = None,
    seeds: Annotated[bool, typer.Option(help="Show seeds and state hashes.")] = True,
    transcripts: Annotated[bool, typer.Option(help="Include what each seat saw, thought and did.")] = True,
    prior: Annotated[float, typer.Option(metavar="N", help="As for `arena rate`.")] = 1.0,
    anchor: Annotated[str | None, typer.Option(metavar="NAME", help="As for `arena rate`.")] = None,
    basis: Annotated[str | None, typer.Option(metavar="NAME", help="As for `arena rate`.")] = None,
    score: Annotated[str, typer.Option(metavar="NAME", help="As for `arena rate`.")] = "score",
    mix_rules: Annotated[bool, typer.Option("--mix-rules", help="As for `arena rate`.")] = False,
) -> None:
    """Write a static site that works from disk or any web host."""
    from arena import site as publishing

    index = publishing.publish(
        *folders,
        site=site,
        title=title,
        seeds=seeds,
        transcripts=transcripts,
        prior=prior,
        anchor=anchor,
        basis=basis,
        score=score,
        mix_rules=mix_rules,
    )
    print(for_terminal(f"Published. Open {index.resolve().as_uri()}"), file=sys.stderr)
