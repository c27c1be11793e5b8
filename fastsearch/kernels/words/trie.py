"""The trie in which words are looked up a cell at a time, where they bend or use a ligature.

Its nodes are numbered level by level, so the children of one lie side by side, in order of letter.
A letter here is a rank from 1, the commonest first. The first nodes are the banks' roots.
"""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, rarely, u, wide
from ...model.arrays import I32, I64, U8, U32
from ...model.patterns import Ligatures, Patterns
from .automaton import find_label

# A link has a bit for the class of each child, ENDS_WORD, and its first child above CHILD_SHIFT.
# A letter's class is its rank, up to RARE. Class 0 is for holes, so no link has it.
RARE, ENDS_WORD, CHILD_SHIFT = 27, 31, 32
# A coded cell has its class in the low bits. Above them, a rare letter or a ligature has the place
# of its letters in `Lettering.spellings`.
CLASS_BITS = 5
CLASS = (1 << CLASS_BITS) - 1
_HALF = 16  # of the bits below CHILD_SHIFT
_NO_ROOM = -1


class Trie(NamedTuple):
    links: I64  # The last two nodes are dead ends.
    labels: I32  # the letter that leads to each node
    parents: I32  # -1 for a root
    ends: I32  # the first pattern that ends at each node, or -1
    sizes: I32  # how many patterns end at or below each node
    twins: I32  # for each pattern, the next that is spelled alike, or -1
    ranks: U32  # of each code
    bit_counts: U8  # The oldest processors cannot count bits in one instruction.


class Lettering(NamedTuple):
    """The cells of some grids as a trie takes them."""

    cells: U32  # for each point
    spellings: I32  # runs of letters, each ended by 0


class _Sorting(NamedTuple):
    order: I32  # the patterns, those below one node side by side
    spare: I32
    keys: I32  # the next letter of each in `order`, or 0 at its end
    counts: I32  # for each letter; zeros between nodes
    letters: I32  # those of one node's children


