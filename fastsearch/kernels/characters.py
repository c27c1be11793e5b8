"""Steps through UTF-8 text a letter at a time, with a table of what each character is."""

from typing import NamedTuple

import numpy as np

from ..aot import BLOCK, bytes_between, copy_block, helper, kernel, lowest_bit, u, wide
from ..model.arrays import I32, I64, U8
from ..model.texts import Texts

# A character's traits are these bits, above the 16 bits of its folded form.
FOLDED = 0xFFFF
PLAIN = 1 << 16  # It needs no tidying, and never joins a neighbour.
LETTER, CAPITAL, SMALL, DIGIT, WIDE = (1 << bit for bit in range(17, 22))
SPACE, SEPARATOR, QUOTE, END = (1 << bit for bit in range(22, 26))
HOLE, DASH, BULLET = (1 << bit for bit in range(26, 29))
MARK = 1 << 29  # By itself it is no word, as `-` or `[`.
EMPHASIS = 1 << 30  # It may stand round a word, as `*` does.
GAP = SPACE | SEPARATOR | QUOTE

# Stands between the code points of a letter that has several.
JOIN = 1
TAB, LF, CR, COLON, ROUND_END = b"\t\n\r:)"
CAPITAL_A, CAPITAL_Z, SMALL_A, SMALL_Z, ZERO, NINE = b"AZaz09"
LOOK_AHEAD = 2 * BLOCK  # the bytes that a kernel may read past the end of a text
_SUMMED = 240  # bytes, whose count fits in one
NO_ROOM = -(1 << 40)


class Text(NamedTuple):
    """Pages end to end. Each ends with a line feed, and LOOK_AHEAD more follow the last."""

    data: U8
    traits: I32  # of every code point


@kernel
def survey_pages(text: Text, bounds: I64, lines: I64, is_untidy: U8) -> int:
    """Count each page's lines, and mark the pages that are not UTF-8 of plain characters."""
    data = text.data
    for page in range(len(lines)):
        start, stop = past_order_mark(data, bounds[page]), bounds[page + 1]
        count = odd = 0
        for block in range(start, stop, _SUMMED):
            ends = others = np.uint8(0)  # Sums of bytes let the processor take 16 at a time.
            for at in range(block, min(block + _SUMMED, stop)):
                byte = data[u(at)]
                is_layout = (byte == LF) | (byte == TAB) | ((byte == CR) & (data[u(at + 1)] == LF))
                ends = np.uint8(ends + (byte == LF))
                others = np.uint8(others | (((byte < 32) | (byte > 126)) ^ is_layout))
            count, odd = count + int(ends), odd + int(others)
        lines[page], is_untidy[page] = count, odd and not is_plain(text, start, stop)
    return 0


@helper
def is_plain(text: Text, at: int, stop: int) -> bool:
    data = text.data
    while at < stop:
        usual = lowest_bit(~(bytes_between(data, at, 32, 126) | bytes_between(data, at, LF, LF)))
        at += usual
        if usual == BLOCK or at >= stop:
            continue
        point, after = point_at(data, at)
        for place in range(at + 1, after):
            if data[u(place)] >> 6 != 2:
                return False
        if point >= len(text.traits) or not text.traits[u(point)] & PLAIN:
            return False
        is_shortest = after - at == 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)
        if not is_shortest or 0x80 <= data[u(at)] < 0xC0 or data[u(at)] >= 0xF8:
            return False
        if point == CR and data[u(after)] != LF:
            return False
        at = after
    return True


@helper
def past_order_mark(data: U8, at: int) -> int:
    return at + 3 * (data[at] == 0xEF and data[at + 1] == 0xBB and data[at + 2] == 0xBF)


@helper
def point_at(data: U8, at: int) -> tuple[int, int]:
    """(the code point here, where the next starts)."""
    point = wide(data[u(at)])
    if point < 0x80:
        return point, at + 1
    rest = wide(data[u(at + 1)]) & 0x3F
    if point < 0xE0:
        return (point & 0x1F) << 6 | rest, at + 2
    rest = rest << 6 | data[u(at + 2)] & 0x3F
    if point < 0xF0:
        return (point & 0x0F) << 12 | rest, at + 3
    return (point & 0x07) << 18 | rest << 6 | data[u(at + 3)] & 0x3F, at + 4


@helper
def letter_at(text: Text, at: int) -> tuple[int, int]:
    """(the traits of the letter here, where the next starts)."""
    point, at = point_at(text.data, at)
    while text.data[u(at)] == JOIN:
        at += 2
        while text.data[u(at)] >> 6 == 2:
            at += 1
    return wide(text.traits[u(point)]), at


@helper
def past_letters(data: U8, at: int) -> int:
    """Past all but the last of a block's leading ASCII letters. It is a short cut through words."""
    if not is_ascii_letter(data[u(at + 1)]):
        return at
    return at + max(lowest_bit(~ascii_letters(data, at)) - 1, 0)


@helper
def ascii_letters(data: U8, at: int) -> int:
    """A bit for each byte of a block."""
    return capitals(data, at) | small_letters(data, at)


@helper
def capitals(data: U8, at: int) -> int:
    return bytes_between(data, at, CAPITAL_A, CAPITAL_Z)


@helper
def small_letters(data: U8, at: int) -> int:
    return bytes_between(data, at, SMALL_A, SMALL_Z)


@helper
def is_ascii_letter(byte: int) -> bool:
    return ((byte | 32) >= 97) & ((byte | 32) <= 122)


@helper
def small(byte: int) -> int:
    return byte | 32 if 65 <= byte <= 90 else byte


@helper
def is_digit(byte: int) -> bool:
    return (byte >= 48) & (byte <= 57)


@helper
def append_text(data: U8, start: int, stop: int, out: Texts, index: int) -> int:
    """Make these bytes entry `index` of `out`, and its last. Returns 0 or NO_ROOM."""
    size = out.bounds[u(index)]
    if index + 2 > len(out.bounds) or size + stop - start >= len(out.data):
        return NO_ROOM
    if size + BLOCK <= len(out.data):  # Mostly one block holds it all, and needs no change.
        copy_block(data, start, out.data, size)
        same = min(lowest_bit(~bytes_between(data, start, 32, 255)), max(stop - start, 0))
        start, size = start + same, size + same
    for at in range(start, stop):
        byte = data[u(at)]
        out.data[u(size)] = max(byte, 32)  # Tabs and line ends become spaces.
        size += byte != JOIN
    out.data[u(size)] = LF
    out.bounds[u(index + 1)] = size + 1
    return 0


@kernel
def cut_list(text: Text, longest: int, bounds: I64, is_marked: U8) -> int:
    """Find the lines of a word list, and mark those that are more than one bare word."""
    at = 0
    for line in range(len(is_marked)):
        point, at = point_at(text.data, at)
        traits = text.traits[u(point)] & (GAP | BULLET | MARK | DIGIT | END)
        last = point
        while point != LF:
            letters = lowest_bit(~ascii_letters(text.data, at))  # None of these marks a line.
            last = SMALL_A if letters else point
            point, at = point_at(text.data, at + letters)
            traits |= text.traits[u(point)] & (GAP | BULLET) | (point == ROUND_END)
        bounds[u(line + 1)] = at
        is_marked[u(line)] = (
            traits != 0
            or last == COLON
            or text.traits[u(last)] & EMPHASIS != 0
            or at - bounds[u(line)] > longest
        )
    return 0
