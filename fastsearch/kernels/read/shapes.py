"""Cuts pages into lines, and gives each line a shape: its text with the content taken out.

    Words: OTTER, sea eel (12)    has the shape    Words: QQQQ, qq qq (99)

A token is what stands between gaps, and an atom is a run of letters, of digits or of one sign.
Letters are shown as Q, QQ or QQQQ in their case, unless they are a word of the lexicon, and digits
as 9, 99 or 9999. Long repeats are cut short, so that a folder of puzzles has few distinct shapes.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...aot import BLOCK, bytes_between, bytes_equal, helper, kernel, lowest_bit, u
from ...model.arrays import I32, I64, U8
from ...model.grids import MAX_CELL_LETTERS
from ...model.texts import Texts
from ..characters import (
    CAPITAL,
    COLON,
    CR,
    DIGIT,
    END,
    FOLDED,
    GAP,
    LETTER,
    LF,
    NINE,
    QUOTE,
    SEPARATOR,
    SMALL,
    SPACE,
    ZERO,
    Text,
    ascii_letters,
    capitals,
    is_ascii_letter,
    letter_at,
    past_order_mark,
    point_at,
    small_letters,
)

# What a shape keeps of each kind of repeat. The last of the tokens and atoms is kept too.
SINGLES_AT_EACH_END = 3
MOST_WORDS = 6  # in a row, that are not of the lexicon
MOST_ENTRIES = 2  # of a list; past these, a word of the lexicon is kept only inside a phrase
MOST_ATOMS = 5
MOST_SIGNS = 3
LONGEST_RUN = 4  # of letters or digits
MOST_SPACES = 8  # beside a single character; two elsewhere
MOST_GAP_BYTES = 12
MOST_BYTES = 200  # Past this, each token takes the place of the one before.
LONGEST_KNOWN = 48  # bytes of a word of the lexicon
_LONGEST_SHAPE = 1024
LONGEST_SIZE = 16  # bytes of a line such as 20 x 20, in which a single letter matters
LEXICON_SLOTS = 4096
MOST_PROSE = 3  # words
LONGEST_COMMON = 7  # letters. A longer word of the lexicon, as in `rights reserved`, is kept.
CAPITAL_Q, SMALL_Q, ASCII_SPACE, COMMA, APOSTROPHE, ROUND_START, FULL_STOP = b"Qq ,'(."
DASHES, CLOSERS = tuple(map(ord, "-–—=")), tuple(b",.!?)")


class Shapes(NamedTuple):
    pages: I64  # page i is lines pages[i]:pages[i + 1]
    starts: I32  # where each line starts in the text
    twins: U8  # whether it is the line above again, with other ASCII letters and digits
    shape_of: I32  # Most rows of a grid share the shape of the row above.
    shapes: Texts
    origins: I32  # for each byte of the shapes, where its atom or gap is in the line


def new_shapes(size: int, pages: int, lines: int) -> Shapes:
    """No shape is longer than its line, though a word's is written with some bytes to spare."""
    room = min(size, lines * _LONGEST_SHAPE) + LONGEST_RUN
    shapes = Texts(np.empty(room, np.uint8), np.zeros(lines + 1, np.int64))
    (starts, shape_of), twins = np.empty((2, lines), np.int32), np.empty(lines, np.uint8)
    origins = np.empty(room, np.int32)
    return Shapes(np.zeros(pages + 1, np.int64), starts, twins, shape_of, shapes, origins)


def new_lexicon(words: Iterable[Iterable[int]]) -> I64:
    """A hash table with linear probing, of words given as the traits of their letters."""
    table = [0] * LEXICON_SLOTS
    for traits in words:
        code = 0
        for trait in traits:
            code = hashed(code, trait)
        slot = code % LEXICON_SLOTS
        while table[slot]:
            slot = (slot + 1) % LEXICON_SLOTS
        table[slot] = code
    return np.array(table, np.int64)


@helper
def hashed(code: int, trait: int) -> int:
    return (code * 27_191 + (trait & FOLDED)) & 0xFFFF_FFFF_FFFF


@helper
def is_in_lexicon(lexicon: I64, code: int) -> bool:
    slot = code & LEXICON_SLOTS - 1
    while lexicon[u(slot)] and lexicon[u(slot)] != code:
        slot = slot + 1 & LEXICON_SLOTS - 1
    return bool(lexicon[u(slot)])


