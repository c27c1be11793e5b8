"""Find every occurrence of every word in puzzle files and folders."""

from argparse import ArgumentParser, Namespace

from ..model.errors import InputError
from ..model.matches import MATCH_SCHEMA, PATH_SCHEMA
from ..search.engines import engine_named
from ..tasks.solve import FindMatches
from ..write.formats import ROW_FORMATS
from . import options as shared
from .console import Console
from .output import Output, new_run, reading_lists

USAGE = "%(prog)s PATH... [-w FILE] [--word WORD] [--by puzzle] [-f FORMAT] [-o FILE] [options]"
_FORMATS = ("text", *ROW_FORMATS, "words", "html")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        choices=("match", "puzzle"),
        default="match",
        help="write a row for each match (the default), or a row for each puzzle with its "
        "missing words and leftover letters",
    )
    about_words = "If you give none, each puzzle's own words are sought, or else the built-in list."
    shared.add_run(parser, _FORMATS, about_words, longest=True)


def main(options: Namespace, console: Console) -> None:
    output, by_puzzle = Output(options, console, _FORMATS), options.by == "puzzle"
    if by_puzzle and output.format in ("words", "html"):
        raise InputError(
            f"--by puzzle cannot be written as {output.format}; give -f text or -f tsv"
        )
    output.note_unless_rows()
    run, rules = new_run(options, console, output.files()), shared.rules_of(options)
    with reading_lists(run) as log:
        words = shared.words_of(options, log)
    job = words, rules, engine_named(options.engine, rules), shared.doubts_phrases(options)
    if output.format in ROW_FORMATS and not by_puzzle:
        schema = PATH_SCHEMA if rules.bend else MATCH_SCHEMA
        output.write(run, FindMatches(*job), output.rows(schema))
        return
    from ..search.findings import SUMMARY_SCHEMA
    from ..tasks.describe import Describe, FindWords, Summarize

    if output.format in ROW_FORMATS:
        output.write(run, Summarize(*job), output.rows(SUMMARY_SCHEMA), even_if_all_fail=True)
    elif output.format == "html":
        from ..draw.html import SHOWN_MATCHES
        from ..write.pages import AnswerPages

        output.write(run, Describe(*job).keeping(SHOWN_MATCHES), AnswerPages(options.origin))
    else:
        from ..draw import text
        from ..write.reports import SolveReport, WordList

        if output.format == "words":
            output.write(run, FindWords(*job), WordList(rules.exact))
        else:
            task = Describe(*job).keeping(text.SHOWN_MATCHES, only_alone=True)
            output.write(run, task, SolveReport(output.style(), by_puzzle), by_puzzle)
