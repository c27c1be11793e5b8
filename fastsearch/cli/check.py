"""Proofread puzzles: find missing, duplicate and blocked words, wrong directions and wrong keys.

The exit status is 1 if there is a fault.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..model.faults import FAULT_SCHEMA
from ..search.engines import engine_named
from ..tasks.check import answers_of, block_searches, new_check
from ..write.formats import ROW_FORMATS
from ..write.pages import FaultPages
from ..write.reports import FaultReport, FaultRows
from ..write.sink import Sink
from . import options as shared
from .console import FAULTS, Console
from .output import Output, new_run, reading_lists

USAGE = "%(prog)s PATH... [--block FILE] [--rude] [--answers FILE] [options]"
_FORMATS = ("text", *ROW_FORMATS, "html")


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_block(parser)
    parser.add_argument(
        "--rude", action="store_true", help="also block the built-in list of slurs and obscenities"
    )
    parser.add_argument(
        "--answers",
        metavar="FILE",
        help="mark these answers instead: rows with the columns puzzle word row col direction",
    )
    about_words = "These are the words that each puzzle should hold. The default is its own."
    shared.add_run(parser, _FORMATS, about_words, longest=False)


def main(options: Namespace, console: Console) -> None:
    output, rules = Output(options, console, _FORMATS), shared.rules_of(options)
    output.note_unless_rows()
    run, engine = new_run(options, console, output.files()), engine_named(options.engine, rules)
    with reading_lists(run) as log:
        words, block = shared.words_of(options, log), shared.block_of(options, log)
        answers = answers_of(options.answers, run.options, log)
    blocks = block_searches(block, options.rude, rules, engine)
    doubts, is_drawn = shared.doubts_phrases(options), output.format == "html"
    task = new_check(answers, words, blocks, rules, engine, doubts, options.origin, is_drawn)
    sink: Sink[Any, Any] = FaultPages(options.origin) if is_drawn else FaultReport(output.style())
    if output.format in ROW_FORMATS:
        sink = FaultRows(output.rows(FAULT_SCHEMA), options.origin)
    try:
        output.write(run, task, sink, even_if_all_fail=True)
    except BrokenPipeError:
        if run.ended is None:  # Until the end, all that is written is faults.
            console.status = max(console.status, FAULTS)
    if run.total.faults:
        console.status = max(console.status, FAULTS)
