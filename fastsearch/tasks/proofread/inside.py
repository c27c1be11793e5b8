"""Tells which matches lie wholly inside others."""

import numpy as np

from ...model.arrays import I64, Bools
from ...model.directions import COL_STEPS, ROW_STEPS
from ...model.patterns import Columns
from ...model.puzzles import Grids


class Cover:
    """Some matches as intervals. All lines of all puzzles are laid along one number line."""

    def __init__(self, grids: Grids, matches: Columns) -> None:
        self._grids = grids
        low, high = self._intervals(matches, matches.direction & 3)
        order = np.argsort(low)
        self._low = low[order]
        # The farthest that any interval reaches, of those that start here or before.
        self._reach = np.concatenate([[-1], np.maximum.accumulate(high[order])])

    def holds(self, matches: Columns, longer: bool = False) -> Bools:
        """Whether each lies inside one of the cover's matches, or inside a `longer` one."""
        inside = self._holds(matches, matches.direction & 3, longer)
        single = np.flatnonzero(matches.length == 1)
        for axis in range(4 if len(single) else 0):  # One cell lies on a line of every axis.
            inside[single] |= self._holds(matches.take(single), np.full(len(single), axis), longer)
        return inside

    def _holds(self, matches: Columns, axis: I64, longer: bool) -> Bools:
        low, high = self._intervals(matches, axis)
        reach = self._reach[np.searchsorted(self._low, low, "right")]
        if not longer:
            return reach >= high
        return (reach > high) | (self._reach[np.searchsorted(self._low, low)] >= high)

    def _intervals(self, matches: Columns, axis: I64) -> tuple[I64, I64]:
        pitch = self._grids.cols[matches.puzzle] + 1
        stride = ROW_STEPS[axis] * pitch + COL_STEPS[axis]
        along, line = np.divmod(matches.row * pitch + matches.col, stride)
        line_length = self._grids.rows[matches.puzzle] * pitch // stride + 1
        start = (4 * matches.puzzle.astype(np.int64) + axis << 32) + line * line_length + along
        low = start - np.where(matches.direction >= 4, matches.length - 1, 0)
        return low, low + matches.length - 1
