"""Walks the automaton along every line of each grid, and lists the matches in order.

A grid is copied into a frame of cells in the root state, so that a direction is a constant
stride and edges need no branch. The automaton holds the patterns reversed and is walked against
each direction, so the state at a cell lists the patterns that *start* there.
"""

from typing import Any

import numpy as np

from ...aot import append_odd, helper, kernel, prefetch, rarely, u, wide
from ...model.arrays import U32
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from ..steps import steps_of
from ..words.automaton import (
    DIRECTIONS,
    LENGTH,
    NEXT,
    NONE,
    WORD,
    Automaton,
    Sorting,
    build_bank,
    step,
)
from ..words.tails import LETTER_BITS, STEM, Tails, list_tails, longest_of
from .sieve import sieve, suits_sieve
from .workspace import GRID, HIT, HITS, Workspace, frame_grid

# Rows walked side by side for E and W, to keep that many lookups in flight.
STRIP = 16
# How early their data is fetched. That of a large grid does not stay in the cache.
HITS_AHEAD, COLUMNS_AHEAD = 16, 4


@kernel
def scan(
    automaton: Automaton,
    sorting: Sorting,
    patterns: Patterns,
    tails: Tails,
    tile: Tile,
    work: Workspace,
    out: Matches,
) -> int:
    """Write the matches of a tile, and count them.

    Stops when `out` is full; the next call goes on from there. Where the grids have banks, it
    builds each one's automaton in turn, or does without for a small one.
    """
    grids, cursor, size, has_banks = tile.grids, work.cursor, 0, len(patterns.banks) > 0
    while True:
        if cursor[HIT] == cursor[HITS]:
            cursor[GRID] += 1
            grid = cursor[GRID]
            if grid == len(grids.rows):
                return size
            rows, cols, first, stop = grids.rows[grid], grids.cols[grid], 0, 0
            frame_grid(work.frame, grids, tile.codes, grids.bounds[grid], rows, cols)
            if has_banks:
                bank = tile.puzzle + grid
                first, stop = patterns.banks[bank], patterns.banks[bank + 1]
            if has_banks and suits_sieve(stop - first, rows, cols):
                hits = sieve(patterns, first, stop, tile, grid, work, automaton.endings)
            else:
                if has_banks:
                    build_bank(automaton, sorting, patterns, first, stop)
                # Further into the margins, no letter bears on a state inside them.
                top = max(tile.top - automaton.depth, 0)
                bottom = min(rows - tile.bottom + automaton.depth, rows)
                root_frame(work, top, bottom, cols)
                walk(automaton, work, tile, top, bottom, rows, cols)
                hits = gather_hits(automaton, work, tile, rows, cols)
            cursor[HIT], cursor[HITS] = 0, hits
        size = list_matches(automaton, patterns, tails, work, tile, out, size)
        if cursor[HIT] < cursor[HITS]:
            return size


@helper
def root_frame(work: Workspace, top: int, bottom: int, cols: int) -> None:
    """Put the cells round these rows in the root state."""
    pitch = cols + 1
    for row in range(top + 1, bottom + 1):
        for direction in range(8):
            work.moves[u(8 * row * pitch + direction)] = 0
    for row in top, bottom + 1:
        for i in range(8 * row * pitch, 8 * ((row + 1) * pitch + 1)):
            work.moves[u(i)] = 0


