"""Counts the words that bend in grids of up to 64 cells, where a set of cells is one number.

It walks breadth first, and has no branch that depends on the letters: each step stores all that it
might need to, and moves each end of a list on by 0 or 1. That is several times as quick as `paths`,
but it finds no paths, and leaves to `paths` a grid that is too large or has too many.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, lowest_bit, u, wide
from ...model.arrays import I32, I64, U8
from ...model.puzzles import Grids
from ..steps import steps_of
from ..words.trie import CLASS, ENDS_WORD, Lettering, Trie, child_of
from .tally import FIELDS, LAST, MATCHES, PUZZLES, Holders, ListTally, Tally, add_to_lists

_CELLS = 64
_MOST_STEPS = 1 << 17
# An item of the queue: a node's link, the cells that are still free, and those left to try.
_LINK, _FREE, _TO_TRY, _ITEM = range(4)
# The classes are taken in four sets of seven. A table for each gives the cells of any subset.
_SETS, _SET_BITS = 4, 7
_SUBSETS = 1 << _SET_BITS
# The parts of `Board.tables`. One array takes fewer registers than several.
_NEAR, _CODED = _SETS * _SUBSETS, _SETS * _SUBSETS + _CELLS
_OF_CLASS = _CODED + _CELLS


class Board(NamedTuple):
    tables: I64
    queue: I64
    hits: I32  # the nodes at which a word ended, with repeats


def new_board() -> Board:
    """A step adds at most two items and one hit."""
    queue, hits = np.empty(_ITEM * (_MOST_STEPS + 2), np.int64), np.empty(_MOST_STEPS + 1, np.int32)
    return Board(np.zeros(_OF_CLASS + CLASS, np.int64), queue, hits)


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
    """For one list, whose patterns spell `words` and are all unlike. Gives the grids left."""
    rows = cols = left = 0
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
        _count_hits(trie, words, board, hits, grid, tally)
        for hit in range(tally.words[grid] * (len(holders.bounds) > 0)):
            add_to_lists(board.hits[hit], grid, 1, holders, lists)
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
    """Gives the number of hits, or -1 if the queue fills."""
    tables, queue = board.tables, board.queue
    queue[_LINK], queue[_FREE] = trie.links[0], -1
    queue[_TO_TRY] = _cells_for(tables, trie.links[0])
    head, tail, hits = 0, _ITEM * (queue[_TO_TRY] != 0), 0
    while head < tail:
        if tail > _ITEM * _MOST_STEPS:
            return -1
        link, free, to_try = queue[u(head)], queue[u(head + _FREE)], queue[u(head + _TO_TRY)]
        head += _ITEM
        cell, others = lowest_bit(to_try), to_try & to_try - 1
        queue[u(tail)], queue[u(tail + _FREE)], queue[u(tail + _TO_TRY)] = link, free, others
        tail += _ITEM * (others != 0)
        child = child_of(trie, lettering, link, tables[u(_CODED + cell)])
        link, free = trie.links[u(child)], free ^ to_try ^ others
        to_try = _cells_for(tables, link) & tables[u(_NEAR + cell)] & free
        queue[u(tail)], queue[u(tail + _FREE)], queue[u(tail + _TO_TRY)] = link, free, to_try
        tail += _ITEM * (to_try != 0)
        board.hits[u(hits)] = child
        hits += link >> ENDS_WORD & 1
    return hits


@helper
def _count_hits(trie: Trie, words: I32, board: Board, hits: int, grid: int, tally: Tally) -> None:
    """It leaves the distinct words in place of the hits."""
    found, distinct = wide(tally.found[0]), 0
    for hit in range(hits):
        word = words[u(trie.ends[u(board.hits[hit])])]
        at = FIELDS * word
        is_first = tally.by_word[u(at + LAST)] != grid + 1
        tally.found[u(found + 1)] = board.hits[u(distinct)] = word
        found += tally.by_word[u(at + MATCHES)] == 0
        distinct += is_first
        tally.by_word[u(at + MATCHES)] += is_first
        tally.by_word[u(at + PUZZLES)] += is_first
        tally.by_word[u(at + LAST)] = grid + 1
    tally.found[0] = found
    tally.matches[grid] = tally.words[grid] = distinct
