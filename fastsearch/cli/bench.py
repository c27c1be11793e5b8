"""Race naive find(), pyahocorasick and numba, after proving that their answers are equal."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any

from ..draw.chart import draw_race, duration, factor
from ..model.errors import InputError, counted, require
from ..model.log import Log
from ..tasks.bench import EnginesDisagree, race
from ..write.files import output_file
from . import options as shared
from .console import Console
from .output import as_json, new_run

USAGE = "%(prog)s [PATH...] [-w FILE] [--json FILE] [--plot FILE.png] [options]"
_PICTURES = ("png", "svg", "pdf")


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_paths(parser, "*")
    parser.add_argument("--json", metavar="FILE", help="write the results as JSON")
    parser.add_argument("--plot", metavar="FILE", help="draw a chart: .png, .svg or .pdf")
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


def main(options: Namespace, console: Console) -> None:
    picture = os.path.splitext(options.plot or "")[1][1:].lower()
    if options.plot:
        require("matplotlib", "plot")
        if picture not in _PICTURES:
            raise InputError("a chart must end in .png, .svg or .pdf", options.plot)
    run = new_run(options, console, [options.json, options.plot, options.output])
    words = shared.words_of(options, log := Log())
    run.add(log)
    with ExitStack() as stack:
        table = stack.enter_context(output_file(options.output))
        data, plot = (
            path and stack.enter_context(output_file(path)) for path in (options.json, options.plot)
        )
        try:
            result = race(
                run,
                words,
                shared.rules_of(options),
                lambda step: console.progress(step, at_once=True),
            )
        except EnginesDisagree as error:
            raise InputError(str(error)) from None
        console.clear_progress()
        if options.json != "-":
            table.write(_table(result).encode())
        if data:
            data.write(as_json(result))
        if plot:
            draw_race(result, plot, picture)


def _table(result: dict[str, Any]) -> str:
    rows = [("engine", "puzzles", "set-up", "median", "range", "a puzzle", "speed-up")]
    for name, engine in result["engines"].items():
        rows.append((
            name,
            f"{engine['puzzles']:,}" + " (sampled)" * engine["sampled"],
            duration(engine["setup_seconds"]),
            duration(engine["seconds"]),
            f"{duration(engine['min_seconds'])} to {duration(engine['max_seconds'])}",
            duration(engine["seconds"] / engine["puzzles"]),
            factor(engine["speedup"]),
        ))  # fmt: skip
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        f"{counted(result['puzzles'], 'puzzle')}, {counted(result['words'], 'word')}, "
        f"{counted(result['threads'], 'thread')}, {result['repeats']} runs of each engine. "
        "Their answers are equal.",
        "",
        *(
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        ),
        "",
        "Set-up is loading and building, once. The speed-up leaves out set-up and reading.",
    ]
    if side := result["cropped_to"]:
        lines.append(f"Large grids were cropped to {side}x{side} for all engines, to spare naive.")
    return "\n".join(lines) + "\n"
