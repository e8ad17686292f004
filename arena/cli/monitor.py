"""Shows progress on standard error: a bar in a terminal, and a line now and then in a log."""

import time
from datetime import timedelta
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from arena.formats.safe import for_terminal
from arena.formats.tables import dollars, total_dollars
from arena.results.standings import standings_in_brief
from arena.tournaments.runtime.progress import Monitor, RunProgress

_SECONDS_BETWEEN_LINES = 15


class TerminalMonitor(Monitor):
    """The monitor of every command. Close it before printing a result, so that its bar is gone."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._name = ""
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        text = TextColumn("{task.description}", markup=False)
        self._bar = Progress(BarColumn(20), text, console=self._console, transient=True)
        self._task = self._bar.add_task("", total=None)

    def begin(self, name: str, folder: Path, budget_usd: float | None) -> None:
        now = time.monotonic()
        # Of several runs in a row, only the first gets a line at once.
        self._next_line_at = now + _SECONDS_BETWEEN_LINES if self.folder else now
        self._name, self.folder, self._budget_usd = name, folder, budget_usd
        self._standings: list[str] = []
        self._standings_at = now + _SECONDS_BETWEEN_LINES
        self._draw(f"{name}: starting", 0)

    def update(self, progress: RunProgress) -> None:
        share = progress.played / progress.total
        parts = [f"{self._name}: {share:.0%}", f"{progress.finished}/{progress.total} matches"]
        spent = total_dollars(progress.spent_usd, progress.unpriced_requests)
        if self._budget_usd is not None:
            parts.append(f"{spent} of {dollars(self._budget_usd)}")
        elif progress.spent_usd or progress.unpriced_requests:
            parts.append(f"cost {spent}")
        if left := timedelta(seconds=round(progress.seconds_left or 0)):
            parts.append(f"about {left} left")
        self._draw(", ".join(parts), share)
        if not self._console.is_terminal and time.monotonic() >= self._next_line_at:
            self._next_line_at = time.monotonic() + _SECONDS_BETWEEN_LINES
            self.news(", ".join(parts))
        if self.folder and time.monotonic() >= self._standings_at:
            before, self._standings = self._standings, standings_in_brief(self.folder)
            self._standings_at = time.monotonic() + _SECONDS_BETWEEN_LINES
            for line in self._standings:
                if line not in before:
                    self.news(line)

    def end(self, progress: RunProgress) -> None:
        self.close()
        self.news(f"{progress.finished} of {progress.total} matches finished, stored in {self.folder}.")
        if progress.spent_usd or progress.unpriced_requests:
            unknown = progress.unpriced_requests + len(progress.unmetered)
            self.news(f"Spent: {total_dollars(progress.spent_usd, unknown)}.")

    def rated(self, report: Any) -> None:
        self.report = report

    def step(self, stage: str, done: int, total: int) -> None:
        if stage != self._name and not self._console.is_terminal:
            self.news(f"{stage}: {total:,} to do")
        self._name = stage
        self._draw(f"{stage}: {done:,}/{total:,}", done / max(total, 1))

    def news(self, text: str) -> None:
        self._console.print(for_terminal(text, keep_lines=True), soft_wrap=True)

    def warning(self, text: str) -> None:
        self.news(text)

    def close(self) -> None:
        """Take the bar away."""
        if self._bar.live.is_started:
            self._bar.stop()

    def _draw(self, text: str, share: float) -> None:
        if self._console.is_terminal:
            self._bar.update(self._task, description=for_terminal(text), total=1, completed=share)
            self._bar.start()
