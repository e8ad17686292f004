"""Puts each case to the judge, and stores the verdicts."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.adapters.base import Case
from arena.adapters.registry import adapter_of
from arena.agents.errors import Filtered, Paused
from arena.agents.models.failures import ContextOverflow
from arena.agents.models.messages import Reply
from arena.agents.models.preflight import check_settings
from arena.agents.models.settings import ModelSettings
from arena.analysis.judge.verdicts import merge, read_verdict
from arena.engine.errors import BadInput, blaming
from arena.text.tables import total_dollars
from arena.tournaments.config.toml_files import read_toml, validate
from arena.tournaments.runtime.questions import Questioner, questioning
from arena.tournaments.store.labels import JudgeStore, open_for_judging
from arena.tournaments.store.reader import open_run

RETRIES, MOST_SAMPLES = 2, 15


@dataclass(frozen=True)
class Judge:
    settings: ModelSettings
    samples: int = 1
    budget_usd: float | None = None


def choose_judge(
    model: str | None, base_url: str | None, api_key_env: str | None, samples: int, budget_usd: float | None
) -> Judge | None:
    """`model` is a name, or a TOML file with the keys that an entrant has for its model."""
    given = {key: value for key, value in {"base_url": base_url, "api_key_env": api_key_env}.items() if value}
    if model is None:
        if given or samples != 1 or budget_usd is not None:
            raise BadInput(
                "--base-url, --api-key-env, --samples and --budget are for a judge. Add --judge MODEL."
            )
        return None
    if not 1 <= samples <= MOST_SAMPLES:
        raise BadInput(f"--samples is from 1 to {MOST_SAMPLES}, not {samples}.")
    if budget_usd is not None and not budget_usd >= 0:
        raise BadInput(f"--budget is a sum in US dollars, not {budget_usd}.")
    with blaming(f"--judge {model}"):
        table = read_toml(Path(model)) if model.endswith(".toml") else {"model": model}
        settings = validate(ModelSettings, table | given)
        check_settings(settings, needs_price=budget_usd is not None, own_client=False)
    return Judge(settings, samples, budget_usd)


async def judge_run(folder: Path, judge: Judge, tell: Callable[[str], None]) -> None:
    """Raises `Paused` at a spent budget or a lasting outage. The same call then goes on from there."""
    with open_run(folder) as run, open_for_judging(folder) as store:
        waiting = (case for match in run.finished() for case in adapter_of(match).cases(match))
        async with questioning(store, judge.settings, judge.budget_usd, tell) as questioner:
            lanes = (_lane(questioner, store, judge, waiting) for _ in range(judge.settings.max_concurrency))
            # When one lane pauses the others finish their requests, which are paid for.
            outcomes = await asyncio.gather(*lanes, return_exceptions=True)
            total = total_dollars(*store.spent())
            tell(f"The judge answered {questioner.requests:,} new requests. Its cost in all: {total}.")
    for outcome in outcomes:
        if isinstance(outcome, Paused):
            raise Paused(f"the judge: {outcome}".replace("its budget_usd", "its --budget"))
        if outcome is not None:
            raise outcome


async def _lane(questioner: Questioner, store: JudgeStore, judge: Judge, waiting: Iterator[Case]) -> None:
    for case in waiting:
        verdict = merge([await _sample(questioner, case, sample) for sample in range(judge.samples)])
        store.label(case.match, case.stop, case.seat, case.kind, str(judge.settings.model), verdict)


async def _sample(questioner: Questioner, case: Case, sample: int) -> dict[str, Any] | None:
    messages = case.question
    for _ in range(1 + RETRIES):
        try:
            answer = (await questioner.ask(messages, sample, may_skip=True)).text
        except (ContextOverflow, Filtered):
            break
        try:
            return read_verdict(answer, case.kind, case.text, case.moves)
        except ValueError as fault:
            correction = {"role": "user", "content": f"That can't be used. {fault} Answer again."}
            messages = [*messages, Reply(text=answer).to_message(), correction]
    return None
