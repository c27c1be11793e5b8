"""Loops over many strings in one buffer."""

import numpy as np

from ..aot import BLOCK, copy_block, helper, kernel, u
from ..model.arrays import I32, I64, U8, U32, bounds_of, cleared
from ..model.puzzles import Grids
from ..model.texts import Spans, Texts

LF, SPACE, SEMICOLON = b"\n ;"

MIXER = 0x2545F491


def new_hash_table(entries: int) -> I32:
    """A power of two, and over half empty, so that every search of it soon ends."""
    return cleared(2 << entries.bit_length())


@helper
def hashed(code: int, letter: int) -> int:
    return (code + letter) * MIXER & 0xFFFFFFFF


@helper
def mixed(code: int) -> int:
    """A finished hash, of which any bits serve. It fits in an int32."""
    return (code ^ code >> 15) & 0x7FFFFFFF


@helper
def slot_for_bytes(data: U8, start: int, stop: int, table: I32) -> int:
    code = 0
    for at in range(start, stop):
        code = hashed(code, data[u(at)])
    return mixed(code) & len(table) - 1


def distinct_texts(texts: Texts) -> tuple[Texts, I32]:
    """(each that equals none before it, the index among those of every one)."""
    first = np.empty(len(texts), np.int32)
    find_equal(texts, new_hash_table(len(texts)), first)
    kept, ranks = ranked(first)
    return gathered(texts, kept), ranks


def ranked(first: I32) -> tuple[I64, I32]:
    """(the entries that are their own first, the index among those of every entry's first)."""
    kept = np.flatnonzero(first == np.arange(len(first), dtype=np.int32))
    ranks = np.empty(len(first), np.int32)
    ranks[kept] = np.arange(len(kept), dtype=np.int32)
    return kept, ranks.take(first)


def gathered(texts: Texts, picked: I32 | I64) -> Texts:
    """As `Texts.take`, which for a long list would need a number for every byte."""
    stops = texts.bounds[1:].take(picked)
    stops -= 1
    return copied(Spans(texts.data, texts.bounds.take(picked), stops))


def copied(spans: Spans) -> Texts:
    bounds = bounds_of(spans.stops - spans.starts + 1)
    copy_spans(spans, out := Texts(np.empty(bounds[-1], np.uint8), bounds))
    return out


@kernel
def find_equal(texts: Texts, table: I32, first: I32) -> int:
    """Give each entry the first that equals it."""
    mask = len(table) - 1
    for entry in range(len(first)):
        start, stop = texts.bounds[u(entry)], texts.bounds[u(entry + 1)]
        slot = slot_for_bytes(texts.data, start, stop, table)
        while table[u(slot)] and not equals(texts, table[u(slot)] - 1, start, stop):
            slot = slot + 1 & mask
        if not table[u(slot)]:
            table[u(slot)] = entry + 1
        first[u(entry)] = table[u(slot)] - 1
    return 0


@helper
def equals(texts: Texts, entry: int, start: int, stop: int) -> bool:
    shift = texts.bounds[u(entry)] - start
    if texts.bounds[u(entry + 1)] != stop + shift:
        return False
    while start < stop and texts.data[u(start)] == texts.data[u(start + shift)]:
        start += 1
    return start == stop


@kernel
def copy_spans(spans: Spans, out: Texts) -> int:
    """Given the bounds of the result."""
    for i in range(len(spans.starts)):
        shift, end = spans.starts[i] - out.bounds[i], out.bounds[i + 1] - 1
        at = out.bounds[i]
        if end + BLOCK <= len(out.data) and end + shift + BLOCK <= len(spans.data):
            while at <= end:
                copy_block(spans.data, at + shift, out.data, at)
                at += BLOCK
        for rest in range(at, end):
            out.data[u(rest)] = spans.data[u(rest + shift)]
        out.data[u(end)] = LF
    return 0


@kernel
def join_entries(texts: Texts, picked: I64, groups: I64, out: Texts) -> int:
    """Make entry i of `out` from the entries `picked[groups[i]:groups[i + 1]]`, parted by "; ".

    `out` needs a byte more than each picked entry has, and one for each group.
    """
    size = 0
    for group in range(len(groups) - 1):
        for i in range(groups[group], groups[group + 1]):
            if i > groups[group]:
                out.data[u(size)], out.data[u(size + 1)] = SEMICOLON, SPACE
                size += 2
            entry = picked[u(i)]
            for at in range(texts.bounds[u(entry)], texts.bounds[u(entry + 1)] - 1):
                out.data[u(size)] = texts.data[u(at)]
                size += 1
        out.data[u(size)] = LF
        out.bounds[group + 1] = size = size + 1
    return size


@kernel
def list_leftovers(
    grids: Grids, covered: U8, is_hole: U8, most_cells: int, out: U32, bounds: I64
) -> int:
    """Write each grid's letters that are not covered, and a line feed. Returns the highest point.

    `is_hole` covers ASCII, and its last entry stands for all higher points. `out` needs an entry
    for each grid, and one for each cell of those with no more than `most_cells`.
    """
    size, highest, last = 0, 0, len(is_hole) - 1
    for grid in range(len(grids.rows)):
        start, stop = grids.bounds[grid], grids.bounds[grid + 1]
        for cell in range(start, stop if stop - start <= most_cells else start):
            out[u(size)] = point = grids.cells[u(cell)]
            size += 1 - (covered[u(cell)] | is_hole[u(min(point, last))])
            highest = max(highest, point)
        out[u(size)] = LF
        bounds[grid + 1] = size = size + 1
    return highest
