"""Writes rows of text from fields that are already escaped, and the marks that go between them."""

from typing import NamedTuple

from ...aot import BLOCK, kernel, prefetch, rarely, u
from ...model.arrays import I64, U8
from ...model.matches import Matches
from ..steps import steps_of
from .slots import Numerals, Slots, put_number, put_text, size_in

# The marks after a match's numbers. First come those after its column, each with a direction.
AFTER_ROW, AFTER_END_ROW, AFTER_END_COL = 8, 9, 10
# The kinds of a table's columns. A WRITTEN field has its quotes already, if it needs any.
NUMBER, TEXT, TEXT_OR_NULL, WRITTEN = range(4)
# A table's marks are one before each column, the line's end, and these two.
QUOTE, NULL = 1, 2
MOST_DIGITS = 19
AHEAD = 32


class Parts(NamedTuple):
    """All that the rows of some matches are made of, in the order of a row."""

    names: Slots  # each with its marks around it
    words: Slots
    after_word: Slots  # just one
    numbers: Numerals
    kept: Slots  # the kept fields of each puzzle, if there are any


@kernel
def format_matches(matches: Matches, parts: Parts, origin: int, out: U8) -> int:
    """Write a row for each match, and return the bytes used."""
    names, words, after_word, small, kept = parts
    at, count = 0, len(matches.word_index)
    for i in range(count):
        # The words of a large list lie all over memory.
        prefetch(words.blocks, BLOCK * matches.word_index[u(min(i + AHEAD, count - 1))])
        row, col, direction = matches.row[i], matches.col[i], matches.direction_index[i]
        down, across = steps_of(direction)
        last = matches.length[i] - 1
        end_row, end_col = row + down * last, col + across * last
        if rarely(len(matches.wrap_rows) > 0):
            end_row, end_col = end_row % matches.wrap_rows[i], end_col % matches.wrap_cols[i]
        at = put_text(out, at, names, matches.puzzle_index[i])
        at = put_text(out, put_text(out, at, words, matches.word_index[i]), after_word, 0)
        at = put_number(out, at, small, row + origin, AFTER_ROW)
        at = put_number(out, at, small, col + origin, direction)
        at = put_number(out, at, small, end_row + origin, AFTER_END_ROW)
        at = put_number(out, at, small, end_col + origin, AFTER_END_COL)
        if rarely(len(kept.blocks) > 0):
            at = put_text(out, at, kept, matches.puzzle_index[i])
    return at


@kernel
def format_table(
    kinds: U8, texts: Slots, numbers: I64, rows: int, marks: Slots, small: Numerals, out: U8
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
                at, number = put_number(out, at, small, numbers[u(number)], 0), number + rows
                continue
            if kinds[column] == WRITTEN:
                at = put_text(out, at, texts, text)
            elif kinds[column] == TEXT or size_in(texts, text):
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
