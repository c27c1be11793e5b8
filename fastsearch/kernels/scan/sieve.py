"""Finds a few patterns in a small grid, in less time than their automaton would take to build.

Each pattern has a bit. Three tables say which patterns may have a letter first, second and third,
so two ANDs show the few places that are worth comparing. The hits are left as a walk leaves them.
"""

from ...aot import helper, lowest_bit, u, wide
from ...model.arrays import U32
from ...model.patterns import Patterns, Tile
from ..steps import steps_of
from ..words.automaton import DIRECTIONS, FIELDS, LENGTH, NEXT, NONE, WORD
from ..words.tails import are_same
from .workspace import Workspace

BITS = 32  # Patterns that are this far apart share a bit.
MOST_PATTERNS = 64
MOST_SIDE = 64  # It bounds the letters that are compared at one place.
PLACES = 3


@helper
def suits_sieve(patterns: int, rows: int, cols: int) -> bool:
    return patterns <= MOST_PATTERNS and max(rows, cols) <= MOST_SIDE


@helper
def sieve(
    patterns: Patterns, first: int, stop: int, tile: Tile, grid: int, work: Workspace, endings: U32
) -> int:
    """List the hits of patterns `first:stop` inside the margins of a framed grid; count them."""
    rows, cols = tile.grids.rows[grid], tile.grids.cols[grid]
    pitch, marks, table = cols + 1, work.marks, work.starts
    size, margin = (rows + 2) * pitch + 1, pitch + 1
    seconds, thirds, passed = size, 2 * size + margin, 3 * size + 2 * margin
    ended_second, ended_third = note_starts(patterns, first, stop, table, 1)
    for cell in range(size):
        letter = PLACES * work.frame[u(cell)]
        marks[u(cell)], marks[u(passed + cell)] = table[u(letter)], 0
        marks[u(seconds + cell)] = table[u(letter + 1)] | ended_second
        marks[u(thirds + cell)] = table[u(letter + 2)] | ended_third
    note_starts(patterns, first, stop, table, 0)
    for cell in range(margin):
        marks[u(thirds - 1 - cell)] = marks[u(thirds + size + cell)] = ended_third
    for direction in range(4):
        down, across = steps_of(direction)
        step = down * pitch + across
        for cell in range(margin, size - margin):
            ahead = marks[u(seconds + cell + step)] & marks[u(thirds + cell + 2 * step)]
            behind = marks[u(seconds + cell - step)] & marks[u(thirds + cell - 2 * step)]
            marks[u(passed + cell)] |= ahead | behind
    count = 0
    for row in range(tile.top + 1, rows - tile.bottom + 1):
        for cell in range(row * pitch + tile.left + 1, (row + 1) * pitch - tile.right):
            if not marks[u(cell)] & marks[u(passed + cell)]:
                continue
            for direction in range(8):
                down, across = steps_of(direction)
                step = down * pitch + across
                bits = wide(marks[u(cell)]) & marks[u(seconds + cell + step)]
                bits &= marks[u(thirds + cell + 2 * step)]
                if bits:
                    ending = compare(patterns, first, stop, bits, work.frame, cell, step, endings)
                    work.moves[u(8 * cell + direction)] = ending
                    work.hits[u(count)] = 8 * cell + direction
                    count += ending != NONE
    return count


@helper
def note_starts(patterns: Patterns, first: int, stop: int, table: U32, on: int) -> tuple[int, int]:
    """Fill the table in, or clear it. Gives the patterns with no second letter, and no third."""
    ended_second = ended_third = 0
    for pattern in range(first, stop):
        bit, length = 1 << (pattern - first) % BITS, patterns.length[u(pattern)]
        ended_second, ended_third = (
            ended_second | bit * (length < 2),
            ended_third | bit * (length < 3),
        )
        for place in range(min(length, PLACES)):
            at = u(PLACES * patterns.letters[u(patterns.start[u(pattern)] + place)] + place)
            table[at] = (table[at] | bit) * on
    return ended_second, ended_third


@helper
def compare(
    patterns: Patterns,
    first: int,
    stop: int,
    bits: int,
    frame: U32,
    cell: int,
    step: int,
    endings: U32,
) -> int:
    """Link the endings of the patterns that start here, longest first, and return the first.

    Those that follow one are its prefixes, so it gets the same link wherever it is found.
    """
    endings[NONE + NEXT], left = NONE, bits + (bits << BITS)
    while left:
        pattern, left = first + lowest_bit(left), left & left - 1
        if pattern >= stop:
            break
        start, length = patterns.start[u(pattern)], patterns.length[u(pattern)]
        if not are_same(patterns.letters, start, frame, cell, step, length):
            continue
        before, ending = NONE, FIELDS * (pattern - first + 1)
        after = wide(endings[NONE + NEXT])
        while after != NONE and endings[u(after + LENGTH)] > length:
            before, after = after, wide(endings[u(after + NEXT)])
        endings[u(ending + WORD)], endings[u(ending + LENGTH)] = patterns.word[u(pattern)], length
        endings[u(ending + DIRECTIONS)] = patterns.directions[u(pattern)]
        endings[u(ending + NEXT)], endings[u(before + NEXT)] = after, ending
    return endings[NONE + NEXT]
