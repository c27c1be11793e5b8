"""What the kernels that read puzzle files know of characters, and how they step through them.

The modules named `page_` mirror `read.layout`, but decline whatever is rare or doubtful.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from ..aot import helper, u
from ..model.arrays import I64, U8, U32

TAB, LF, CR, SPACE, BAR, COLON, STOP, DASH, STAR, BRACKET, APOSTROPHE, ZERO = b"\t\n\r |:.-*)'0"
# A character's traits are these bits, above its small form. One that has none is declined.
LETTER, DIGIT, SIGN, HOLE, SEPARATOR, BULLET, STROKE, UNPACKED, CAPITAL, SMALL, CUE, FRAME = (
    1 << bit for bit in range(16, 28)
)
FOLDED = 0xFFFF
# What `cue_flags` gives: a word that may be part of a cue, and one that is a cue by itself.
CUE_WORD, LONE_CUE = 1, 2
_SLOTS = 4096


class Text(NamedTuple):
    data: U8  # Each file ends with a line feed, and four more follow the last.
    traits: U32  # of each 16-bit code point
    cues: I64  # from `cue_table`


def cue_table(words: Iterable[str], lone: Container[str]) -> I64:
    """A hash table with linear probing. The lowest bit marks a word that is a cue by itself."""
    table = np.zeros(_SLOTS, np.int64)
    for word in words:
        code = 0
        for letter in word:
            code = hashed(code, ord(letter))
        slot = code % _SLOTS
        while table[slot]:
            slot = (slot + 1) % _SLOTS
        table[slot] = 2 * code + (word in lone)
    return table


@helper
def hashed(code: int, trait: int) -> int:
    return (code * 1_000_003 + (trait & FOLDED)) & 0xFF_FFFF_FFFF


@helper
def cue_flags(cues: I64, code: int) -> int:
    slot = code & (_SLOTS - 1)
    while cues[u(slot)] and cues[u(slot)] >> 1 != code:
        slot = (slot + 1) & (_SLOTS - 1)
    return (CUE_WORD | LONE_CUE * (cues[u(slot)] & 1)) if cues[u(slot)] else 0


@helper
def decode(data: U8, at: int) -> tuple[int, int]:
    """(code point, bytes) of the UTF-8 here. The point is 0 if it is invalid or over 16 bits."""
    lead = data[u(at)] + 0
    if lead < 0x80:
        return lead, 1
    second, third = data[u(at + 1)] ^ 0x80, data[u(at + 2)] ^ 0x80
    if 0xC2 <= lead < 0xE0 and second < 0x40:
        return (lead & 0x1F) << 6 | second, 2
    point = (lead & 0x0F) << 12 | second << 6 | third
    valid = lead >> 4 == 0xE and second < 0x40 and third < 0x40 and point >= 0x800
    return (point, 3) if valid else (0, 1)


@helper
def is_digit(byte: int) -> bool:
    return ZERO <= byte <= ZERO + 9


@helper
def is_ascii_letter(byte: int) -> bool:
    return ord("a") <= byte | 0x20 <= ord("z")


@helper
def ends_line(data: U8, at: int) -> bool:
    return data[u(at)] == LF or (data[u(at)] == CR and data[u(at + 1)] == LF)


@helper
def past_spaces(data: U8, at: int) -> int:
    while data[u(at)] == SPACE:
        at += 1
    return at


@helper
def past_padding(text: Text, at: int) -> int:
    while text.data[u(at)] == SPACE or text.traits[text.data[u(at)]] & SEPARATOR:
        at += 1
    return at


@helper
def past_marker(data: U8, start: int) -> int:
    """Past the `- ` or `1. ` of a list, if there is one."""
    at = start
    while is_digit(data[u(at)]) and at < start + 7:
        at += 1
    is_mark = data[u(at)] in ((STOP, BRACKET) if at > start else (DASH, STAR))
    return past_spaces(data, at + 1) if is_mark and data[u(at + 1)] == SPACE else start
