"""Cuts lines of text into entries. Banks, word lists, cells and documents all come through here.

A sign that stands alone, such as a bullet, is never part of an entry. An **ordinal** may be: `t.`
numbers one list and starts `t. rex` in another. So a list is cut with each kind of ordinal that it
shows, until it bears one out.
"""

from typing import NamedTuple

from ...aot import helper, kernel, lowest_bit, u, wide
from ...model.arrays import I64
from ...model.texts import Texts
from ..characters import (
    BULLET,
    COLON,
    DIGIT,
    EMPHASIS,
    FOLDED,
    GAP,
    LETTER,
    LF,
    MARK,
    NO_ROOM,
    QUOTE,
    ROUND_END,
    SEPARATOR,
    SMALL_A,
    SPACE,
    TAB,
    ZERO,
    Text,
    append_text,
    is_ascii_letter,
    is_digit,
    letter_at,
    past_letters,
    small,
)

# What may part the entries of a line. Tabs, bars, bullets and wide gaps always do.
COMMAS, QUOTED_COMMAS, SPACES = 1, 2, 4
MARKS = 8  # a token of marks alone, as in `cat / dog`
QUOTES = 16  # They enclose cells, and are not just padding.
APOSTROPHES = 32  # They enclose entries, as in a program.
JOINT = 64  # the `and` before the last entry
PAIRED = 128  # Signs of emphasis are cut only in pairs, but for a leading star.
# The kinds of ordinal.
PLAIN = 1  # 1.  1)  (1)  [1]  #1  1:  a)  (a)
INITIAL = 2  # a.
DASHED = 4  # 1-cat  1066:
BARE = 8  # 1
# In `1.cat 2.7-Up 3.dog` the others are TIGHT, with no space after them, so a DECIMAL may be one.
DECIMAL, TIGHT = 16, 32
NONE, SIGNED, BY_LIST = 0, PLAIN | INITIAL | DASHED, -1
BAR, APOSTROPHE, OPENING, CLOSING, HASH, DASH, POINT, COMMA = b"|'[]#-.,"
ROUND, SMALL_X, BLANK, STAR = b"(x *"
AND = int.from_bytes(b" and ")
FIRST_YEAR = 1000  # In `1066: a battle`, the number is more likely the entry.
RECALLED = 7  # ordinals. A list in so many columns still counts up.


class Count(NamedTuple):
    """Of the entries of a list so far."""

    entries: int
    kinds: int  # of all the ordinals that were met
    marked: int  # entries that were cut from one
    rising: int  # of those, the ones that are no lower than the one before
    following: int  # and the ones that are new, and first or one more than a recent one
    recent: int  # the last few, a byte each
    last: int


class Segment(NamedTuple):
    """Part of a line, and how it is to be cut."""

    start: int
    stop: int
    parting: int
    quotes: int  # whether it starts inside them
    low: int  # Only these of its entries are taken.
    high: int


@kernel
def cut_entries(text: Text, spans: I64, others: int, out: Texts, counts: I64) -> int:
    """Cut a list whose lines are (start, stop, parting), and which has so many `others`.

    `counts` gets the number of entries after each line. Returns the kind of ordinal that was cut,
    or NO_ROOM.
    """
    kind, tried = PLAIN, 0
    while True:
        size, count = 0, Count(others, 0, 0, 0, 0, 0, 0)
        for line in range(len(counts)):
            at = 3 * line
            segment = Segment(spans[at], spans[at + 1], spans[at + 2], 0, 0, len(out.bounds))
            size, count = cut_line(text, segment, kind, count, out, size, len(out.bounds))
            if size == NO_ROOM:
                return NO_ROOM
            counts[line] = size
        other = next_kind(count, kind, tried)
        if other < 0:
            return kind * (count.marked > 0)
        tried, kind = tried | kind, other


@kernel
def find_marker_end(text: Text, stop: int) -> int:
    """Past the signs, and any ordinal that is not BARE, before the first entry of a text."""
    at = has_ordinal = 0
    while at < stop:
        trait, after = letter_at(text, at)
        if not trait & (SPACE | BULLET):
            kind, value, after = ordinal_at(text, at, stop)
            if kind & (SIGNED if value < FIRST_YEAR else PLAIN) and not has_ordinal:
                has_ordinal = 1
            else:
                _, _, after, is_mark = next_word(text, at, stop, 0)
                if not is_mark or trait & GAP:
                    break
        at = after
    return at


