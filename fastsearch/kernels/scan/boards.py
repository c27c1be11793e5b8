"""Counts the words that bend in grids of up to 64 cells, where a set of cells is one number.

It walks all paths of one length before any longer one, and has no branch that depends on the
letters: each step stores all that it might need to, and moves the end of a list on by 0 or 1. That
is several times as quick as `paths`, but it finds no paths, and leaves to `paths` a grid that is
too large or has too many.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, lowest_bit, prefetch, u, wide
from ...model.arrays import I32, I64, U8
from ...model.puzzles import Grids
from ..steps import steps_of
from ..words.trie import CLASS, ENDS_WORD, Lettering, Trie, child_of
from .tally import FIELDS, MATCHES, PUZZLES, Holders, ListTally, Tally, add_to_lists

_CELLS = 64
_MOST_STEPS = 1 << 17
# An item of a queue: a node or its link, the cells that are still free, and those to try next.
_NODE, _FREE, _TO_TRY, _ITEM = range(4)
_LAST, _GRIDS, _COUNTS = range(3)  # of a node: 1 + the last grid that had it, and how many did
# The classes are taken in four sets of seven. A table for each gives the cells of any subset.
_SETS, _SET_BITS = 4, 7
_SUBSETS = 1 << _SET_BITS
# The parts of `Board.tables`. One array takes fewer registers than several.
_NEAR, _CODED = _SETS * _SUBSETS, _SETS * _SUBSETS + _CELLS
_OF_CLASS = _CODED + _CELLS


class Board(NamedTuple):
    """Room for one grid after another. It can be used again."""

    tables: I64
    links: I64  # a queue of the paths that can go on
    steps: I64  # a queue of those paths, each with one more cell
    hits: I32  # the nodes at which a word ended, with repeats
    counts: I32
    found: I32  # the nodes with a count


def new_board(trie: Trie) -> Board:
    """A step adds at most one item to each queue, and one hit."""
    links, steps = np.empty((2, _ITEM * (_MOST_STEPS + 2)), np.int64)
    hits, counts = (
        np.empty(_MOST_STEPS + 2, np.int32),
        np.zeros(_COUNTS * len(trie.links), np.int32),
    )
    tables = np.zeros(_OF_CLASS + CLASS, np.int64)
    return Board(tables, links, steps, hits, counts, np.empty(len(trie.links), np.int32))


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
) -> int:
    """Into empty tallies, for one list whose patterns spell `words` and are all unlike.

    Gives how many grids it left.
    """
    rows = cols = left = found = 0
    for grid in range(len(grids.rows)):
        hits, size = -1, grids.rows[grid] * grids.cols[grid]
        if size <= _CELLS:
            if grids.rows[grid] != rows or grids.cols[grid] != cols:
                rows, cols = grids.rows[grid], grids.cols[grid]
                _find_neighbours(board.tables, rows, cols, allowed)
            _fill_tables(board.tables, lettering, grids, grids.bounds[grid], size)
            hits = _walk(trie, lettering, board)
        is_left[grid] = hits < 0
        left += hits < 0
        found, tally.words[grid] = _count_hits(board, hits, grid, found)
        tally.matches[grid] = tally.words[grid]
        for hit in range(tally.words[grid] * (len(holders.bounds) > 0)):
            add_to_lists(words[u(trie.ends[u(board.hits[hit])])], grid, 1, holders, lists)
    for place in range(found):
        node = board.found[place]
        word, at = words[u(trie.ends[u(node)])], _COUNTS * node
        tally.found[place + 1] = word
        tally.by_word[u(FIELDS * word + MATCHES)] = board.counts[u(at + _GRIDS)]
        tally.by_word[u(FIELDS * word + PUZZLES)] = board.counts[u(at + _GRIDS)]
        board.counts[u(at + _LAST)] = board.counts[u(at + _GRIDS)] = 0
    tally.found[0] = found
    return left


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
        tables[u(_OF_CLASS + (coded & CLASS))] |= _bit(cell)
    for each in range(_SETS):
        for bit in range(_SET_BITS):
            cells = tables[_OF_CLASS + each * _SET_BITS + bit]
            for subset in range(1 << bit):
                at = each * _SUBSETS + subset
                tables[u(at + (1 << bit))] = tables[u(at)] | cells


@helper
def _cells_for(tables: I64, link: int) -> int:
    """Those whose class a link has."""
    cells = 0
    for each in range(_SETS):
        cells |= tables[u(each * _SUBSETS + (link >> each * _SET_BITS & _SUBSETS - 1))]
    return cells


@helper
def _walk(trie: Trie, lettering: Lettering, board: Board) -> int:
    """Gives the number of hits, or -1 past the limit on steps.

    One loop finds the nodes and another reads them, so that no step waits for the one before.
    """
    tables, links, steps = board.tables, board.links, board.steps
    links[_NODE], links[_FREE] = trie.links[0], -1
    links[_TO_TRY] = _cells_for(tables, trie.links[0])
    tail, hits, room = _ITEM * (links[_TO_TRY] != 0), 0, _ITEM * _MOST_STEPS
    while tail:
        head = 0
        while head < tail:
            if tail > room:
                return -1
            link, free, to_try = links[u(head)], links[u(head + _FREE)], links[u(head + _TO_TRY)]
            cell, others = lowest_bit(to_try), to_try & to_try - 1
            links[u(tail)], links[u(tail + _FREE)], links[u(tail + _TO_TRY)] = link, free, others
            tail += _ITEM * (others != 0)
            child = child_of(trie, lettering, link, tables[u(_CODED + cell)])
            prefetch(trie.links, child)
            free ^= to_try ^ others
            steps[u(head)], steps[u(head + _FREE)] = child, free
            steps[u(head + _TO_TRY)] = free & tables[u(_NEAR + cell)]
            head += _ITEM
        tail, room = 0, room - head
        for at in range(0, head, _ITEM):
            child = steps[u(at)]
            link = trie.links[u(child)]
            to_try = _cells_for(tables, link) & steps[u(at + _TO_TRY)]
            links[u(tail)], links[u(tail + _FREE)] = link, steps[u(at + _FREE)]
            links[u(tail + _TO_TRY)] = to_try
            tail += _ITEM * (to_try != 0)
            board.hits[u(hits)] = child
            hits += link >> ENDS_WORD & 1
    return hits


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