@kernel
def cut_lines(text: Text, bounds: I64, lexicon: I64, out: Shapes) -> int:
    """Page i is text.data[bounds[i]:bounds[i + 1]]. Returns the number of shapes."""
    line = count = 0
    for page in range(len(bounds) - 1):
        at = past_order_mark(text.data, bounds[page])
        length = 0  # of the line above
        while at < bounds[page + 1]:
            out.starts[u(line)] = start = at
            is_twin = has_words = False
            if length and at + length <= bounds[page + 1] and text.data[u(at + length - 1)] == LF:
                is_twin, has_words = compare_lines(text.data, at, length)
            if is_twin and not has_words and length > LONGEST_SIZE:  # as nearly every row is
                at += length
            else:
                at, count = add_shape(text, lexicon, out, at, count), count + 1
            out.twins[u(line)], out.shape_of[u(line)] = is_twin, count - 1
            line, length = line + 1, at - start
        out.pages[page + 1] = line
    return count


@helper
def compare_lines(data: U8, start: int, length: int) -> tuple[bool, bool]:
    """(whether a line is a twin of the one above, whether two of its letters are side by side)."""
    others = pairs = 0
    for at in range(start, start + length, BLOCK):
        above, inside = at - length, (1 << min(start + length - at, BLOCK)) - 1
        alike = bytes_equal(data, at, above) | capitals(data, at) & capitals(data, above)
        alike |= small_letters(data, at) & small_letters(data, above)
        alike |= bytes_between(data, at, ZERO, NINE) & bytes_between(data, above, ZERO, NINE)
        following = ascii_letters(data, at + 1) | bytes_between(data, at + 1, 128, 255)
        others |= inside & ~alike
        pairs |= inside & ascii_letters(data, at) & following
    return others == 0, pairs != 0


@helper
def add_shape(text: Text, lexicon: I64, out: Shapes, start: int, number: int) -> int:
    """Of the line that starts here. Returns where the next does."""
    first, letters = out.shapes.bounds[u(number)], lowest_bit(~ascii_letters(text.data, start))
    end = start + letters + (text.data[u(start + letters)] == CR)
    is_word = letters > 1 and text.data[u(end)] == LF
    code = cases = 0
    for at in range(start, start + letters * is_word):
        trait = text.traits[u(text.data[u(at)])]
        code, cases = hashed(code, trait), cases | trait
    if is_word and not is_in_lexicon(lexicon, code):  # as nearly every line of a bank is
        stop, size = end + 1, put_run(out, first, letters, LETTER, cases, 0)
        size = put(out, size, LF, letters)
    else:
        stop, size = shape_line(text, lexicon, out, start, first)
        for at in range(first, size):
            out.origins[u(at)] -= start
    out.shapes.bounds[u(number + 1)] = size
    return stop


