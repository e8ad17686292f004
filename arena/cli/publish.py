"""`arena publish`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena import api
from arena.cli.playing import monitored
from arena.cli.renames import Rename, read_renames
from arena.formats.safe import for_terminal


def publish(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs, a suite's results, or one board file.")
    ],
    site: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where to write the site. A board file has its own.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="[default: the tournament's name]")] = None,
    seeds: Annotated[bool, typer.Option(help="Show seeds and state hashes.")] = True,
    transcripts: Annotated[bool, typer.Option(help="Include what each seat saw, thought and did.")] = True,
    prior: Annotated[float, typer.Option(metavar="N", help="As for `arena rate`.")] = 1.0,
    anchor: Annotated[str | None, typer.Option(metavar="NAME", help="As for `arena rate`.")] = None,
    basis: Annotated[str | None, typer.Option(metavar="NAME", help="As for `arena rate`.")] = None,
    score: Annotated[str | None, typer.Option(metavar="NAME", help="As for `arena rate`.")] = None,
    mix_rules: Annotated[bool, typer.Option("--mix-rules", help="As for `arena rate`.")] = False,
    rename: Rename = None,
) -> None:
    """Write a static site that works from disk or any web host."""
    renames = read_renames(rename, folders)
    with monitored("publishes the site afresh") as monitor:
        index = api.publish(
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
            renames=renames,
            monitor=monitor,
        )
    print(for_terminal(f"Published. Open {index.resolve().as_uri()}"), file=sys.stderr)