@helper
def next_kind(count: Count, kind: int, tried: int) -> int:
    """The kind of ordinal to cut the list with next, or -1 if it has been cut rightly."""
    if kind & DECIMAL:
        return -1 if count.following == count.marked else PLAIN
    if count.kinds & DECIMAL and count.kinds & TIGHT and kind == PLAIN and not tried:
        return PLAIN | DECIMAL
    untried = count.kinds & ~(tried | kind | DECIMAL | TIGHT)
    if not kind or is_borne_out(count, kind) or not (untried or count.marked):
        return -1
    return 1 << lowest_bit(untried) if untried else NONE


@helper
def is_borne_out(count: Count, kind: int) -> bool:
    """Whether most entries have this kind, in order. Plain ones that count up need not be most."""
    are_most = 2 * count.marked > count.entries
    counts_up = count.marked > 1 and 4 * count.following >= 3 * count.marked
    if kind == PLAIN:
        return counts_up or (are_most and 2 * count.rising > count.marked)
    return counts_up and are_most


@helper
def counted(count: Count, value: int) -> Count:
    """With one more ordinal."""
    follows, is_new, rises = value <= 1, True, value >= count.last or value <= 1
    for back in range(min(count.marked, RECALLED)):
        follows |= count.recent >> 8 * back & 0xFF == value - 1 & 0xFF
        is_new &= count.recent >> 8 * back & 0xFF != value & 0xFF
    recent = (count.recent << 8 | value & 0xFF) & (1 << 8 * RECALLED) - 1
    return Count(
        count.entries, count.kinds, count.marked + 1, count.rising + rises,
        count.following + (follows and is_new), recent, value,
    )  # fmt: skip


@helper
def met(count: Count, entries: int, kinds: int) -> Count:
    return Count(count.entries + entries, count.kinds | kinds, *count[2:])


@helper
def cut_line(
    text: Text, line: Segment, cut: int, count: Count, out: Texts, size: int, most: int
) -> tuple[int, Count]:
    """Put its entries after `size` of `out`, less ordinals of the kinds to `cut`.

    Returns (the new size or NO_ROOM, the count).
    """
    at, stop, parting, quotes = line.start, line.stop, line.parting, line.quotes
    joint = find_joint(text, at, stop) if parting & JOINT else -1
    start = end = outer_start = outer_end = at  # The last two take in any emphasis.
    index = spaces = last_sign = 0  # That is the sign of the line's last ordinal.
    has_ordinal = is_note = False
    while (at < stop or start < end) and index < line.high and size < most:
        trait, after = letter_at(text, at)
        is_doubled = trait & QUOTE != 0 and quotes and text.data[u(after)] == text.data[u(at)]
        if at >= stop:
            is_over = True
        elif trait & (GAP | BULLET) and not is_doubled:
            spaces = spaces + 1 if trait & SPACE else 0
            quotes ^= trait & QUOTE != 0 and parting & QUOTES != 0
            at, is_over = after, is_parting(trait, spaces, quotes, parting)
        elif is_ascii_letter(text.data[u(at)]) and is_ascii_letter(text.data[u(at + 1)]):
            _, last, after, _ = next_word(text, at, stop, parting)  # It can be no marker.
            is_over, spaces = at == joint, 0
            if not is_over:
                outer_start, outer_end = outer_start if start < end else at, after
                start, end = start if start < end else at, last
            at = after
        else:
            kind, value, after = ordinal_at(text, at, stop)
            sign = wide(text.data[u(after - 1)]) if text.data[u(at)] != HASH else HASH
            is_over, spaces = True, 0
            is_cut = kind & cut != 0 and (kind != DECIMAL or value == count.last + 1)
            if is_cut and start == end and not has_ordinal:
                count = met(count, 0, TIGHT * (sign == POINT and text.data[u(after)] > BLANK))
                at, count, has_ordinal, last_sign = after, counted(count, value), True, sign
            elif not (kind & cut & PLAIN and start < end and sign == last_sign and after < stop):
                count = met(count, 0, kind * (start == end))
                first, last, after, is_mark = next_word(text, at + is_doubled, stop, parting)
                is_over = at == joint or (is_mark and parting & MARKS != 0)
                if not is_over and not is_mark:
                    outer_start, outer_end = outer_start if start < end else at + is_doubled, after
                    start, end = start if start < end else first, last
                at = after
        if is_over and start < end:
            if parting & PAIRED and (outer_start < start) != (end < outer_end):
                start, end = start if text.data[u(outer_start)] == STAR else outer_start, outer_end
            if index >= line.low:
                if append_text(text.data, start, end, out, size):
                    return NO_ROOM, count
                size += 1
            start, index, count = end, index + 1, met(count, has_ordinal or not is_note, 0)
            has_ordinal, is_note = False, last_sign != 0 and trait & FOLDED == TAB
    return size, count


