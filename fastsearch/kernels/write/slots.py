"""Texts laid out so that nearly any is written with one copy, and no branch to guess wrongly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...aot import BLOCK, copy_block, helper, kernel, rarely, u, wide
from ...model.arrays import U8
from ...model.texts import Texts
from ..characters import ZERO

# A whole block is written for the shortest text, so an output ends with this much to spare.
SLACK = BLOCK
MOST_NUMERALS = 4096


class Slots(NamedTuple):
    """A block for each text: its first bytes, and last its size, or BLOCK if it is too long."""

    blocks: U8
    texts: Texts


class Numerals(NamedTuple):
    """Number n with mark m after it is in slot `n * marks + m`. At `stop`, marks stand alone."""

    slots: Slots
    marks: int
    stop: int


def slots_of(texts: Texts) -> Slots:
    fill_slots(slots := Slots(np.empty(BLOCK * len(texts), np.uint8), texts))
    return slots


def numerals(marks: tuple[str, ...], largest: int) -> Numerals:
    """Numbers that are larger still can be written, but more slowly."""
    return _numerals(marks, min(1 << largest.bit_length(), MOST_NUMERALS))


@lru_cache(32)
def _numerals(marks: tuple[str, ...], stop: int) -> Numerals:
    texts = [digits + mark for digits in (*map(str, range(stop)), "") for mark in marks]
    return Numerals(slots_of(Texts.of(texts)), len(marks), stop)


@kernel
def fill_slots(slots: Slots) -> int:
    data, bounds = slots.texts.data, slots.texts.bounds
    for index in range(len(bounds) - 1):
        start, at = bounds[u(index)], BLOCK * index
        if rarely(start + BLOCK > len(data)):
            for i in range(len(data) - start):
                slots.blocks[u(at + i)] = data[u(start + i)]
        else:
            copy_block(data, start, slots.blocks, at)
        slots.blocks[u(at + BLOCK - 1)] = min(bounds[u(index + 1)] - start - 1, BLOCK)
    return 0


@helper
def size_in(slots: Slots, index: int) -> int:
    return wide(slots.blocks[u(BLOCK * index + BLOCK - 1)])


@helper
def put_text(out: U8, at: int, slots: Slots, index: int) -> int:
    """Returns where it ends, as do the others."""
    copy_block(slots.blocks, BLOCK * index, out, at)
    size = size_in(slots, index)
    if rarely(size == BLOCK):
        start = slots.texts.bounds[u(index)]
        size, done = slots.texts.bounds[u(index + 1)] - start - 1, 0
        while done < size - BLOCK:
            copy_block(slots.texts.data, start + done, out, at + done)
            done += BLOCK
        copy_block(slots.texts.data, start + size - BLOCK, out, at + size - BLOCK)
    return at + size


@helper
def put_number(out: U8, at: int, small: Numerals, number: int, mark: int) -> int:
    if rarely(number >= small.stop):
        at, number = put_digits(out, at, number), small.stop
    return put_text(out, at, small.slots, number * small.marks + mark)


@helper
def put_digits(out: U8, at: int, number: int) -> int:
    stop, rest = at, number
    while rest:
        stop, rest = stop + 1, rest // 10
    for place in range(stop - at):
        out[u(stop - 1 - place)], number = ZERO + number % 10, number // 10
    return stop
