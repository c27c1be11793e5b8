"""The formats for a person at a terminal: `text` for each command, and `words`."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from ..draw.escapes import visible
from ..draw.text import Style, TableText, proof_text, summary_lines, totals_text
from ..model.errors import InputError, counted
from ..model.faults import Proof, fault_table
from ..model.log import DRAFT_TITLE, Log
from ..model.table import Table
from ..search.findings import Findings, failure_row
from ..search.solution import solution_text
from .sink import Sink, TextSink

_IN_MEMORY = 1 << 24
_SHOWN_HEALTHY = 20


class _Lines(NamedTuple):
    trouble: str
    others: list[str]
    healthy: int  # of which `others` may be only the first
    puzzles: int = 0
    page: str = ""  # of a puzzle that came alone, and so may be the run's only one


class SolveReport(TextSink[Findings | InputError, _Lines]):
    """The page of the puzzle if it is the only one. Otherwise summaries, trouble first."""

    def __init__(self, style: Style, by_puzzle: bool = False) -> None:
        self._style, self._most = style, None if by_puzzle else _SHOWN_HEALTHY

    def encode(self, item: Findings | InputError) -> _Lines:
        if isinstance(item, InputError):
            return _Lines(*summary_lines(failure_row(item), self._style, self._most))
        summary, page = item.summary(), ""
        if len(summary) == 1 and self._most:
            page = solution_text(next(item.solutions()), self._style)
        lines = summary_lines(summary, self._style, self._most, item.is_bare, item.has_own_words)
        return _Lines(*lines, len(summary), page)

    def texts(self, blocks: Iterable[_Lines], total: Log) -> Iterator[str]:
        blocks, held, puzzles = iter(blocks), [], 0
        while puzzles < 2 and (block := next(blocks, None)):
            held.append(block)
            puzzles += block.puzzles
        if puzzles == 1 and (page := "".join(block.page for block in held)):
            yield page + "\n" + totals_text(total)
            return
        healthy = 0
        with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="") as rest:
            for block in chain(held, blocks):
                yield block.trouble
                rest.writelines(block.others[: self._most and max(self._most - healthy, 0)])
                healthy += block.healthy
            rest.seek(0)
            yield from iter(lambda: rest.read(1 << 20), "")
        if self._most and healthy > self._most:
            yield f"... and {healthy - self._most:,} more; --by puzzle lists every puzzle\n"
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
    """Under each file's name, its lines with their numbers and roles.

    A draft stands bare, so that it is a puzzle file when it is saved.
    """

    def encode(self, item: Table) -> Table:
        return item

    def texts(self, blocks: Iterable[Table], total: Log) -> Iterator[str]:
        count = 0
        for table in blocks:
            for name, rows in groupby(table, attrgetter("file")):
                if name in total.drafts:
                    yield f"{DRAFT_TITLE}{visible(name)}\n\n" + "".join(f"{r.text}\n" for r in rows)
                    continue
                lines = [
                    f"{r.line:>5}  {r.role:<5}  {visible(r.text.expandtabs(4))}\n" for r in rows
                ]
                yield f"{visible(name)}\n{''.join(lines)}\n"
                count += len(lines)
        if count or not total.drafts:
            yield f"{counted(count, 'line')} in {counted(total.puzzles, 'puzzle')} (fastsearch)\n"


class FaultRows(Sink[list[Proof], Any]):
    """Faults in a row format."""

    def __init__(self, rows: Sink[Table, Any], origin: int) -> None:
        self._rows, self._origin = rows, origin

    def encode(self, item: list[Proof]) -> Any:
        return self._rows.encode(fault_table(item, self._origin))

    def write(self, blocks: Iterable[Any], file: IO[bytes], total: Log) -> None:
        self._rows.write(blocks, file, total)


class FaultReport(TextSink[list[Proof], str]):
    def __init__(self, style: Style) -> None:
        self._style = style

    def encode(self, item: list[Proof]) -> str:
        return "".join(proof_text(proof, self._style) for proof in item)

    def texts(self, blocks: Iterable[str], total: Log) -> Iterator[str]:
        yield from blocks
        yield totals_text(total, self._style.origin)


class WordList(TextSink[list[str], list[str]]):
    """The distinct words found, each in small letters if it was met so, else as first met."""

    def __init__(self, exact: bool) -> None:
        self._exact = exact

    def encode(self, item: list[str]) -> list[str]:
        return item

    def texts(self, blocks: Iterable[list[str]], total: Log) -> Iterator[str]:
        spellings = dict.fromkeys(chain.from_iterable(blocks))
        first = {word if self._exact else word.lower(): word for word in reversed(spellings)}
        first |= {word: word for word in spellings if word in first}
        ordered = sorted(first.values(), key=lambda word: (word.casefold(), word))
        yield "".join(visible(word) + "\n" for word in ordered)
