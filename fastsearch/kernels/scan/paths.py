"""Finds the first path of each word that bends, in grids of any size.

It walks depth first, and takes cells in reading order. It leaves a node once every word below it is
found, so the work falls as a large grid yields its words.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, lowest_bit, u, wide
from ...model.arrays import I16, I32, I64, U8, U32
from ...model.errors import MAX_LETTERS, MAX_STEPS, STEPS_PER_CELL
from ...model.matches import FIRST_STEP
from ...model.patterns import Patterns
from ...model.puzzles import Grids
from ..steps import steps_of
from ..words.trie import CLASS, ENDS_WORD, Lettering, Trie, child_of
from .workspace import frame_grid

# What a walk keeps in `Trail.cursor` between calls. The matches before WHOLE are of whole grids.
GRID, CELL, CREDIT, SIZE, WHOLE, DIGITS, _CURSOR = range(7)
# What a call gives.
DONE, PAUSED, FULL, TOO_MANY = range(4)
_PAUSE_STEPS = 1 << 22  # so that Ctrl-C is heard
_READING_ORDER = 5, 6, 7, 4, 0, 3, 2, 1
# A level of the stack: a cell's place in the frame, what it held, its node, the ways on that are
# left to try, and the direction that led to it.
_PLACE, _HELD, _NODE, _WAYS, _STEP, _LEVEL = range(6)


class Walk(NamedTuple):
    """What is asked for."""

    grids: Grids
    lettering: Lettering
    is_wanted: U8  # for each grid
    ways: I64  # the allowed directions, in reading order of the cells that they lead to
    lone_direction: int  # of a path of one cell
    every_path: int
    batch: int  # A call ends after the grid that brings this many matches.


class Trail(NamedTuple):
    """Room for a walk and its matches. It can be used again once the walk is DONE."""

    cursor: I64
    stack: I64
    offsets: I64  # of the ways, in the frame
    taken: I32  # for each node, how many patterns at or below it are found
    is_found: U8  # for each node
    # The rest are for each match.
    grid: I32
    cell: I32
    pattern: I32
    node: I32
    length: I16
    direction: U8
    start: I64  # of its steps in `digits`
    digits: U8


def ways_of(directions: tuple[int, ...]) -> I64:
    return np.array([each for each in _READING_ORDER if each in directions], np.int64)


def new_trail(trie: Trie, patterns: Patterns, spare: int) -> Trail:
    """Room for all the words in one grid, after `spare` matches. What is not used costs nothing."""
    size, nodes = len(patterns.word) + spare, len(trie.links)
    digits = int(patterns.length.sum()) + spare * int(patterns.length.max(initial=0))
    grid, cell, pattern, node = np.empty((4, size), np.int32)
    return Trail(
        np.zeros(_CURSOR, np.int64),
        np.empty(_LEVEL * (MAX_LETTERS + 2), np.int64),
        np.empty(8, np.int64),
        np.zeros(nodes, np.int32),
        np.zeros(nodes, np.uint8),
        grid,
        cell,
        pattern,
        node,
        np.empty(size, np.int16),
        np.empty(size, np.uint8),
        np.empty(size, np.int64),
        np.empty(digits, np.uint8),
    )


@kernel
def find_paths(trie: Trie, has_banks: int, walk: Walk, frame: U32, trail: Trail) -> int:
    """Go on from the cursor. `frame` has room for the largest grid with a frame round it."""
    cursor, grids, steps = trail.cursor, walk.grids, 0
    while cursor[GRID] < len(grids.rows):
        grid = cursor[GRID]
        rows, cols = grids.rows[grid] * walk.is_wanted[grid], grids.cols[grid]
        if not cursor[CELL]:
            frame_grid(frame, grids, walk.lettering.cells, grids.bounds[grid], rows, cols)
            cursor[CREDIT] = MAX_STEPS
            for way in range(len(walk.ways)):
                down, across = steps_of(walk.ways[way])
                trail.offsets[way] = down * (cols + 1) + across
        while cursor[CELL] < rows * cols:
            if steps > _PAUSE_STEPS:
                return PAUSED
            credit = min(cursor[CREDIT] + STEPS_PER_CELL, MAX_STEPS)
            place = cursor[CELL] + cursor[CELL] // cols + cols + 2
            cursor[CREDIT] = _walk_from(trie, grid * has_banks, walk, frame, trail, place, credit)
            if cursor[CREDIT] < 0:
                return TOO_MANY
            steps += credit - cursor[CREDIT] + 1
            cursor[CELL] += 1
        _forget(trie, trail)
        cursor[GRID], cursor[CELL], cursor[WHOLE] = grid + 1, 0, cursor[SIZE]
        if cursor[SIZE] >= walk.batch:
            return FULL
    return DONE


@helper
def _walk_from(
    trie: Trie, root: int, walk: Walk, frame: U32, trail: Trail, place: int, credit: int
) -> int:
    """Gives the credit that is left, which is below 0 if it did not last."""
    stack, top, node, step = trail.stack, -_LEVEL, root, walk.lone_direction
    if not trie.links[u(root)] >> (wide(frame[u(place)]) & CLASS) & 1:
        return credit
    while credit >= 0:
        held = wide(frame[u(place)])
        node = child_of(trie, walk.lettering, trie.links[u(node)], held)
        credit -= 1
        if trail.taken[u(node)] < trie.sizes[u(node)]:
            link, ways, top = trie.links[u(node)], 0, top + _LEVEL
            frame[u(place)] = 0
            for way in range(len(walk.ways)):
                near = wide(frame[u(place + trail.offsets[way])])
                ways |= (link >> (near & CLASS) & 1) << way
            stack[u(top + _PLACE)], stack[u(top + _HELD)], stack[u(top + _NODE)] = place, held, node
            stack[u(top + _WAYS)], stack[u(top + _STEP)] = ways, step
            is_new = link >> ENDS_WORD & 1 and not trail.is_found[u(node)]
            if is_new and not _record(trie, walk, trail, top):
                return -1
        while top >= 0 and not stack[u(top + _WAYS)]:
            frame[u(stack[u(top + _PLACE)])] = stack[u(top + _HELD)]
            top -= _LEVEL
        if top < 0:
            break
        way = lowest_bit(stack[u(top + _WAYS)])
        stack[u(top + _WAYS)] ^= 1 << way
        place, step = stack[u(top + _PLACE)] + trail.offsets[u(way)], walk.ways[u(way)]
        node = stack[u(top + _NODE)]
    return credit


@helper
def _record(trie: Trie, walk: Walk, trail: Trail, top: int) -> bool:
    """The path on the stack, for each pattern that ends there. False if there is no room."""
    cursor, stack, node = trail.cursor, trail.stack, trail.stack[u(top + _NODE)]
    pattern, steps, count = wide(trie.ends[u(node)]), top // _LEVEL, 0
    while pattern >= 0:
        at, start = cursor[SIZE], cursor[DIGITS]
        if at == len(trail.grid) or start + steps > len(trail.digits):
            return False
        trail.grid[u(at)], trail.cell[u(at)] = cursor[GRID], cursor[CELL]
        trail.pattern[u(at)], trail.node[u(at)], trail.start[u(at)] = pattern, node, start
        trail.length[u(at)] = steps + 1
        trail.direction[u(at)] = stack[u(min(top, _LEVEL) + _STEP)]
        for step in range(steps):
            trail.digits[u(start + step)] = FIRST_STEP + stack[u(_LEVEL * (step + 1) + _STEP)]
        cursor[SIZE], cursor[DIGITS] = at + 1, start + steps
        pattern, count = wide(trie.twins[u(pattern)]), count + 1
    if not walk.every_path:
        trail.is_found[u(node)] = 1
        while node >= 0:
            trail.taken[u(node)] += count
            node = wide(trie.parents[u(node)])
    return True


@helper
def _forget(trie: Trie, trail: Trail) -> None:
    """What was found in one grid."""
    for at in range(trail.cursor[WHOLE], trail.cursor[SIZE]):
        node = wide(trail.node[u(at)])
        trail.is_found[u(node)] = 0
        while node >= 0 and trail.taken[u(node)]:
            trail.taken[u(node)] = 0
            node = wide(trie.parents[u(node)])


@kernel
def copy_paths(trail: Trail, order: I64, width: int, out: U8) -> int:
    """The steps of some matches, into rows of zeros."""
    for row in range(len(order)):
        at = u(order[row])
        for step in range(trail.length[at] - 1):
            out[u(row * width + step)] = trail.digits[u(trail.start[at] + step)]
    return 0
