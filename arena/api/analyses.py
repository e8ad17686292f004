"""Measuring how entrants behaved."""

from pathlib import Path
from types import MappingProxyType

from arena.agents.errors import Paused
from arena.api.named_tables import NamedTables
from arena.results.analysis.judge.judging import choose_judge, judge_runs
from arena.results.analysis.summary import analyse_runs
from arena.results.pooling import Renames
from arena.tournaments.event_loop import outside_event_loop, run_async
from arena.tournaments.runtime.progress import Monitor, RunIncomplete, RunProgress


def analyze(
    folder: str | Path,
    *more: str | Path,
    mix_rules: bool = False,
    renames: Renames = MappingProxyType({}),
    judge: str | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    samples: int = 1,
    budget_usd: float | None = None,
    monitor: Monitor | None = None,
) -> NamedTables:
    """Measure how entrants behaved: their management, memory, conduct and talk.

    Args:
        folder: A run's folder.
        *more: The folders of other runs, to be pooled with it.
        mix_rules: As for `rate`.
        renames: As for `rate`.
        judge: A model to label reasoning and talk: a litellm name, or a TOML file of a model's keys.
        base_url: The judge's endpoint.
        api_key_env: The environment variable that holds the judge's key.
        samples: How many of the judge's answers to take the median or majority of.
        budget_usd: The most to spend on judging these runs.
        monitor: As for `run`.

    Returns:
        A dictionary of the analysis's tables, by name.

    Raises:
        RunIncomplete: The judge had to pause. Its answers are stored, and the same call goes on.
    """
    folders, monitor = [Path(each) for each in (folder, *more)], monitor or Monitor()
    if chosen := choose_judge(judge, base_url, api_key_env, samples, budget_usd):
        try:
            outside_event_loop(lambda: run_async(judge_runs(folders, chosen, monitor.news)))
        except Paused as pause:
            raise RunIncomplete(folders[0], RunProgress(0, 0, halted=str(pause))) from None
    return NamedTables("Analysis", *analyse_runs(folders, mix_rules=mix_rules, renames=renames))
