"""Takes a study through self-play, reflection and its tests. Each stage is an ordinary, resumable run."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path

import pandas as pd

from arena.agents.errors import Filtered, OpeningTooLong, Paused
from arena.agents.models.messages import Message
from arena.engine.errors import BadInput, quote
from arena.experiments.spartan.design import Source, Study
from arena.experiments.spartan.lift import Test, lift_table
from arena.experiments.spartan.reflection import Reading, question, read_self_play
from arena.formats.safe import slug
from arena.tournaments.config.file import Entrant
from arena.tournaments.config.playbooks import read_playbook, write_playbook
from arena.tournaments.config.tournament import Tournament
from arena.tournaments.event_loop import run_async
from arena.tournaments.runtime.budgets import Ledger
from arena.tournaments.runtime.launch import BackendName, play_tournament
from arena.tournaments.runtime.progress import Monitor, RunIncomplete, RunProgress
from arena.tournaments.runtime.questions import questioning
from arena.tournaments.runtime.ray.start import ray_session
from arena.tournaments.schedule.revisions import revisions_in
from arena.tournaments.schedule.salts import salt_of, with_salt
from arena.tournaments.schedule.schedule import Schedule
from arena.tournaments.store.database import sole_writer
from arena.tournaments.store.reader import open_run
from arena.tournaments.store.replies import open_replies
from arena.tournaments.stored_names import DATABASE

_MARK = "study.json"
# A stored playbook would no longer be what the file describes. The runs guard everything else themselves.
_BINDING = {"design", "games", "test_games", "self_play", "playbook_words"}
_BUDGET = "the study's budget_usd"
_TRIES = 3


class StudyRunner:
    """Plays the stages of one study in its folder."""

    def __init__(
        self, study: Study, folder: Path, backend: BackendName, address: str | None, monitor: Monitor
    ) -> None:
        self._study, self._folder = study, folder
        self._backend, self._address, self._monitor = backend, address, monitor
        self._stack = ExitStack()
        self._has_ray = False
        # By run.
        self._spent: dict[Path, float] = {}

    def run(self) -> pd.DataFrame:
        """Play what is left, and return the lift table. After `RunIncomplete`, the same call goes on."""
        self._check_folder()
        with self._stack:
            self._stack.enter_context(sole_writer(self._folder))
            (self._folder / _MARK).write_text(self._study.file.model_dump_json(include=_BINDING))
            self._reflections = self._stack.enter_context(open_replies(self._folder / "reflections.sqlite"))
            self._spent = {
                path.parent: _spent_in(path.parent) for path in self._folder.glob(f"runs/*/{DATABASE}")
            }
            begun = {game: number for run in self._spent for game, number in revisions_in(run).items()}
            self._study = replace(self._study, revisions=begun)
            return lift_table([test for source in self._study.sources for test in self._tests_of(source)])

    def _tests_of(self, source: Source) -> Iterator[Test]:
        playbooks: dict[int, Path] = {}
        for round in range(1, self._study.file.rounds + 1):
            playbooks[round] = self._learn(source, round, playbooks.get(round - 1))
        placebo = self._playbook_path(source, "placebo")
        if not placebo.exists():
            self._reflect(placebo, source, Reading([], 0, 0), None, {"placebo": True})
        for player in self._study.players:
            for game in source.tests:
                bare, fooled = (self._test(player, game, playbook) for playbook in (None, placebo))
                for round in self._study.tested_rounds:
                    taught = self._test(player, game, playbooks[round])
                    yield Test(player.name, source.name, game, round, taught, fooled, bare)

    def _learn(self, source: Source, round: int, earlier: Path | None) -> Path:
        run = self._play(f"self-play {source.name} {round}", self._study.practice(source, round, earlier))
        path = self._playbook_path(source, f"round-{round}")
        if not path.exists():
            with open_run(run) as stored:
                reading = read_self_play(stored, self._study.file.reflection_tokens)
            origin = {"round": round, "run": run.name, "seeds": self._study.practice_seeds(round)}
            self._reflect(path, source, reading, earlier, origin)
        return path

    def _reflect(
        self, path: Path, source: Source, reading: Reading, earlier: Path | None, origin: dict[str, object]
    ) -> None:
        file, practice = self._study.file, self._study.practice(source, 1, None)
        self._monitor.news(f"writing {path.name}")
        rulebooks = {
            name: game.rulebook(game.options.model_validate(practice.variants[name][""]))
            for name, game in practice.games.items()
        }
        messages = question(
            rulebooks,
            reading.transcripts,
            read_playbook(earlier) if earlier else "",
            words=file.playbook_words,
            transfers=source.tests != source.games,
        )
        try:
            text = run_async(self._ask(messages))
        except Paused as pause:
            raise RunIncomplete(
                self._folder, RunProgress(0, 0, paused={"the reflector": str(pause)})
            ) from None
        counts = {
            "matches": reading.played,
            "transcripts_read": len(reading.transcripts),
            "transcripts_cut": reading.cut,
        }
        made = {"study": file.name, "design": file.design, "model": file.learner.model, "games": source.games}
        write_playbook(path, text, made | origin | counts | {"revises": earlier and earlier.name})

    async def _ask(self, messages: list[Message]) -> str:
        file = self._study.file
        ledger = Ledger(file.budget_usd, {}, self._spent_beside(None), name=_BUDGET)
        settings = file.learner.model_copy(
            update={"max_tokens": file.reflection_max_tokens or file.learner.max_tokens}
        )
        async with questioning(self._reflections, settings, ledger, self._monitor.warning) as reflector:
            # Blank replies on record are passed over, so that a resumed study asks afresh.
            for sample in takewhile(lambda _: reflector.requests < _TRIES, count()):
                try:
                    reply = await reflector.ask(messages, sample)
                except (Filtered, OpeningTooLong) as rejection:
                    raise Paused(f"{rejection} If it is too long, lower reflection_tokens.") from None
                if reply.finish_reason == "length":
                    reflector.warn_once("A playbook was cut off. reflection_max_tokens gives it more room.")
                if reply.text.strip():
                    return reply.text
        raise Paused(f"it wrote nothing {_TRIES} times. If it only thinks, raise reflection_max_tokens.")

    def _test(self, player: Entrant, game: str, playbook: Path | None) -> Path:
        name = f"test {player.name} {game} {playbook.stem if playbook else 'none'}"
        return self._play(name, self._study.test(player, game, playbook))

    def _play(self, name: str, tournament: Tournament) -> Path:
        run = self._folder / "runs" / _file_name(name)
        # Every stage has the first one's salt, so that its tests are paired on the same deals.
        first_salt = next(filter(None, map(salt_of, self._spent)), None) if tournament.file.salt else None
        tournament = with_salt(replace(tournament, salt=first_salt), run)
        schedule = Schedule(tournament, run)
        if schedule.finished < schedule.total:
            self._monitor.begin(name, run, None)
            self._monitor.news(name)
            if self._backend == "ray" and not self._has_ray:
                # Once for all stages.
                self._stack.enter_context(ray_session(self._address))
                self._has_ray = True
        progress = play_tournament(
            replace(tournament, spent_elsewhere=self._spent_beside(run), budget_name=_BUDGET),
            run,
            self._backend,
            self._address,
            self._monitor,
        )
        if progress.has_stopped_short:
            raise RunIncomplete(self._folder, progress)
        self._spent[run] = _spent_in(run)
        return run

    def _spent_beside(self, run: Path | None) -> dict[str, float]:
        """Return what the reflector and all runs but this one have spent from the study's budget."""
        others = sum(usd for path, usd in self._spent.items() if path != run)
        return {"": others + self._reflections.spent()[0]}

    def _playbook_path(self, source: Source, stage: str) -> Path:
        return self._folder / "playbooks" / f"{_file_name(source.name)}-{stage}.md"

    def _check_folder(self) -> None:
        mark = self._folder / _MARK
        if not mark.is_file():
            if self._folder.exists() and (not self._folder.is_dir() or any(self._folder.iterdir())):
                raise BadInput(f"{self._folder} holds something other than a study. Give --out a new folder.")
            return
        now = self._study.file.model_dump(mode="json", include=_BINDING)
        for key, before in json.loads(mark.read_text() or "{}").items():
            if before != now[key] and any(self._folder.glob("playbooks/*.md")):
                raise BadInput(
                    f"{self._folder} holds a study in which {key} was {quote(before)}, and it is now "
                    f"{quote(now[key])}. Undo that to go on, or give --out a new folder."
                )


def _file_name(name: str) -> str:
    return slug(name.replace("/", "-").replace(" ", "-"))


def _spent_in(run: Path) -> float:
    with open_run(run) as stored:
        return sum(spend.cost_usd for spend in stored.spend().values())
