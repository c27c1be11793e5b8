"""What solve, sweep and check have in common: a run, its output, and its timings."""

import json
import os
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..batch.job import Job
from ..batch.run import Run, Source
from ..inputs import OwnFiles
from ..model.errors import InputError, counted
from ..model.log import Log
from ..model.table import Schema
from ..system.threads import thread_count
from ..write import ROW_FORMATS
from ..write.files import STANDARD_OUTPUT, output_file
from ..write.rows import Rows, row_format
from . import STARTED
from .console import Console
from .options import list_files, reading_of

if TYPE_CHECKING:
    from ..write.parts import Parts
    from ..write.text import Style

_ENDINGS = {".htm": "html", ".ndjson": "jsonl", ".pq": "parquet", ".tab": "tsv"}
# A file of one of these names that held a text report would fool whatever opened it.
_NOT_WRITTEN = (".json", ".xlsx", ".xls", ".zip", ".pdf", ".png", ".html", ".htm")


class _NothingRead(Exception):
    """Every input failed, so an earlier output is better than this run's."""


class Session:
    def __init__(self, options: Namespace, console: Console, formats: Sequence[str]) -> None:
        self._options, self._console = options, console
        self._output: str | None = options.output
        if "" in (options.output, options.timings, options.scheduler):
            raise InputError("-o, --timings and --scheduler cannot be empty; give a value")
        if (self._output or "").lower().endswith(".gz"):
            raise InputError("output is not packed; pipe it through gzip instead", self._output)
        self._to_parts = bool(self._output) and (
            options.output.endswith(("/", os.sep)) or os.path.isdir(options.output)
        )
        self._to_terminal = self._output in STANDARD_OUTPUT and os.isatty(1)
        self.format = options.format or self._format_by_ending(formats)
        if self._to_parts and self.format not in ROW_FORMATS:
            raise InputError(
                f"is a folder, which takes only -f {', '.join(ROW_FORMATS)}; name a file",
                self._output,
            )
        if self._to_terminal and self.format == "parquet":
            raise InputError("parquet is not for a terminal; give -o FILE.parquet")
        outputs = [self._output, options.timings]
        if self._to_parts:
            from ..write.parts import parts_in

            outputs += parts_in(options.output)
        self.run = new_run(options, console, outputs, thread_count(options.threads))
        self.run.total.phases["start"] = perf_counter() - STARTED
        self.run.on_progress = self._show_progress

    @contextmanager
    def reading_lists(self) -> Iterator[Log]:
        log = Log()
        with self.run.total.phase("read"):
            yield log
        self.run.add(log)

    def rows(self, schema: Schema) -> Rows:
        return row_format(self.format, schema, self._options.origin, self._to_terminal)

    def style(self) -> "Style":
        from ..write.text import Style

        if not self._to_terminal:
            return Style(self._options.origin)
        # The old Windows console shows escapes as they are; the terminals that obey them say so.
        obeys = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
        colour = obeys and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return Style(self._options.origin, colour, os.get_terminal_size(1).columns or 100)

    def totals(self, count: str = "", more: str = "") -> str:
        """The closing line of a report; by default it counts the matches."""
        from ..write.text import totals_text

        total = self.run.total
        count = count or counted(total.matches, "match", "matches")
        return totals_text(count, total.puzzles, len(total.errors), more)

    def write_rows(
        self, job: Job, rows: Rows, finish: Callable[[Iterable[Any]], Iterable[Any]] | None = None
    ) -> None:
        """The job's results are blocks of rows, or `finish` makes blocks of them."""
        with self._timed():
            if not self._to_parts:
                with output_file(self._output) as file, rows.writer(file) as write:
                    self._drain(job, finish or iter, write)
                return
            from ..write.parts import part_folder

            with part_folder(self._options.output, self.format, rows) as parts:
                with closing(self._results(job, None if finish else parts)) as results:
                    blocks = list((finish or iter)(results))
                if blocks:
                    parts.write(0, blocks)

    def write_text(self, job: Job, finish: Callable[[Iterable[Any]], Iterable[str]]) -> None:
        """`finish` makes text of the job's results."""
        with self._timed(), output_file(self._output) as file:
            self._drain(job, finish, lambda text: file.write(text.encode()))

    def _drain(
        self, job: Job, finish: Callable[..., Iterable[Any]], write: Callable[[Any], object]
    ) -> None:
        with closing(self._results(job)) as results:
            for block in finish(results):
                with self.run.total.phase("write"):
                    if self._to_terminal:
                        self._console.clear_progress()
                    write(block)

    def _results(self, job: Job, parts: "Parts | None" = None) -> Generator[Any, None, None]:
        yield from self.run.results(job, parts)
        if self.run.total.errors and not self.run.total.puzzles:
            raise _NothingRead

    @contextmanager
    def _timed(self) -> Iterator[None]:
        with ExitStack() as stack:
            path = self._options.timings  # Opened first, so that a bad path costs no run.
            file = stack.enter_context(output_file(path)) if path else None
            with suppress(_NothingRead):
                yield
            self.run.end()
            self._console.timings(self.run.timings)
            if file:
                file.write(as_json(self.run.timings))

    def _show_progress(self) -> None:
        total, seconds = self.run.total, self.run.seconds
        self._console.progress(
            f"{counted(total.puzzles, 'puzzle')}, {counted(total.matches, 'match', 'matches')}, "
            f"{seconds:.0f} s, {total.puzzles / seconds:,.0f} puzzles a second"
        )

    def _format_by_ending(self, formats: Sequence[str]) -> str:
        ending = os.path.splitext((self._output or "").rstrip("/" + os.sep))[1].lower()
        name = _ENDINGS.get(ending, ending[1:])
        if name in formats:
            return name
        if ending in _NOT_WRITTEN:
            raise InputError(
                f"no format has this ending; change it, or give -f {'|'.join(formats)}",
                self._output,
            )
        return "tsv" if self._to_parts else "text"


def new_run(
    options: Namespace, console: Console, outputs: Sequence[str | None], threads: int
) -> Run:
    files = [path for path in outputs if path and path != "-"]
    seen = set()
    for path in files:
        if (real := os.path.realpath(path)) in seen and not path.startswith("/dev/"):
            raise InputError("is named for two outputs; give each its own file", path)
        seen.add(real)
    own = OwnFiles(list_files(options), files)
    scheduler = getattr(options, "scheduler", None)
    run = Run(Source(options.paths, reading_of(options), threads, scheduler, own), console.tell)
    run.started = STARTED
    return run


def as_json(content: dict[str, Any]) -> bytes:
    """A walk knows these files by their first key."""
    return json.dumps({"fastsearch": __version__, **content}, indent=2).encode() + b"\n"
