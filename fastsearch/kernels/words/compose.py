"""Chooses words for puzzles, lays them in grids, and fills the rest."""

from math import gcd
from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, u, wide
from ...model.arrays import I32, I64, U8, U32
from ..steps import step_round, steps_of

# The fields of a puzzle's state. Its effort is the lines tried, a measure of time that is the same
# on every machine.
RANDOM, FAILURES, EFFORT, STATE = range(4)
# What one puzzle may take before the request is called impossible.
MOST_LAYOUTS, _MOST_EFFORT = 3000, 100_000_000
_DENSITY = 0.6  # the share of the cells that words drawn from a long list aim to fill
_DRAWS = 200
_QUICK_TRIES = 12
_LOOSE_LAYOUTS = 3  # After so many failures, each word crosses as many letters as it can.
_MASK = (1 << 62) - 1


class Stock(NamedTuple):
    """The words to choose from, shortest first."""

    points: U32  # word i is points[bounds[i]:bounds[i + 1]], as the grid spells it
    codes: U32  # the same, folded
    bounds: I64
    up_to: I64  # for each length, how many words are no longer
    filler: U32


class Design(NamedTuple):
    rows: int
    cols: int
    directions: I64
    wrap: int
    words: int  # in a puzzle


class Boards(NamedTuple):
    """Puzzles while they are being made."""

    cells: U32
    is_fixed: U8  # for each cell, whether a word lies in it
    chosen: I32
    states: I64
    uses: I64  # scratch: of each direction, and then a key by which to order each


def new_boards(design: Design, seeds: I64) -> Boards:
    size, states = len(seeds) * design.rows * design.cols, np.zeros(STATE * len(seeds), np.int64)
    states[RANDOM::STATE] = seeds & _MASK
    chosen = np.empty(len(seeds) * design.words, np.int32)
    return Boards(
        np.empty(size, np.uint32), np.empty(size, np.uint8), chosen, states, np.empty(16, np.int64)
    )


@kernel
def lay_out(stock: Stock, design: Design, boards: Boards, which: I64) -> int:
    """Make these puzzles anew. Gives one that cannot be made, or -1."""
    size = design.rows * design.cols
    for board in which:
        state = STATE * board
        while True:
            failures = boards.states[state + FAILURES]
            if failures >= MOST_LAYOUTS or boards.states[state + EFFORT] >= _MOST_EFFORT:
                return board
            for cell in range(board * size, (board + 1) * size):
                boards.is_fixed[u(cell)] = 0
            _choose(stock, design, boards, board, failures)
            if _lay(stock, design, boards, board, failures >= _LOOSE_LAYOUTS):
                break
            boards.states[state + FAILURES] += 1
        for cell in range(board * size, (board + 1) * size):
            letter = stock.filler[u(_below(boards, board, len(stock.filler)))]
            boards.cells[u(cell)] = boards.cells[u(cell)] if boards.is_fixed[u(cell)] else letter
    return -1


