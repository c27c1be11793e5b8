"""The formats for a person at a terminal: `text` for each command, and `words`."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from ..draw.escapes import visible
from ..draw.text import Style, TableText, proof_text, summary_lines, totals_text
from ..model.errors import InputError, counted
from ..model.faults import Proof
from ..model.log import Log
from ..model.table import Table
from ..search.findings import Findings, failure_row
from ..search.solution import solution_text
from .sink import TextSink

_IN_MEMORY = 1 << 24


class _Lines(NamedTuple):
    trouble: str
    rest: str
    puzzles: int = 0
    page: str = ""  # of a puzzle that came alone, and so may be the run's only one


class SolveReport(TextSink[Findings | InputError, _Lines]):
    """The page of the puzzle if it is the only one. Otherwise a summary of each, trouble first."""

    def __init__(self, style: Style, always_summary: bool = False) -> None:
        self._style, self._always_summary = style, always_summary

    def encode(self, item: Findings | InputError) -> _Lines:
        if isinstance(item, InputError):
            return _Lines(*summary_lines(failure_row(item), self._style))
        summary, page = item.summary(), ""
        if len(summary) == 1 and not self._always_summary:
            page = solution_text(next(item.solutions()), self._style)
        return _Lines(*summary_lines(summary, self._style), len(summary), page)

    def texts(self, blocks: Iterable[_Lines], total: Log) -> Iterator[str]:
        blocks, held, puzzles = iter(blocks), [], 0
        while puzzles < 2 and (block := next(blocks, None)):
            held.append(block)
            puzzles += block.puzzles
        if puzzles == 1 and (page := "".join(block.page for block in held)):
            yield page + "\n" + totals_text(total)
            return
        with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="") as rest:
            for block in chain(held, blocks):
                yield block.trouble
                rest.write(block.rest)
            rest.seek(0)
            yield from iter(lambda: rest.read(1 << 20), "")
        yield "\n" + totals_text(total)


class TableReport(TextSink[Table, Table]):
    """A table in columns. If it comes `whole`, they line up from top to bottom."""

    def __init__(self, style: Style, whole: bool) -> None:
        self._style, self._whole = style, whole

    def encode(self, item: Table) -> Table:
        return item

    def texts(self, blocks: Iterable[Table], total: Log) -> Iterator[str]:
        if self._whole and (blocks := list(blocks)):
            blocks = [Table.join(blocks[0].schema, blocks)]
        yield from map(TableText(self._style).block, blocks)
        yield "\n" + totals_text(total)


class RoleReport(TextSink[Table, Table]):
    """Under each file's name, its lines with their numbers and roles."""

    def encode(self, item: Table) -> Table:
        return item

    def texts(self, blocks: Iterable[Table], total: Log) -> Iterator[str]:
        count = 0
        for table in blocks:
            for name, rows in groupby(table, attrgetter("file")):
                lines = (
                    f"{r.line:>5}  {r.role:<5}  {visible(r.text.expandtabs(4))}\n" for r in rows
                )
                yield f"{visible(name)}\n{''.join(lines)}\n"
            count += len(table)
        yield f"{counted(count, 'line')} in {counted(total.puzzles, 'puzzle')} (fastsearch)\n"


class FaultReport(TextSink[list[Proof], str]):
    def __init__(self, style: Style) -> None:
        self._style = style

    def encode(self, item: list[Proof]) -> str:
        return "".join(proof_text(proof, self._style) for proof in item)

    def texts(self, blocks: Iterable[str], total: Log) -> Iterator[str]:
        yield from blocks
        yield totals_text(total, self._style.origin)


class WordList(TextSink[list[str], list[str]]):
    """The distinct words found, each spelled as it was first met."""

    def __init__(self, exact: bool) -> None:
        self._exact = exact

    def encode(self, item: list[str]) -> list[str]:
        return item

    def texts(self, blocks: Iterable[list[str]], total: Log) -> Iterator[str]:
        spellings = dict.fromkeys(chain.from_iterable(blocks))
        first = {word if self._exact else word.lower(): word for word in reversed(spellings)}
        ordered = sorted(first.values(), key=lambda word: (word.casefold(), word))
        yield "".join(visible(word) + "\n" for word in ordered)
