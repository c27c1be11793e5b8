"""A task is a function of some puzzles, and a way to merge its results."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

from ..model.errors import InputError
from ..model.log import Log
from ..model.matches import Matches
from ..model.puzzles import Puzzles
from ..search.engines import DEFAULT_ENGINE

Result = TypeVar("Result")


class Task(ABC, Generic[Result]):
    """It is shared by threads, and pickled once for each worker of a cluster.

    Its results are its output as they stand, and are encoded by the workers that make them. A task
    that must see them all first is a `MergingTask`.
    """

    engine = DEFAULT_ENGINE  # the name of the one that its searches use
    needs_words = True  # the puzzles' own
    needs_keys = False
    bend = False
    has_rows_for_matches = True  # or may have, so that its results for a group can be large

    def prepare(self) -> None:
        """Get ready what serves all puzzles. A thread does this while the files are read."""

    @abstractmethod
    def work(self, group: Puzzles, log: Log) -> Iterator[Result]:
        """The results for a run of small puzzles, or for one large one."""

    def split(self, group: Puzzles) -> Iterable[Callable[[Log], Iterator[Result]]]:
        """The same work, in pieces that can be done at the same time."""
        return [partial(self.work, group)]

    def failed(self, error: InputError) -> Iterator[Result]:
        """The results that stand in the place of what could not be read."""
        return iter(())


Output = TypeVar("Output")


class MergingTask(Task[Result], Generic[Result, Output]):
    @abstractmethod
    def merge(self, results: Iterable[Result], log: Log) -> Iterator[Output]:
        """The output, from the results of all the puzzles."""


def scanned(batches: Iterable[Matches], log: Log) -> Iterator[Matches]:
    """The batches, counted and timed."""
    for batch in log.timed("scan", batches):
        log.matches += len(batch)
        yield batch
