"""Reads the plain records of JSON, and declines all others.

A plain record has a grid of single letters, as strings or lists of cells, and perhaps an id, a
title and a list of words. It accepts only what `json` and the general reader would read alike.
It is one loop over tokens, since a function for each part of the grammar is slow to compile.
"""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from ..model.errors import MAX_LETTERS, MAX_WORDS

DECLINED, READ, BLANK = range(3)
TAB, LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH, SLASH = b'\t\n\r ",:\\/'
OPEN_LIST, CLOSE_LIST, OPEN, CLOSE, MINUS, POINT, ZERO, NINE, LETTER_U = b"[]{}-.09u"
# What the grammar allows next.
A_VALUE, A_NAME, A_COLON, A_COMMA = range(4)
# What a field of the record holds. The first four are kept.
WORDS, ID, TITLE, GRID, OTHER_WORDS, UNUSUAL, IGNORED = range(7)
_FIELD_OF = {
    b"words": WORDS, b"id": ID, b"title": TITLE, b"grid": GRID, b"matrix": GRID, b"puzzle": GRID,
    b"solution": OTHER_WORDS, b"wordstosearchfor": OTHER_WORDS,
    b"kind": UNUSUAL, b"key": UNUSUAL, b"zigzag": UNUSUAL,
}  # fmt: skip
# A name is known by its first seven bytes, in lower case.
NAMES, FIELDS = tuple(int.from_bytes(name[:7]) for name in _FIELD_OF), tuple(_FIELD_OF.values())
NULL, TRUE, FALSE = map(int.from_bytes, (b"null", b"true", b"false"))


class Records(NamedTuple):
    states: U8  # for each line
    rows: I64  # for each line that was READ
    cols: I64
    counts: I64  # of its words
    cells: U32
    text: U8  # UTF-8 in three equal parts, for words, ids and titles; each is a line
    ends: I64  # for each field that is kept, how far `text` or `cells` is filled
    next_ends: I64  # the same, with the line that is being read


def new_records(size: int, lines: int) -> Records:
    """No output is longer than the input."""
    rows, cols, counts = np.empty((3, lines), np.int64)
    states, cells = np.zeros(lines, np.uint8), np.empty(size, np.uint32)
    ends = np.array([WORDS * size, ID * size, TITLE * size, 0], np.int64)
    return Records(
        states, rows, cols, counts, cells, np.empty(3 * size, np.uint8), ends, ends.copy()
    )


@kernel
def parse_records(data: U8, starts: I64, is_cell: U8, out: Records) -> int:
    """Parse the lines data[starts[i]:starts[i + 1]], and return how many were READ.

    Each may be a whole file. It ends in a line feed, and four more follow the last.
    `is_cell` covers 16-bit points.
    """
    read = 0
    for line in range(len(starts) - 1):
        if starts[line + 1] - starts[line] > MAX_WORDS:  # A shorter line is within the limits.
            continue
        for field in range(GRID + 1):
            out.next_ends[field] = out.ends[field]
        out.states[line] = parse_line(data, starts[line], starts[line + 1], is_cell, out, read)
        if out.states[line] == READ:
            out.text[out.next_ends[ID]] = out.text[out.next_ends[TITLE]] = LF
            for field in range(GRID + 1):
                out.ends[field] = out.next_ends[field] + (field in (ID, TITLE))
            read += 1
    return read


@helper
def parse_line(data: U8, at: int, stop: int, is_cell: U8, out: Records, record: int) -> int:
    """Returns the line's state. `objects` is a stack of bits: 1 for an object, 0 for a list."""
    depth = objects = seen = rows = cols = count = 0
    wanted, field, last = A_VALUE, IGNORED, LF
    while at < stop:
        byte, at = int(data[u(at)]), at + 1
        if byte <= SPACE and byte in (SPACE, TAB, CR, LF):
            continue
        if byte == COMMA and wanted == A_COMMA and depth:
            wanted = A_NAME if objects & 1 else A_VALUE
        elif byte == COLON and wanted == A_COLON:
            wanted = A_VALUE
        elif byte == QUOTE and wanted <= A_NAME and depth:
            kept = field if wanted == A_VALUE else IGNORED
            start = out.next_ends[min(kept, GRID)]
            at, end, name = parse_string(data, at, kept, start, is_cell, out)
            if not at or (kept in (WORDS, GRID) and depth == 1):
                return DECLINED
            if wanted == A_NAME and depth == 1:
                field = field_named(name)
                if field == UNUSUAL or (field <= GRID and seen >> field & 1):
                    return DECLINED
                seen |= 1 << field
            elif kept == WORDS:
                if not is_plain_word(out.text, start, end):
                    return DECLINED
                out.text[end] = LF
                count, end = count + 1, end + 1
            elif kept == GRID and depth == 3:
                if end > start + 1:
                    return DECLINED
                if end == start:
                    out.cells[end] = POINT
                end = start + 1
            out.next_ends[min(kept, GRID)] = end
            wanted = A_COLON if wanted == A_NAME else A_COMMA
        elif byte in (OPEN, OPEN_LIST) and wanted == A_VALUE:
            deepest = 60 if field > GRID else 3 if field == GRID else 2 if field == WORDS else 0
            if depth >= deepest or (byte == OPEN and field <= GRID):
                return DECLINED
            seen |= (field == IGNORED and depth == 1) << OTHER_WORDS  # It may hold the words.
            depth, objects = depth + 1, objects << 1 | (byte == OPEN)
            wanted = A_NAME if byte == OPEN else A_VALUE
        elif depth and byte == (CLOSE if objects & 1 else CLOSE_LIST):
            if wanted != A_COMMA and last not in (OPEN, OPEN_LIST):
                return DECLINED
            depth, objects, wanted = depth - 1, objects >> 1, A_COMMA
        elif wanted == A_VALUE and depth and field not in (WORDS, GRID):
            start, at, wanted = at - 1, skip_scalar(data, at - 1), A_COMMA
            if not at:
                return DECLINED
            for place in range(start, at if field == ID and byte <= NINE else start):
                if data[place] < ZERO:  # Only a whole number is named by its own digits.
                    return DECLINED
                out.text[out.next_ends[ID]] = data[place]
                out.next_ends[ID] += 1
        else:
            return DECLINED
        if field == GRID and depth == 2 and wanted == A_COMMA:  # A row has ended.
            rows, cells = rows + 1, out.next_ends[GRID] - out.ends[GRID]
            cols = cells if rows == 1 else cols
            if not cols or cells != rows * cols:
                return DECLINED
        if depth == 1 and not objects:
            return DECLINED
        last = byte
    out.rows[record], out.cols[record], out.counts[record] = rows, cols, count
    lacks_words = seen >> OTHER_WORDS & 1 and not seen >> WORDS & 1
    return BLANK if last == LF else DECLINED if depth or not rows or lacks_words else READ


