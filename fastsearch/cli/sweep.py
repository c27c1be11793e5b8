"""Count which words of each dictionary occur, how often and in how many puzzles."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..data import english
from ..engines import Choice
from ..model.texts import Texts
from ..tasks.sweep import SCHEMAS, Sweep
from ..write import ROW_FORMATS
from ..write.text import TableText
from . import options as shared
from .console import Console
from .session import Session

USAGE = "%(prog)s PATH... -w FILE [-w FILE ...] [--by word|puzzle] [--top N] [options]"
_FORMATS = ("text", *ROW_FORMATS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--by", choices=SCHEMAS, default="word", help="what a row is for (default: word)"
    )
    parser.add_argument(
        "--top",
        type=shared.at_least(1),
        metavar="N",
        help="keep each dictionary's N rows with the most matches",
    )
    shared.add_run(
        parser, _FORMATS, "Each list is a dictionary of its own. By default, the built-in one."
    )


def main(options: Namespace, console: Console) -> None:
    session, rules = Session(options, console, _FORMATS), shared.rules_of(options)
    lists: dict[str, Texts] = {}
    with session.reading_lists() as log:
        for name, words in shared.named_lists(options, log):
            lists[name] = Texts.join([lists[name], words]) if name in lists else words
        if not lists:
            log.note(
                "english",
                "no dictionary given, so the built-in English list was used; -w FILE gives another",
            )
            lists["english"] = english(rules.min_length)
    job = Sweep(lists, rules, Choice(options.engine), options.by, options.top)
    if session.format == "text":
        session.write_text(job, partial(_report, session, job))
        return
    rows = session.rows(job.schema)
    if job.streams:
        job.encode = rows.of_table
        session.write_rows(job, rows)
    else:
        session.write_rows(job, rows, lambda results: map(rows.of_table, job.tables(results)))


def _report(session: Session, job: Sweep, results: Iterable[Any]) -> Iterator[str]:
    lines = TableText(session.style())
    tables = job.tables(results)
    if not job.streams:  # All at once, so that the columns line up from top to bottom.
        whole, *rest = tables
        for table in rest:
            whole._extend(table)
        tables = iter([whole])
    yield from map(lines.block, tables)
    yield "\n" + session.totals()