@helper
def shape_line(text: Text, lexicon: I64, out: Shapes, at: int, size: int) -> tuple[int, int]:
    """Returns (where the next line starts, the new size of the shapes)."""
    first = previous = size
    singles = words = entries = 0
    was_letter = has_letter = is_spare = has_known = has_word = is_clue = is_bullet = False
    while True:
        token, trait, is_single, _ = next_token(text, at)
        if is_single and singles == SINGLES_AT_EACH_END:
            at, is_at_letter = last_singles(text, at, not has_letter)
            singles += -1 if is_at_letter else 1
            continue
        is_last, start = trait & END, size
        spaces = 0 if is_last else MOST_SPACES if is_single or singles or size == first else 2
        size = put_gap(text, out, at, token, spaces, size)
        if is_last:
            return token + 1, put(out, size, LF, token if size > start else at)
        opens_entry = size - start != 1 or out.shapes.data[u(start)] != ASCII_SPACE
        is_clue &= size - start < 2 or (size - start == 2 and out.shapes.data[u(start)] == COMMA)
        if (
            is_clue
            and not is_spare
            and size - first < MOST_BYTES
            and text.data[u(token - 1)] == ASCII_SPACE
        ):
            end, longer = put_prose(text, lexicon, out, token, size, entries > 0)
            if end > token:
                at, previous, size, words, singles, was_letter = end, start, longer, 0, 0, False
                entries += letter_at(text, at)[0] & SEPARATOR != 0
                continue
        at, size, is_known = put_token(text, lexicon, out, token, size)
        has_known |= is_known and not is_clue and is_word_known(text, lexicon, token)
        is_sign = text.data[u(at - 1)] == COLON or (has_word and starts_clue(text.data, token, at))
        has_word |= trait & LETTER != 0 and not is_single
        is_clue |= is_sign and has_word and not (has_known or has_letter or entries)
        is_letter = is_single and trait & LETTER != 0
        is_in_row, has_letter = is_letter and was_letter, has_letter or is_letter
        if (is_spare and not is_in_row) or previous - first > MOST_BYTES:
            for i in range(size - start):
                put(out, previous + i, out.shapes.data[u(start + i)], out.origins[u(start + i)])
            start, size = previous, previous + size - start
        words = 0 if is_known or is_in_row else words + (not is_single)
        # Bullets without their words would be a row.
        is_bulleted, is_bullet = is_bullet, is_single and not is_letter and opens_entry
        singles = singles + 1 if is_single else 0
        ends_entry = letter_at(text, at)[0] & SEPARATOR != 0 and not is_single
        is_listed = entries > MOST_ENTRIES and not is_single and (ends_entry or not is_known)
        is_word = is_listed and trait & LETTER != 0 and is_ascii_letter(text.data[u(at - 1)])
        # Without the `rex` of `t. rex`, the shape would show an entry that ends in a full stop.
        is_needed = entries > 0 and out.shapes.data[u(start - 1)] == FULL_STOP
        entries = 0 if is_in_row else entries + ends_entry
        previous, was_letter = start, is_letter
        is_spare = (words > MOST_WORDS or is_word) and not (is_needed or is_bulleted)


@helper
def is_word_known(text: Text, lexicon: I64, at: int) -> bool:
    """False only for a token that is one unknown word and a colon, which the lexicon has too."""
    code, (trait, after) = 0, letter_at(text, at)
    while trait & LETTER:
        code, at = hashed(code, trait), after
        trait, after = letter_at(text, at)
    is_label = text.data[u(at)] == COLON and letter_at(text, after)[0] & (GAP | END) != 0
    return not is_label or is_in_lexicon(lexicon, code)


@helper
def starts_clue(data: U8, token: int, stop: int) -> bool:
    """Whether a token is a dash, or opens a bracket."""
    point, after = point_at(data, token)
    return point == ROUND_START or (after == stop and point in DASHES)


@helper
def put_prose(
    text: Text, lexicon: I64, out: Shapes, start: int, size: int, is_listed: bool
) -> tuple[int, int]:
    """Show the plain words of a clue, up to its next sign, as two or three words of two letters.

    Nearly every clue would else have a shape of its own. Returns (where they end, the new size of
    the shapes), or what it was given if they might be more than prose.
    """
    at, words, singles, cases, was_single = start, 0, 0, 0, False
    trait, after = letter_at(text, at)
    while trait & LETTER:
        count = code = 0
        while trait & LETTER or (
            count and text.data[u(at)] == APOSTROPHE and is_ascii_letter(text.data[u(after)])
        ):
            count, cases, code, at = count + 1, cases | trait, hashed(code, trait), after
            trait, after = letter_at(text, at)
        may_matter = is_listed or count > LONGEST_COMMON
        if (count == 1 and was_single and words > 2) or (
            may_matter and is_in_lexicon(lexicon, code)
        ):
            return start, size
        words, singles, was_single = words + 1, singles + (count == 1), count == 1
        if text.data[u(at)] == ASCII_SPACE and letter_at(text, after)[0] & LETTER:
            at = after
            trait, after = letter_at(text, at)
    shown = min(words, MOST_PROSE)
    is_closed = text.data[u(at)] in CLOSERS and letter_at(text, after)[0] & (GAP | END) != 0
    is_ended = trait & END != 0 or text.data[u(at)] == CR or is_closed
    if words < 2 or 2 * singles > words or at - start < 3 * shown - 1 or not is_ended:
        return start, size
    for i in range(3 * shown - 1):
        is_small = cases & SMALL and (i > 0 or not cases & CAPITAL)
        size = put(
            out, size, ASCII_SPACE if i % 3 == 2 else SMALL_Q if is_small else CAPITAL_Q, start
        )
    return at, size


