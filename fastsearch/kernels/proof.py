"""A known case, which new machine code must answer before the build keeps it."""

from dataclasses import astuple

import numpy as np

from ..model.matches import Matches
from ..model.patterns import Patterns, Tile
from ..model.puzzles import Grids
from .automaton import build, new_automaton
from .objects import match_objects
from .scan import new_workspace, scan


def prove() -> None:
    """Seek the codes 1 2, in every direction, in a grid of the rows 2 1 and 0 2."""
    zero, two = np.zeros(1, np.int64), np.array([2], np.int64)
    letters, every_way = np.array([1, 2], np.uint32), np.array([255], np.uint8)
    patterns = Patterns(
        letters, zero, two.astype(np.int16), zero.astype(np.int32), every_way, zero[:0], 3
    )
    grids = Grids.of(np.array([2, 1, 0, 2], np.uint32), two, two)
    tile, out = Tile(grids, np.arange(3, dtype=np.uint32)), Matches.empty(8)
    automaton, sorting = new_automaton(patterns)
    build(automaton, sorting, patterns, 0, 1)
    found = out.take(slice(scan(automaton, sorting, patterns, tile, new_workspace(grids), out)))
    places = list(map(astuple, match_objects(found, ["ab"] * len(found))))
    if places != [("ab", 0, 1, "S", 1, 1), ("ab", 0, 1, "W", 0, 0)]:
        raise RuntimeError(f"the compiled kernels give a wrong answer: {places}")