@helper
def parse_string(
    data: U8, at: int, field: int, end: int, is_cell: U8, out: Records
) -> tuple[int, int, int]:
    """Append it to the field's output. Returns (the next place or 0, the new end, it as a name)."""
    name = 0
    while data[u(at)] != QUOTE:
        point, at = int(data[u(at)]), at + 1
        if point < SPACE or point > 127 or point == BACKSLASH:
            point, at = unusual_point(data, at - 1)
            if point < SPACE:
                return 0, end, name
        if field == GRID:
            if not is_cell[u(point)]:
                return 0, end, name
            out.cells[u(end)] = point
            end += 1
        elif field > GRID:
            if name < 1 << 48:
                name = name << 8 | min(point | 0x20 if 65 <= point <= 90 else point, 255)
        elif point < 0x80:
            out.text[u(end)] = point
            end += 1
        else:
            more = 1 if point < 0x800 else 2
            out.text[end] = 0xC0 | point >> 6 if more == 1 else 0xE0 | point >> 12
            out.text[end + 1] = 0x80 | point >> 6 & 0x3F
            out.text[end + more] = 0x80 | point & 0x3F
            end += more + 1
    return at + 1, end, name


@helper
def unusual_point(data: U8, at: int) -> tuple[int, int]:
    """(code point, the next place) of an escape or of UTF-8. It is 0 if invalid or over 16 bits."""
    lead, second, third = int(data[at]), int(data[at + 1]), int(data[at + 2])
    point, length = 0, 2
    if lead == BACKSLASH and second == LETTER_U:
        length = 6
        for place in range(at + 2, at + length):
            digit = int(data[place])
            if not (ZERO <= digit <= NINE or 97 <= digit | 0x20 <= 102):
                return 0, at
            point = point << 4 | (digit & 15) + 9 * (digit >> 6)
    elif lead == BACKSLASH:
        point = second if second in (QUOTE, BACKSLASH, SLASH) else 0
    elif 0xC2 <= lead < 0xE0 and second >> 6 == 2:
        point = (lead & 0x1F) << 6 | second & 0x3F
    elif lead >> 4 == 0xE and second >> 6 == 2 and third >> 6 == 2:
        point, length = (lead & 0x0F) << 12 | (second & 0x3F) << 6 | third & 0x3F, 3
        point = point if point >= 0x800 else 0
    return 0 if 0xD800 <= point < 0xE000 else point, at + length


@helper
def field_named(name: int) -> int:
    for index in range(len(NAMES)):
        if NAMES[index] == name:
            return FIELDS[index]
    return IGNORED


@helper
def is_plain_word(text: U8, start: int, end: int) -> bool:
    """Neither too long nor blank. Every kind of space starts with one of these bytes."""
    first = text[start]
    is_space = first in (SPACE, 0xC2, 0xE1, 0xE2) or (first == 0xE3 and text[start + 1] == 0x80)
    return 0 < end - start <= MAX_LETTERS and not is_space


@helper
def skip_scalar(data: U8, at: int) -> int:
    """The place after a short decimal number, true, false or null; or 0."""
    start, word = at, 0
    while 97 <= data[at] <= 122 and at < start + 6:
        word, at = word << 8 | int(data[at]), at + 1
    if word:
        return at if word in (NULL, TRUE, FALSE) else 0
    at += int(data[at] == MINUS)
    for part in range(2):
        start = at
        while ZERO <= data[at] <= NINE:
            at += 1
        if not 0 < at - start < 100 or (part == 0 and data[start] == ZERO and at > start + 1):
            return 0
        if part or data[at] != POINT:
            break
        at += 1
    return at
