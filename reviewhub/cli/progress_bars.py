"""Shows background work on standard error: bars in a terminal, and a few lines in a log."""

import time
from typing import Self

import rich.progress
from rich.console import Console

from reviewhub.pulls.models import Repository
from reviewhub.pulls.progress import Progress

SECONDS_BETWEEN_LINES = 5


class ProgressBars:
    def __init__(self, *, reports_errors: bool = True) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._bars = rich.progress.Progress(
            rich.progress.TextColumn("{task.fields[name]}", markup=False),
            rich.progress.BarColumn(bar_width=20),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._reports_errors = reports_errors
        self._tasks: dict[int, rich.progress.TaskID] = {}
        self._started: dict[int, float] = {}
        self._lines: dict[int, tuple[float, str]] = {}
        self._errors: dict[int, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_if_open()

    def expect(self, repository: Repository) -> None:
        """So that its end is told, even if the workers get there before anything is shown."""
        if Progress.of(repository).is_filling:
            self._started[repository.pk] = time.monotonic()

    def show(self, repository: Repository) -> Progress:
        progress = Progress.of(repository)
        key = repository.pk
        if self._reports_errors and progress.error and progress.error != self._errors.get(key):
            self._console.print(f"{repository}: {progress.error}")
        self._errors[key] = progress.error
        if progress.is_filling or progress.paused_until or (key in self._started and progress.is_busy):
            self._advance(repository, progress)
        elif key in self._started:
            self._finish(repository, progress)
        return progress

    def _advance(self, repository: Repository, progress: Progress) -> None:
        key, now, line = repository.pk, time.monotonic(), str(progress)
        if key not in self._tasks:
            self._bars.start()
            self._tasks[key] = self._bars.add_task(line, name=repository, total=None)
            self._started.setdefault(key, now)
        self._bars.update(
            self._tasks[key], description=line, completed=progress.steps_done, total=progress.steps
        )
        printed_at, printed = self._lines.get(key, (0, ""))
        if self._bars.disable and line != printed and now > printed_at + SECONDS_BETWEEN_LINES:
            self._console.print(f"{repository}: {line}")
            self._lines[key] = (now, line)

    def _finish(self, repository: Repository, progress: Progress) -> None:
        seconds = time.monotonic() - self._started.pop(repository.pk)
        if repository.pk in self._tasks:
            self._bars.remove_task(self._tasks.pop(repository.pk))
        if not self._tasks:
            self._close_if_open()
        if not progress.error:
            failures = (
                f" {progress.failed:,} could not be analysed; their pages say why." if progress.failed else ""
            )
            self._console.print(
                f"{repository}: {progress.stored:,} open, up to date in {seconds:.0f} s.{failures}"
            )

    def _close_if_open(self) -> None:
        if self._bars.live.is_started:
            self._bars.stop()
