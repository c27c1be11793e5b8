"""From chunks of input to steps of work: read, then search, then encode."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Generic, TypeVar

from ..inputs.options import ReadOptions
from ..model.errors import InputError, NotWalked
from ..model.log import Log, Note
from ..model.puzzles import Puzzles
from ..model.table import Table
from ..read.named import Input, read_input
from ..search.tiles import groups
from ..system.threads import Threads
from .task import Result, Task

# The cells of a group whose words bend. Each may have ten matches or more, which are held.
_CELLS_FOR_BENT_ROWS = 1 << 13
# Where matches are only counted, larger groups spread the cost of adding up the counts.
_CELLS_FOR_COUNTS = 1 << 19

Block = TypeVar("Block")
# Some output, and a log that is complete once the output has been taken.
Step = tuple[Iterable[Block], Log]


class Work(Generic[Result, Block]):
    """All that is done to a chunk. Threads share one, and each worker of a cluster has a copy."""

    def __init__(
        self,
        task: Task[Result],
        encode: Callable[[Result], Block],
        options: ReadOptions,
        told: dict[str, Note],
    ) -> None:
        """`told` is the run's notes so far, so that no step need look for those again."""
        self.task, self.encode, self.options, self.told = task, encode, options, told

    def steps(self, inputs: Iterable[Input], threads: Threads) -> Iterator[Step[Block]]:
        """In order. The threads work a few steps ahead, and no further."""
        return threads.ahead(self._steps(inputs, threads))

    def __call__(self, chunk: Input) -> list[Step[Block]]:
        """The steps of one chunk, all done."""
        return [(list(blocks), log) for blocks, log in self._steps([chunk], Threads(1))]

    def _steps(self, inputs: Iterable[Input], threads: Threads) -> Iterator[Step[Block]]:
        def start_reading(chunk: Input) -> tuple[Iterator[Puzzles | InputError], Log]:
            return threads.start(self._read(chunk, log := Log())), log

        yield threads.start(self._prepare(log := Log())), log
        for items, read_log in threads.ahead(map(start_reading, inputs), per_thread=1):
            for item in items:
                news = Log(item) if isinstance(item, InputError) else Log()
                news.notes = read_log.notes.copy()  # They go before the results that they bear on.
                if isinstance(item, InputError):
                    yield map(self.encode, self.task.failed(item)), news
                    continue
                yield (), news
                for group in groups(item, self._group_cells):
                    for blocks, log in self._search(group):
                        yield threads.start(blocks), log
            yield (), read_log

    @property
    def _group_cells(self) -> int:
        if not self.task.has_rows_for_matches:
            return _CELLS_FOR_COUNTS
        return _CELLS_FOR_BENT_ROWS if self.task.bend else 0

    def _search(self, group: Puzzles) -> Iterator[tuple[Iterator[Block], Log]]:
        """The steps of a group, not yet started."""
        if self.task.bend:
            (log := Log()).notes = self.told.copy()
            yield self._walk(group, log), log
            return
        for number, work in enumerate(self.task.split(group)):
            (log := Log()).puzzles = 0 if number else len(group)
            log.notes = self.told.copy()
            yield self._work(work, log), log

    def _prepare(self, log: Log) -> Iterator[Block]:
        with log.phase("prepare"):
            self.task.prepare()
        yield from ()

    def _read(self, chunk: Input, log: Log) -> Iterator[Puzzles | InputError]:
        for item in log.timed("read", read_input(chunk, self.options, log)):
            if self.options.keep and item.kept is None:
                rows = 1 if isinstance(item, InputError) else len(item)
                item.kept = Table.blank(self.options.keep, rows)
            yield item

    def _work(self, work: Callable[[Log], Iterator[Result]], log: Log) -> Iterator[Block]:
        yield from log.timed("format", map(self.encode, work(log)))
        log.engine = self.task.engine

    def _walk(self, group: Puzzles, log: Log) -> Iterator[Block]:
        """Output is held until its puzzles are done, so that one that fails costs only itself."""
        waiting = [group]
        while waiting:
            part, attempt = waiting.pop(), Log()
            attempt.notes, attempt.puzzles = log.notes.copy(), len(part)
            try:
                blocks = list(self._work(partial(self.task.work, part), attempt))
            except NotWalked as error:
                if len(part) > 1:
                    bad = list(part.names).index(error.path or "")
                    cuts = sorted({0, bad, bad + 1, len(part)})
                    waiting += reversed([part.part(*each) for each in pairwise(cuts)])
                    continue
                error.id, error.kept = "".join(part.ids), part.kept
                blocks, attempt = list(map(self.encode, self.task.failed(error))), Log(error)
            log.add(attempt)
            yield from blocks
