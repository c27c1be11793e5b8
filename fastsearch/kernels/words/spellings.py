"""Spells the entries of a list in codes, from a table of what each piece of its text folds to.

A piece is a character, with those that may join it into one letter. A list of any length has few
distinct pieces, so Python can fold each by all the rules of Unicode, and these loops do the rest.
"""

from typing import NamedTuple

from ...aot import BLOCK, bytes_between, helper, kernel, prefetch, rarely, u, wide
from ...model.arrays import I16, I32, I64, U8, U32
from ...model.texts import Texts
from ..characters import NO_ROOM, point_at
from ..texts import hashed, mixed, slot_for_bytes

# How a character may join its neighbours.
JOINS_PREVIOUS, JOINS_NEXT = 1, 2
# The traits of a piece.
HAS_CAPITAL, HAS_SMALL, SPACED = 1, 2, 4
LONGEST = (1 << 15) - 1  # A longer spelling counts as this long.
ASCII = 128
_CACHED = 1 << 14  # slots
AHEAD = 8  # entries, for each link of a chain of lookups


class Pieces(NamedTuple):
    """The distinct pieces of a list: its characters, and then the runs of several."""

    joins: U8  # by code point
    number: I32  # by code point
    runs: I64  # the start and stop in the list of each run; `table` holds 1 + their indexes
    table: I32
    characters: int


class Folded(NamedTuple):
    """Piece i folds to codes[bounds[i]:bounds[i + 1]]."""

    codes: U32
    bounds: I64
    traits: U8


class Spellings(NamedTuple):
    """Entry i folds to letters[start[i]:start[i] + length[i]]."""

    letters: U32
    start: I64
    length: I16
    traits: U8  # of all its pieces together
    hashes: U32


@kernel
def count_characters(data: U8, stop: int, counts: I32) -> int:
    """Of UTF-8 that may be damaged, and has three bytes to spare. No point is above the result."""
    at, highest = 0, ASCII - 1
    while at < stop:
        end = min(at + BLOCK, stop)
        if end == at + BLOCK and not bytes_between(data, at, ASCII, 255):
            for place in range(at, at + BLOCK):
                counts[u(data[u(place)])] += 1
            at = end
        while at < end:
            point, at = point_at(data, at)
            point = min(point, len(counts) - 1)
            counts[u(point)] += 1
            highest = max(highest, point)
    return highest


@helper
def next_piece(data: U8, at: int, stop: int, joins: U8) -> tuple[int, int]:
    """(its code point, or -1 if it has several; its end). `joins` is empty if none can join."""
    point, at = point_at(data, at)
    last = point
    while rarely(len(joins) > 0) and at < stop:
        following, after = point_at(data, at)
        if not (joins[u(last)] & JOINS_NEXT or joins[u(following)] & JOINS_PREVIOUS):
            break
        point, last, at = -1, following, after
    return point, at


@helper
def slot_of(data: U8, start: int, stop: int, pieces: Pieces) -> int:
    """Where a run is in the table, or would be."""
    slot, mask = slot_for_bytes(data, start, stop, pieces.table), len(pieces.table) - 1
    while pieces.table[u(slot)]:
        run = 2 * (pieces.table[u(slot)] - 1)
        other, same = pieces.runs[u(run)], 0
        if pieces.runs[u(run + 1)] - other == stop - start:
            while start + same < stop and data[u(start + same)] == data[u(other + same)]:
                same += 1
        if start + same == stop:
            break
        slot = slot + 1 & mask
    return slot


@kernel
def find_runs(words: Texts, pieces: Pieces) -> int:
    """Fill in `runs` and the empty `table`, which is as long. Returns their number, or NO_ROOM."""
    count = 0
    for entry in range(len(words.bounds) - 1):
        at, stop = words.bounds[u(entry)], words.bounds[u(entry + 1)] - 1
        while at < stop:
            start = at
            point, at = next_piece(words.data, at, stop, pieces.joins)
            if point >= 0:
                continue
            slot = slot_of(words.data, start, at, pieces)
            if not pieces.table[u(slot)]:
                if 2 * count + 2 >= len(pieces.runs):
                    return NO_ROOM
                pieces.runs[u(2 * count)], pieces.runs[u(2 * count + 1)] = start, at
                pieces.table[u(slot)] = count = count + 1
    return count