@helper
def walk(
    automaton: Automaton, work: Workspace, tile: Tile, start: int, stop: int, rows: int, cols: int
) -> None:
    """Fill `moves` for some rows, in waves that take all eight directions a step on.

    The lookups of one wave are independent, and each fetches what the next wave will need. The
    wider the wave, the more of the memory's latency is hidden. No walk goes on into a margin.
    """
    frame, moves, pitch = work.frame, work.moves, cols + 1
    for top in range(start, stop, STRIP):
        height = min(STRIP, stop - top)
        for wave in range(height):
            rising = stop + start - top - wave
            first = rising * pitch + 1
            for cell in range(first, first + cols * (rising > tile.top)):
                letter, ahead, behind = frame[u(cell)], cell + pitch, cell - pitch
                advance(automaton, moves, cell, 1, ahead + 1, letter, frame[u(behind - 1)])  # SE
                advance(automaton, moves, cell, 2, ahead, letter, frame[u(behind)])  # S
                advance(automaton, moves, cell, 3, ahead - 1, letter, frame[u(behind + 1)])  # SW
            first = (top + wave + 1) * pitch + 1
            for cell in range(first, first + cols * (top + wave < rows - tile.bottom)):
                letter, ahead, behind = frame[u(cell)], cell - pitch, cell + pitch
                advance(automaton, moves, cell, 5, ahead - 1, letter, frame[u(behind + 1)])  # NW
                advance(automaton, moves, cell, 6, ahead, letter, frame[u(behind)])  # N
                advance(automaton, moves, cell, 7, ahead + 1, letter, frame[u(behind - 1)])  # NE
            for col in range(wave * cols // height + 1, (wave + 1) * cols // height + 1):
                for row in range(max(top, tile.top) + 1, min(top + height, rows - tile.bottom) + 1):
                    east, west = row * pitch + pitch - col, row * pitch + col
                    prefetch(moves, 8 * (east - COLUMNS_AHEAD))
                    prefetch(moves, 8 * (west + COLUMNS_AHEAD))
                    advance(automaton, moves, east, 0, east + 1, frame[u(east)], frame[u(east - 1)])
                    advance(automaton, moves, west, 4, west - 1, frame[u(west)], frame[u(west + 1)])


@helper
def advance(
    automaton: Automaton, moves: U32, cell: int, direction: int, ahead: int, letter: int, then: int
) -> None:
    """Step from the cell ahead onto `cell`, and fetch what the next step, with `then`, needs."""
    move = step(automaton, moves[u(8 * ahead + direction)], letter)
    moves[u(8 * cell + direction)] = move
    prefetch(automaton.table, move + then)


@helper
def gather_hits(automaton: Automaton, work: Workspace, tile: Tile, rows: int, cols: int) -> int:
    """List the hits inside the margins, and put each one's first ending in place of its move."""
    count, pitch = 0, cols + 1
    for row in range(tile.top + 1, rows - tile.bottom + 1):
        for cell in range(row * pitch + tile.left + 1, (row + 1) * pitch - tile.right):
            count = append_odd(work.moves, 8 * cell, work.hits, count)
    for hit in range(count):
        i = work.hits[u(hit)]
        work.moves[i] = automaton.table[u(work.moves[i] - 1)]
        prefetch(automaton.endings, work.moves[i])
    return count


@helper
def list_matches(
    automaton: Automaton,
    patterns: Patterns,
    tails: Tails,
    work: Workspace,
    tile: Tile,
    out: Matches,
    size: int,
) -> int:
    """Expand hits into `out` from `size` on, as far as whole hits fit. Returns the new size."""
    grid, last, endings = work.cursor[GRID], work.cursor[HITS] - 1, automaton.endings
    pitch = tile.grids.cols[grid] + 1
    first_row, first_col = tile.row - tile.top - 1, tile.col - tile.left - 1
    for hit in range(work.cursor[HIT], work.cursor[HITS]):
        prefetch(endings, work.moves[work.hits[u(min(hit + HITS_AHEAD, last))]])
        index = wide(work.hits[u(hit)])
        cell, direction, begin = index >> 3, index & 7, size
        row: Any = np.int64(np.uint32(cell) // np.uint32(pitch))  # 64 bits would be slower.
        place = tile.puzzle + grid, first_row + row, first_col + cell - row * pitch, direction
        ending = wide(work.moves[u(index)])
        while ending != NONE:
            if size == len(out.word_index):
                work.cursor[HIT] = hit
                return begin
            word, directions = (
                wide(endings[u(ending + WORD)]),
                wide(endings[u(ending + DIRECTIONS)]),
            )
            put_place(out, size, place)
            out.word_index[u(size)], out.length[u(size)] = word & ~STEM, endings[u(ending + LENGTH)]
            ending = wide(endings[u(ending + NEXT)])
            if not rarely(word >= STEM):
                size += directions >> direction & 1
                continue
            down, across = steps_of(out.direction_index[u(size)])  # So it is not done for all hits.
            step = down * pitch + across
            if word >> wide(work.frame[u(cell + tails.stem * step)]) % LETTER_BITS & 1:
                line = work.frame, cell, step, direction
                before, size = size, list_tails(patterns, tails, line, longest_of(word), out, size)
                if size < 0:
                    work.cursor[HIT] = hit
                    return begin
                for at in range(before, size):
                    put_place(out, at, place)
                turn_round(out, before, size)
        turn_round(out, begin, size)  # The endings run longest first.
    work.cursor[HIT] = work.cursor[HITS]
    return size


@helper
def put_place(out: Matches, at: int, place: tuple[int, int, int, int]) -> None:
    out.puzzle_index[u(at)], out.row[u(at)], out.col[u(at)], out.direction_index[u(at)] = place


@helper
def turn_round(out: Matches, start: int, stop: int) -> None:
    """Reverse some matches that have one place."""
    for i in range((stop - start) >> 1):
        a, b = u(start + i), u(stop - 1 - i)
        out.word_index[a], out.word_index[b] = out.word_index[b], out.word_index[a]
        out.length[a], out.length[b] = out.length[b], out.length[a]
