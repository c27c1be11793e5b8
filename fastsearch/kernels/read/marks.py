"""Finds the files that bear a mark, so that only those need be looked at one by one."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, rarely, u
from ...model.arrays import I64, U8, bounds_of
from ..characters import small

HEAD, TAIL = 256, 32  # the bytes at either end of a file in which a mark may start
# Which pair of bytes of some mark a pair is. A mark of one byte is the whole of many.
FIRST, SECOND, WHOLE = 1, 2, 4


class Marks(NamedTuple):
    """In small letters. They are found in any case."""

    data: U8
    bounds: I64
    pairs: U8  # for every pair of bytes, which it may be


def new_marks(marks: Iterable[bytes]) -> Marks:
    folded = [mark.lower() for mark in marks]
    pairs = np.zeros((256, 256), np.uint8)
    for mark in folded:
        places = [FIRST, SECOND] if len(mark) > 2 else [WHOLE]
        for at, place in enumerate(places):
            for pair in product(*zip(mark[at:][:2], mark[at:][:2].upper(), strict=True)):
                pairs[pair] |= place
    data = np.frombuffer(b"".join(folded), np.uint8)
    return Marks(data, bounds_of(list(map(len, folded))), pairs.ravel())


@kernel
def find_marked(data: U8, bounds: I64, marks: Marks, out: U8) -> int:
    """File i is data[bounds[i]:bounds[i + 1]], which ends with a byte that is no part of it."""
    for file in range(len(out)):
        start, stop = bounds[file], bounds[file + 1] - 1
        head = min(start + HEAD, stop)
        is_marked = has_mark(data, start, head, stop, marks)
        out[file] = is_marked or has_mark(data, max(stop - TAIL, head), stop, stop, marks)
    return 0


@helper
def has_mark(data: U8, first: int, last: int, stop: int, marks: Marks) -> bool:
    """Whether one starts from `first` to before `last`, and ends by `stop`."""
    for start in range(first, last):
        pair = pair_at(data, start, marks)
        if rarely(pair & (FIRST | WHOLE) != 0) and (
            pair & WHOLE or pair_at(data, start + 1, marks) & SECOND
        ):
            for mark in range(len(marks.bounds) - 1):
                at, place, end = start, marks.bounds[mark], marks.bounds[mark + 1]
                while place < end and at < stop and small(data[u(at)]) == marks.data[u(place)]:
                    at, place = at + 1, place + 1
                if place == end:
                    return True
    return False


@helper
def pair_at(data: U8, at: int, marks: Marks) -> int:
    return marks.pairs[u(256 * data[u(at)] + data[u(at + 1)])]
