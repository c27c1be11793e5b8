"""Counts the words that bend in grids of up to 64 cells, where a set of cells is one number.

It walks all paths of one length before any longer one, and has no branch that depends on the
letters: each step stores all that it might need to, and moves the end of a list on by 0 or 1. That
is several times as quick as `paths`, but it finds no paths, and leaves to `paths` a grid that is
too large or has too many.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, lowest_bit, prefetch, rarely, u, wide
from ...model.arrays import I32, I64, U8
from ...model.puzzles import Grids
from ..steps import steps_of
from ..words.trie import CLASS, ENDS_WORD, RARE, Lettering, Trie, child_after, child_of
from .tally import FIELDS, MATCHES, PUZZLES, Holders, ListTally, Tally, add_to_lists

AT_ONCE = 1000  # so that Ctrl-C is heard
_CELLS = 64
_MOST_STEPS = 1 << 18
# An item of a queue: a node or its link, the cells that are still free, and those to try next.
_NODE, _FREE, _TO_TRY, _ITEM = range(4)
_LAST, _GRIDS, _COUNTS = range(3)  # of a node: 1 + the last grid that had it, and how many did
# The classes are taken a byte at a time. A table for each gives the cells of any subset.
_SETS, _SET_BITS = 4, 8
_SUBSETS, _CLASSES = 1 << _SET_BITS, (2 << RARE) - 1
# The parts of `Board.tables`. One array takes fewer registers than several.
_NEAR, _CODED = _SETS * _SUBSETS, _SETS * _SUBSETS + _CELLS
_BEFORE, _OF_CLASS = _CODED + _CELLS, _CODED + 2 * _CELLS
# Its queues: the paths that can go on, and the same each with one more cell. They are half a page
# out of step, or the processor would take a store to one for a store to the other.
_PATHS = _OF_CLASS + CLASS + 1
_STEPS = _PATHS + _ITEM * _MOST_STEPS + 256


class Board(NamedTuple):
    """Room for one grid after another. It can be used again."""

    tables: I64
    hits: I32  # the nodes at which a word ended, with repeats
    counts: I32
    found: I32  # the nodes with a count


def new_board(trie: Trie) -> Board:
    """A step adds at most one item to each queue, and one hit."""
    hits, counts = (
        np.empty(_MOST_STEPS + 2, np.int32),
        np.zeros(_COUNTS * len(trie.links), np.int32),
    )
    tables = np.zeros(2 * _STEPS, np.int64)
    return Board(tables, hits, counts, np.empty(len(trie.links), np.int32))


@kernel
def count_boards(
    trie: Trie,
    lettering: Lettering,
    grids: Grids,
    allowed: int,
    words: I32,
    board: Board,
    tally: Tally,
    holders: Holders,
    lists: ListTally,
    is_left: U8,
    first: int,
    found: int,
) -> int:
    """Into empty tallies, for one list whose patterns spell `words` and are all unlike.

    A call takes AT_ONCE grids from `first`, and gives `found` for the next.
    """
    rows, cols, stop = 0, 0, min(first + AT_ONCE, len(grids.rows))
    for grid in range(first, stop):
        hits, size = -1, grids.rows[grid] * grids.cols[grid]
        if size <= _CELLS:
            if grids.rows[grid] != rows or grids.cols[grid] != cols:
                rows, cols = grids.rows[grid], grids.cols[grid]
                _find_neighbours(board.tables, rows, cols, allowed)
            _fill_tables(board.tables, lettering, grids, grids.bounds[grid], size)
            hits = _walk(trie, lettering, board)
        is_left[grid] = hits < 0
        found, tally.words[grid] = _count_hits(board, hits, grid, found)
        tally.matches[grid] = tally.words[grid]
        for hit in range(tally.words[grid] * (len(holders.bounds) > 0)):
            add_to_lists(words[u(trie.ends[u(board.hits[hit])])], grid, 1, holders, lists)
    if stop < len(grids.rows):
        return found
    for place in range(found):
        node = board.found[place]
        word, at = words[u(trie.ends[u(node)])], _COUNTS * node
        tally.found[place + 1] = word
        tally.by_word[u(FIELDS * word + MATCHES)] = board.counts[u(at + _GRIDS)]
        tally.by_word[u(FIELDS * word + PUZZLES)] = board.counts[u(at + _GRIDS)]
        board.counts[u(at + _LAST)] = board.counts[u(at + _GRIDS)] = 0
    tally.found[0] = found
    return found


@helper
def _find_neighbours(tables: I64, rows: int, cols: int, allowed: int) -> None:
    for cell in range(rows * cols):
        near = 0
        for direction in range(8):
            down, across = steps_of(direction)
            row, col = cell // cols + down, cell % cols + across
            if allowed >> direction & 1 and 0 <= row < rows and 0 <= col < cols:
                near |= _bit(row * cols + col)
        tables[_NEAR + cell] = near


@helper
def _bit(place: int) -> int:
    """Bit 63 is the sign, also where a kernel runs as Python."""
    return -(-1 << place) if place < _CELLS - 1 else -1 << place


@helper
def _fill_tables(tables: I64, lettering: Lettering, grids: Grids, start: int, size: int) -> None:
    for each in range(_SETS * _SET_BITS):
        tables[_OF_CLASS + each] = 0
    for cell in range(size):
        coded = wide(lettering.cells[grids.cells[u(start + cell)]])
        tables[u(_CODED + cell)] = coded
        tables[u(_BEFORE + cell)] = -1 if coded > CLASS else (1 << coded) - 1
        tables[u(_OF_CLASS + (coded & CLASS))] |= _bit(cell)
    for each in range(_SETS):
        for bit in range(min(_SET_BITS, RARE + 1 - each * _SET_BITS)):
            cells = tables[_OF_CLASS + each * _SET_BITS + bit]
            for subset in range(1 << bit):
                at = each * _SUBSETS + subset
                tables[u(at + (1 << bit))] = tables[u(at)] | cells


@helper
def _cells_for(tables: I64, link: int) -> int:
    """Those whose class a link has."""
    cells = 0
    for each in range(_SETS):
        cells |= tables[u(each * _SUBSETS + ((link & _CLASSES) >> each * _SET_BITS & _SUBSETS - 1))]
    return cells


@helper
def _walk(trie: Trie, lettering: Lettering, board: Board) -> int:
    """Gives the number of hits, or -1 past the limit on steps.

    One loop finds the nodes and another reads them, so that no step waits for the one before.
    """
    tables, hits, limit = board.tables, 0, _PATHS + _ITEM * _MOST_STEPS
    tail = _add_path(tables, _PATHS, trie.links[0], -1, _cells_for(tables, trie.links[0]))
    while tail > _PATHS:
        if 8 * (tail - _PATHS) > limit - _PATHS:  # A path has at most eight steps, but the first.
            return -1
        at = _PATHS
        while at < tail:
            link, free, to_try = tables[u(at)], tables[u(at + _FREE)], tables[u(at + _TO_TRY)]
            cell, others = lowest_bit(to_try), to_try & to_try - 1
            tail = _add_path(tables, tail, link, free, others)
            free ^= to_try ^ others
            before = tables[u(_BEFORE + cell)]
            if rarely(before < 0):
                child = child_of(trie, lettering, link, tables[u(_CODED + cell)])
            else:
                child = child_after(trie, link, before)
            _add_path(tables, at + _STEPS - _PATHS, child, free, free & tables[u(_NEAR + cell)])
            prefetch(trie.links, child)
            at += _ITEM
        stop, limit = at + _STEPS - _PATHS, limit - (at - _PATHS)
        at, tail = _STEPS, _PATHS
        while at < stop:
            board.hits[u(hits)] = child = tables[u(at)]
            link = trie.links[u(child)]
            hits += link >> ENDS_WORD & 1
            to_try = _cells_for(tables, link) & tables[u(at + _TO_TRY)]
            tail = _add_path(tables, tail, link, tables[u(at + _FREE)], to_try)
            at += _ITEM
    return hits


@helper
def _add_path(tables: I64, tail: int, node: int, free: int, to_try: int) -> int:
    """Gives the queue's new tail, which passes the item only if it has cells to try."""
    tables[u(tail + _NODE)], tables[u(tail + _FREE)], tables[u(tail + _TO_TRY)] = node, free, to_try
    return tail + _ITEM * (to_try != 0)


@helper
def _count_hits(board: Board, hits: int, grid: int, found: int) -> tuple[int, int]:
    """(the nodes with a count, the distinct hits). It leaves those in place of the hits."""
    for hit in range(hits):
        prefetch(board.counts, _COUNTS * board.hits[hit])
    distinct = 0
    for hit in range(hits):
        node = board.hits[hit]
        last, grids = (
            board.counts[u(_COUNTS * node + _LAST)],
            board.counts[u(_COUNTS * node + _GRIDS)],
        )
        board.found[u(found)] = board.hits[u(distinct)] = node
        found += last == 0
        distinct += last != grid + 1
        board.counts[u(_COUNTS * node + _LAST)] = grid + 1
        board.counts[u(_COUNTS * node + _GRIDS)] = grids + (last != grid + 1)
    return found, distinct
