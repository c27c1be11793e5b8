"""Lines of numbers, and the rows that they count."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .cues import Kind, cue_of
from .grids import rows_at, split_sides, width_of_rows
from .lines import EMPTY, ROW, RULE, TEXT, TOKEN, Line, Page

_MOST_NUMBERS = 4  # a case number, rows, columns and words
_NUMBERS = r"[0-9]{1,6}(?:[\s,;]+[0-9]{1,6}){0,3}"
_SIDES = r"[0-9]{1,12}\s*[xX×]\s*[0-9]{1,12}"

Shape = tuple[int, int]


class Header(NamedTuple):
    numbers: list[int]
    stop: int  # the line after it
    shape: Shape | None = None  # of the grid below it, if that fits


def numbers_of(line: Line) -> list[int]:
    """The few numbers that a line consists of, or none."""
    if len(line.text) > 40 or not line.text[:1].isdecimal():
        return []
    is_numbers = re.fullmatch(f"{_NUMBERS}|{_SIDES}", line.text)
    return list(map(int, re.findall("[0-9]+", line.text))) if is_numbers else []


def is_explicit(line: Line) -> bool:
    """Whether a line of numbers is such as 5x7, and so cannot be anything but a size."""
    return any(sign in line.text for sign in "xX×")


def header_at(page: Page, at: int, first: bool, of_digits: bool) -> Header | None:
    """The numbers from this line on, unless they are rather cells or words."""
    headers: list[Header] = []
    numbers: list[int] = []
    stop = at
    while stop < len(page.lines) and (more := numbers_of(page.lines[stop])):
        numbers = numbers + more
        if len(numbers) > _MOST_NUMBERS or (
            headers and is_explicit(page.lines[headers[-1].stop - 1])
        ):
            break
        headers.append(Header(numbers, stop + 1))
        stop = page.skip_gaps(stop + 1)
    for header in reversed(headers):
        for shape in _shapes(page, at, header, first):
            return header._replace(shape=shape)
    if not headers or is_explicit(line := page.lines[at]):
        return headers[0] if headers else None
    below = page.lines[at + 1] if page.kind_at(at + 1) > RULE else None
    like_below = below and below.kind == line.kind != TEXT and len(below.cells) == len(line.cells)
    above_words = stop == headers[-1].stop < len(page.lines) and page.lines[stop].text.isalpha()
    if like_below and (line.kind == ROW or len(headers) == 1 or line.filled > 2 or not above_words):
        return None
    return None if of_digits or (first and stop == len(page.lines)) else headers[-1]


def _shapes(page: Page, at: int, header: Header, first: bool) -> Iterator[Shape]:
    """The shapes that the numbers may give and that the lines below have, likeliest first."""
    start, line, numbers = _grid_start(page, header.stop), page.lines[at], header.numbers
    if start == len(page.lines):
        return
    top = page.lines[start]
    like_row = line.kind == top.kind != TEXT and len(line.cells) == len(top.cells)
    of_digits = "".join(top.cells[:9]).isdecimal() and not is_explicit(line)
    like_row = like_row and (
        line.kind == ROW or of_digits or header.stop == at + 1 or len(numbers) == 2
    )
    if of_digits and (len(numbers) > 2 or (top.kind == ROW and header.stop > at + 1)):
        return
    pairs = list(pairwise(numbers[:2] if like_row else numbers))
    for shape in sorted(pairs, key=lambda pair: (pair[1] == top.filled, pair), reverse=True):
        if taken := rows_sized(page, header.stop, shape):
            if of_digits and line.kind == ROW and page.kind_at(taken[1]) == ROW:
                continue
            if like_row and any(re.search(r"\d", row.text) for row in taken[2]):
                doubt = "this line was read as the size of the grid; if it is a row, give "
                page.note("header", at, doubt + "--layout grid")
            yield shape
    side = numbers[0]
    if len(numbers) == 1 and side > 1 and top.kind == TOKEN and line.filled != top.filled:
        one_line = len(top.cells) == side * side and (first or side > 4)
        if (one_line or len(top.cells) == side) and rows_sized(page, header.stop, (side, side)):
            yield side, side


def _grid_start(page: Page, at: int) -> int:
    at = page.skip_gaps(at)
    if at < len(page.lines) and page.lines[at].text.endswith(":"):
        return len(page.lines)
    return at


def rows_sized(page: Page, after: int, shape: Shape) -> tuple[int, int, list[Line]] | None:
    """(start, stop, lines) of the grid of this shape that starts here, if there is one."""
    (height, width), start = shape, page.skip_gaps(after)
    if not height or not width or start == len(page.lines):
        return None
    top = page.lines[start]
    if top.kind == TOKEN and len(top.cells) == width:
        rows = page.lines[start : start + height]
        if len(rows) == height and all(_is_packed_row(row, width) for row in rows):
            return start, start + height, rows
    if taken := rows_at(page, start, height):
        stop, rows = taken
        # Only the header tells rows of empty cells at the edges from blank lines.
        above, lacking = page.lines[after:start], height - len(rows)
        below = page.lines[stop : stop + max(lacking - len(above), 0)]
        if lacking == len(edges := above + below) and all(row.kind == EMPTY for row in edges):
            start, stop, rows = after, stop + len(below), above + rows + below
        if len(rows) == height and width_of_rows(page, split_sides(rows), width) == width:
            return start, stop, rows
    return _run_on(page, page.skip_gaps(after), height * width, width)


def _is_packed_row(line: Line, width: int) -> bool:
    solid = line.kind == RULE and len(set(line.text)) == 1 and line.text[0] in "#_-"
    return (line.kind == TOKEN or solid) and len(line.cells) == width


def _run_on(page: Page, start: int, count: int, width: int) -> tuple[int, int, list[Line]] | None:
    """Lines that hold just so many letters, however they are broken."""
    rows, at = [], start
    while count > 0 and page.kind_at(at) > RULE:
        line = page.lines[at]
        if line.kind == TEXT:
            if not "".join(line.cells).isalpha() or (cue_of(line.text) or [0])[0] is Kind.PROSE:
                return None
            line = line._replace(kind=TOKEN, cells="".join(line.cells))
        rows.append(line)
        count, at = count - len(line.cells), at + 1
    # Equal lines that are not of the header's width show a header with the columns first.
    turned = len(rows) == width > 1 and len({len(row.cells) for row in rows}) == 1
    lengths = [len(row.cells) for row in rows]
    steady = len(set(lengths[:-1])) < 2 or not any(length % width for length in lengths)
    return (start, at, rows) if not count and not turned and steady else None
