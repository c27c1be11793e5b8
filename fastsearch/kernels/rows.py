"""Writes matches as rows of text, from fragments that are already quoted and punctuated."""

from typing import NamedTuple

import numpy as np

from ..aot import helper, kernel, prefetch, u
from ..model.arrays import I64, U8
from ..model.directions import STEPS
from ..model.patterns import Columns

# Text is copied eight bytes at a time, so buffers read and written end with this much slack.
SLACK = 8
# The fragments of `marks`: one for each direction, then these.
AFTER_ROW, AFTER_END_ROW, LINE_END = 8, 9, 10
ZERO = ord("0")
AHEAD = 16


class Fragments(NamedTuple):
    data: U8  # ends with SLACK
    bounds: I64  # fragment i is data[bounds[i]:bounds[i + 1] - 1], as in Texts
    longest: int


def row_room(names: Fragments, words: Fragments, marks: Fragments) -> int:
    """The most that one row can write: six fragments and four numbers of ten digits."""
    return names.longest + words.longest + 4 * marks.longest + 40 + SLACK


@kernel
def format_rows(
    matches: Columns, names: Fragments, words: Fragments, marks: Fragments, origin: int, out: U8
) -> int:
    """Write a row for each match, and return the bytes used. `out` has `row_room` for each."""
    at, count = 0, len(matches.word)
    for i in range(count):
        if i + 2 * AHEAD < count:  # The words of a large list lie all over memory.
            prefetch(words.bounds, matches.word[u(i + 2 * AHEAD)])
            prefetch(words.data, words.bounds[u(matches.word[u(i + AHEAD)])])
        row, col, direction = matches.row[i] + origin, matches.col[i] + origin, matches.direction[i]
        down, across = STEPS[direction & 7]
        last = matches.length[i] - 1
        at = put_fragment(out, at, names, matches.puzzle[i])
        at = put_fragment(out, at, words, matches.word[i])
        at = put_fragment(out, put_number(out, at, row), marks, AFTER_ROW)
        at = put_fragment(out, put_number(out, at, col), marks, direction)
        at = put_fragment(out, put_number(out, at, row + down * last), marks, AFTER_END_ROW)
        at = put_fragment(out, put_number(out, at, col + across * last), marks, LINE_END)
    return at


@helper
def put_fragment(out: U8, at: int, fragments: Fragments, index: int) -> int:
    start = fragments.bounds[u(index)]
    size = fragments.bounds[u(index + 1)] - start - 1
    done = 0
    while True:
        eight = np.int64(
            0
        )  # Loaded whole before it is stored, so that each loop becomes one instruction.
        for i in range(8):
            eight |= np.int64(fragments.data[u(start + done + i)]) << 8 * i
        for i in range(8):
            out[u(at + done + i)] = eight >> 8 * i & 255
        done += 8
        if done >= size:
            return at + size


@helper
def put_number(out: U8, at: int, number: int) -> int:
    if number < 100:  # No branch between one digit and two: in small grids it is a coin toss.
        tens = number * 103 >> 10
        out[u(at)] = ZERO + tens
        at += tens > 0
        out[u(at)] = ZERO + number - 10 * tens
        return at + 1
    digits, bound = 3, 1000
    while number >= bound:
        digits, bound = digits + 1, bound * 10
    for i in range(digits):
        rest = number * 0xCCCCCCCD >> 35  # number // 10
        out[u(at + digits - 1 - i)] = ZERO + number - 10 * rest
        number = rest
    return at + digits
