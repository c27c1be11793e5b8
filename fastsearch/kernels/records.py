"""Reads the plain records of JSON Lines, and declines all others.

A plain record has a grid of single letters, as strings or lists of cells, and perhaps an id, a
title and a list of words. It accepts only what `json` and the general reader would read alike.
Each helper takes the place at which to read and returns the next, which is FAILED to decline.
"""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from ..model.errors import MAX_LETTERS

DECLINED, READ, BLANK = range(3)
# The data starts with a line feed, so every helper fails again if it is sent here.
FAILED = 0
TAB, LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH, SLASH = b'\t\n\r ",:\\/'
OPEN_LIST, CLOSE_LIST, OPEN, CLOSE, MINUS, POINT, ZERO, NINE, LETTER_U = b"[]{}-.09u"
# The outputs that grow. Each is also a bit in the set of the keys that a record had.
CELLS, WORDS, IDS, TITLES, OTHER_WORDS = range(5)
# A name is known by its first seven bytes, in lower case.
GRID, MATRIX, PUZZLE, ID, TITLE = map(int.from_bytes, b"grid matrix puzzle id title".split())
WORDS_KEY, SOLUTION, WORDS_TO = map(int.from_bytes, b"words solutio wordsto".split())
KIND, KEY, ZIGZAG = map(int.from_bytes, b"kind key zigzag".split())
NULL, TRUE, FALSE = map(int.from_bytes, b"null true false".split())


class Records(NamedTuple):
    states: U8  # for each line
    rows: I64  # for each line that was READ
    cols: I64
    counts: I64  # of its words
    cells: U32
    words: U8  # UTF-8, a line each
    ids: U8  # a line for each record, as are the titles
    titles: U8
    sizes: I64  # how much is used of those four


def new_records(size: int, lines: int) -> Records:
    """No output is longer than the input."""
    rows, cols, counts = np.empty((3, lines), np.int64)
    words, ids, titles = np.empty((3, size), np.uint8)
    states, cells = np.zeros(lines, np.uint8), np.empty(size, np.uint32)
    return Records(states, rows, cols, counts, cells, words, ids, titles, np.zeros(4, np.int64))


@kernel
def parse_records(data: U8, starts: I64, longest: int, is_cell: U8, out: Records) -> int:
    """Parse the lines data[starts[i]:starts[i + 1]], and return how many were READ.

    Line feeds precede the first line, and four follow the last. `is_cell` covers 16-bit points.
    """
    read = cells = words = ids = titles = 0
    for line in range(len(starts) - 1):
        at = skip_space(data, starts[line])
        if data[at] == LF:
            out.states[line] = BLANK
        if data[at] != OPEN or starts[line + 1] - at > longest:
            continue
        seen = rows = cols = count = 0
        words_end, ids_end, titles_end = words, ids, titles
        while True:
            at, name = parse_name(data, skip_space(data, at + 1))
            field = 0
            if name in (GRID, MATRIX, PUZZLE):
                at, rows, cols = parse_grid(data, at, is_cell, out.cells, cells)
                field = 1 << CELLS
            elif name == WORDS_KEY:
                at, count, words_end = parse_words(data, at, out.words, words)
                field = 1 << WORDS
            elif name == ID:
                at, ids_end = parse_label(data, at, True, out.ids, ids)
                field = 1 << IDS
            elif name == TITLE:
                at, titles_end = parse_label(data, at, False, out.titles, titles)
                field = 1 << TITLES
            elif name in (KIND, KEY, ZIGZAG):
                at = FAILED
            else:
                at = skip_value(data, at)
                field = 1 << OTHER_WORDS if name in (SOLUTION, WORDS_TO) else 0
            at = FAILED if seen & field else skip_space(data, at)
            seen |= field
            if data[at] != COMMA:
                break
        lacks_words = seen >> OTHER_WORDS & 1 and not seen >> WORDS & 1
        if data[at] == CLOSE and data[skip_space(data, at + 1)] == LF and rows and not lacks_words:
            out.states[line] = READ
            out.rows[read], out.cols[read], out.counts[read] = rows, cols, count
            out.ids[ids_end] = out.titles[titles_end] = LF
            read, cells, words = read + 1, cells + rows * cols, words_end
            ids, titles = ids_end + 1, titles_end + 1
    out.sizes[CELLS], out.sizes[WORDS], out.sizes[IDS], out.sizes[TITLES] = (
        cells,
        words,
        ids,
        titles,
    )
    return read


@helper
def parse_name(data: U8, at: int) -> tuple[int, int]:
    """Read `"name":`. Returns (where its value starts, the name)."""
    if data[at] != QUOTE:
        return FAILED, 0
    name, start, at = 0, at, at + 1
    while data[at] != QUOTE:
        byte = int(data[at])
        if not is_plain(byte):
            return FAILED, 0
        if at - start <= 7:
            name = name << 8 | (byte | 0x20 if 65 <= byte <= 90 else byte)
        at += 1
    at = skip_space(data, at + 1)
    return skip_space(data, at + 1) if data[at] == COLON else FAILED, name


