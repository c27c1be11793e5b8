"""Cuts CSV into rows of cells.

Unlike the `csv` module it makes no object for a cell, tells where each row ends, and confines the
damage of a quote that is never closed to its own row.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, u
from ...model.arrays import I64, U8
from ...model.texts import Texts

LF, CR, SPACE, QUOTE = b'\n\r "'
# What became of a quoted cell.
CLOSED, BROKEN, UNFINISHED = range(3)


class Cells(NamedTuple):
    """The rows that are not blank. Row i has the cells bounds[i]:bounds[i + 1]."""

    texts: Texts
    bounds: I64
    starts: I64  # of each row in the data, and last of what was not taken
    lines: I64  # the same, in lines from 0
    is_broken: U8


def cut_cells(data: bytes, separator: int, width: int, is_whole: bool) -> Cells:
    """Of whole lines. Unless the data `is_whole`, a row that ends inside quotes is not taken.

    Short rows that follow a broken row are the rest of it, up to `width` cells in all.
    """
    array = np.frombuffer(data, np.uint8)
    rows = int(np.count_nonzero(array <= CR)) + 2
    cells = rows + int(np.count_nonzero(array == separator))
    texts = Texts(np.empty(len(data) + 2, np.uint8), np.zeros(cells, np.int64))
    bounds, starts, lines = np.zeros((3, rows), np.int64)
    out = Cells(texts, bounds, starts, lines, np.zeros(rows, np.uint8))
    count = cut_rows(array, separator, width, is_whole, out)
    bounds, starts, lines = (each[: count + 1] for each in (bounds, starts, lines))
    return Cells(texts.part(0, bounds[count]), bounds, starts, lines, out.is_broken[:count])


@kernel
def cut_rows(data: U8, separator: int, width: int, is_whole: int, out: Cells) -> int:
    """Returns the number of rows. A cell takes no more room than it and its separator had."""
    at = row = line = spare = 0
    while at < len(data):
        out.starts[row], out.lines[row] = at, line
        cell, is_filled, state, byte = out.bounds[row], False, CLOSED, separator
        while byte == separator:
            size, quote = out.texts.bounds[cell], at
            while quote < len(data) and data[u(quote)] == SPACE:
                quote += 1
            if quote < len(data) and data[u(quote)] == QUOTE:
                at, size, breaks, state = copy_quoted(data, quote + 1, separator, out.texts, size)
                if state == UNFINISHED and not is_whole:
                    return row
                line, is_filled = line + breaks, is_filled or size > out.texts.bounds[cell]
            byte = LF
            while at < len(data):
                byte, at = int(data[u(at)]), at + 1
                if byte in (separator, LF, CR):
                    break
                out.texts.data[u(size)] = byte
                size, is_filled, byte = size + 1, is_filled or byte != SPACE, LF
            out.texts.data[size] = LF
            out.texts.bounds[cell + 1] = size + 1
            cell += 1
        at += byte == CR and at < len(data) and data[at] == LF
        line += 1
        count = cell - out.bounds[row]
        if row > 0 and out.is_broken[row - 1] and count < width and count - 1 <= spare:
            spare -= count - 1
        elif is_filled or state != CLOSED:
            spare = width - count
            out.is_broken[row], out.bounds[row + 1] = state != CLOSED, cell
            row += 1
    out.starts[row], out.lines[row] = at, line
    return row


@helper
def copy_quoted(
    data: U8, at: int, separator: int, out: Texts, size: int
) -> tuple[int, int, int, int]:
    """(the next place, the new size, the lines passed, the state).

    A cell that is not CLOSED stops at the end of its first line.
    """
    breaks, first_break, first_size, state = 0, len(data), size, UNFINISHED
    while at < len(data):
        byte, at = data[u(at)], at + 1
        if byte == QUOTE:
            after = int(data[at]) if at < len(data) else LF
            if after != QUOTE:
                if after in (separator, LF, CR, SPACE) or not breaks:
                    return at, size, breaks, CLOSED
                state = BROKEN  # This quote opens a cell of a later row.
                break
            at += 1
        elif byte == LF:
            if not breaks:
                first_break, first_size = at - 1, size
            breaks += 1
        out.data[u(size)] = byte
        size += 1
    return first_break, first_size if breaks else size, 0, state