@kernel
def spell_entries(words: Texts, pieces: Pieces, folded: Folded, out: Spellings) -> int:
    """`out.letters` has room for every piece's codes. Returns how many there are."""
    size = 0
    for entry in range(len(words.bounds) - 1):
        at, stop = words.bounds[u(entry)], words.bounds[u(entry + 1)] - 1
        first = size
        traits = spelling = 0
        while at < stop:
            start = at
            point, at = next_piece(words.data, at, stop, pieces.joins)
            if rarely(point < 0):
                run = pieces.table[u(slot_of(words.data, start, at, pieces))]
                piece = pieces.characters + run - 1
            else:
                piece = wide(pieces.number[u(point)])
            code, last = folded.bounds[u(piece)], folded.bounds[u(piece + 1)]
            while rarely(last - code > 1):
                out.letters[u(size)] = folded.codes[u(code)]
                spelling, size, code = hashed(spelling, folded.codes[u(code)]), size + 1, code + 1
            if not rarely(code == last):
                out.letters[u(size)] = folded.codes[u(code)]
                spelling, size = hashed(spelling, folded.codes[u(code)]), size + 1
            traits |= folded.traits[u(piece)]
        out.start[u(entry)], out.length[u(entry)] = first, min(size - first, LONGEST)
        out.traits[u(entry)], out.hashes[u(entry)] = traits, mixed(spelling)
    return size


@kernel
def find_equal_spellings(spellings: Spellings, banks: I64, table: I32, first: I32) -> int:
    """Give each the first in its bank that equals it, and count those that are not first."""
    mask, repeats = len(table) - 1, 0
    for bank in range(len(banks) - 1):
        for entry in range(banks[bank], banks[bank + 1]):
            if len(table) > _CACHED:
                fetch_ahead(spellings, table, entry)
            slot = wide(spellings.hashes[u(entry)]) & mask
            # A slot holds 1 + an entry. Those of earlier banks count as empty.
            while table[u(slot)] > banks[bank] and not are_equal(
                spellings, table[u(slot)] - 1, entry
            ):
                slot = slot + 1 & mask
            if table[u(slot)] <= banks[bank]:
                table[u(slot)] = entry + 1
            first[u(entry)] = table[u(slot)] - 1
            repeats += first[u(entry)] != entry
    return repeats


@helper
def fetch_ahead(spellings: Spellings, table: I32, entry: int) -> None:
    """For later entries: the slot, then the entry that is in it, and then that one's letters."""
    mask, last = len(table) - 1, len(spellings.start) - 1
    prefetch(table, spellings.hashes[u(min(entry + 4 * AHEAD, last))] & mask)
    other = table[u(spellings.hashes[u(min(entry + 2 * AHEAD, last))] & mask)] - 1
    prefetch(spellings.hashes, other)
    prefetch(spellings.length, other)
    prefetch(spellings.start, other)
    other = table[u(spellings.hashes[u(min(entry + AHEAD, last))] & mask)] - 1
    prefetch(spellings.letters, spellings.start[u(max(other, 0))])


@helper
def are_equal(spellings: Spellings, one: int, other: int) -> bool:
    if (
        spellings.hashes[u(one)] != spellings.hashes[u(other)]
        or spellings.length[u(one)] != spellings.length[u(other)]
    ):
        return False
    a, b, same = spellings.start[u(one)], spellings.start[u(other)], 0
    while (
        same < spellings.length[u(one)]
        and spellings.letters[u(a + same)] == spellings.letters[u(b + same)]
    ):
        same += 1
    return same == spellings.length[u(one)]


@kernel
def mark_palindromes(letters: U32, start: I64, length: I16, out: U8) -> int:
    for spelling in range(len(out)):
        low, high = start[u(spelling)], start[u(spelling)] + length[u(spelling)] - 1
        while low < high and letters[u(low)] == letters[u(high)]:
            low, high = low + 1, high - 1
        out[u(spelling)] = low >= high
    return 0
