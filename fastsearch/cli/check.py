"""Proofread puzzles: missing, duplicate and blocked words, directions and answer keys.

The exit status is 1 if there is a fault.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ..engines import Choice
from ..model.answers import Proof
from ..model.errors import counted
from ..tasks.check import SCHEMA, Check, fault_table
from ..write import ROW_FORMATS, html
from ..write.rows import Rows
from ..write.text import proof_text
from . import options as shared
from .console import FAULTS, Console
from .session import Session

USAGE = "%(prog)s PATH... [--block FILE] [--directions LIST] [options]"
_FORMATS = ("text", *ROW_FORMATS, "html")


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_block(parser)
    shared.add_run(parser, _FORMATS, "The words that each puzzle should hold. By default its own.")


def main(options: Namespace, console: Console) -> None:
    session, rules = Session(options, console, _FORMATS), shared.rules_of(options)
    with session.reading_lists() as log:
        words, block = shared.words_of(options, log), shared.block_of(options, log)
    job = Check(words, block, rules, Choice(options.engine))
    job.origin, job.doubt_phrases = options.origin, shared.doubts_phrases(options)
    try:
        if session.format in ROW_FORMATS:
            rows = session.rows(SCHEMA)
            job.encode = partial(_as_rows, rows, options.origin)
            session.write_rows(job, rows)
        elif session.format == "html":
            job.with_grids = True
            job.encode = partial(_joined, partial(html.proof_section, origin=options.origin))
            session.write_text(
                job, lambda pages: html.page(pages, partial(_totals, session, options.origin))
            )
        else:
            job.encode = partial(_joined, partial(proof_text, style=session.style()))
            session.write_text(job, partial(_report, session, options.origin))
    except BrokenPipeError:
        if not session.run.complete:  # Until the end, all that is written is faults.
            console.status = max(console.status, FAULTS)
    if session.run.total.faults:
        console.status = max(console.status, FAULTS)


def _as_rows(rows: Rows, origin: int, proofs: list[Proof]) -> Any:
    return rows.of_table(fault_table(proofs, origin))


def _joined(draw: Callable[[Proof], str], proofs: list[Proof]) -> str:
    return "".join(map(draw, proofs))


def _report(session: Session, origin: int, texts: Iterable[str]) -> Iterator[str]:
    yield from texts
    yield _totals(session, origin)


def _totals(session: Session, origin: int) -> str:
    total = session.run.total
    more = f"; {counted(total.faulty, 'puzzle')} to mend; places are (row, column) from {origin}"
    return session.totals(counted(total.faults, "fault"), more * bool(total.faults))
