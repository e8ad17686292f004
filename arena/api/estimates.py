"""Looking a tournament over before it is paid for."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from arena.experiments.bench import load_bench, load_suite
from arena.experiments.estimates.check import check_tournament
from arena.experiments.loading import load_tournament
from arena.tournaments.config.tournament import TournamentSource
from arena.tournaments.event_loop import outside_event_loop
from arena.tournaments.schedule.salts import with_salt


def check(
    tournament: TournamentSource, *, offline: bool = False, suite: str | Path | None = None
) -> pd.DataFrame:
    """Validate a tournament, try each model or class on a few stops, and estimate the cost.

    Args:
        tournament: A TOML file, the name of a preset, or a dictionary with a file's keys.
        offline: Play no stop, so that no request is sent and no key is needed.
        suite: The suite that `bench` would play, if `tournament` holds only entrants.

    Returns:
        A row for each model or class, with its estimated requests, tokens and cost, and whether its trial
        was `ok`. `basis` says whether the range is "measured", "partly measured" or "assumed",
        `cost_usd_if_out_early` is the low end if its seats end as early as idle ones, and `trial_cost_usd` is
        what the check spent. Its `attrs` has the `warnings`, the count of `matches`, the entrants of the
        `first_matches`, and the file's `name`, `format`, `games` and `budget_usd`.
    """
    loaded = load_tournament(tournament) if suite is None else load_bench(tournament, load_suite(suite))
    loaded = with_salt(loaded, None)
    found = outside_event_loop(lambda: check_tournament(loaded, offline=offline))
    found.entrants.attrs.update(
        loaded.file.model_dump(include={"name", "format", "games", "budget_usd"}),
        warnings=found.warnings,
        matches=found.matches,
        first_matches={
            plan.name: [seat.entrant for seat in plan.seats if seat.kind != "house"]
            for plan in found.first_matches
        },
    )
    return found.entrants


def plan(
    tournament: TournamentSource, *, pilot: str | Path | None = None, budgets: float | Sequence[float] = ()
) -> pd.DataFrame:
    """Work out what budgets buy: the seeds, the hours, and the smallest gap that they can detect.

    Args:
        tournament: A TOML file, the name of a preset, or a dictionary with a file's keys.
        pilot: The folder of a short run, from which to learn tokens, latency and noise.
        budgets: The sum or sums to plan for, in dollars. By default a range of them is chosen.

    Returns:
        A row for each format and budget. Its `attrs` has the tournament's `name`, the `notes` on what the
        figures rest on, and the `warnings`.
    """
    # Imported here, since it loads SciPy and `check` doesn't need that.
    from arena.experiments.estimates.plan import plan_tournament

    sums = [budgets] if isinstance(budgets, int | float) else budgets
    found = outside_event_loop(lambda: plan_tournament(tournament, Path(pilot) if pilot else None, sums))
    found.rows.attrs.update(name=found.name, notes=found.notes, warnings=found.warnings)
    return found.rows
