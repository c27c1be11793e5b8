"""Count which words of each dictionary occur, how often and in how many puzzles."""

from argparse import ArgumentParser, Namespace

from ..model.texts import Texts
from ..run.task import MergingTask
from ..search.engines import EngineChoice
from ..tasks.sweep import SCHEMAS, new_sweep
from ..words.builtin import english
from ..write.formats import ROW_FORMATS
from . import options as shared
from .console import Console
from .output import Output, new_run, reading_lists

USAGE = "%(prog)s PATH... -w FILE [-w FILE ...] [--by KIND] [--top N] [--zeros] [options]"
_FORMATS = ("text", *ROW_FORMATS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--by", choices=SCHEMAS, default="word", help="what each row counts (default: word)"
    )
    parser.add_argument(
        "--top",
        type=shared.at_least(1),
        metavar="N",
        help="for each dictionary, keep only the N rows with the most matches",
    )
    parser.add_argument(
        "--zeros", action="store_true", help="with --by word, also list the words never found"
    )
    about_words = "Each list is counted as a dictionary of its own. The default is --english."
    shared.add_run(parser, _FORMATS, about_words, longest=True)


def main(options: Namespace, console: Console) -> None:
    output, rules = Output(options, console, _FORMATS), shared.rules_of(options)
    run = new_run(options, console, output.files())
    lists: dict[str, Texts] = {}
    with reading_lists(run) as log:
        for name, words in shared.named_lists(options, log):
            lists[name] = Texts.join([lists[name], words]) if name in lists else words
        if not lists:
            text = "no dictionary was given, so the built-in English list was used"
            log.note("english", text + "; -w FILE gives another list")
            lists["english"] = english(rules.min_length)
    choice = EngineChoice(options.engine)
    task = new_sweep(lists, rules, choice, options.by, options.top, options.zeros)
    if output.format == "text":
        from ..write.reports import TableReport

        output.write(run, task, TableReport(output.style(), isinstance(task, MergingTask)))
    else:
        output.write(run, task, output.rows(SCHEMAS[options.by]))
