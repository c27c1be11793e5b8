"""What a run has to tell besides its results."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple, TypeVar

from .errors import InputError

Item = TypeVar("Item")
# The draft of a grid that could not be read has this title, and this for each doubtful cell.
DRAFT_TITLE, DOUBT = "Draft of ", "?"


class Note(NamedTuple):
    """A guess or an omission worth telling. A run tells the first of each kind."""

    kind: str
    text: str
    path: str | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.text}" if self.path else self.text


class Role(NamedTuple):
    """What one line was read as."""

    file: str
    line: int
    role: str
    text: str


class Log:
    """The errors, notes, counts and timings of a run, or of one step of it."""

    def __init__(self, *errors: InputError) -> None:
        self.errors = list(errors)
        self.notes: dict[str, Note] = {}
        self.puzzles = self.matches = 0
        self.faults = self.faulty = 0  # of `check`: the faults, and the puzzles that have them
        self.engine = ""
        self.roles: list[Role] | None = None  # Readers fill this in if it is a list.
        self.drafts: set[str] = set()  # the files among those that are grids to be mended
        self.fields: set[str] = set()  # of those that were asked for, the ones that a record has
        self.others, self.first_other = 0, ""  # of the files that a walk passed over
        self.phases: dict[str, float] = {}

    def note(self, kind: str, text: str, path: str | None = None) -> None:
        self.notes.setdefault(kind, Note(kind, text, path))

    def pass_over(self, path: str, count: int = 1) -> None:
        self.others, self.first_other = self.others + count, self.first_other or path

    def explain(self, file: str, lines: Iterable[tuple[int, str, str]]) -> None:
        if self.roles is not None:
            self.roles += (Role(file, *line) for line in lines)

    def grid(self, file: str, rows: list[list[str]], is_draft: bool) -> None:
        self.explain(file, ((n, "grid", " ".join(row)) for n, row in enumerate(rows, 1)))
        if is_draft:
            self.drafts.add(file)

    def blank(self) -> "Log":
        """A new log that keeps roles if this one does."""
        log = Log()
        log.roles = None if self.roles is None else []
        return log

    def add(self, other: "Log") -> None:
        self.errors += other.errors
        for kind, note in other.notes.items():
            self.notes.setdefault(kind, note)
        if self.roles is not None:
            self.roles += other.roles or ()
        self.fields |= other.fields
        self.pass_over(other.first_other, other.others)
        self.puzzles += other.puzzles
        self.matches += other.matches
        self.faults += other.faults
        self.faulty += other.faulty
        self.engine = other.engine or self.engine
        for name, seconds in other.phases.items():
            self.phases[name] = self.phases.get(name, 0) + seconds

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Time a block, less the phases inside it."""
        start, before = perf_counter(), sum(self.phases.values())
        try:
            yield
        finally:
            inside = sum(self.phases.values()) - before
            self.phases[name] = self.phases.get(name, 0) + perf_counter() - start - inside

    def timed(self, name: str, items: Iterable[Item]) -> Iterator[Item]:
        """The items, with the time taken to make them put down to a phase."""
        waiting = iter(items)
        while True:
            with self.phase(name):
                try:
                    item = next(waiting)
                except StopIteration:
                    return
            yield item


def warn(notes: Iterable[Note]) -> None:
    """Tell notes to a Python caller, two frames up."""
    for note in notes:
        warnings.warn(str(note), stacklevel=3)
