"""Standard error, and the exit status that follows from what was said there."""

import os
import sys
from contextlib import suppress
from time import perf_counter
from typing import Any

from ..draw.escapes import visible
from ..model.errors import BuildError, InputError, MissingExtra, counted
from ..model.log import Note

FAULTS, BAD_INPUT = 1, 2
_PROGRESS_AFTER, _PROGRESS_EVERY = 1.0, 0.1


class Console:
    """As a context manager, it turns the failures that a user can mend into messages."""

    def __init__(self, quiet: bool, started: float) -> None:
        self.quiet, self.started, self.status = quiet, started, 0
        self.shows_progress = not quiet and os.isatty(2)
        self._progress_due = started + _PROGRESS_AFTER
        self._progress_width = 0

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> bool:
        self.clear_progress()
        if isinstance(error, MemoryError) or "can't start new thread" in str(error):
            error = InputError(
                "this job needs more memory than it may have here; try --threads 1, a shorter "
                "word list or a smaller grid"
            )
        if isinstance(error, InputError | MissingExtra):
            self.tell(error)
        elif isinstance(error, BuildError):  # A compiler's report has many lines.
            for line in f"fastsearch: {error}".splitlines():
                self.say(line)
            self.status = BAD_INPUT
        elif isinstance(error, KeyboardInterrupt):
            self.say("fastsearch: interrupted")
        return isinstance(error, InputError | MissingExtra | BuildError | BrokenPipeError)

    def inform(self, line: str) -> None:
        if not self.quiet:
            self.say(line)

    def say(self, line: str) -> None:
        self.clear_progress()
        self._write(visible(line) + "\n")

    def tell(self, news: Exception | Note) -> None:
        if isinstance(news, Note):
            self.say(f"note: {news}")
        else:
            self.say(str(news) if getattr(news, "path", None) else f"fastsearch: {news}")
            self.status = BAD_INPUT

    def progress(self, line: str, at_once: bool = False) -> None:
        if self.shows_progress and (at_once or perf_counter() >= self._progress_due):
            self._progress_due = perf_counter() + _PROGRESS_EVERY
            self._write("\r" + line.ljust(self._progress_width))
            self._progress_width = len(line)

    def clear_progress(self) -> None:
        if self._progress_width:
            self._write("\r" + " " * self._progress_width + "\r")
            self._progress_width = 0

    def timings(self, timings: dict[str, Any]) -> None:
        puzzles, seconds = timings["puzzles"], timings["seconds"]
        if self.quiet or puzzles + timings["failed"] < 2:
            return
        self.say(
            f"{counted(puzzles, 'puzzle')}, {timings['failed']:,} failed, "
            f"{counted(timings['matches'], 'match', 'matches')} in {seconds:.2f} s: "
            f"{puzzles / seconds:,.0f} puzzles a second "
            f"({timings['engine']}, {counted(timings['threads'], 'thread')})"
        )
        phases = ", ".join(f"{name} {spent:.3f}" for name, spent in timings["phases"].items())
        self.say(f"seconds in each phase, summed over the threads: {phases}")

    def _write(self, text: str) -> None:
        with suppress(OSError, AttributeError):  # It may be closed, and the run can go on.
            sys.stderr.write(text)
            sys.stderr.flush()


def terminal_width(default: int) -> int:
    """As shutil tells it, which takes a hundredth of a short run to import."""
    with suppress(KeyError, ValueError):
        return max(int(os.environ["COLUMNS"]), 1)
    with suppress(OSError):
        return os.get_terminal_size(1).columns or default
    return default