def new_trie(patterns: Patterns) -> Trie:
    count, banks = len(patterns.word), patterns.banks
    roots = banks if len(banks) else np.array([0, count], np.int64)
    # A sample shows well enough which letters are common.
    sample = patterns.letters[:: len(patterns.letters) // 65_537 + 1]
    uses = np.bincount(sample, minlength=patterns.width)[1:]
    ranks = np.zeros(patterns.width, np.uint32)
    ranks[1 + np.argsort(-uses, kind="stable")] = np.arange(1, patterns.width)
    bit_counts = np.zeros(1 << _HALF, np.uint8)
    for bit in range(_HALF):
        bit_counts[1 << bit : 2 << bit] = bit_counts[: 1 << bit] + 1
    room, size = len(roots) + 3 * count + 2, _NO_ROOM
    while size == _NO_ROOM:
        links, by_node = np.empty(room, np.int64), np.empty((4, room), np.int32)
        rest = np.empty(count, np.int32), ranks, bit_counts
        by_letter = np.zeros((2, patterns.width), np.int32)
        sorting = _Sorting(*np.empty((3, count), np.int32), *by_letter)
        size = build_trie(Trie(links, *by_node, *rest), sorting, patterns, roots)  # type: ignore[call-arg]
        room *= 3
    return Trie(links[:size], *by_node[:, :size], *rest)  # type: ignore[call-arg]


def lettering_of(trie: Trie, codes: U32, ligatures: Ligatures) -> Lettering:
    cells, spellings = trie.ranks[codes], [0]
    spelled = {point: [codes[point]] for point in np.flatnonzero(cells >= RARE).tolist()}
    for point, letters in (spelled | ligatures).items():
        ranks = trie.ranks[letters].tolist()
        cells[point] = len(spellings) << CLASS_BITS | min(ranks[0], RARE)
        spellings += *ranks, 0
    return Lettering(cells, np.array(spellings, np.int32))


@kernel
def build_trie(trie: Trie, sorting: _Sorting, patterns: Patterns, roots: I64) -> int:
    """Gives the number of nodes. Until a node's turn, its link is its place in `order`."""
    size = level_end = len(roots) - 1
    for root in range(size):
        trie.links[root], trie.sizes[root] = roots[root], roots[root + 1] - roots[root]
        trie.parents[root] = -1
    for pattern in range(len(sorting.order)):
        sorting.order[pattern] = pattern
    node = depth = 0
    while node < size:
        if node == level_end:
            level_end, depth = size, depth + 1
        first = trie.links[u(node)]
        kinds = _count_letters(trie, sorting, patterns, first, trie.sizes[u(node)], depth)
        if size + kinds + 2 > len(trie.links):
            return _NO_ROOM
        ending = wide(sorting.counts[0])
        link, at = size << CHILD_SHIFT | (ending > 0) << ENDS_WORD, first + ending
        sorting.counts[0] = first
        for kind in range(kinds):
            letter = sorting.letters[kind]
            link |= 1 << min(letter, RARE)
            trie.links[u(size)], trie.sizes[u(size)] = at, sorting.counts[u(letter)]
            trie.labels[u(size)], trie.parents[u(size)] = letter, node
            sorting.counts[u(letter)] = at
            at, size = at + trie.sizes[u(size)], size + 1
        _distribute(sorting, first, at, kinds)
        trie.links[u(node)], trie.ends[u(node)] = link, -1
        for place in range(first + ending - 1, first - 1, -1):
            trie.twins[u(sorting.order[place])] = trie.ends[u(node)]
            trie.ends[u(node)] = sorting.order[place]
        node += 1
    for dead in range(size, size + 2):
        trie.links[dead], trie.ends[dead], trie.sizes[dead] = size << CHILD_SHIFT, -1, 0
    return size + 2


@helper
def _count_letters(
    trie: Trie, sorting: _Sorting, patterns: Patterns, first: int, count: int, depth: int
) -> int:
    """Of the patterns below one node. Gives how many letters follow, which it puts in order."""
    kinds = 0
    for place in range(first, first + count):
        pattern, letter = u(sorting.order[u(place)]), 0
        if depth < patterns.length[pattern]:
            letter = wide(trie.ranks[patterns.letters[u(patterns.start[pattern] + depth)]])
        sorting.keys[u(place)] = letter
        sorting.counts[u(letter)] += 1
        if letter and sorting.counts[u(letter)] == 1:
            at, kinds = kinds, kinds + 1
            while at and sorting.letters[u(at - 1)] > letter:
                sorting.letters[u(at)] = sorting.letters[u(at - 1)]
                at -= 1
            sorting.letters[u(at)] = letter
    return kinds


@helper
def _distribute(sorting: _Sorting, first: int, stop: int, kinds: int) -> None:
    """Move each pattern to the place that `counts` has for its letter."""
    if stop - first > 1:
        for place in range(first, stop):
            key = u(sorting.keys[u(place)])
            sorting.spare[u(sorting.counts[key])] = sorting.order[u(place)]
            sorting.counts[key] += 1
        for place in range(first, stop):
            sorting.order[u(place)] = sorting.spare[u(place)]
    sorting.counts[0] = 0
    for kind in range(kinds):
        sorting.counts[u(sorting.letters[kind])] = 0


@helper
def child_after(trie: Trie, link: int, classes: int) -> int:
    """The first child that follows those of these classes."""
    child = (link >> CHILD_SHIFT) + trie.bit_counts[u(link & classes & (1 << _HALF) - 1)]
    return child + trie.bit_counts[u((link & classes) >> _HALF)]


@helper
def child_of(trie: Trie, lettering: Lettering, link: int, cell: int) -> int:
    """Where a coded cell leads from a link that has its class. That may be a dead end."""
    child = child_after(trie, link, (1 << (cell & CLASS)) - 1)
    if rarely(cell > CLASS):
        return _spelled_child(trie, lettering, trie.parents[u(child)], cell >> CLASS_BITS)
    return child


@helper
def _spelled_child(trie: Trie, lettering: Lettering, start: int, at: int) -> int:
    node = wide(start)
    while lettering.spellings[u(at)]:
        letter = lettering.spellings[u(at)]
        low, stop = trie.links[u(node)] >> CHILD_SHIFT, trie.links[u(node + 1)] >> CHILD_SHIFT
        node, at = find_label(trie.labels, low, stop, letter), at + 1
        if node < 0:
            return len(trie.links) - 2
    return node
