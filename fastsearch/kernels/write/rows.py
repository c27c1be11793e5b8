"""Writes rows of text from fields that are already escaped, and the marks that go between them."""

from functools import cache

import numpy as np

from ...aot import copy_eight, helper, kernel, prefetch, rarely, u
from ...model.arrays import I64, U8
from ...model.matches import Matches
from ...model.texts import Texts
from ..steps import steps_of

# Text is copied this many bytes at a time, so buffers read and written end with as much slack.
# Nearly every word fits in one copy, which spares a branch that could not be foreseen.
SLACK = 16
# The marks of a match: each direction with the marks around it, and then these.
AFTER_WORD, AFTER_ROW, AFTER_END_ROW, LINE_END = 8, 9, 10, 11
# The kinds of a table's columns. A WRITTEN field has its quotes already, if it needs any.
NUMBER, TEXT, TEXT_OR_NULL, WRITTEN = range(4)
# A table's marks are one before each column, the line's end, and these two.
QUOTE, NULL = 1, 2
MOST_DIGITS = 19
SMALL_NUMBERS = 4096
ZERO = ord("0")
AHEAD = 16


def with_slack(texts: Texts) -> Texts:
    return Texts(np.concatenate([texts.data, np.zeros(SLACK, np.uint8)]), texts.bounds)


@cache
def numerals() -> Texts:
    """The small numbers as text, eight bytes apart. Here `bounds` holds their lengths."""
    number = np.arange(SMALL_NUMBERS)
    lengths = 1 + np.searchsorted([10, 100, 1000], number, "right")
    digits = np.zeros((SMALL_NUMBERS, 8), np.uint8)
    for place in range(4):
        digits[:, place] = ZERO + number // 10 ** np.maximum(lengths - 1 - place, 0) % 10
    return Texts(digits.ravel(), lengths)


@kernel
def format_matches(
    matches: Matches, names: Texts, words: Texts, marks: Texts, small: Texts, origin: int, out: U8
) -> int:
    """Write a row for each match, and return the bytes used. Each name has its marks around it.

    A row takes a name, a word, five marks and four numbers. There may be a LINE_END for each
    puzzle, which holds its kept fields.
    """
    at, count = 0, len(matches.word_index)
    after_word, after_row = span(marks, AFTER_WORD), span(marks, AFTER_ROW)
    after_end_row, line_end = span(marks, AFTER_END_ROW), span(marks, LINE_END)
    has_own_ends = len(marks.bounds) > LINE_END + 2
    for i in range(count):
        if rarely(has_own_ends):
            line_end = span(marks, LINE_END + matches.puzzle_index[i])
        if i + 2 * AHEAD < count:  # The words of a large list lie all over memory.
            prefetch(words.bounds, matches.word_index[u(i + 2 * AHEAD)])
            prefetch(words.data, words.bounds[u(matches.word_index[u(i + AHEAD)])])
        row, col, direction = matches.row[i], matches.col[i], matches.direction_index[i]
        down, across = steps_of(direction)
        last = matches.length[i] - 1
        end_row, end_col = row + down * last, col + across * last
        if rarely(len(matches.wrap_rows) > 0):
            end_row, end_col = end_row % matches.wrap_rows[i], end_col % matches.wrap_cols[i]
        at = put_text(out, at, names, matches.puzzle_index[i])
        at = put(out, put_text(out, at, words, matches.word_index[i]), marks, after_word)
        at = put(out, put_number(out, at, small, row + origin), marks, after_row)
        at = put_text(out, put_number(out, at, small, col + origin), marks, direction)
        at = put(out, put_number(out, at, small, end_row + origin), marks, after_end_row)
        at = put(out, put_number(out, at, small, end_col + origin), marks, line_end)
    return at


@kernel
def format_table(
    kinds: U8, texts: Texts, numbers: I64, rows: int, marks: Texts, small: Texts, out: U8
) -> int:
    """Write the rows of a table whose columns lie end to end in `texts` and `numbers`.

    A row takes its fields, a mark for each and one more, and two quotes or a null for each text.
    """
    at, columns = 0, len(kinds)
    for row in range(rows):
        text = number = row
        for column in range(columns):
            at = put_text(out, at, marks, column)
            if kinds[column] == NUMBER:
                at, number = put_number(out, at, small, numbers[u(number)]), number + rows
                continue
            if kinds[column] == WRITTEN:
                at = put_text(out, at, texts, text)
            elif kinds[column] == TEXT or texts.bounds[u(text + 1)] - texts.bounds[u(text)] > 1:
                at = put_text(out, put_text(out, at, marks, columns + QUOTE), texts, text)
                at = put_text(out, at, marks, columns + QUOTE)
            else:
                at = put_text(out, at, marks, columns + NULL)
            text += rows
        at = put_text(out, at, marks, columns)
    return at


@kernel
def count_marked(data: U8, is_marked: U8) -> int:
    """How many of the bytes have a 1 in a table of 256."""
    count = 0
    for i in range(len(data)):
        count += is_marked[u(data[i])]
    return count


@helper
def span(texts: Texts, index: int) -> tuple[int, int]:
    start = texts.bounds[u(index)]
    return start, texts.bounds[u(index + 1)] - start - 1


@helper
def put_text(out: U8, at: int, texts: Texts, index: int) -> int:
    return put(out, at, texts, span(texts, index))


@helper
def put(out: U8, at: int, texts: Texts, where: tuple[int, int]) -> int:
    start, size = where
    done = 0
    while True:
        copy_eight(texts.data, start + done, out, at + done)
        copy_eight(texts.data, start + done + 8, out, at + done + 8)
        done += SLACK
        if not rarely(done < size):
            return at + size


@helper
def put_number(out: U8, at: int, small: Texts, number: int) -> int:
    if not rarely(number >= SMALL_NUMBERS):
        copy_eight(small.data, 8 * number, out, at)
        return at + small.bounds[u(number)]
    stop, rest = at, number
    while rest:
        stop, rest = stop + 1, rest // 10
    for place in range(stop - at):
        out[u(stop - 1 - place)], number = ZERO + number % 10, number // 10
    return stop
