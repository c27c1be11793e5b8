"""Writes rows of text from fields that are already escaped, and the marks that go between them."""

import numpy as np

from ..aot import copy_eight, helper, kernel, prefetch, u
from ..model.arrays import I64, U8
from ..model.directions import STEPS
from ..model.matches import Matches
from ..model.texts import Texts

# Text is copied eight bytes at a time, so buffers read and written end with this much slack.
SLACK = 8
# The marks of a match: each direction with the marks around it, and then these.
AFTER_WORD, AFTER_ROW, AFTER_END_ROW, LINE_END = 8, 9, 10, 11
# The kinds of a table's columns. Its marks are one before each, the line's end, and these two.
NUMBER, TEXT, TEXT_OR_NULL = range(3)
QUOTE, NULL = 1, 2
MOST_DIGITS = 19
ZERO = ord("0")
AHEAD = 16


def with_slack(texts: Texts) -> Texts:
    return Texts(np.concatenate([texts.data, np.zeros(SLACK, np.uint8)]), texts.bounds)


@kernel
def format_matches(
    matches: Matches, names: Texts, words: Texts, marks: Texts, origin: int, out: U8
) -> int:
    """Write a row for each match, and return the bytes used. Each name has its marks around it.

    A row takes a name, a word, five marks and four numbers.
    """
    at, count = 0, len(matches.word_index)
    for i in range(count):
        if i + 2 * AHEAD < count:  # The words of a large list lie all over memory.
            prefetch(words.bounds, matches.word_index[u(i + 2 * AHEAD)])
            prefetch(words.data, words.bounds[u(matches.word_index[u(i + AHEAD)])])
        row, col, direction = matches.row[i], matches.col[i], matches.direction_index[i]
        down, across = STEPS[direction & 7]
        last = matches.length[i] - 1
        end_row, end_col = row + down * last, col + across * last
        if len(matches.wrap_rows):
            end_row, end_col = end_row % matches.wrap_rows[i], end_col % matches.wrap_cols[i]
        at = put_text(out, at, names, matches.puzzle_index[i])
        at = put_text(out, put_text(out, at, words, matches.word_index[i]), marks, AFTER_WORD)
        at = put_text(out, put_number(out, at, row + origin), marks, AFTER_ROW)
        at = put_text(out, put_number(out, at, col + origin), marks, direction)
        at = put_text(out, put_number(out, at, end_row + origin), marks, AFTER_END_ROW)
        at = put_text(out, put_number(out, at, end_col + origin), marks, LINE_END)
    return at


@kernel
def format_table(kinds: U8, texts: Texts, numbers: I64, rows: int, marks: Texts, out: U8) -> int:
    """Write the rows of a table whose columns lie end to end in `texts` and `numbers`.

    A row takes its fields, a mark for each and one more, and two quotes or a null for each text.
    """
    at, columns = 0, len(kinds)
    for row in range(rows):
        text = number = row
        for column in range(columns):
            at = put_text(out, at, marks, column)
            if kinds[column] == NUMBER:
                at, number = put_number(out, at, numbers[u(number)]), number + rows
                continue
            if kinds[column] == TEXT or texts.bounds[u(text + 1)] - texts.bounds[u(text)] > 1:
                at = put_text(out, put_text(out, at, marks, columns + QUOTE), texts, text)
                at = put_text(out, at, marks, columns + QUOTE)
            else:
                at = put_text(out, at, marks, columns + NULL)
            text += rows
        at = put_text(out, at, marks, columns)
    return at


@helper
def put_text(out: U8, at: int, texts: Texts, index: int) -> int:
    start = texts.bounds[u(index)]
    size = texts.bounds[u(index + 1)] - start - 1
    copy_eight(texts.data, start, out, at)
    done = 8
    while done < size:
        copy_eight(texts.data, start + done, out, at + done)
        done += 8
    return at + size


@helper
def put_number(out: U8, at: int, number: int) -> int:
    if number < 100:  # No branch between one digit and two: in small grids it is a coin toss.
        tens = number * 103 >> 10
        out[u(at)] = ZERO + tens
        at += tens > 0
        out[u(at)] = ZERO + number - 10 * tens
        return at + 1
    if number < 10_000:
        hundreds = number * 5243 >> 19
        thousands, tens = hundreds * 103 >> 10, (number - 100 * hundreds) * 103 >> 10
        out[u(at)] = ZERO + thousands
        at += thousands > 0
        out[u(at)] = ZERO + hundreds - 10 * thousands
        out[u(at + 1)] = ZERO + tens
        out[u(at + 2)] = ZERO + number - 100 * hundreds - 10 * tens
        return at + 3
    stop, rest = at, number
    while rest:
        stop, rest = stop + 1, rest // 10
    for place in range(stop - at):
        out[u(stop - 1 - place)], number = ZERO + number % 10, number // 10
    return stop
