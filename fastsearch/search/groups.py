"""Many grids in memory, gathered into groups."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..model.errors import InputError
from ..model.grids import is_letter_array, puzzle_of, stack_of
from ..model.lists import entries_of
from ..model.puzzles import Puzzle, Puzzles
from . import tiles

_FOR_ONE = "for one grid use solve, or give [grid]"


def groups_of(grids: Any) -> Iterator[Puzzles]:
    """From any iterable of grids, or an array shaped (puzzles, rows, columns)."""
    for group in groups_or_errors(grids, with_words=False):
        if isinstance(group, InputError):
            raise group
        yield group


def groups_or_errors(grids: Any, with_words: bool) -> Iterator[Puzzles | InputError]:
    """The same, with an error in the place of each bad grid."""
    if isinstance(grids, np.ndarray) and is_letter_array(grids):
        if grids.ndim != 3:
            raise InputError(
                f"the array is shaped {grids.shape}, not (puzzles, rows, columns); {_FOR_ONE}"
            )
        step = max(1, tiles.TILE_CELLS // (grids.shape[1] * grids.shape[2] + 1))
        for first in range(0, len(grids), step):
            stack = grids[first : first + step]
            yield stack_of(stack, [""] * len(stack))
        return
    if isinstance(grids, str) or not isinstance(grids, Iterable):
        raise InputError(f"several grids are expected; {_FOR_ONE}")
    group: list[Puzzle] = []
    cells = 0
    for index, grid in enumerate(grids):
        if isinstance(grid, str) and "\n" not in grid:
            raise InputError(f"grid {index} is the one string {grid[:40]!r}; {_FOR_ONE}")
        try:
            puzzle = puzzle_of(grid)
            puzzle.words = entries_of(puzzle.words) if with_words else ()
        except InputError as error:
            yield from [Puzzles.of(group)] if group else []
            yield InputError(
                f"grid {index}: {error}", puzzle=getattr(grid, "name", None) or str(index)
            )
            group, cells = [], 0
            continue
        cells += puzzle.grid.size + 1
        if group and (cells > tiles.TILE_CELLS or puzzle._wraps != group[0]._wraps):
            yield Puzzles.of(group)
            group, cells = [], puzzle.grid.size + 1
        group.append(puzzle)
    if group:
        yield Puzzles.of(group)
