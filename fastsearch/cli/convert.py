"""Write the puzzles themselves, in the order read: as JSON Lines, a folder, or pages to print."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from ..model.errors import InputError
from ..run.run import Run
from ..tasks.convert import Convert
from ..write.files import STANDARD_OUTPUT
from ..write.puzzles import PuzzleLines, puzzle_folder, vet_for_saving
from ..write.sink import Sink
from . import options as shared
from .console import Console
from .output import Output, new_run, reading_lists

USAGE = "%(prog)s PATH... [-o all.jsonl | FOLDER/ | pages.html] [options]"
_FORMATS = ("jsonl", "html")
_ENDINGS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".html": "html", ".htm": "html"}


class _PuzzleOutput(Output):
    """A folder gets a file for each puzzle, and there is no report to fall back on."""

    def files(self) -> list[str | None]:
        return [None if self.is_folder else self.path, self._options.timings]

    def _format_by_ending(self, formats: Sequence[str]) -> str:
        if self.is_folder or self.path in (*STANDARD_OUTPUT, os.devnull):
            return "jsonl"
        if name := _ENDINGS.get(os.path.splitext(self.path)[1].lower()):
            return name
        cause = "end this name with .jsonl, .html, or / for a folder; or give -f jsonl|html"
        raise InputError(cause, self.path)

    @contextmanager
    def _opened(self, run: Run, sink: Sink[Any, Any]) -> Iterator[tuple[Sink[Any, Any], IO[bytes]]]:
        if self.is_folder:
            with puzzle_folder(self.path) as files, open(os.devnull, "wb") as nowhere:
                yield files, nowhere
        else:
            with super()._opened(run, sink) as opened:
                yield opened


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_paths(parser)
    shared.add_words(parser, "If you give any, they replace each puzzle's own words.")
    shared.add_reading(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "-f", "--format", choices=_FORMATS, help="default: from the ending of -o, else jsonl"
    )
    group.add_argument(
        "-o", "--output", metavar="FILE", help="a file, or a new FOLDER/ for a file a puzzle"
    )
    group.add_argument("--hide-words", action="store_true", help="print pages without their banks")
    group.add_argument("--timings", metavar="FILE", help="write the timings and errors as JSON")
    shared.add_keep(group)
    shared.add_quiet(group)
    group = parser.add_argument_group("speed")
    group.add_argument("--threads", type=shared.at_least(1), metavar="N", help="default: all cores")
    parser.set_defaults(scheduler=None, exact=True, min_length=None)  # Words are kept as given.


def main(options: Namespace, console: Console) -> None:
    path = options.output or ""
    if options.format and (path.endswith(("/", os.sep)) or os.path.isdir(path)):
        raise InputError("is a folder, which takes no -f; name a file, or leave out -f", path)
    output = _PuzzleOutput(options, console, _FORMATS)
    if options.hide_words and (output.is_folder or output.format != "html"):
        raise InputError("--hide-words is for pages to print; give -o pages.html, or leave it out")
    output.note_unless_rows()
    run = new_run(options, console, output.files())
    with reading_lists(run) as log:
        words = shared.words_of(options, log)
    if output.format == "html":
        from ..write.pages import PuzzlePages, vet_for_print

        output.write(run, Convert(words, vet_for_print), PuzzlePages(not options.hide_words))
    else:
        output.write(run, Convert(words, vet_for_saving), PuzzleLines())
