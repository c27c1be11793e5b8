"""One run of a job over paths: its results in order, its errors, notes and timings."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import chain, starmap
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from ..inputs import OwnFiles, ReadOptions
from ..inputs.plan import plan
from ..model.errors import InputError
from ..model.log import Log, Note
from ..system.threads import in_parallel
from .job import ChunkWork, Job
from .report import PHASES, Report, reporting

if TYPE_CHECKING:
    from ..write.parts import Parts


class Source(NamedTuple):
    """What to read, how, and where to do the work."""

    paths: Sequence[str]
    reading: ReadOptions
    threads: int
    scheduler: str | None = None
    own: OwnFiles | None = None


class Run:
    """`tell` hears of each error and of the first note of each kind, as they come."""

    def __init__(self, source: Source, tell: Callable[[InputError | Note], None]) -> None:
        self.source, self._tell = source, tell
        self.total = Report()
        self.on_progress: Callable[[], None] = lambda: None
        self.started = perf_counter()
        self.complete = False
        self._ended: float | None = None

    def results(self, job: Job, parts: "Parts | None" = None) -> Generator[Any, None, None]:
        source = self.source
        work = ChunkWork(job, source.reading, parts)
        planned = plan(source.paths, source.reading, source.own or OwnFiles(), notes := Log())
        listed = (Log(item) if isinstance(item, InputError) else item for item in planned)
        chunks = self.total.timed("list", chain(listed, [notes]))
        if source.scheduler:
            from .cluster import on_cluster

            results = on_cluster(work, chunks, source.scheduler, source.threads, source.paths)
        else:
            tasks = chain([reporting(job.prepare)], starmap(work.task, enumerate(chunks)))
            results = in_parallel(tasks, source.threads)
        with closing(results):
            for result in results:
                if isinstance(result, Log):
                    self.add(result)
                else:
                    yield result
        if source.paths and not self.total.puzzles and not self.total.errors:
            cause = "no puzzles here, only results; check the path"
            self.add(Log(InputError(cause, source.paths[0])))
        self.complete = True
        self.end()

    def add(self, log: Log) -> None:
        total = self.total
        for kind, note in log.notes.items():
            if kind not in total.notes:
                total.notes[kind] = note
                self._tell(note)
        for error in log.errors:
            total.errors.append(error.with_traceback(None))
            error.__context__ = None  # Its frames would keep a whole chunk alive.
            self._tell(error)
        if isinstance(log, Report):
            total.count_in(log)
            self.on_progress()

    def end(self) -> None:
        """Stop the clock now, after work that followed the last result."""
        self._ended = perf_counter()

    @property
    def seconds(self) -> float:
        return (self._ended or perf_counter()) - self.started

    @property
    def timings(self) -> dict[str, Any]:
        total = self.total
        return {
            "puzzles": total.puzzles,
            "failed": len(total.errors),
            "matches": total.matches,
            "engine": total.engine or "none",
            "threads": self.source.threads,
            "seconds": self.seconds,
            "phases": {name: total.phases[name] for name in PHASES if name in total.phases},
            "errors": [{"path": e.path, "line": e.line, "cause": e.cause} for e in total.errors],
        }
