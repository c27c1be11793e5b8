"""One run of a task over some input: its output in order, and its errors, notes and timings."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from ..inputs.options import ReadOptions
from ..inputs.own import OwnFiles
from ..inputs.walk import others_note
from ..model.errors import InputError
from ..model.log import Log, Note
from ..model.puzzles import Puzzles
from ..read.named import Input, inputs_of
from ..system.threads import Threads
from .steps import Block, Step, Work
from .task import MergingTask, Result, Task

PHASES = ("start", "list", "read", "prepare", "scan", "check", "format", "write")


def as_is(result: Result) -> Result:
    return result


@dataclass(eq=False, repr=False)
class Run:
    """`tell` hears of each error, and of the first note of each kind, as they come."""

    paths: Sequence[str]
    options: ReadOptions
    threads: int
    tell: Callable[[InputError | Note], None]
    scheduler: str | None = None
    own: OwnFiles | None = None
    # Gives the puzzles to take in place of the paths.
    in_memory: Callable[[ReadOptions, Log], Iterable[Puzzles | InputError]] | None = None
    shared_paths: Sequence[str] = ()  # other paths that a cluster's workers must see
    on_progress: Callable[[], None] | None = None
    started: float = field(default_factory=perf_counter, init=False)
    ended: float | None = field(default=None, init=False)
    total: Log = field(default_factory=Log, init=False)

    def output(
        self, task: Task[Any], encode: Callable[[Any], Any] = as_is
    ) -> Generator[Any, None, None]:
        """The task's output, encoded."""
        options = self.options._replace(
            needs_words=task.needs_words, needs_keys=task.needs_keys, bend=task.bend
        )
        if not isinstance(task, MergingTask):
            yield from self._blocks(Work(task, encode, options, self.total.notes))
            return
        with closing(self._blocks(Work(task, as_is, options, self.total.notes))) as results:
            merging = Log()
            merged = task.merge(merging.timed("waiting", results), merging)
            yield from merging.timed("format", map(encode, merged))
            self.add(merging)

    def add(self, log: Log) -> None:
        notes = [note for kind, note in log.notes.items() if kind not in self.total.notes]
        for error in log.errors:  # Their frames would keep whole chunks alive.
            error.__traceback__ = error.__context__ = error.__cause__ = None
        self.total.add(log)
        for note in notes:
            self.tell(note)
        for error in log.errors:
            self.tell(error)
        if self.on_progress:
            self.on_progress()

    def finish(self) -> None:
        """Give the notes that only the whole run can."""
        self.add(others_note(self.total, self.options))
        asked = [*self.options.keep, *(name for _, name in self.options.fields)]
        if self.total.puzzles and (absent := [n for n in asked if n not in self.total.fields]):
            text = f"no record has the field {', '.join(map(repr, absent))}; check its spelling"
            (log := Log()).note("fields", text)
            self.add(log)

    @property
    def seconds(self) -> float:
        return (self.ended or perf_counter()) - self.started

    @property
    def timings(self) -> dict[str, Any]:
        total = self.total
        return {
            "puzzles": total.puzzles,
            "failed": len(total.errors),
            "matches": total.matches,
            "engine": total.engine or "none",
            "threads": self.threads,
            "seconds": self.seconds,
            "phases": {name: total.phases[name] for name in PHASES if name in total.phases},
            "errors": [{"path": e.path, "line": e.line, "cause": e.cause} for e in total.errors],
        }

    def _blocks(self, work: Work[Any, Block]) -> Generator[Block, None, None]:
        listing = Log()
        with ExitStack() as stack:
            for blocks, log in self._steps(work, self._inputs(work.options, listing), stack):
                yield from blocks
                self.add(log)
        self.add(listing)
        self.finish()
        if self.paths and not self.total.puzzles and not self.total.errors:
            cause = "this holds only results of fastsearch, or files with no grid; check the path"
            self.add(Log(InputError(cause, self.paths[0])))
        self.ended = perf_counter()

    def _inputs(self, options: ReadOptions, log: Log) -> Iterable[Input]:
        if self.in_memory is not None:
            return self.in_memory(options, log)
        return log.timed("list", inputs_of(self.paths, options, self.own or OwnFiles(), log))

    def _steps(
        self, work: Work[Any, Block], inputs: Iterable[Input], stack: ExitStack
    ) -> Iterator[Step[Block]]:
        if not self.scheduler:
            return work.steps(inputs, stack.enter_context(Threads(self.threads)))
        from .cluster import connected

        work.options = work.options._replace(home=os.getcwd())
        paths = [*self.shared_paths, *self.paths]
        cluster = stack.enter_context(connected(self.scheduler, self.threads, paths, self.tell))
        sent = (
            each if isinstance(each, Puzzles | InputError) else each.for_worker() for each in inputs
        )
        return (step for steps in cluster.map(work, sent) for step in steps)
