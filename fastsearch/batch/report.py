"""What a task tells the run besides its results."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar

from ..model.log import Log
from ..model.patterns import Columns
from ..system.threads import Task

Item = TypeVar("Item")
PHASES = ("start", "list", "read", "prepare", "scan", "check", "format", "write")


class Report(Log):
    def __init__(self) -> None:
        super().__init__()
        self.puzzles = self.matches = 0
        self.faults = self.faulty = 0  # of `check`: the faults, and the puzzles that have them
        self.engine = ""
        self.phases: dict[str, float] = {}

    def count_in(self, other: "Report") -> None:
        self.puzzles += other.puzzles
        self.matches += other.matches
        self.faults += other.faults
        self.faulty += other.faulty
        if self.engine != "numba":  # `auto` may start with the other, and never goes back.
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

    def scanned(self, batches: Iterable[Columns]) -> Iterator[Columns]:
        for batch in self.timed("scan", batches):
            self.matches += batch.size
            yield batch


def reporting(work: Callable[..., Task], *arguments: object) -> Task:
    """The results of `work(*arguments, report)`, and then its report."""
    report = Report()
    yield from work(*arguments, report)
    yield report
