"""Puts JOIN between the code points of each letter. Python says, once, which ones join."""

import numpy as np

from ...aot import kernel, u
from ...model.arrays import I64, U8
from ..characters import JOIN, LF, PLAIN, Text, point_at

# What is kept between calls. The letter so far starts at START, and CODE is its hash.
AT, SIZE, START, CODE, SLOT, ASKED, CURSOR = range(7)
_SLOTS, _PROBES = 1 << 17, 8
_HASH = (1 << 62) - 1


def new_answers() -> I64:
    """Each is twice the hash of a letter and the next code point, plus 1 if they join."""
    return np.zeros(_SLOTS + _PROBES, np.int64)


@kernel
def join_letters(text: Text, stop: int, answers: I64, cursor: I64, out: U8) -> int:
    """Gives 0 when it is done. Else it needs `answers[SLOT]`, for the text from START to there.

    `out` is twice as long as the text.
    """
    at, size, start, code = cursor[AT], cursor[SIZE], cursor[START], cursor[CODE]
    was_plain = at == 0
    while at < stop:
        point, after = point_at(text.data, at)
        is_plain, joins = text.traits[u(point)] & PLAIN != 0, 0
        asked = code * 0x110003 + point + 1 & _HASH
        if not (is_plain and was_plain) and at and point != LF:
            slot = first = (asked ^ asked >> 13 ^ asked >> 31) & _SLOTS - 1
            while (
                answers[u(slot)] and answers[u(slot)] >> 1 != asked and slot < first + _PROBES - 1
            ):
                slot += 1
            answer = answers[u(slot)]
            if answer >> 1 != asked:
                cursor[AT], cursor[SIZE], cursor[START], cursor[CODE] = at, size, start, code
                cursor[SLOT], cursor[ASKED] = slot, asked
                return after
            joins = answer & 1
        out[u(size)] = JOIN
        size += joins
        start, code = (start, asked) if joins else (at, point + 1)
        while at < after:
            out[u(size)] = text.data[u(at)]
            at, size = at + 1, size + 1
        was_plain = is_plain
    cursor[SIZE] = size
    return 0
