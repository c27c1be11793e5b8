"""Finds where one changed letter would complete a missing word.

With only one letter wrong, one half of the word is right. So the halves are sought like any
other words, and the rest is then compared with the grid.
"""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...kernels.scan.misprints import NOWHERE, complete_halves, new_misprints
from ...model.arrays import I64, owners_of
from ...model.directions import mask_of
from ...model.matches import Match, Matches
from ...model.patterns import Patterns, Tile, longest_in_banks
from ...model.puzzles import IS_HOLE, Puzzles
from ...search.engines import new_engine
from ...search.search import Search
from ...search.tiles import bands


class Misprint(NamedTuple):
    place: Match
    cell: tuple[int, int]  # that is wrong
    needs: str  # the folded letter that belongs there
    several: bool  # whether changing another cell would do as well


def find_misprints(
    search: Search, group: Puzzles, missing: I64, allowed: tuple[int, ...]
) -> dict[int, Misprint]:
    """The first such place of each of these entries that has one."""
    dictionary, grids, wrap = search.dictionary, group.grids, search.wraps(group)
    patterns = dictionary.patterns
    pattern = np.searchsorted(patterns.word, missing)
    pattern = pattern[patterns.length[pattern] > 1]  # Any cell at all would complete one letter.
    if not len(pattern):
        return {}
    word, start, length = patterns.word[pattern], patterns.start[pattern], patterns.length[pattern]
    codes, _ = dictionary.codes(group)
    cut = length // 2
    halves = Patterns(
        patterns.letters,
        np.column_stack([start, start + cut]).ravel(),
        np.column_stack([cut, length - cut]).ravel(),
        np.arange(2 * len(word), dtype=np.int32),
        np.full(2 * len(word), mask_of(allowed), np.uint8),
        2 * np.searchsorted(word, group.banks.bounds if len(group) > 1 else []),
        patterns.width,
    )
    engine, whole = new_engine(search.engine_name, halves), Tile(grids, codes)
    best = new_misprints(len(word))
    longest = 2 * longest_in_banks(halves)
    scans = bands(lambda tile: engine.scan(tile, Matches.empty), whole, longest, wrap)
    for hits in chain(*scans):
        complete_halves(hits, halves, whole, IS_HOLE, wrap, best)

    near = np.flatnonzero(best.place != NOWHERE)
    puzzle = owners_of(group.banks.bounds, word[near])
    rows, cols = grids.rows[puzzle], grids.cols[puzzle]
    fields: list[Any] = [puzzle, word[near], *np.divmod(best.place[near] >> 3, cols)]
    fields += best.place[near] & 7, length[near], *((rows, cols) if wrap else ())
    places = Matches(*fields).named(None, search.words)
    cells = zip(*(each.tolist() for each in np.divmod(best.cell[near], cols)), strict=True)
    needs = map(dictionary.letters.__getitem__, patterns.letters[start[near] + best.offset[near]])
    misprints = map(Misprint, places, cells, needs, (best.several[near] > 0).tolist())
    return dict(zip(word[near].tolist(), misprints, strict=True))
