"""`arena status`."""

from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from arena.formats.safe import for_terminal

if TYPE_CHECKING:
    from arena.results.status import RunStatus


def status(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")]) -> None:
    """Show progress, what each match waits for, standings, spend and failures, during a run or after."""
    from arena.formats.tables import MISSING, TextTable, abbreviate, align, dollars, total_dollars
    from arena.formats.wording import duration
    from arena.results.standings import standings_as_tables
    from arena.results.status import read_status

    run = read_status(folder)
    left = f", about {duration(run.seconds_left)} left" if run.seconds_left else ""
    budget = "" if run.budget_usd is None else f" of {dollars(run.budget_usd)}"
    print(f"{for_terminal(run.name)}: {run.state}, {run.share_played:.0%} played{left}")
    print("Matches: " + (", ".join(f"{count:,} {kind}" for kind, count in run.matches.items()) or "none"))
    rows = run.entrants
    costs, unknown = [row.cost_usd for row in rows], [row.unknown_costs for row in rows]
    trials = f", including {dollars(run.trials_usd)} on trials" if run.trials_usd else ""
    print(f"Spent: {total_dollars(run.spent_usd, sum(unknown))}{budget}{trials}")
    _print_waits(run)
    if rows:
        columns = {
            "Entrant": [f"{row.name} (withdrawn)" if row.withdrawn else row.name for row in rows],
            "Stops": [f"{row.stops:,}" for row in rows],
            "Lost": [f"{row.lost_stops:,}" for row in rows],
            "Requests": [f"{row.spend.requests:,}" for row in rows],
            "Latency": [f"{row.latency.median:.1f} s" if row.latency else MISSING for row in rows],
            "Slowest": [f"{row.latency.longest:.1f} s" if row.latency else MISSING for row in rows],
            "Cached": [f"{row.spend.from_cache:,}" for row in rows],
            "Tokens": [abbreviate(row.spend.tokens) for row in rows],
            "Cost": list(map(total_dollars, costs, unknown)),
            "Budget": [MISSING if row.budget_usd is None else dollars(row.budget_usd) for row in rows],
        }
        print(f"\n{align(TextTable('', columns))}")
    for table in standings_as_tables(run.standings):
        print(f"\n{for_terminal(table.title)}\n{align(table)}")
    for entrant, kind, count, example in run.failures:
        print(
            for_terminal(f"\n{entrant or 'The run'}: {kind}, {count:,} in all. The latest:", keep_lines=True)
        )
        print(indent(for_terminal(example.rstrip(), keep_lines=True), "    "))


def _print_waits(run: "RunStatus") -> None:
    from arena.results.waiting import by_match

    if run.silence:
        print(f"\n{run.silence}")
    for match, waits in by_match(run.waits).items():
        print(f"\n{for_terminal(match)} waits at stop {waits[0].stop} for:")
        for wait in waits:
            who = "the run" if wait.seat is None else f"{wait.entrant}, seat {wait.seat}"
            print(f"    {for_terminal(f'{who}: {wait}')}")
