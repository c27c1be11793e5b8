"""A job is what is done to each group of puzzles. The rest of a run is the same for all."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from ..engines import Choice
from ..inputs import Chunk, ReadOptions
from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..read.chunks import read_chunk
from ..solver.pieces import groups
from ..solver.search import Search
from ..system.threads import Task, in_turn, spread
from .report import Report, reporting

if TYPE_CHECKING:
    from ..write.parts import Parts


class Job(ABC):
    """It is shared by threads, and pickled once for each worker of a cluster."""

    choice: Choice
    dictionaries: Sequence["Dictionary"] = ()

    def prepare(self, report: Report) -> Task:
        """A task with no results, for a thread to do while the first files are being listed."""
        with report.phase("prepare"):
            for dictionary in self.dictionaries:
                dictionary.search()
        yield from ()

    @abstractmethod
    def work(self, group: Puzzles, report: Report) -> Task:
        """The results for a run of small puzzles, or for one large one."""


class Dictionary:
    """A list for all puzzles. It travels as words, and is prepared once wherever it is needed."""

    def __init__(self, words: Texts, rules: Rules, choice: Choice) -> None:
        self._made_of = words, rules, choice
        self._search: Search | None = None
        self._lock = threading.Lock()

    def search(self) -> Search:
        with self._lock:
            self._search = self._search or Search(*self._made_of)
            return self._search

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, self._made_of


class ChunkWork(NamedTuple):
    """The one function of a chunk that both threads and Dask map."""

    job: Job
    reading: ReadOptions
    parts: "Parts | None" = None  # if the results go straight to part files

    def task(self, number: int, chunk: Chunk | Log) -> Task:
        return self._into_part(self.parts, number, chunk) if self.parts else self._results(chunk)

    def _results(self, chunk: Chunk | Log) -> Task:
        if isinstance(chunk, Log):
            yield chunk
            return
        log, report = Log(), Report()
        for puzzles in report.timed(
            "read", read_chunk(chunk, self.reading, log, self.job.choice.foresee(chunk.size))
        ):
            if isinstance(puzzles, InputError):
                log.errors.append(puzzles)
                continue
            puzzles.banks = puzzles.banks.copied(len(puzzles))
            read = Report()
            read.puzzles = len(puzzles)
            yield from (log.drain(), read)
            yield from spread([reporting(self.job.work, group) for group in groups(puzzles)])
        report.engine = self.job.choice.name
        yield from (log, report)

    def _into_part(self, parts: "Parts", number: int, chunk: Chunk | Log) -> Task:
        logs: list[Log] = []

        def blocks() -> Iterator[Any]:
            for result in in_turn([self._results(chunk)]):
                if isinstance(result, Log):
                    logs.append(result)
                else:
                    yield result

        waiting = blocks()
        if (first := next(waiting, None)) is not None:
            parts.write(number, chain([first], waiting))
        yield from logs
