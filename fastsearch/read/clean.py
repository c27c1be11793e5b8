"""The fast reader: many clean text files in one call of a kernel."""

from functools import cache

import numpy as np

from ..kernels.parse import new_parsed, parse
from ..model.arrays import U8, bounds_of
from ..model.errors import MAX_CELLS
from ..model.letters import PLAIN
from ..model.puzzles import Banks, Grids, Puzzles
from ..model.texts import Texts
from .contents import Contents


def read_clean(contents: Contents) -> Puzzles:
    """A puzzle for each file. One with no rows was declined, and is for the general reader."""
    paths, data, bounds = contents
    parsed = new_parsed(len(data), len(paths))
    size = parse(data, bounds, _is_letter(), parsed)
    cells = parsed.rows * parsed.cols
    if cells.max() > MAX_CELLS:  # The general reader refuses it, and says why.
        parsed.rows[:] = parsed.counts[:] = size = 0
    grids = Grids.of(parsed.cells[: (parsed.rows * parsed.cols).sum()], parsed.rows, parsed.cols)
    words = Texts.from_lines(parsed.words[:size].tobytes())
    return Puzzles(paths, grids, Banks(words, bounds_of(parsed.counts)))


@cache
def _is_letter() -> U8:
    table = np.zeros(1 << 16, np.uint8)
    for first, last in PLAIN:
        table[first : last + 1] = 1
    return table
