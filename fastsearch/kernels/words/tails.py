"""Keeps the tails of long words out of the automaton, which then holds only their stems.

Few places in a grid start even the first six letters of a word. So the states below that depth,
which are most of them, would be built and never visited. At a stem's hit, the rest of the line is
looked up in a hash table of the whole words instead.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, prefetch, u, wide
from ...model.arrays import I16, I32, I64, U8, U32, cleared
from ...model.matches import Matches
from ...model.patterns import Patterns
from ..texts import hashed, mixed

# A longer word stays whole, since a hit of its stem costs a lookup for each further letter.
LONGEST_TAILED = 32
# A stem is so long that the lines of a grid could start in this many ways for each word,
STARTS_PER_WORD = 4
FEWEST_STARTS = 2_000_000  # and in this many at least.
# In place of a word, a stem has this bit. Below it is the length of its longest word, less one,
# and then a bit for each letter that can follow, modulo their number.
STEM, LETTER_BITS = 1 << 31, 26
AHEAD = 16
_SAMPLE = 4096


class Tails(NamedTuple):
    """A slot holds 1 + a pattern, below the high bits of its hash. Those spare most lookups."""

    table: I32
    twins: I32  # for each pattern with a tail, 1 + the next that has the same letters
    stem: int  # letters


class Stems(NamedTuple):
    """The distinct stems as the fields of patterns, and scratch space to find them."""

    start: I64
    following: I32
    longest: U8
    table: I32
    hashes: U32  # of each pattern: its stem's, and its own


def without_tails(patterns: Patterns) -> tuple[Patterns, Tails]:
    """(the patterns for the automaton, the tails)."""
    stem = _stem_length(patterns)
    is_whole = (patterns.length <= stem) | (patterns.length > LONGEST_TAILED)
    whole = np.flatnonzero(is_whole)
    count = len(is_whole) - len(whole)
    if not count:
        return patterns, no_tails()
    # So a search of a table always ends, and the low bits of a slot can hold any pattern.
    slots = 1 << max(3 * count // 2 + 1, len(is_whole)).bit_length()
    tails = Tails(cleared(slots), np.empty(len(is_whole), np.int32), stem)
    fields = (np.empty(count, kind) for kind in (np.int64, np.int32, np.uint8))
    hashes = np.empty(2 * len(is_whole), np.uint32)
    stems = Stems(*fields, cleared(slots), hashes)  # type: ignore[arg-type, call-arg]
    count = cut_tails(patterns, tails, stems)
    lengths: I16 = np.full(count, stem, np.int16)
    marks = stems.following[:count] | stems.longest[:count].astype(np.int32) - 1 << LETTER_BITS
    # Stems come last, so that at a hit they are taken for longer than the words that equal them.
    return patterns._replace(
        start=np.concatenate([patterns.start[whole], stems.start[:count]]),
        length=np.concatenate([patterns.length[whole], lengths]),
        word=np.concatenate([patterns.word[whole], marks | np.int32(-STEM)]),
        directions=np.concatenate([patterns.directions[whole], np.zeros(count, np.uint8)]),
    ), tails


def no_tails() -> Tails:
    return Tails(np.zeros(1, np.int32), np.zeros(0, np.int32), 0)


def _stem_length(patterns: Patterns) -> int:
    """By the chance that two letters of the list are the same."""
    shares = np.bincount(patterns.letters[:: len(patterns.letters) // _SAMPLE + 1]) + 0.0
    if np.count_nonzero(shares) < 2:
        return LONGEST_TAILED
    variety = shares.sum() ** 2 / (shares**2).sum()
    starts = max(FEWEST_STARTS, STARTS_PER_WORD * len(patterns.word))
    return int(min(np.ceil(np.log(starts) / np.log(variety)), LONGEST_TAILED))


@kernel
def cut_tails(patterns: Patterns, tails: Tails, stems: Stems) -> int:
    """Fill in the table of tails, and the stems. Returns the number of those."""
    for pattern in range(len(patterns.word)):
        start, length, code = patterns.start[u(pattern)], patterns.length[u(pattern)], 0
        for at in range(start, start + min(length, tails.stem)):
            code = hashed(code, patterns.letters[u(at)])
        stems.hashes[u(2 * pattern)] = mixed(code)
        for at in range(start + tails.stem, start + length):
            code = hashed(code, patterns.letters[u(at)])
        stems.hashes[u(2 * pattern + 1)] = mixed(code)
    count, mask = 0, len(tails.table) - 1
    for pattern in range(len(patterns.word) - 1, -1, -1):  # So twins come in list order.
        later = 2 * max(pattern - AHEAD, 0)
        prefetch(stems.table, stems.hashes[u(later)] & mask)
        prefetch(tails.table, stems.hashes[u(later + 1)] & mask)
        if tails.stem < patterns.length[u(pattern)] <= LONGEST_TAILED:
            count = add_stem(patterns, pattern, tails.stem, stems, count)
            code = wide(stems.hashes[u(2 * pattern + 1)])
            start, length = patterns.start[u(pattern)], patterns.length[u(pattern)]
            slot = find_slot(patterns, tails, code, patterns.letters, start, 1, length)
            tails.twins[u(pattern)] = tails.table[u(slot)] & mask
            tails.table[u(slot)] = code & ~mask | pattern + 1
    return count


@helper
def add_stem(patterns: Patterns, pattern: int, size: int, stems: Stems, count: int) -> int:
    """Returns the new number of stems."""
    letters, start, mask = patterns.letters, patterns.start[u(pattern)], len(stems.table) - 1
    code = wide(stems.hashes[u(2 * pattern)])
    slot = next_alike(stems.table, code, code)
    while stems.table[u(slot)] and not are_same(
        letters, stems.start[u((stems.table[u(slot)] & mask) - 1)], letters, start, 1, size
    ):
        slot = next_alike(stems.table, code, slot + 1)
    if not stems.table[u(slot)]:
        stems.start[u(count)], stems.following[u(count)], stems.longest[u(count)] = start, 0, 0
        count += 1
        stems.table[u(slot)] = code & ~mask | count
    stem = u((stems.table[u(slot)] & mask) - 1)
    stems.following[stem] |= 1 << wide(letters[u(start + size)]) % LETTER_BITS
    stems.longest[stem] = max(wide(stems.longest[stem]), wide(patterns.length[u(pattern)]))
    return count


@helper
def next_alike(table: I32, code: int, start: int) -> int:
    """The first slot from here on that is empty, or has the high bits of this hash."""
    mask = len(table) - 1
    slot = start & mask
    while table[u(slot)] and table[u(slot)] ^ code > mask:
        slot = slot + 1 & mask
    return slot


@helper
def find_slot(
    patterns: Patterns, tails: Tails, code: int, letters: U32, at: int, step: int, length: int
) -> int:
    """Where some letters with this hash are in the table, or would be."""
    slot = next_alike(tails.table, code, code)
    while tails.table[u(slot)]:
        pattern = u((tails.table[u(slot)] & len(tails.table) - 1) - 1)
        if patterns.length[pattern] == length and are_same(
            patterns.letters, patterns.start[pattern], letters, at, step, length
        ):
            break
        slot = next_alike(tails.table, code, slot + 1)
    return slot


@helper
def are_same(letters: U32, start: int, others: U32, at: int, step: int, length: int) -> bool:
    same = 0
    while same < length and letters[u(start + same)] == others[u(at + same * step)]:
        same += 1
    return same == length


@helper
def longest_of(stem: int) -> int:
    return (stem - STEM >> LETTER_BITS) + 1


@helper
def list_tails(
    patterns: Patterns,
    tails: Tails,
    line: tuple[U32, int, int, int],
    longest: int,
    out: Matches,
    size: int,
) -> int:
    """Put the word and length of each pattern with a tail that starts a line, shortest first.

    The line is (the frame, its first cell, its step, its direction). Returns the new size of
    `out`, or -1 if that is full.
    """
    frame, cell, step, direction = line
    code = length = 0
    while length < longest and frame[u(cell + length * step)]:
        code, length = hashed(code, frame[u(cell + length * step)]), length + 1
        if length <= tails.stem:
            continue
        slot = find_slot(patterns, tails, mixed(code), frame, cell, step, length)
        pattern = (tails.table[u(slot)] & len(tails.table) - 1) - 1
        while pattern >= 0:
            if size == len(out.word_index):
                return -1
            out.word_index[u(size)], out.length[u(size)] = patterns.word[u(pattern)], length
            size += patterns.directions[u(pattern)] >> direction & 1
            pattern = tails.twins[u(pattern)] - 1
    return size
