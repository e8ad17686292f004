"""`arena rate`. pandas and the statistics are imported on use, to keep `arena --help` quick."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from arena.cli.bench import View, print_suite
from arena.cli.exit_status import FAILED, INCONCLUSIVE
from arena.cli.renames import Rename, read_renames
from arena.cli.terminal import Format, print_notes, terminal_width

if TYPE_CHECKING:
    import pandas as pd

    from arena.ratings import Report


def rate(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Run folders, comparison files or result files.")
    ],
    format: Annotated[Format, typer.Option(help="How to print the ratings.")] = "table",
    prior: Annotated[
        float,
        typer.Option(metavar="N", help="Virtual drawn games per entrant. 0 is plain maximum likelihood."),
    ] = 1.0,
    anchor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put this entrant at 1000, instead of the mean.")
    ] = None,
    by: Annotated[Literal["game", "role"] | None, typer.Option(help="A table for each game or role.")] = None,
    basis: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="`margin` for gaps in score, `score` for wins, or a world's own."),
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which result decides, in a world that has several.")
    ] = None,
    mix_rules: Annotated[
        bool, typer.Option("--mix-rules", help="Pool runs whose revisions or options differ.")
    ] = False,
    rename: Rename = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="OURS=THEIRS", help="Which of a file's columns is model_a, winner, block..."),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(metavar="THEIRS=OURS", help="Which of a file's outcomes is model_a, model_b or tie."),
    ] = None,
    scores: Annotated[
        bool, typer.Option("--scores", help="Print only scores and costs. For a suite, each deal.")
    ] = False,
    head_to_head: Annotated[
        bool, typer.Option("--head-to-head", help="Print only each pair's win rate. For a suite, its gap.")
    ] = False,
    gate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Exit 0 only if this entrant is shown to be no worse than --anchor or --baseline.",
        ),
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="RUN", help="An earlier run, for --gate.")] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            metavar="N", help="How far behind --gate lets an entrant be. [default: 100 Elo, or 10 points]"
        ),
    ] = None,
) -> None:
    """Rate entrants from runs or comparison files: Elo with 95% intervals. Or compare a suite's results."""
    from arena.engine.errors import BadInput
    from arena.ratings import report
    from arena.ratings.gating import gate as ratings_gate
    from arena.ratings.settings import Settings
    from arena.ratings.suites.reporting import are_of_a_suite, check_no_elo_settings, suite_report
    from arena.tables.writers import standard_output, write_data

    is_suite = are_of_a_suite(sources)
    if scores and head_to_head:
        raise BadInput("--scores and --head-to-head each print one table. Choose one.")
    if scores and not is_suite and not any(source.is_dir() for source in sources):
        raise BadInput("--scores needs a run folder: comparison files hold no scores.")
    if not gate and (baseline or tolerance is not None):
        raise BadInput(f"--{'baseline' if baseline else 'tolerance'} is for a gate. Add --gate NAME.")
    settings: dict[str, Any] = {
        "prior": prior,
        "by": by,
        "basis": basis,
        "score": score,
        "mix_rules": mix_rules,
        "renames": read_renames(rename, [*sources, *filter(None, [baseline])]),
        "columns": _pairs("--column", column, str.partition),
        "outcomes": _pairs("--outcome", outcome, str.rpartition),
    }
    verdicts = None
    if gate:
        verdicts = ratings_gate(
            *sources, entrants=gate, anchor=anchor, baseline=baseline, tolerance=tolerance, **settings
        )
    if verdicts is not None and (format == "csv" or format == "json") and not (scores or head_to_head):
        with standard_output() as out:
            write_data(verdicts, format, out)
    elif is_suite:
        check_no_elo_settings(Settings.from_options(anchor=None if gate else anchor, **settings))
        view: View = "deals" if scores else "gaps" if head_to_head else "scores"
        print_suite(suite_report(*sources, renames=settings["renames"]), format, view)
    else:
        # A reference that has no result yet is the gate's to report.
        is_rated = verdicts is None or verdicts["gap"].notna().any()
        result = report(*sources, anchor=anchor if is_rated else None, **settings)
        if baseline and result.ratings.empty:
            # Alone in its run, it has no rating and needs none.
            result = replace(result, notes=[])
        if head_to_head:
            _print_head_to_head(result, format)
        else:
            print_report(result, format, only_scores=scores)
    if verdicts is not None:
        _print_gate(verdicts)


def _pairs(
    option: str, given: list[str] | None, split: Callable[[str, str], tuple[str, str, str]]
) -> dict[str, str]:
    """Read an option's LEFT=RIGHT pairs.

    Their side may hold an equals sign itself, as the outcome A=B does.
    """
    from arena.engine.errors import BadInput, quote

    pairs: dict[str, str] = {}
    for text in given or ():
        left, _, right = map(str.strip, split(text, "="))
        if not (left and right):
            raise BadInput(f"{option} takes two names joined by =, not {quote(text)}.")
        if pairs.setdefault(left, right) != right:
            raise BadInput(f"{option} gives {quote(left)} twice.")
    return pairs


def print_ratings(sources: Sequence[Path]) -> None:
    """Print what `arena rate` prints by default."""
    from arena.ratings import report

    print_report(report(*sources), "table")


def print_report(report: "Report", format: Format, *, only_scores: bool = False) -> None:
    from arena.ratings.render import render
    from arena.tables.writers import standard_output, write_data

    if only_scores:
        report = replace(report, ratings=report.ratings.iloc[:0])
    notes = report.notes
    with standard_output() as out:
        if format == "csv" or format == "json":
            write_data(report.scores if only_scores else report.ratings, format, out)
            notes = notes if report.ratings.empty else [report.method, *notes]
        elif text := render(report, format, terminal_width()):
            print(text, file=out)
    print_notes(notes)


def _print_gate(verdicts: "pd.DataFrame") -> None:
    unit = verdicts.attrs["unit"]
    digits = 0 if unit == "Elo" else 1
    for row in verdicts.to_dict("records"):
        low, high = (f"{row[end]:+.{digits}f}".replace("+nan", "no bound") for end in ("low", "high"))
        gap = "" if isnan(row["gap"]) else f", {row['gap']:+.{digits}f} {unit} ({low} to {high})"
        verdict = row["verdict"].replace("failed", "FAILED")
        print_notes([f"Gate {verdict}: {row['entrant']} against {row['against']}{gap}. {row['reason']}"])
    if not verdicts["passed"].all():
        raise typer.Exit(FAILED if (verdicts["verdict"] == "failed").any() else INCONCLUSIVE)


def _print_head_to_head(report: "Report", format: Format) -> None:
    from arena.ratings.render import render_head_to_head
    from arena.tables.writers import standard_output, write_data

    with standard_output() as out:
        if format == "csv" or format == "json":
            write_data(report.head_to_head(), format, out)
        elif text := render_head_to_head(report, format, terminal_width()):
            print(text, file=out)
    print_notes(report.notes)