@kernel
def redraw(stock: Stock, boards: Boards, size: int, cells: I64, bounds: I64, are_done: U8) -> int:
    """In each run of cells that has a filler letter, draw one of those again."""
    for run in range(len(are_done)):
        chosen = free = 0
        for cell in cells[bounds[run] : bounds[run + 1]]:
            if not boards.is_fixed[u(cell)]:
                free += 1
                chosen = cell if _below(boards, cell // size, free) == 0 else chosen
        if free:
            letter = _below(boards, chosen // size, len(stock.filler))
            boards.cells[u(chosen)] = stock.filler[u(letter)]
        are_done[run] = free > 0
    return 0


@helper
def _below(boards: Boards, board: int, limit: int) -> int:
    """The high bits of a linear congruential generator, with Knuth's multiplier."""
    at = u(STATE * board + RANDOM)
    boards.states[at] = state = boards.states[at] * 6364136223846793005 + 1 & _MASK
    return (state >> 31) * limit >> 31


@helper
def _length(stock: Stock, word: int) -> int:
    return stock.bounds[u(word + 1)] - stock.bounds[u(word)]


@helper
def _choose(stock: Stock, design: Design, boards: Boards, board: int, failures: int) -> None:
    """Longest first. Each further attempt takes shorter words."""
    first, count, total = board * design.words, 0, len(stock.bounds) - 1
    room = 1.3 * design.rows * design.cols * _DENSITY / design.words
    for _ in range(failures):
        room *= 0.9
    stop = min(total, max(stock.up_to[min(int(room), len(stock.up_to) - 1)], 2 * design.words))
    draws, shortest = _DRAWS + 2 * design.words, min(total, 20 * design.words)
    # At random, then the shortest, and last the shortest again whatever they overlap.
    for turn in range(0 if total > design.words else draws + shortest, draws + 2 * shortest):
        word = _below(boards, board, stop) if turn < draws else (turn - draws) % shortest
        for other in boards.chosen[first : first + count]:
            # A word within another, or the reverse of one, is a fault waiting to happen.
            if word == other or (
                turn < draws + shortest and _is_within(stock, min(word, other), max(word, other))
            ):
                break
        else:
            at, count = first + count, count + 1
            while at > first and boards.chosen[u(at - 1)] < word:
                boards.chosen[u(at)] = boards.chosen[u(at - 1)]
                at -= 1
            boards.chosen[u(at)] = word
            if count == design.words:
                return


@helper
def _is_within(stock: Stock, word: int, other: int) -> bool:
    """Forwards or backwards."""
    first, length = stock.bounds[u(word)], _length(stock, word)
    for start in range(stock.bounds[u(other)], stock.bounds[u(other + 1)] - length + 1):
        forwards = backwards = True
        for at in range(length):
            code = stock.codes[u(first + at)]
            forwards &= code == stock.codes[u(start + at)]
            backwards &= code == stock.codes[u(start + length - 1 - at)]
            if not (forwards | backwards):
                break
        if forwards | backwards:
            return True
    return False


@helper
def _lay(stock: Stock, design: Design, boards: Boards, board: int, is_tight: bool) -> bool:
    first, ways = board * design.words, len(design.directions)
    for way in range(ways):
        boards.uses[way] = 0
    for at in range(first, first + design.words):
        word, is_laid = wide(boards.chosen[u(at)]), False
        for other in boards.chosen[first:at]:  # A second `its` beside `it's` would be a duplicate.
            is_laid |= _length(stock, other) == _length(stock, word) and _is_within(
                stock, word, other
            )
        if is_laid:
            continue
        place = -1 if is_tight else _any_place(stock, design, boards, board, word)
        place = place if place >= 0 else _best_place(stock, design, boards, board, word)
        if place < 0:
            return False
        row, col, way = place // ways // design.cols, place // ways % design.cols, place % ways
        down, across = steps_of(design.directions[way])
        boards.uses[way] += 1
        for letter in stock.points[stock.bounds[u(word)] : stock.bounds[u(word + 1)]]:
            cell = u((board * design.rows + row) * design.cols + col)
            boards.cells[cell], boards.is_fixed[cell] = letter, 1
            row, col = step_round(row, down, design.rows), step_round(col, across, design.cols)
    return True


@helper
def _starts(design: Design, way: int, length: int) -> tuple[int, int, int, int]:
    """Where a word may start: the first row, how many rows, and the same for columns."""
    (down, across), last = steps_of(design.directions[way]), (length - 1) * (1 - design.wrap)
    rows, cols = design.rows if down else 1, design.cols if across else 1
    if design.wrap and length > rows * cols // gcd(rows, cols):
        return 0, 0, 0, 0
    height, width = design.rows - last * (down != 0), design.cols - last * (across != 0)
    return last * (down < 0), max(height, 0), last * (across < 0), max(width, 0)


@helper
def _any_place(stock: Stock, design: Design, boards: Boards, board: int, word: int) -> int:
    """The least used direction is tried first, or the words would mostly lie side by side."""
    ways = len(design.directions)
    for way in range(ways):
        boards.uses[8 + way] = boards.uses[way] << 20 | _below(boards, board, 1 << 20)
    for _ in range(ways):
        way = 0
        for other in range(ways):
            way = other if boards.uses[8 + other] < boards.uses[8 + way] else way
        boards.uses[8 + way] = _MASK
        top, height, left, width = _starts(design, way, _length(stock, word))
        for _ in range(_QUICK_TRIES if height and width else 0):
            row, col = top + _below(boards, board, height), left + _below(boards, board, width)
            if _crossings(stock, design, boards, board, word, row, col, way) >= 0:
                return (row * design.cols + col) * ways + way
    return -1


@helper
def _best_place(stock: Stock, design: Design, boards: Boards, board: int, word: int) -> int:
    """One at random of those with the most crossings."""
    best, most, ties, ways = -1, 0, 0, len(design.directions)
    for way in range(ways):
        top, height, left, width = _starts(design, way, _length(stock, word))
        for row in range(top, top + height):
            for col in range(left, left + width):
                count = _crossings(stock, design, boards, board, word, row, col, way)
                if count >= most:
                    most, ties = count, ties + 1 if count == most else 1
                    if _below(boards, board, ties) == 0:
                        best = (row * design.cols + col) * ways + way
    return best


@helper
def _crossings(
    stock: Stock,
    design: Design,
    boards: Boards,
    board: int,
    word: int,
    top: int,
    left: int,
    way: int,
) -> int:
    """The letters that are there already; -1 on a clash, or if it would hide in other words."""
    (down, across), count, row, col = steps_of(design.directions[way]), 0, top, left
    boards.states[u(STATE * board + EFFORT)] += 1
    for letter in stock.points[stock.bounds[u(word)] : stock.bounds[u(word + 1)]]:
        cell = u((board * design.rows + row) * design.cols + col)
        if boards.is_fixed[cell] and boards.cells[cell] != letter:
            return -1
        count += boards.is_fixed[cell]
        row, col = step_round(row, down, design.rows), step_round(col, across, design.cols)
    return count if count < _length(stock, word) else -1
