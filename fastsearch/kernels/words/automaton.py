"""Builds the Aho-Corasick automaton of the reversed patterns, in flat arrays.

States are numbered breadth first, with the root at 0. The first `dense` of them, where a scan
spends nearly all its time, have a row in `table`. The rest keep only their children and a failure
link, so memory follows the number of letters and not the size of the alphabet.

A scan knows a state by its *move*: where its row starts, so that a step is `table[move + letter]`.
A move is odd if some pattern ends in the state, and `table[move - 1]` then holds its first ending.
The states with no row take two entries each from `sparse` on, to be told apart in the same way.
"""

from typing import Any, NamedTuple

import numpy as np

from ...aot import BLOCK, copy_block, helper, kernel, prefetch, rarely, u, wide
from ...model.arrays import I32, I64, U32
from ...model.patterns import Patterns

TABLE_ENTRIES = 1 << 22
NONE = 0
IN_BLOCK = BLOCK // 4  # entries of the table
AHEAD = 12  # how many states or patterns early their data is fetched
# While a trie grows, a pattern is one number: its index, and above that its next few letters.
PATTERN_BITS, CARRIED_BITS = 28, 35
PATTERN = (1 << PATTERN_BITS) - 1
# The fields of an ending: a pattern as a scan reports it, and a link to the next that ends in the
# same states, which is shorter or listed earlier.
WORD, LENGTH, DIRECTIONS, NEXT, FIELDS = range(5)


class Automaton(NamedTuple):
    table: U32
    endings: U32  # in the order of their states, so that the often met lie together
    children: I32  # those of a state are children[state]:children[state + 1], sorted by label
    label: U32  # the letter that leads into each state
    move: U32
    fail: U32  # the move of each state's longest proper suffix
    width: int
    dense: int
    sparse: int
    depth: int  # the letters of the longest pattern


class Sorting(NamedTuple):
    """Scratch space of the build. The patterns through a state are order[low:high]."""

    order: I64  # the patterns, each with the letters that it carries
    spare: I64
    counts: I64
    low: I32
    high: I32


