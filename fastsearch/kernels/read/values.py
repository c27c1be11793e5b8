"""Reads the plain grids and words of records, from their text, and declines all others.

A value is a list, as JSON, Python or numpy writes it, or text with separators. What is accepted
here must be what `read/records/fields.py` makes of it.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, u, wide
from ...model.arrays import I64, U8
from ...model.puzzles import Grids
from ...model.texts import Spans, Texts
from ..characters import is_ascii_letter, point_at, small
from .json_fields import escaped_point

# What the values are. Only the last takes a word from an object.
ROWS, WORDS, WORDS_OR_OBJECTS = range(3)
# The state of a value. ONE_LINE is text that has no separator, or for words none but spaces.
DECLINED, LISTED, ONE_LINE = range(3)
TAB, LF, CR, SPACE, QUOTE, APOSTROPHE, BACKSLASH, SLASH = b"\t\n\r \"'\\/"
OPEN_LIST, CLOSE_LIST, OPEN, CLOSE, COMMA, SEMICOLON, COLON, POINT, HYPHEN = b"[]{},;:.-"
LETTER_N, LETTER_U = b"nu"
IN_WORD = ("word", "answer", "value", "text")  # the names for the word in an object
IN_WORD_CODES = tuple(int.from_bytes(name.encode()) for name in IN_WORD)
LONGEST_NAME = 7
MOST_SPACES = 2  # in a phrase. With more, the rules for word lists may part it.


class Lists(NamedTuple):
    """Value i has the items bounds[i]:bounds[i + 1]."""

    items: Texts
    bounds: I64
    states: U8


def cut_lists(values: Spans, kind: int, is_cell: U8) -> Lists:
    """`values` are UTF-8. No item is longer than its text, which is at least two bytes."""
    count = len(values.starts)
    size = int((values.stops - values.starts).sum()) + count + 1
    items = Texts(np.empty(size, np.uint8), np.empty(size // 2 + 2, np.int64))
    items.bounds[0] = 0
    out = Lists(items, np.zeros(count + 1, np.int64), np.empty(count, np.uint8))
    cut_values(values, kind, is_cell, out)
    return out._replace(items=items.part(0, out.bounds[-1]))


@kernel
def cut_values(values: Spans, kind: int, is_cell: U8, out: Lists) -> int:
    data = values.data
    for value in range(len(out.states)):
        at, stop, first = values.starts[value], values.stops[value], out.bounds[value]
        while at < stop and data[stop - 1] in (LF, CR):
            stop -= 1
        count, separator = first, LF
        if at < stop and data[at] == OPEN_LIST:
            count = cut_literal(data, at, stop, kind, out.items, first)
        elif at < stop:
            separator = separator_in(data, at, values.stops[value] if kind == ROWS else stop, kind)
            count = cut_text(data, at, stop, separator, kind, is_cell, out.items, first)
        out.states[value] = DECLINED if count < 0 else ONE_LINE if separator == SPACE else LISTED
        out.bounds[value + 1] = max(count, first)
    return 0


@helper
def separator_in(data: U8, start: int, stop: int, kind: int) -> int:
    """The first that the text has, or else a space."""
    for at in range(start, stop):
        byte = data[u(at)]
        if byte == LF or (byte == SLASH if kind == ROWS else byte in (COMMA, SEMICOLON)):
            return int(byte)
    return SPACE


@helper
def cut_text(
    data: U8, at: int, stop: int, separator: int, kind: int, is_cell: U8, out: Texts, count: int
) -> int:
    """Returns the new number of items, or -1."""
    if kind == ROWS and separator == SPACE:
        separator = LF
    while at <= stop:
        at += kind != ROWS and separator in (COMMA, SEMICOLON) and at < stop and data[at] == SPACE
        start, size = at, out.bounds[count]
        while at < stop and data[u(at)] != separator:
            out.data[u(size)] = data[u(at)]
            at, size = at + 1, size + 1
        end = at - (at > start and data[at - 1] == CR)
        if end == start or (kind != ROWS and not is_bare_entry(data, start, end, is_cell)):
            return -1
        at, count = at + 1, close_item(out, count, size - (at - end))
    return count


@helper
def is_bare_entry(data: U8, at: int, stop: int, is_cell: U8) -> bool:
    """Whether it is letters, with at most one space, hyphen or apostrophe between any two."""
    spaces, is_after_letter = 0, False
    while at < stop:
        point, at = point_at(data, at)
        is_letter = is_ascii_letter(point) if point < 128 else is_cell_point(point, is_cell)
        if not is_letter and not (is_after_letter and point in (SPACE, HYPHEN, APOSTROPHE)):
            return False
        spaces, is_after_letter = spaces + (point == SPACE), is_letter
    return is_after_letter and spaces <= MOST_SPACES


@helper
def is_cell_point(point: int, is_cell: U8) -> bool:
    return point < len(is_cell) and is_cell[u(point)] > 0


@helper
def close_item(out: Texts, count: int, size: int) -> int:
    out.data[u(size)] = LF
    out.bounds[u(count + 1)] = size + 1
    return count + 1


@helper
def cut_literal(data: U8, at: int, stop: int, kind: int, out: Texts, count: int) -> int:
    """Returns the new number of items, or -1. Commas are optional, as numpy leaves them out."""
    depth, size, name, last, inner = 0, out.bounds[count], 0, LF, count
    while at < stop:
        byte, at = int(data[u(at)]), at + 1
        if byte <= SPACE:
            continue
        if not depth and last != LF:
            return -1
        if byte in (QUOTE, APOSTROPHE):
            at, end = copy_string(data, at, stop, byte, out.data, size)
            if at < 0:
                return -1
            is_word = depth == 2 and last == COLON and name in IN_WORD_CODES
            if depth == 1 or is_word:
                count = close_item(out, count, end)
                size = end + 1
            elif kind != ROWS:
                name = name_of(out.data, size, end)
            else:
                size = past_cell(out.data, size, end)
                if size < 0:
                    return -1
        elif byte in (OPEN_LIST, OPEN):
            is_row = byte == OPEN_LIST and kind == ROWS and depth == 1
            is_in_object = kind == WORDS_OR_OBJECTS and (byte == OPEN or depth > 1)
            if depth and not (is_row or is_in_object):
                return -1
            depth, inner = depth + 1, count if depth == 1 else inner
        elif byte in (CLOSE_LIST, CLOSE):
            depth -= 1
            if depth == 1 and kind == ROWS:
                count = close_item(out, count, size)
                size += 1
            if depth == 1 and count != inner + 1:
                return -1
        elif byte != COMMA and (depth == 1 or kind == ROWS):
            return -1
        last = byte
    return -1 if depth else count


@helper
def copy_string(data: U8, at: int, stop: int, quote: int, out: U8, size: int) -> tuple[int, int]:
    """(the place after the closing quote or -1, the new size)."""
    while at < stop and data[u(at)] != quote:
        if data[u(at)] != BACKSLASH or at + 1 == stop:
            out[u(size)] = data[u(at)]
            at, size = at + 1, size + 1
            continue
        point, at = unescaped(data, at + 1)
        if point < 0 or 0xD800 <= point < 0xE000:
            return -1, size
        size = put_point(out, size, point)
    return at + 1 if at < stop else -1, size


@helper
def unescaped(data: U8, at: int) -> tuple[int, int]:
    """(the code point or -1, the next place) of the escape whose backslash is before this place."""
    if data[at] == LETTER_U:
        return escaped_point(data, at), at + 5
    if data[at] in (QUOTE, APOSTROPHE, BACKSLASH, SLASH):
        return wide(data[at]), at + 1
    return LF if data[at] == LETTER_N else -1, at + 1


@helper
def put_point(out: U8, size: int, point: int) -> int:
    """As UTF-8. It is of 16 bits."""
    more = (point >= 0x80) + (point >= 0x800)
    out[size] = point if not more else 0xC0 | point >> 6 if more == 1 else 0xE0 | point >> 12
    for place in range(1, more + 1):
        out[size + place] = 0x80 | point >> 6 * (more - place) & 0x3F
    return size + more + 1


@helper
def name_of(text: U8, start: int, stop: int) -> int:
    name = 0
    for at in range(start, min(stop, start + LONGEST_NAME)):
        name = name << 8 | small(text[at])
    return name


@helper
def past_cell(text: U8, start: int, stop: int) -> int:
    """Keep one cell of a row, a hole as a point. Returns -1 unless it is one character."""
    if stop == start or (stop == start + 1 and text[start] == SPACE):
        text[start] = POINT
        return start + 1
    is_one = point_at(text, start)[1] == stop
    return stop if is_one and text[start] not in (COMMA, TAB) else -1


def lay_grids(rows: Lists, is_cell: U8, shape: tuple[int, int] | None) -> Grids:
    """ONE_LINE is folded to the shape, or else to a square. A grid that is declined is empty."""
    count, cells = len(rows.states), np.empty(len(rows.items.data), np.uint32)
    bounds, heights, widths = np.zeros((3, count + 1), np.int64)
    out = Grids(cells, bounds, heights[:count], widths[:count])
    lay_rows(rows, is_cell, *(shape or (0, 0)), out)
    return out._replace(cells=cells[: bounds[-1]])


@kernel
def lay_rows(rows: Lists, is_cell: U8, shape_rows: int, shape_cols: int, out: Grids) -> int:
    for grid in range(len(rows.states)):
        first, stop = rows.bounds[grid], rows.bounds[grid + 1]
        height, width = stop - first, 0
        if height and rows.states[grid] != DECLINED:
            width = lay_cells(rows.items, first, stop, is_cell, out, out.bounds[grid])
        if rows.states[grid] == ONE_LINE:
            side = 2
            while side * side < width:
                side += 1
            height, cols = (shape_rows, shape_cols) if shape_rows else (side, side)
            width = cols if height * cols == width else 0
        out.rows[grid], out.cols[grid] = height * (width > 0), width
        out.bounds[grid + 1] = out.bounds[grid] + height * width
    return 0


@helper
def lay_cells(rows: Texts, first: int, stop: int, is_cell: U8, out: Grids, size: int) -> int:
    """Returns the width, or 0. The rows are packed, or all parted by one separator."""
    data, width = rows.data, 0
    second = point_at(data, rows.bounds[first])[1]
    is_parted = second < rows.bounds[first + 1] and data[second] in (SPACE, COMMA, TAB)
    for row in range(first, stop):
        at, end, start = rows.bounds[u(row)], rows.bounds[u(row + 1)] - 1, size
        while at < end:
            point, at = point_at(data, at)
            if not is_cell_point(point, is_cell):
                return 0
            out.cells[u(size)] = point
            size += 1
            if is_parted and at < end:
                if data[at] != data[second] or at + 1 == end:
                    return 0
                at += 1
        if row > first and size - start != width:
            return 0
        width = size - start
    return width
