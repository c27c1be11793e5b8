"""Count which words of each dictionary occur, how often and in how many puzzles."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..draw.sweep import SweepChart
from ..inputs import ReadOptions
from ..inputs.raw import blaming
from ..model.errors import InputError
from ..model.rules import Rules
from ..model.texts import Texts
from ..run.task import MergingTask
from ..search.census import Census
from ..search.engines import engine_named
from ..tasks.sweep import SCHEMAS, add_rude, check_keep, new_sweep
from ..words.builtin import english
from ..words.scores import SCORE_RULES, Score, check_weighed, weights_of
from ..write.charts import ChartFile, ChartingSink
from ..write.formats import ROW_FORMATS
from ..write.sink import Sink
from . import options as shared
from .console import Console
from .output import Output, new_run, reading_lists

USAGE = "%(prog)s PATH... -w FILE [-w FILE ...] [--by KIND] [--top N] [--score RULE] [options]"
_FORMATS = ("text", *ROW_FORMATS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--by", choices=SCHEMAS, default="word", help="what each row counts (default: word)"
    )
    parser.add_argument(
        "--top",
        type=shared.at_least(1),
        metavar="N",
        help="for each dictionary, keep only the N rows with the most matches, or the best score",
    )
    parser.add_argument(
        "--score",
        metavar="RULE",
        help=f"score each puzzle's words by {', '.join(SCORE_RULES)}, or a column of the list",
    )
    parser.add_argument(
        "--rude", action="store_true", help="also count the built-in list of slurs and obscenities"
    )
    parser.add_argument(
        "--zeros", action="store_true", help="with --by word, also list the words never found"
    )
    parser.add_argument(
        "--plot", metavar="FILE", help="also draw the rows as a chart: .png, .svg or .pdf"
    )
    about_words = "Each list is counted as a dictionary of its own. The default is --english."
    shared.add_run(parser, _FORMATS, about_words, longest=True)


def main(options: Namespace, console: Console) -> None:
    output, rules = Output(options, console, _FORMATS), shared.rules_of(options)
    plot = None if options.plot is None else ChartFile(options.plot)
    run = new_run(options, console, [*output.files(), options.plot])
    check_keep(run.options.keep, options.by)
    lists: dict[str, Texts] = {}
    with reading_lists(run) as log:
        for name, words in shared.named_lists(options, log):
            lists[name] = Texts.join([lists[name], words]) if name in lists else words
        if options.rude:
            add_rude(lists)
        if not lists:
            text = "no dictionary was given, so the built-in English list was used"
            log.note("english", text + "; -w FILE gives another list")
            lists["english"] = english(rules.min_length)
        score = _score(options, lists, rules, run.options)
    census = Census(lists, rules, engine_named(options.engine, rules), score)
    has_cut_list = rules.min_length is None and ("english", []) in (options.sources or ())
    task = new_sweep(census, options.by, options.top, options.zeros, has_cut_list)
    sink: Sink[Any, Any]
    if output.format == "text":
        from ..write.reports import TableReport

        sink = TableReport(output.style(), isinstance(task, MergingTask))
    else:
        sink = output.rows(task.schema)
    if not plot:
        output.write(run, task, sink)
        return
    chart = SweepChart(options.by, list(lists))
    output.write(run, task, sink, around=partial(ChartingSink, chart=chart))
    if run.total.puzzles:  # If nothing could be read, an earlier chart is the better one.
        plot.write(chart.draw)


def _score(
    options: Namespace, lists: dict[str, Texts], rules: Rules, reading: ReadOptions
) -> Score | None:
    if options.score is None:
        return None
    if options.score.lower() in SCORE_RULES:
        return Score(options.score.lower())
    from ..read.lists.weights import no_column, read_weights

    weights = []
    for name, words in lists.items():
        with blaming(name):
            if name not in shared.list_files(options):
                raise no_column(options.score)
            if name == "-" or not os.path.isfile(name):
                raise InputError("weights cannot come down a pipe; put the list in a file")
            weights.append(weights_of(read_weights(name, options.score, reading), rules))
            check_weighed(words, weights[-1], rules)
    return Score.of_weights(weights)
