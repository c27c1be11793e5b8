"""What the commands that read puzzles have in common: a run, and the output that it goes to."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from time import perf_counter
from typing import IO, TYPE_CHECKING, Any

from .. import __version__
from ..inputs import OwnFiles
from ..model.errors import InputError, counted
from ..model.log import Log, Note
from ..model.table import Schema, extended
from ..run.run import Run
from ..run.task import Task
from ..system.threads import thread_count
from ..write.files import STANDARD_OUTPUT, output_file
from ..write.formats import ROW_FORMATS, RowSink
from ..write.sink import Sink
from .console import Console, terminal_width
from .options import list_files, read_options_of

if TYPE_CHECKING:
    from ..draw.text import Style

_ENDINGS = {".htm": "html", ".ndjson": "jsonl", ".pq": "parquet", ".tab": "tsv"}
# A file of one of these names that held a text report would fool whatever opened it.
_NOT_WRITTEN = (".json", ".xlsx", ".xls", ".zip", ".pdf", ".png", ".html", ".htm", ".docx")


class _NothingRead(Exception):
    """Every input failed, so an earlier output is better than this run's."""


class Output:
    """Where the results of a run go, and in which format."""

    def __init__(self, options: Namespace, console: Console, formats: Sequence[str]) -> None:
        self._options, self._console, self.path = options, console, options.output
        if "" in (options.output, options.timings, options.scheduler):
            raise InputError("-o, --timings and --scheduler cannot be empty; give a value")
        if (self.path or "").lower().endswith(".gz"):
            raise InputError("fastsearch does not pack its output; pipe it through gzip", self.path)
        self.is_folder = bool(self.path) and (
            self.path.endswith(("/", os.sep)) or os.path.isdir(self.path)
        )
        self._is_terminal = self.path in STANDARD_OUTPUT and os.isatty(1)
        self.format = options.format or self._format_by_ending(formats)
        if self.is_folder and self.format not in ROW_FORMATS:
            cause = f"is a folder, which takes only -f {', '.join(ROW_FORMATS)}; name a file"
            raise InputError(cause, self.path)

    def note_unless_rows(self) -> None:
        """For a command whose other formats have no columns."""
        if self._options.keep and self.format not in ROW_FORMATS:
            text = f"--keep adds columns, and {self.format} has none; give -f tsv or -f csv"
            self._console.tell(Note("keep", text))

    def files(self) -> list[str | None]:
        """All that will be written over."""
        if not self.is_folder:
            return [self.path, self._options.timings]
        from ..write.parts import parts_in

        return [self._options.timings, *parts_in(self.path)]

    def rows(self, schema: Schema) -> RowSink:
        schema = extended(schema, read_options_of(self._options).keep)
        return ROW_FORMATS[self.format](schema, self._options.origin, self._is_terminal)

    def style(self) -> "Style":
        from ..draw.text import Style

        if not self._is_terminal:
            return Style(self._options.origin)
        # The old Windows console shows escapes as they are; the terminals that obey them say so.
        obeys = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
        colour = obeys and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Style(self._options.origin, colour, terminal_width(100))

    def write(
        self,
        run: Run,
        task: Task[Any],
        sink: Sink[Any, Any],
        even_if_all_fail: bool = False,
        around: Callable[[Sink[Any, Any]], Sink[Any, Any]] = lambda sink: sink,
    ) -> None:
        """Do the run, write its output, and report its timings.

        `around` wraps the sink that is used in the end, which for a folder writes its parts.
        """
        with ExitStack() as stack:
            path = self._options.timings  # Opened first, so that a bad path costs no run.
            timings = stack.enter_context(output_file(path)) if path else None
            log = Log()
            with (
                suppress(_NothingRead),
                self._opened(run, sink) as (opened, file),
                closing(run.output(task, (sink := around(opened)).encode)) as blocks,
                log.phase("write"),
            ):
                watched = self._watched(run, blocks, even_if_all_fail)
                sink.write(log.timed("waiting", watched), file, run.total)
            run.add(log)
            run.ended = perf_counter()
            self._console.timings(run.timings)
            if timings:
                timings.write(as_json(run.timings))

    @contextmanager
    def _opened(self, run: Run, sink: Sink[Any, Any]) -> Iterator[tuple[Sink[Any, Any], IO[bytes]]]:
        if not self.is_folder:
            with output_file(self.path) as file:
                yield sink, file
            return
        from ..write.parts import part_folder

        with part_folder(self.path, self.format, sink) as parts, open(os.devnull, "wb") as nowhere:
            run.shared_paths = [parts.staging]
            yield parts, nowhere

    def _watched(self, run: Run, blocks: Iterable[Any], even_if_all_fail: bool) -> Iterator[Any]:
        def check() -> None:
            if run.ended and run.total.errors and not run.total.puzzles and not even_if_all_fail:
                raise _NothingRead

        for block in blocks:
            check()  # A task that merges its results has output even then.
            if self._is_terminal:
                self._console.clear_progress()
            yield block
        check()

    def _format_by_ending(self, formats: Sequence[str]) -> str:
        ending = os.path.splitext((self.path or "").rstrip("/" + os.sep))[1].lower()
        name = _ENDINGS.get(ending, ending[1:])
        if name in formats:
            return name
        if ending in _NOT_WRITTEN:
            cause = f"no format has this ending; change it, or give -f {'|'.join(formats)}"
            raise InputError(cause, self.path)
        return "tsv" if self.is_folder else "text"


def new_run(options: Namespace, console: Console, outputs: Sequence[str | None]) -> Run:
    """A run that tells the console of its progress, and never takes an output for an input."""
    files = [path for path in outputs if path and path != "-"]
    seen = set()
    for path in files:
        if (real := os.path.realpath(path)) in seen and not path.startswith("/dev/"):
            raise InputError("is named for two outputs; give each its own file", path)
        seen.add(real)
    run = Run(options.paths, read_options_of(options), thread_count(options.threads), console.tell)
    run.own = OwnFiles(list_files(options), files)
    run.scheduler = getattr(options, "scheduler", None)
    run.started = console.started
    run.total.phases["start"] = run.seconds

    def progress() -> str:
        total, seconds = run.total, run.seconds
        return (
            f"{counted(total.puzzles, 'puzzle')}, {counted(total.matches, 'match', 'matches')}, "
            f"{seconds:.0f} s, {total.puzzles / seconds:,.0f} puzzles a second"
        )

    if console.shows_progress:
        run.on_progress = lambda: console.progress(progress())
    return run


@contextmanager
def reading_lists(run: Run) -> Iterator[Log]:
    """A log for the reading of word lists, which counts as part of the run."""
    with (log := Log()).phase("read"):
        yield log
    run.add(log)


def as_json(content: dict[str, Any]) -> bytes:
    """A walk knows these files by their first key."""
    import json

    return json.dumps({"fastsearch": __version__, **content}, indent=2).encode() + b"\n"