def new_automaton(patterns: Patterns) -> tuple[Automaton, Sorting]:
    """Room for the automaton of any one bank: a letter makes at most one state."""
    count, letters = len(patterns.word), int(patterns.length.sum())
    if len(patterns.banks):
        before = np.concatenate([[0], np.cumsum(patterns.length)])
        letters = int(np.diff(before[patterns.banks]).max(initial=0))
    states = letters + 1
    row = row_size(patterns.width)
    dense = min(states, max(1, TABLE_ENTRIES // row))
    table = np.empty(dense * row + 2 * (states - dense), np.uint32)
    endings = np.empty(FIELDS * (count + 1), np.uint32)
    children, low, high = np.empty((3, states + 1), np.int32)
    label, move, fail = np.empty((3, states), np.uint32)
    order, spare = np.empty((2, count + 1), np.int64)
    sizes = patterns.width, dense, dense * row, int(patterns.length.max(initial=0))
    return (
        Automaton(table, endings, children, label, move, fail, *sizes),
        Sorting(order, spare, np.empty(257, np.int64), low, high),
    )


@helper
def row_size(width: int) -> int:
    """Even, and with one entry to spare for an ending."""
    return (width | 1) + 1


@kernel
def build(automaton: Automaton, sorting: Sorting, patterns: Patterns, first: int, stop: int) -> int:
    """Build the automaton of patterns `first:stop`, and return its number of states."""
    return build_bank(automaton, sorting, patterns, first, stop)


@helper
def build_bank(
    automaton: Automaton, sorting: Sorting, patterns: Patterns, first: int, stop: int
) -> int:
    states = grow_trie(automaton, sorting, patterns, first, stop)
    link_states(automaton, sorting, patterns, states)
    return states


@helper
def find_label(labels: Any, first: int, stop: int, letter: int) -> int:
    """Among some that are in order, or -1."""
    low, high = wide(first), wide(stop)
    while low < high:
        middle = (low + high) >> 1
        if labels[u(middle)] < letter:
            low = middle + 1
        else:
            high = middle
    return low if low < stop and labels[u(low)] == letter else -1


@helper
def step(automaton: Automaton, move: int, letter: int) -> int:
    while rarely(move >= automaton.sparse):
        state = automaton.dense + (move - automaton.sparse >> 1)
        low, stop = automaton.children[u(state)], automaton.children[u(state + 1)]
        child = find_label(automaton.label, low, stop, letter)
        if child >= 0:
            return automaton.move[u(child)]
        move = automaton.fail[u(state)]
    return automaton.table[u(move + letter)]


@helper
def grow_trie(
    automaton: Automaton, sorting: Sorting, patterns: Patterns, first: int, stop: int
) -> int:
    """Split each state's patterns by their next letter. Those with none left stay in its range.

    To fetch a letter from a large list is slow. So each pattern carries its next few with it, and
    one sort by those serves for as many levels of the trie.
    """
    order, low, high = sorting.order, sorting.low, sorting.high
    bits = 1
    while automaton.width >> bits:
        bits += 1
    carried = CARRIED_BITS // bits
    for pattern in range(first, stop):
        order[u(pattern)] = pattern
    low[0], high[0] = first, stop
    state, states, depth, level_stop, left = 0, 1, 0, 1, carried
    while state < states:
        if state == level_stop:
            depth, level_stop, left = depth + 1, states, left - 1 if left > 1 else carried
        begin, end = low[u(state)], high[u(state)]
        if left == carried:
            for i in range(begin, end):
                later = order[u(min(i + 2 * AHEAD, stop - 1))] & PATTERN
                prefetch(patterns.start, later)
                prefetch(patterns.length, later)
                soon = order[u(min(i + AHEAD, stop - 1))] & PATTERN
                prefetch(patterns.letters, patterns.start[u(soon)])
                order[u(i)] = with_letters(patterns, order[u(i)] & PATTERN, depth, carried, bits)
            sort_by_letters(sorting, begin, end)
        automaton.children[u(state)] = states
        owner, previous, shift = state, 0, PATTERN_BITS + bits * (left - 1)
        high[u(state)] = begin
        for i in range(begin, end):
            letter = order[u(i)] >> shift & (1 << bits) - 1
            if letter != previous:
                owner, previous, states = states, letter, states + 1
                automaton.label[u(owner)], low[u(owner)] = letter, i
            high[u(owner)] = i + 1
        state += 1
    automaton.children[u(states)] = states
    return states


@helper
def with_letters(patterns: Patterns, pattern: int, depth: int, count: int, bits: int) -> int:
    """A pattern's index, below `count` of its letters. They run backwards, and on into zeros."""
    start, letters = patterns.start[u(pattern)], 0
    stop = patterns.length[u(pattern)] - depth
    for i in range(max(stop - count, 0), stop):
        letters = letters >> bits | patterns.letters[u(start + i)] << bits * (count - 1)
    return letters << PATTERN_BITS | pattern


@helper
def sort_by_letters(sorting: Sorting, begin: int, end: int) -> None:
    """A stable sort of order[begin:end]: by insertion if it is short, else a byte at a time."""
    order, spare, counts = sorting.order, sorting.spare, sorting.counts
    if end - begin <= 64:
        for i in range(begin + 1, end):
            item, j = order[u(i)], i
            while j > begin and order[u(j - 1)] > item:
                order[u(j)] = order[u(j - 1)]
                j -= 1
            order[u(j)] = item
        return
    for shift in range(PATTERN_BITS, PATTERN_BITS + CARRIED_BITS, 8):
        for byte in range(257):
            counts[u(byte)] = 0
        for i in range(begin, end):
            spare[u(i)] = order[u(i)]
            counts[u((order[u(i)] >> shift & 255) + 1)] += 1
        for byte in range(256):
            counts[u(byte + 1)] += counts[u(byte)]
        for i in range(begin, end):
            byte = spare[u(i)] >> shift & 255
            order[u(begin + counts[u(byte)])] = spare[u(i)]
            counts[u(byte)] += 1


@helper
def link_states(automaton: Automaton, sorting: Sorting, patterns: Patterns, states: int) -> None:
    """Fill in failure links, endings and rows. A state needs only shallower ones."""
    table, endings, dense = automaton.table, automaton.endings, automaton.dense
    automaton.move[0] = automaton.fail[0] = 0
    for letter in range(automaton.width):
        table[u(letter)] = 0
    free = FIELDS
    for state in range(states):
        move, fail = automaton.move[u(state)], automaton.fail[u(state)]
        ahead = automaton.fail[u(min(state + AHEAD, automaton.children[u(state)] - 1))]
        prefetch(table, ahead)
        prefetch(table, ahead + automaton.width - 1)
        if state < dense:
            copy_row(table, fail, move, automaton.width)
        for child in range(automaton.children[u(state)], automaton.children[u(state + 1)]):
            prefetch(sorting.order, sorting.low[u(min(child + 2 * AHEAD, states - 1))])
            soon = sorting.order[u(sorting.low[u(min(child + AHEAD, states - 1))])] & PATTERN
            prefetch(patterns.word, soon)
            prefetch(patterns.length, soon)
            prefetch(patterns.directions, soon)
            label = automaton.label[u(child)]
            suffix = step(automaton, fail, label) if state else np.uint32(0)
            ending = table[u(suffix - 1)] if suffix & 1 else NONE
            for i in range(sorting.low[u(child)], sorting.high[u(child)]):
                pattern = u(sorting.order[u(i)] & PATTERN)
                endings[u(free + WORD)] = patterns.word[pattern] & 0xFFFFFFFF
                endings[u(free + LENGTH)] = patterns.length[pattern]
                endings[u(free + DIRECTIONS)] = patterns.directions[pattern]
                endings[u(free + NEXT)] = ending
                ending, free = free, free + FIELDS
            place = min(child, dense) * row_size(automaton.width) + 2 * max(child - dense, 0)
            table[u(place)] = ending
            automaton.move[u(child)], automaton.fail[u(child)] = place + (ending != NONE), suffix
            if state < dense:
                table[u(move + label)] = automaton.move[u(child)]


@helper
def copy_row(table: U32, source: int, target: int, width: int) -> None:
    for letter in range(width if width < IN_BLOCK else 0):
        table[u(target + letter)] = table[u(source + letter)]
    for start in range(0, 0 if width < IN_BLOCK else width, IN_BLOCK):
        letter = min(start, width - IN_BLOCK)  # The last copy overlaps the one before it.
        copy_block(table, source + letter, table, target + letter)
