"""A log's header: who played what, and in which run."""

from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from inspect_ai.log import (
    EvalConfig,
    EvalDataset,
    EvalSpec,
)

from arena.formats.safe import for_terminal, slug
from arena.inspect_logs.blanking import Blanker
from arena.inspect_logs.samples import SCORES
from arena.results.adapters.registry import adapter_for
from arena.tournaments.store.reader import Run
from arena.tournaments.store.rows import GameRow


class Subject(NamedTuple):
    """What one log is of."""

    game: str
    variant: str
    entrant: str

    @property
    def task(self) -> str:
        return f"{self.game} {self.variant}".strip()


def start_of(run: Run) -> datetime:
    created = run.meta("created")
    return datetime.fromisoformat(created) if created else datetime.fromtimestamp(0, UTC)


def file_name(run: Run, subject: Subject) -> str:
    return f"{slug(subject.task)}_{slug(subject.entrant)}_{_id(run, *subject)}.eval"


def spec_of(
    run: Run, subject: Subject, rules: GameRow, settings: Mapping[str, str], blank: Blanker
) -> EvalSpec:
    """Describe a log. `settings` are the entrant's public ones."""
    name, options = for_terminal(subject.entrant), adapter_for(rules.name).brief_options(rules.options)
    described = {
        "task": for_terminal(subject.task),
        # Several entrants may share a model, and Inspect View lists each log's tags.
        "tags": [name],
        "task_version": rules.revision,
        "task_args": options,
        "task_args_passed": options,
        # "none" is Inspect's provider for a task that has no model.
        "model": for_terminal(settings.get("model", f"none/{name}")),
        "scorers": [{"name": each, "metrics": [{"name": "inspect_ai/mean"}]} for each in SCORES],
        "packages": {"touchline-arena": ", ".join(run.releases())},
        "metadata": {
            "run": run.folder.resolve().name,
            "tournament": run.tournament()["name"],
            **subject._asdict(),
            "settings": dict(settings),
        },
    }
    log_id = _id(run, *subject)
    return EvalSpec(
        run_id=_id(run),
        eval_id=log_id,
        task_id=log_id,
        created=start_of(run).isoformat(),
        dataset=EvalDataset(),
        config=EvalConfig(epochs=1),
        **blank(described),
    )


def _id(run: Run, *within: str) -> str:
    """Return an id that every export of this run repeats, and that of no other run does."""
    return sha256(ascii((run.folder.resolve().as_posix(), run.meta("created"), within)).encode()).hexdigest()[
        :16
    ]
