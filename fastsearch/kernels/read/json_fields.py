"""Finds the fields of JSON objects, and declines all that `json` would not read alike.

It is one loop over tokens, since a function for each part of the grammar is slow to compile.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, u
from ...model.arrays import I64, U8
from ...model.texts import Spans, Texts
from ..characters import is_digit, small

DECLINED, READ = range(2)
TAB, LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH = b'\t\n\r ",:\\'
OPEN_LIST, CLOSE_LIST, OPEN, CLOSE, PLUS, MINUS, POINT, ZERO, LETTER_E, LETTER_U = b"[]{}+-.0eu"
ESCAPES = tuple(b'"\\/bfnrt')
NULL, TRUE, FALSE = map(int.from_bytes, (b"null", b"true", b"false"))
NULL_START = ord("n")
# What the grammar allows next.
A_VALUE, A_NAME, A_COLON, A_COMMA = range(4)
DEEPEST = 60  # The stack of open brackets is the bits of one number.
MOST_DIGITS = 100
UNWANTED = -1


class Fields(NamedTuple):
    """The value of name n in object i is data[starts[at]:stops[at]], at i * names + n."""

    starts: I64
    stops: I64  # Both are 0 for a value that is absent or null.
    lists: I64  # for each object, how many of its values are lists
    states: U8


def new_fields(objects: int, names: int) -> Fields:
    starts, stops = np.zeros((2, objects * names), np.int64)
    return Fields(starts, stops, np.zeros(objects, np.int64), np.empty(objects, np.uint8))


@kernel
def find_fields(objects: Spans, names: Texts, out: Fields) -> int:
    """`names` are in small letters. A line feed follows each object, and ends any token."""
    for index in range(len(out.states)):
        start, stop = objects.starts[index], objects.stops[index]
        out.states[index] = scan_object(objects.data, start, stop, names, out, index)
    return 0


@helper
def scan_object(data: U8, at: int, stop: int, names: Texts, out: Fields, index: int) -> int:
    """`objects` is a stack of bits: 1 for an object, 0 for a list."""
    depth = objects = value_start = 0
    wanted, slot, last = A_VALUE, UNWANTED, LF
    while at < stop:
        start, byte, at = at, int(data[u(at)]), at + 1
        if byte <= SPACE and byte in (SPACE, TAB, CR, LF):
            continue
        if depth == 1 and wanted == A_VALUE:
            value_start = start
            out.lists[index] += byte == OPEN_LIST
        if byte == COMMA and wanted == A_COMMA and depth:
            wanted = A_NAME if objects & 1 else A_VALUE
        elif byte == COLON and wanted == A_COLON:
            wanted = A_VALUE
        elif byte == QUOTE and wanted <= A_NAME and depth:
            at = past_string(data, at)
            if not at:
                return DECLINED
            if wanted == A_NAME and depth == 1:
                slot = slot_of(data, start + 1, at - 1, names, index)
                if slot != UNWANTED and out.stops[slot]:
                    return DECLINED
            wanted = A_COLON if wanted == A_NAME else A_COMMA
        elif wanted == A_VALUE and (byte == OPEN or (byte == OPEN_LIST and depth)):
            if depth == DEEPEST:
                return DECLINED
            depth, objects = depth + 1, objects << 1 | (byte == OPEN)
            wanted = A_NAME if byte == OPEN else A_VALUE
        elif depth and byte == (CLOSE if objects & 1 else CLOSE_LIST):
            if wanted != A_COMMA and last not in (OPEN, OPEN_LIST):
                return DECLINED
            depth, objects, wanted = depth - 1, objects >> 1, A_COMMA
        elif wanted == A_VALUE and depth:
            at, wanted = past_scalar(data, start), A_COMMA
            if not at:
                return DECLINED
        else:
            return DECLINED
        if depth == 1 and wanted == A_COMMA and slot != UNWANTED and byte != NULL_START:
            out.starts[slot], out.stops[slot] = value_start, at
        last = byte
    return READ if wanted == A_COMMA and not depth else DECLINED


@helper
def slot_of(data: U8, start: int, stop: int, names: Texts, index: int) -> int:
    """Where the value of the name between these places goes."""
    count = len(names.bounds) - 1
    for name in range(count):
        shift = names.bounds[name] - start
        at = start if names.bounds[name + 1] == stop + shift + 1 else stop + 1
        while at < stop and names.data[u(at + shift)] == small(data[u(at)]):
            at += 1
        if at == stop:
            return index * count + name
    return UNWANTED


@helper
def past_string(data: U8, at: int) -> int:
    """The place after its closing quote, or 0."""
    while data[u(at)] != QUOTE:
        if data[u(at)] < SPACE:
            return 0
        if data[u(at)] == BACKSLASH:
            at += 1
            if data[at] not in ESCAPES and (data[at] != LETTER_U or escaped_point(data, at) < 0):
                return 0
        at += 1
    return at + 1


@helper
def escaped_point(data: U8, at: int) -> int:
    """The number that the four hexadecimal digits after this place give, or -1."""
    point = 0
    for place in range(at + 1, at + 5):
        digit = int(data[place]) if place < len(data) else 0
        if not (is_digit(digit) or 97 <= digit | 32 <= 102):
            return -1
        point = point << 4 | (digit & 15) + 9 * (digit >> 6)
    return point


@helper
def past_scalar(data: U8, at: int) -> int:
    """The place after a number, true, false or null; or 0."""
    start, word = at, 0
    while 97 <= data[at] <= 122 and at < start + 6:
        word, at = word << 8 | int(data[at]), at + 1
    if word:
        return at if word in (NULL, TRUE, FALSE) else 0
    at += int(data[at] == MINUS)
    at = at + 1 if data[at] == ZERO else past_digits(data, at)
    if at and data[at] == POINT:
        at = past_digits(data, at + 1)
    if at and data[at] | 32 == LETTER_E:
        at = past_digits(data, at + 1 + (data[at + 1] in (PLUS, MINUS)))
    return at


@helper
def past_digits(data: U8, start: int) -> int:
    at = start
    while is_digit(data[at]):
        at += 1
    return at if 0 < at - start < MOST_DIGITS else 0