@helper
def parse_grid(data: U8, at: int, is_cell: U8, cells: U32, size: int) -> tuple[int, int, int]:
    """Returns (the next place, rows, cols)."""
    rows = cols = 0
    more = data[at] == OPEN_LIST
    while more:
        at, start = skip_space(data, at + 1), size
        listed = data[at] == OPEN_LIST
        while True:  # once for a row that is a string, or for each cell of a list
            at, first = skip_space(data, at + 1) if listed else at, size
            if data[at] != QUOTE:
                return FAILED, 0, 0
            at += 1
            while data[u(at)] != QUOTE:
                point = int(data[u(at)])
                point, at = (point, at + 1) if is_plain(point) else next_point(data, at)
                if not is_cell[u(point)]:
                    return FAILED, 0, 0
                cells[u(size)] = point
                size += 1
            at = skip_space(data, at + 1)
            if listed and size == first:
                cells[size] = POINT
                size += 1
            if listed and (size > first + 1 or data[at] not in (COMMA, CLOSE_LIST)):
                return FAILED, 0, 0
            if not listed or data[at] == CLOSE_LIST:
                break
        at = skip_space(data, at + 1) if listed else at
        if size == start or (rows and size - start != cols):
            return FAILED, 0, 0
        rows, cols, more = rows + 1, size - start, data[at] == COMMA
    return at + 1 if rows and data[at] == CLOSE_LIST else FAILED, rows, cols


@helper
def parse_words(data: U8, at: int, words: U8, size: int) -> tuple[int, int, int]:
    """Returns (the next place, the number of words, the new size of `words`)."""
    if data[at] != OPEN_LIST:
        return FAILED, 0, size
    count, at = 0, skip_space(data, at + 1)
    while data[at] != CLOSE_LIST:
        if count:
            at = skip_space(data, at + 1) if data[at] == COMMA else FAILED
        at, end = copy_string(data, at, words, size)
        # The general reader drops blank words. Every kind of space starts with one of these bytes.
        may_be_blank = end == size or words[size] in (SPACE, 0xC2, 0xE1, 0xE2)
        may_be_blank = may_be_blank or (words[size] == 0xE3 and words[size + 1] == 0x80)
        if at == FAILED or may_be_blank or end - size > MAX_LETTERS:
            return FAILED, 0, size
        words[end] = LF
        at, count, size = skip_space(data, at), count + 1, end + 1
    return at + 1, count, size


@helper
def parse_label(data: U8, at: int, may_be_number: bool, text: U8, size: int) -> tuple[int, int]:
    """Copy a string, or the digits of a whole number. Returns (the next place, the new size)."""
    if data[at] == QUOTE:
        return copy_string(data, at, text, size)
    end = skip_scalar(data, at)
    for place in range(at, end if may_be_number and data[at] <= NINE else at):
        if data[place] < ZERO:
            return FAILED, size
        text[size] = data[place]
        size += 1
    return end, size


@helper
def copy_string(data: U8, at: int, text: U8, size: int) -> tuple[int, int]:
    """As UTF-8. Returns (the next place, the new size of `text`)."""
    if data[at] != QUOTE:
        return FAILED, size
    at += 1
    while data[u(at)] != QUOTE:
        if is_plain(data[u(at)]):
            text[u(size)] = data[u(at)]
            at, size = at + 1, size + 1
            continue
        point, at = next_point(data, at)
        if point < SPACE:
            return FAILED, size
        length = 1 if point < 0x80 else 2 if point < 0x800 else 3
        text[size] = (0, 0, 0xC0, 0xE0)[length] | point >> 6 * (length - 1)
        for n in range(1, length):
            text[size + n] = 0x80 | point >> 6 * (length - 1 - n) & 0x3F
        size += length
    return at + 1, size


@helper
def skip_value(data: U8, at: int) -> int:
    """Pass over any valid JSON. `objects` is a stack of bits: 1 for an object, 0 for a list."""
    depth = objects = 0
    while at != FAILED and depth < 60:
        opener = int(data[at])
        if opener in (OPEN, OPEN_LIST):
            depth, objects = depth + 1, objects << 1 | (opener == OPEN)
            at = skip_space(data, at + 1)
            ended = data[at] == opener + 2
        else:
            at, ended = skip_space(data, skip_scalar(data, at)), True
        if ended:
            while depth and data[at] == (CLOSE if objects & 1 else CLOSE_LIST):
                depth, objects, at = depth - 1, objects >> 1, skip_space(data, at + 1)
            if not depth:
                return at
            at = skip_space(data, at + 1) if data[at] == COMMA else FAILED
        if objects & 1:
            at = parse_name(data, at)[0]
    return FAILED


@helper
def skip_scalar(data: U8, at: int) -> int:
    """Pass over a string, a short decimal number, true, false or null."""
    if data[at] == QUOTE:
        at += 1
        while data[at] != QUOTE:
            point, at = next_point(data, at)
            if not point:
                return FAILED
        return at + 1
    start, word = at, 0
    while 97 <= data[at] <= 122 and at < start + 6:
        word, at = word << 8 | int(data[at]), at + 1
    if word:
        return at if word in (NULL, TRUE, FALSE) else FAILED
    at += int(data[at] == MINUS)
    for part in range(2):
        start = at
        while ZERO <= data[at] <= NINE:
            at += 1
        if not 0 < at - start < 100 or (part == 0 and data[start] == ZERO and at > start + 1):
            return FAILED
        if part or data[at] != POINT:
            break
        at += 1
    return at


@helper
def next_point(data: U8, at: int) -> tuple[int, int]:
    """(code point, the next place) in a string. It is 0 if invalid, unusual or over 16 bits."""
    lead = int(data[u(at)])
    if is_plain(lead):
        return lead, at + 1
    second, third = int(data[at + 1]), int(data[at + 2])
    point, length = 0, 2
    if lead == BACKSLASH and second == LETTER_U:
        for length in range(3, 7):
            digit = int(data[at + length - 1])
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
def is_plain(byte: int) -> bool:
    """Whether it stands for itself in a string."""
    return SPACE <= byte < 0x80 and byte != BACKSLASH


@helper
def skip_space(data: U8, at: int) -> int:
    while data[u(at)] == SPACE or data[u(at)] == TAB or data[u(at)] == CR:
        at += 1
    return at
