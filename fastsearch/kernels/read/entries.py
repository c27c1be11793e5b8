"""Parts lines into the entries of a bank, and copies them out."""

from typing import NamedTuple

from ...aot import helper, u, wide
from ...model.texts import Texts
from ..characters import (
    BULLET,
    DIGIT,
    EMPHASIS,
    FOLDED,
    GAP,
    LETTER,
    MARK,
    NO_ROOM,
    QUOTE,
    SEPARATOR,
    SPACE,
    TAB,
    Text,
    append_text,
    is_digit,
    letter_at,
    past_letters,
)
from .cells import FAR_AWAY, advance
from .lines import BODY, HEAD_END, PARTING, REST, STOP, Lines, field, offset
from .lines import JOINT as JOINT_PLACE
from .lines import SEPARATOR as PARTED

# What may part the entries of a line. A verdict gives those that do, and above them, shifted by
# OPTIONAL, those that do if the caller asks. Tabs, bars, bullets and wide gaps always do.
# A line that is one plain word has none at all, and is copied as it is.
COMMAS, QUOTED_COMMAS, SPACES = 1, 2, 4
MARKS = 8  # a token of marks alone, as in `cat / dog`
NUMBERS = 16  # a list's numbers, as in `1. cat 2. dog`
QUOTES = 32  # They enclose cells, and are not just padding.
APOSTROPHES = 64  # They enclose entries, as in a program.
LETTERS = 128  # a list's letters or ticks, as in `a. cat b. dog`
COUNTS = 256  # a bare number before an entry, as in `1 cat   2 dog`
JOINT = 512  # the `and` before the last entry
OPTIONAL = 10
# Which part of each line is meant.
WHOLE, BEFORE_CELLS, AFTER_CELLS = range(3)
BAR, APOSTROPHE, OPENING, CLOSING, HASH, DASH = b"|'[]#-"


class Choice(NamedTuple):
    """Which entries are meant."""

    start: int
    stop: int
    side: int
    edge: int  # the field of the verdict at which a side meets the cells
    place: int  # and the place, where that leaves the side more
    skipped: int  # Lines with these flags are left out,
    heads: int  # those with these give what stands before their clue,
    rests: int  # and those with these give what follows their label.
    asked: int  # the optional partings
    low: int  # Of each line's entries, only these are taken.
    high: int
    after: int  # They are put after so many words,
    most: int  # until there are so many.


@helper
def copy_entries(
    text: Text, lines: Lines, choice: Choice, out: Texts, count: int, most: int
) -> int:
    """Put them after the first `count` of `out`, up to `most`. Returns the count, or NO_ROOM."""
    for line in range(choice.start, choice.stop):
        flags = lines.flags[u(line)]
        if flags & choice.skipped or count >= most:
            continue
        at, stop = span_of(text, lines, line, choice)
        parting = field(lines, line, PARTING)
        if not parting and choice.side == WHOLE and choice.low == 0 and at < stop:
            if append_text(text.data, at, stop, out, count):
                return NO_ROOM
            count += 1
            continue
        parting |= parting >> OPTIONAL & choice.asked
        quotes, index = 0, 0
        joint = offset(lines, line, JOINT_PLACE) if parting & JOINT else -1
        for place in range(lines.cut.starts[u(line)], at if parting & QUOTES else 0):
            quotes ^= text.data[u(place)] == 34
        while at < stop and index < choice.high and count < most:
            start, end, at, quotes = next_entry(text, at, stop, parting, joint, quotes)
            if start < end and index >= choice.low:
                if append_text(text.data, start, end, out, count):
                    return NO_ROOM
                count += 1
            index += start < end
    return count


@helper
def span_of(text: Text, lines: Lines, line: int, choice: Choice) -> tuple[int, int]:
    start, stop = wide(lines.cut.starts[u(line)]), offset(lines, line, STOP)
    if choice.side != WHOLE:
        edge = offset(lines, line, choice.edge)
        if 0 < choice.place < FAR_AWAY:
            at = advance(text, start, stop, field(lines, line, PARTED), 0, choice.place)[0]
            edge = max(edge, at) if choice.side == BEFORE_CELLS else min(edge, at)
        start, stop = (start, edge) if choice.side == BEFORE_CELLS else (edge, stop)
    flags, head_end = lines.flags[u(line)], offset(lines, line, HEAD_END)
    is_head = flags & choice.heads and start < head_end < stop
    body = offset(lines, line, REST if flags & choice.rests and not is_head else BODY)
    return body if start < body <= stop else start, head_end if is_head else stop


@helper
def next_entry(
    text: Text, at: int, stop: int, parting: int, joint: int, quotes: int
) -> tuple[int, int, int, int]:
    """(start, end, where to go on, whether that is inside quotes). The entry may be empty."""
    start = end = at
    spaces = 0
    while at < stop:
        trait, after = letter_at(text, at)
        is_doubled = trait & QUOTE != 0 and quotes and text.data[u(after)] == text.data[u(at)]
        if trait & (GAP | BULLET) and not is_doubled:
            spaces = spaces + 1 if trait & SPACE else 0
            quotes ^= trait & QUOTE != 0 and parting & QUOTES != 0
            at = after
            if start < end and is_parting(trait, spaces, quotes, parting):
                break
            continue
        first, last, after, traits, letters = next_word(text, at + is_doubled, stop, parting)
        is_mark = traits == MARK
        is_number = parting & NUMBERS and traits == MARK | DIGIT
        is_number = is_number and (
            text.data[u(at)] == HASH or not is_digit(text.data[u(after - 1)])
        )
        if start == end:
            is_number = is_number or (
                parting & LETTERS and traits == MARK | LETTER and letters == 1
            )
            is_number = is_number or (parting & COUNTS and traits == DIGIT)
        if at == joint or is_number or (is_mark and parting & MARKS):
            if start < end:
                return start, end, after, quotes
        elif not is_mark:
            start, end = start if start < end else first, last
        at, spaces = after, 0
    return start, end, at, quotes


@helper
def is_parting(trait: int, spaces: int, quotes: int, parting: int) -> bool:
    if trait & SPACE:
        return parting & SPACES != 0 or (spaces > 1 and not quotes)
    if trait & SEPARATOR and quotes:
        return parting & QUOTED_COMMAS != 0
    if trait & SEPARATOR:
        return parting & COMMAS != 0 or trait & FOLDED == TAB or trait & FOLDED == BAR
    return trait & BULLET != 0


@helper
def next_word(text: Text, at: int, stop: int, parting: int) -> tuple[int, int, int, int, int]:
    """(start, end) of a token less its emphasis, its real end, what it is made of, its letters.

    It is made of MARK, LETTER and DIGIT, and any other sign counts as both of the last two.
    """
    token = first = last = at
    traits = letters = 0
    while at < stop:
        trait, after = letter_at(text, at)
        if trait & (GAP | BULLET) and at > token:
            break
        if (
            parting & NUMBERS
            and traits == MARK | DIGIT
            and trait & LETTER
            and text.data[u(at - 1)] != DASH
        ):
            break  # 1.cat, but not 7-Up
        sign = trait & FOLDED if parting & APOSTROPHES else 0
        if not (trait & EMPHASIS or sign in (APOSTROPHE, OPENING, CLOSING)):
            after = max(after, min(past_letters(text.data, at), stop))
            first, last = first if first < last else at, after
        traits |= trait & (MARK | LETTER | DIGIT) or LETTER | DIGIT
        letters, at = letters + (trait & LETTER != 0), after
    return first, last, at, traits, letters
