"""`arena check`."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena import api
from arena.cli.exit_status import FAILED
from arena.formats.safe import for_terminal

if TYPE_CHECKING:
    import pandas as pd


def check(
    tournament: Annotated[str, typer.Argument(help="A TOML file, or a preset such as `demo`.")],
    offline: Annotated[bool, typer.Option("--offline", help="Send no request, and need no key.")] = False,
    suite: Annotated[
        str | None, typer.Option(help="The suite that `arena bench` would play with the file's entrants.")
    ] = None,
) -> None:
    """Validate a tournament, show its schedule, try each model on a few stops, and estimate the cost."""
    # Whatever agents print is not data.
    with redirect_stdout(sys.stderr):
        found = api.check(tournament, offline=offline, suite=suite)
    _print_schedule(found.attrs)
    _print_estimate(found)
    for entrant, ok, trial in found[["entrant", "ok", "trial"]].to_numpy():
        verdict = "" if ok is None else "ok: " if ok else "FAILED: "
        print(f"\n{for_terminal(entrant)}\n{indent(for_terminal(verdict + trial, keep_lines=True), '    ')}")
    _print_spending(found)
    for warning in found.attrs["warnings"]:
        print(f"\nWarning: {for_terminal(warning)}", file=sys.stderr)
    if found["ok"].eq(False).any():
        raise typer.Exit(FAILED)


def _print_schedule(facts: Mapping[Any, Any]) -> None:
    played = ", ".join([facts["format"], *facts["games"]])
    print(for_terminal(f"{facts['name']} is valid: {played}. Matches: {facts['matches']:,}."))
    for match, entrants in facts["first_matches"].items():
        print(for_terminal(f"  {match}: {', '.join(entrants)}"))
    if more := facts["matches"] - len(facts["first_matches"]):
        print(f"  and {more:,} more")


def _print_estimate(found: "pd.DataFrame") -> None:
    from arena.experiments.estimates.check import notes_on_estimate
    from arena.formats.tables import UNKNOWN_COST, TextTable, abbreviate, align, cells, dollars

    rows = found.dropna(subset="requests_low")
    if rows.empty:
        return
    columns = {"Entrant": list(rows["entrant"]), "Seats": cells(rows["seats"], str)}
    for heading, name, show in (
        ("Requests", "requests", abbreviate),
        ("Tokens in", "input_tokens", abbreviate),
        ("Tokens out", "output_tokens", abbreviate),
        ("Cost", "cost_usd", dollars),
    ):
        ends = zip(
            *(cells(rows[f"{name}_{end}"], show, UNKNOWN_COST) for end in ("low", "high")), strict=True
        )
        columns[heading] = [low if low == high else f"{low} to {high}" for low, high in ends]
    print("\nEstimate")
    print(align(TextTable("", columns)))
    low, high = (rows[f"cost_usd_{end}"].sum() for end in ("low", "high"))
    unpriced = rows["cost_usd_low"].isna()
    if unpriced.all():
        print("The cost is unknown. To see it, give each model a price.")
    elif unpriced.any():
        print(f"In all, at least {dollars(low)} to {dollars(high)}. A model with no known price is left out.")
    else:
        print(f"In all, {dollars(low)} to {dollars(high)}.")
    for note in notes_on_estimate(rows):
        print(for_terminal(note))
    budget = found.attrs["budget_usd"]
    if budget is not None and budget < high + rows["reservation_usd"].max():
        print(f"The run {'will' if budget < low else 'may'} pause at its budget of {dollars(budget)}.")


def _print_spending(found: "pd.DataFrame") -> None:
    from arena.formats.tables import dollars

    paid = found.loc[found["trial_cost_usd"] > 0, ["entrant", "trial_cost_usd"]].to_numpy()
    if len(paid):
        costs = ", ".join(f"{name} {dollars(usd)}" for name, usd in paid)
        print(f"\nThis check cost: {for_terminal(costs)}.")
