"""Show how files are read: which lines are the title, the grid, the words or a key."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ..tasks.explain import ROLE_SCHEMA, explain
from ..write.files import output_file
from ..write.formats import ROW_FORMATS
from ..write.reports import RoleReport
from ..write.sink import Sink
from . import options as shared
from .console import Console
from .output import Output, new_run

USAGE = "%(prog)s PATH... [-f FORMAT] [-o FILE] [options]"
_FORMATS = ("text", *ROW_FORMATS)


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_paths(parser)
    shared.add_decoding(shared.add_reading(parser))
    group = parser.add_argument_group("output")
    group.add_argument(
        "-f", "--format", choices=_FORMATS, help="default: the ending of -o, or else text"
    )
    group.add_argument("-o", "--output", metavar="FILE", help="write to this file")
    shared.add_keep(group)
    shared.add_quiet(group)
    parser.set_defaults(scheduler=None, timings=None, threads=1, origin=0, sources=None)


def main(options: Namespace, console: Console) -> None:
    output = Output(options, console, _FORMATS)
    output.note_unless_rows()
    run = new_run(options, console, [output.path])
    sink: Sink[Any, Any] = RoleReport() if output.format == "text" else output.rows(ROLE_SCHEMA)
    with output_file(output.path) as file:

        def blocks() -> Iterator[Any]:
            for table in explain(run):
                yield sink.encode(table)
                file.flush()  # A file's lines come before its error, also on a terminal.

        sink.write(blocks(), file, run.total)
