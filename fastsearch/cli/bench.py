"""Race naive find(), pyahocorasick and numba, after proving that their answers are equal."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial

from ..draw.chart import shortened
from ..draw.race import RACE_SCHEMA, draw_race, race_rows, race_text
from ..model.errors import InputError
from ..search.engines import ENGINES
from ..tasks.bench import TIMEOUT, race
from ..tasks.bench.entrants import InFile, entries_of
from ..tasks.bench.host import FunctionFailed
from ..tasks.bench.racers import EnginesDisagree
from ..write.charts import ChartFile
from ..write.files import STANDARD_OUTPUT, output_file
from ..write.formats import ROW_FORMATS
from . import options as shared
from .console import Console
from .output import Output, as_json, new_run, reading_lists

_FORMATS = ("text", *ROW_FORMATS)
USAGE = (
    "%(prog)s [PATH...] [-w FILE] [--scaling] [--against FILE.py:FUNCTION]\n"
    "                        [--timeout SECONDS] [--json FILE] [--plot FILE.png]\n"
    "                        [options]"
)


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_paths(parser, "*")
    parser.add_argument(
        "--scaling",
        action="store_true",
        help="also time lists and grids of several sizes, to show when an automaton pays",
    )
    parser.add_argument(
        "--against",
        metavar="FILE.py:FUNCTION",
        action="append",
        default=[],
        help="race your own function too; it takes (rows, words) and returns the words found. "
        "Give it many times to race a class",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"leave out a function that takes longer for its smallest job (default: {TIMEOUT})",
    )
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help="race only this engine against naive (default: auto, which races all)",
    )
    parser.add_argument("--json", metavar="FILE", help="write the results as JSON")
    parser.add_argument("--plot", metavar="FILE", help="draw a chart: .png, .svg or .pdf")
    parser.add_argument(
        "-f", "--format", choices=_FORMATS, help="default: the ending of -o, or else text"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write the table to a file")
    parser.add_argument(
        "--threads",
        type=shared.at_least(1),
        default=1,
        metavar="N",
        help="default: 1, since only numba can use more",
    )
    shared.add_quiet(parser)
    shared.add_words(
        parser, "By default the puzzles' own, if all have some, else the built-in list."
    )
    shared.add_matching(parser, longest=True)
    shared.add_reading(parser)
    parser.set_defaults(scheduler=None, timings=None, origin=0)


def main(options: Namespace, console: Console) -> None:
    plot = None if options.plot is None else ChartFile(options.plot)
    output = Output(options, console, _FORMATS)
    sink = None if output.format == "text" else output.rows(RACE_SCHEMA)
    run = new_run(options, console, [options.json, options.plot, options.output])
    entries = entries_of(options.against)
    for _, source in entries:
        if run.own and isinstance(source, InFile):
            run.own.protect(source.path)
    rules = shared.rules_of(options)
    with reading_lists(run) as log:
        words = shared.words_of(options, log)

    def show(step: str) -> None:
        console.progress(shortened(step, 78), at_once=True)

    def tell(error: FunctionFailed) -> None:
        console.tell(error)
        for line in error.details:
            console.say(f"    {line}")

    with ExitStack() as stack:
        table = stack.enter_context(output_file(options.output))
        data = stack.enter_context(output_file(options.json)) if options.json else None
        try:
            report = race(
                run,
                words,
                rules,
                options.engine,
                options.scaling,
                entries,
                options.timeout,
                tell,
                show,
            )
        except EnginesDisagree as error:
            raise InputError(str(error)) from None
        console.clear_progress()
        if not (data and options.json in STANDARD_OUTPUT and options.output in STANDARD_OUTPUT):
            if sink:
                sink.write([sink.encode(race_rows(report))], table, run.total)
            else:
                table.write(race_text(report).encode())
        if data:
            data.write(as_json(report))
    if plot:
        plot.write(partial(draw_race, report))
