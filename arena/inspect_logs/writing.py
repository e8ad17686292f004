"""Writes a log of any length in bounded memory.

Inspect's writer holds all of a log's samples at once. So a few go into each shard, and Inspect then joins the
shards without loading them, and works out the totals and means.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.log import (
    EvalDataset,
    EvalLog,
    EvalSample,
    EvalSpec,
    EvalStats,
    merge_eval_log_shards,
    write_eval_log,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import TaskState

from arena.inspect_logs.samples import SCORES, added_up

# A long seat has more, and so ends its shard.
_EVENTS_A_SHARD = 1_000


def write_log(path: Path, spec: EvalSpec, samples: Iterable[EvalSample], *, is_whole: bool) -> None:
    """Write a log, and leave its shards beside it. Unless it `is_whole`, its status is "cancelled"."""
    ids: list[str | int] = []
    for batch in _batches(samples):
        _write_shard(path.with_suffix(".shards") / str(len(ids)) / path.name, spec, batch)
        ids += [sample.id for sample in batch]
        batch.clear()
    dataset = [Sample(id=each, input=str(each)) for each in ids]
    task = Task(name=spec.task, dataset=dataset, scorer=list(map(_stored_scorer, SCORES)))
    header = merge_eval_log_shards(str(path), task, sample_ids=ids).log
    # The merge gives the log new ids, today's date and a list of its shards.
    header.eval = spec.model_copy(update={"dataset": EvalDataset(samples=len(ids), sample_ids=ids)})
    header.status = "success" if is_whole else "cancelled"
    write_eval_log(header, path, header_only=True)


def _batches(samples: Iterable[EvalSample]) -> Iterator[list[EvalSample]]:
    batch: list[EvalSample] = []
    events = 0
    for sample in samples:
        batch.append(sample)
        events += 1 + len(sample.events)
        if events >= _EVENTS_A_SHARD:
            yield batch
            batch, events = [], 0
    if batch:
        yield batch


def _write_shard(path: Path, spec: EvalSpec, samples: list[EvalSample]) -> None:
    longest = timedelta(seconds=max(each.total_time or 0 for each in samples))
    stats = EvalStats(
        started_at=spec.created,
        completed_at=(datetime.fromisoformat(spec.created) + longest).isoformat(),
        model_usage=added_up(usage for each in samples for usage in each.model_usage.items()),
    )
    own = spec.model_copy(update={"dataset": EvalDataset(sample_ids=[each.id for each in samples])})
    path.parent.mkdir(parents=True)
    write_eval_log(EvalLog(status="success", eval=own, stats=stats, samples=samples), path)


def _stored_scorer(name: str) -> Scorer:
    """Return a scorer that gives a sample's stored score. Inspect takes means only of declared scorers."""

    async def stored(state: TaskState, target: Target) -> Score | None:
        return (state.scores or {}).get(name)

    return scorer(metrics=[mean()], name=f"arena/{name}")(lambda: stored)()