@helper
def next_token(text: Text, at: int) -> tuple[int, int, bool, int]:
    """(its start, its first letter's traits, whether that is all of it, where that letter ends)."""
    trait, after = letter_at(text, at)
    while trait & GAP:
        at = after
        trait, after = letter_at(text, at)
    is_single = trait & END == 0 and letter_at(text, after)[0] & (GAP | END) != 0
    return at, trait, is_single, after


@helper
def last_singles(text: Text, at: int, wants_letter: bool) -> tuple[int, bool]:
    """Where the gap starts before the last three of the single characters that follow.

    Or, with True, that before the first letter: a row of signs must show that it has one.
    """
    third = second = last = at
    while True:
        _, trait, is_single, after = next_token(text, at)
        if not is_single:
            beyond = at if wants_letter else past_wide_cell(text, at)
            if beyond == at:
                return third, False
            third = second = last = at = beyond
            continue
        if wants_letter and trait & LETTER:
            return at, True
        third, second, last, at = second, last, at, after


@helper
def past_wide_cell(text: Text, start: int) -> int:
    """Past cells such as QU, if three single letters follow them, all parted by one same sign."""
    gap, at, beyond, singles = text.data[u(start)], start, start, 0
    while singles < SINGLES_AT_EACH_END:
        if text.data[u(at)] != gap:
            return start
        count, at = 0, at + 1
        trait, after = letter_at(text, at)
        while trait & LETTER:
            count, at = count + 1, after
            trait, after = letter_at(text, at)
        if not 0 < count <= MAX_CELL_LETTERS or not trait & (GAP | END):
            return start
        singles, beyond = (singles + 1, beyond) if count == 1 else (0, at)
    return beyond


@helper
def put_gap(text: Text, out: Shapes, at: int, stop: int, spaces: int, size: int) -> int:
    """Each kind of space and separator is shown by its ASCII form. Empty quotes are left out."""
    first, origin, previous, repeats = size, at, 0, 0
    while at < stop and size - first < MOST_GAP_BYTES:
        trait, after = letter_at(text, at)
        if trait & QUOTE and text.data[u(after)] == text.data[u(at)]:
            origin = at = after + 1
            continue
        repeats = repeats + 1 if trait == previous else 1
        if repeats <= (spaces if trait & SPACE else 2):
            size = put(out, size, trait & FOLDED, origin if size == first else at)
        previous, at = trait, after
    return size


@helper
def put_token(text: Text, lexicon: I64, out: Shapes, at: int, size: int) -> tuple[int, int, bool]:
    """Returns (where it ends, the new size of the shapes, whether the lexicon has part of it)."""
    atoms, previous, has_known = 0, size, False
    trait, after = letter_at(text, at)
    while not trait & (GAP | END):
        size = previous if atoms > MOST_ATOMS else size
        previous, atoms = size, atoms + 1
        start, first, count, cases, code = at, trait, 0, 0, 0
        kind = first & (LETTER | DIGIT)
        while trait & kind or trait == first:
            count, cases, code, at = count + 1, cases | trait, hashed(code, trait), after
            trait, after = letter_at(text, at)
        is_known = at - start <= LONGEST_KNOWN and is_in_lexicon(lexicon, code)
        has_known |= is_known
        if is_known or not kind:
            stop = at if is_known else point_at(text.data, start)[1]
            for _ in range(1 if is_known else min(count, MOST_SIGNS)):
                for place in range(start, stop):
                    size = put(out, size, text.data[u(place)], start)
            continue
        size = put_run(out, size, count, kind, cases, start)
    return at, size, has_known


@helper
def put_run(out: Shapes, size: int, count: int, kind: int, cases: int, origin: int) -> int:
    """Of letters or digits. The longest is always written, which spares a branch."""
    rest = NINE if kind == DIGIT else SMALL_Q if cases & SMALL else CAPITAL_Q
    put(out, size, CAPITAL_Q if kind != DIGIT and cases & CAPITAL else rest, origin)
    for i in range(1, LONGEST_RUN):
        put(out, size + i, rest, origin)
    return size + (LONGEST_RUN if count >= LONGEST_RUN else min(count, 2))


@helper
def put(out: Shapes, size: int, byte: int, origin: int) -> int:
    out.shapes.data[u(size)], out.origins[u(size)] = byte, origin
    return size + 1