@helper
def ordinal_at(text: Text, at: int, stop: int) -> tuple[int, int, int]:
    """(its kind or NONE, its value, its end)."""
    data, opening = text.data, text.data[u(at)]
    start = at + (opening in (ROUND, OPENING, HASH))
    trait, end = letter_at(text, start)
    value, is_number = (trait & FOLDED) - SMALL_A + 1, is_digit(trait & FOLDED)
    if is_number:
        value, end, digit, after = 0, start, trait, end
        while is_digit(digit & FOLDED):
            value, end = min(10 * value + (digit & FOLDED) - ZERO, 1 << 30), after
            digit, after = letter_at(text, end)
    if end > stop or not trait & (DIGIT | LETTER):
        return NONE, 0, at + 1
    sign = wide(data[u(end)]) if end < stop else LF
    following = letter_at(text, end + 1)[0] if end + 1 < stop else 0
    if sign == ROUND_END or (is_number and opening == OPENING and sign == CLOSING):
        return PLAIN * (is_number or not following & LETTER), value, end + 1  # but not (s)he
    if start > at:
        is_hashed = opening == HASH and is_number and not is_ascii_letter(sign)
        return PLAIN * is_hashed, value, end + (sign in (POINT, COLON))
    if sign == POINT and is_number:
        return DECIMAL if following & DIGIT else PLAIN, value, end + 1
    if sign == POINT:
        return INITIAL * (following & GAP != 0), value, end + 1
    if not is_number or not following:
        return NONE, 0, at + 1
    spaced = PLAIN if value < FIRST_YEAR else DASHED
    if sign in (DASH, COLON) and following & GAP:
        return spaced, value, end + 1
    if sign in (DASH, COLON):  # but not 3-D or 1:30
        return (
            DASHED * (end + 2 < stop and not (sign == COLON and following & DIGIT)),
            value,
            end + 1,
        )
    if data[u(end)] == BLANK and data[u(end + 1)] in (DASH, COLON) and data[u(end + 2)] == BLANK:
        return spaced, value, end + 2
    return BARE * (sign < 128 and text.traits[sign] & GAP != 0), value, end


@helper
def find_joint(text: Text, start: int, stop: int) -> int:
    """The `and` that follows the last comma, else the last after that; or -1."""
    joint, recent, is_sure = -1, 0, False
    for at in range(start, stop):
        byte = wide(text.data[u(at)])
        recent = (recent << 8 | small(byte)) & 0xFF_FFFF_FFFF
        if byte == COMMA:
            joint, is_sure = -1, False
        elif recent == AND and not is_sure:
            joint, is_sure = at - 3, text.data[u(max(at - 5, start))] == COMMA
    return joint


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
def next_word(text: Text, at: int, stop: int, parting: int) -> tuple[int, int, int, bool]:
    """(start, end) of a token less its emphasis, its real end, whether it is only marks."""
    data, token, is_mark = text.data, at, True
    first = last = at
    while at < stop:
        trait, after = letter_at(text, at)
        if trait & (GAP | BULLET) and at > token:
            break
        sign = trait & FOLDED if parting & APOSTROPHES else 0
        if not (trait & EMPHASIS or sign in (APOSTROPHE, OPENING, CLOSING)):
            after = max(after, min(past_letters(data, at), stop))
            first, last = first if first < last else at, after
        is_mark, at = is_mark and trait & MARK != 0, after
    is_tick = at == token + 3 and data[token] == OPENING and small(data[token + 1]) == SMALL_X
    return first, last, at, is_mark or is_tick
