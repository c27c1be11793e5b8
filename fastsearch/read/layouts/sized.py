"""A size header, the rows that it counts, and then any words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...model.errors import InputError, check_cells, counted
from ...model.puzzles import Draft
from .bank import with_words_below
from .page import Kind, Page
from .rows import Block, assemble, block_at
from .titles import with_words_above

_EXPLICIT = re.compile(r"(\d{1,12})\s*[xX×]\s*(\d{1,12})")


class Size(NamedTuple):
    rows: int
    cols: int
    words: int | None
    stop: int  # the line after the header


def read(page: Page) -> list[Draft] | None:
    at = _header(page)
    if at is None:
        return None
    header = page.lines[at]
    for size in sizes(page, at):
        if not (taken := take_grid(page, size)):
            continue
        grid, block = taken
        of_digits = all(map(str.isdecimal, grid.cells)) and not _EXPLICIT.fullmatch(header.text)
        if of_digits and block_at(page, block.start).stop > block.stop and header.parted:
            continue
        puzzle = with_words_below(page, grid, block.rows, block.stop)
        puzzle, _ = with_words_above(page, page.lines[:at], puzzle)
        if size.words not in (None, len(puzzle.words)):
            if of_digits:
                continue
            raise header.error(
                f"the header promises {counted(size.words or 0, 'word')} and the file has "
                f"{len(puzzle.words):,}; correct the one or the other"
            )
        like_rows = header.kind is Kind.ROW and len(header.cells) == len(block.rows[0].cells)
        if like_rows and any(re.search(r"\d", row.text) for row in block.rows):
            page.note(
                "header",
                header,
                "this line was read as the size of the grid; if it is a row, give --layout grid",
            )
        return [puzzle]
    if sides := _EXPLICIT.fullmatch(header.text):
        raise _misfit(page, at, int(sides[1]), int(sides[2]))
    return None


def sizes(page: Page, at: int) -> Iterator[Size]:
    """The ways to read a header at this line."""
    if at >= len(page.lines):
        return
    if sides := _EXPLICIT.fullmatch(page.lines[at].text):
        yield Size(int(sides[1]), int(sides[2]), None, at + 1)
    match page.lines[at].numbers:
        case [side]:
            second = page.skip_gaps(at + 1)
            if second < len(page.lines) and len(cols := page.lines[second].numbers) == 1:
                yield Size(side, cols[0], None, second + 1)
            yield Size(side, side, None, at + 1)
        case [rows, cols, *words]:
            yield Size(rows, cols, words[0] if words else None, at + 1)


def take_grid(page: Page, size: Size) -> tuple[Draft, Block] | None:
    """The grid after a header, if it is of that size."""
    block = _rows_after(page, size)
    if not block.rows or not size.rows:
        return None
    if len(block.rows[0].cells) == size.rows * size.cols:
        block = block_at(page, block.start, most=1)
    try:
        grid = assemble(page, block.rows, size.cols)
    except InputError:
        return None
    if (grid.rows, grid.cols) not in ((size.rows, size.cols), (1, size.rows * size.cols)):
        return None
    return grid._replace(rows=size.rows, cols=size.cols), block


def _rows_after(page: Page, size: Size) -> Block:
    """As many rows as the header counts, touching or with a blank line after each."""
    start = page.skip_gaps(size.stop)
    block = block_at(page, start, size.rows)
    if not block.rows or len(block.rows[0].cells) == size.rows * size.cols:
        return block
    above, lacking = page.lines[size.stop : start], size.rows - len(block.rows)
    edges = above + page.lines[block.stop : block.stop + max(lacking - len(above), 0)]
    if block.parted and lacking == len(edges) and all(e.kind is Kind.SEPARATORS for e in edges):
        below = edges[len(above) :]  # Rows of empty cells, which only the header tells from blanks.
        return Block(start, block.stop + len(below), above + block.rows + below)
    if len(block.rows) > 1:
        return block
    rows, stop = list(block.rows), block.stop
    while len(rows) < size.rows and (at := page.skip_gaps(stop)) > stop:
        if not (one := block_at(page, at, most=1)).rows or one.parted != block.parted:
            break
        rows, stop = rows + one.rows, one.stop
    return Block(start, stop, rows)


def _header(page: Page) -> int | None:
    """The first line that may be a header, if only titles stand above it."""
    words = 0
    for at, line in enumerate(page.lines):
        if _EXPLICIT.fullmatch(line.text) or line.numbers:
            return at
        words += line.kind is Kind.ROW
        if words > 1 or (line.kind is Kind.ROW and line.parted):
            break
    return None


def _misfit(page: Page, at: int, rows: int, cols: int) -> InputError:
    header = page.lines[at]
    try:
        check_cells(rows * cols)
    except InputError as error:
        return header.error(f"the size header is {rows}x{cols}: {error.cause}")
    block = _rows_after(page, Size(rows, cols, None, at + 1))
    remedy = "correct it or the header, which gives rows first"
    for row in block.rows:
        if row.letters != cols:
            return row.error(
                f"this row has {counted(row.letters, 'cell')} and the header says {cols}; {remedy}"
            )
    return header.error(
        f"the grid has {counted(len(block.rows), 'row')} and the header says {rows}; {remedy}"
    )
