"""Reads clean puzzle files, and declines all others.

Clean is: two or more equal rows of two or more letters, packed or parted by one separator; then
perhaps a blank line and words of letters alone, one a line. It accepts only what the general
reader would read alike and without a note.
"""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, u
from ..model.arrays import I64, U8, U32
from ..model.errors import MAX_LETTERS

TAB, LF, CR, SPACE, COMMA, SEMICOLON = b"\t\n\r ,;"
WORD = int.from_bytes(b"word", "little")
DECLINED = -1
# After each file's own closing line feed, so that looking ahead stays inside the buffer.
PADDING = b"\n" * 4


class Parsed(NamedTuple):
    cells: U32
    rows: I64  # for each file; 0, like `cols` and `counts`, if it was declined
    cols: I64
    words: U8  # UTF-8, a line each
    counts: I64  # of each file's words


def new_parsed(size: int, files: int) -> Parsed:
    """Each cell, and each byte of `words`, takes at least a byte of the input."""
    rows, cols, counts = np.zeros((3, files), np.int64)
    return Parsed(np.empty(size, np.uint32), rows, cols, np.empty(size, np.uint8), counts)


@kernel
def parse(data: U8, bounds: I64, is_letter: U8, out: Parsed) -> int:
    """Parse the files data[bounds[i]:bounds[i + 1]], and return the bytes used of `out.words`.

    Each file ends with a line feed, and `data` with PADDING. `is_letter` covers 16-bit points.
    """
    cells = size = 0
    for file in range(len(bounds) - 1):
        at, stop = bounds[file], bounds[file + 1]
        if data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF:
            at += 3
        at, rows, cols = parse_grid(data, at, stop, is_letter, out.cells, cells)
        if rows < 2 or cols < 2:
            continue
        count, end = parse_words(data, at, stop, is_letter, cols, out.words, size)
        if count != DECLINED:
            out.rows[file], out.cols[file], out.counts[file] = rows, cols, count
            cells, size = cells + rows * cols, end
    return size


@helper
def parse_grid(
    data: U8, at: int, stop: int, is_letter: U8, cells: U32, size: int
) -> tuple[int, int, int]:
    """Read rows up to a blank line. Returns (where it stopped, rows, cols)."""
    separator = data[u(at + decode(data, at)[1])]
    parted = separator in (SPACE, COMMA, TAB, SEMICOLON)
    rows = cols = 0
    while at < stop and next_line(data, at) == DECLINED:
        start = size
        while True:
            point, length = decode(data, at)
            if not is_letter[u(point)]:
                break
            cells[u(size)] = point
            size, at = size + 1, at + length
            if parted:
                if data[u(at)] != separator:
                    break
                at += 1
        dangling = parted and separator != SPACE and size > start and data[u(at - 1)] == separator
        at = next_line(data, at)
        if at == DECLINED or dangling or (rows and size - start != cols):
            return stop, 0, 0
        rows, cols = rows + 1, size - start
    return at, rows, cols


@helper
def parse_words(
    data: U8, at: int, stop: int, is_letter: U8, cols: int, words: U8, size: int
) -> tuple[int, int]:
    """Copy the words. Returns (their number or DECLINED, the new size of `words`)."""
    count, like_rows, ended = 0, 0, False
    while at < stop:
        start, letters = at, 0
        while True:
            point, length = decode(data, at)
            if not is_letter[u(point)]:
                break
            at, letters = at + length, letters + 1
        if not letters:
            ended = count > 0
        else:
            if ended or letters > MAX_LETTERS or (count == 0 and may_be_label(data, start)):
                return DECLINED, size
            for i in range(start, at):
                words[u(size + i - start)] = data[u(i)]
            size += at - start + 1
            words[u(size - 1)] = LF
            count, like_rows = count + 1, like_rows + (letters == cols)
        at = next_line(data, at)
        if at == DECLINED:
            return DECLINED, size
    return DECLINED if count and like_rows == count else count, size


@helper
def may_be_label(data: U8, at: int) -> bool:
    four = 0
    for i in range(4):
        four |= (data[at + i] | 0x20) << 8 * i
    return four == WORD


@helper
def next_line(data: U8, at: int) -> int:
    """The start of the next line, if nothing but spaces is left of this one."""
    while data[u(at)] == SPACE:
        at += 1
    at += data[u(at)] == CR
    return at + 1 if data[u(at)] == LF else DECLINED


@helper
def decode(data: U8, at: int) -> tuple[int, int]:
    """(code point, bytes) of the UTF-8 here. The point is 0 if it is invalid or over 16 bits."""
    lead = int(data[u(at)])
    if lead < 0x80:
        return lead, 1
    second, third = data[u(at + 1)] ^ 0x80, data[u(at + 2)] ^ 0x80
    if 0xC2 <= lead < 0xE0 and second < 0x40:
        return (lead & 0x1F) << 6 | second, 2
    point = (lead & 0x0F) << 12 | second << 6 | third
    valid = lead >> 4 == 0xE and second < 0x40 and third < 0x40 and point >= 0x800
    return point if valid else 0, 3
