"""Tells which matches lie wholly inside others."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..kernels.scan.covers import mark_held
from ..model.arrays import I64, Bools
from ..model.directions import COL_STEPS, ROW_STEPS
from ..model.errors import MAX_CELLS
from ..model.matches import Matches
from ..model.puzzles import Grids


def outermost(batches: Iterable[Matches], grids: Grids, longest: int) -> Iterator[Matches]:
    """The matches that lie inside no longer one.

    A match can hold only those that start within a word's length of it. So they are judged as they
    stream by, among the neighbouring rows.
    """
    held: list[Matches] = []
    done = size = carried = 0  # `done` is how many of those held are only there as neighbours
    for batch in batches:
        held.append(_longest_at_each_start(batch))
        if (size := size + len(held[-1])) <= 2 * carried:
            continue
        matches = Matches.join(held)
        reach = MAX_CELLS if len(matches.wrap_rows) else longest
        row = matches.puzzle_index.astype(np.int64) << 32 | matches.row
        ready = max(done, int(row.searchsorted(row[-1] - reach)))
        yield from _judged(matches, grids, slice(done, ready))
        first = int(row.searchsorted(row[ready] - reach))
        held, done = [matches.take(slice(first, None))], ready - first
        size = carried = len(held[0])
    yield from _judged(Matches.join(held), grids, slice(done, None))


def _longest_at_each_start(batch: Matches) -> Matches:
    """Of the matches that share a start and a direction, the last is the longest."""
    fields = batch.puzzle_index, batch.row, batch.col, batch.direction_index
    is_last = np.append(np.any([field[1:] != field[:-1] for field in fields], axis=0), True)
    lasts = np.flatnonzero(is_last)
    return batch.take(batch.length == np.repeat(batch.length[lasts], np.diff(lasts, prepend=-1)))


def _judged(matches: Matches, grids: Grids, which: slice) -> Iterator[Matches]:
    if len(some := matches.take(which)):
        outer = some.take(~cover_of(grids, matches).holds(some, longer=True))
        yield from [outer] if len(outer) else []


def cover_of(grids: Grids, matches: Matches) -> "StraightCover | WrappedCover":
    return (WrappedCover if len(matches.wrap_rows) else StraightCover)(grids, matches)


class StraightCover:
    """Some matches as intervals. All lines of all puzzles are laid along one number line."""

    def __init__(self, grids: Grids, matches: Matches) -> None:
        self._grids = grids
        low, high = self._intervals(matches, matches.direction_index & 3)
        order = np.argsort(low)
        self._low = low[order]
        # The farthest that any interval reaches, of those that start here or before.
        self._reach = np.concatenate([[-1 << 62], np.maximum.accumulate(high[order])])

    def holds(self, matches: Matches, longer: bool = False) -> Bools:
        """Whether each lies inside one of the cover's matches, or inside a `longer` one."""
        inside = self._holds(matches, matches.direction_index & 3, longer)
        single = np.flatnonzero(matches.length == 1)
        for axis in range(4 if len(single) else 0):  # One cell lies on a line of every axis.
            inside[single] |= self._holds(matches.take(single), np.full(len(single), axis), longer)
        return inside

    def _holds(self, matches: Matches, axis: I64, longer: bool) -> Bools:
        low, high = self._intervals(matches, axis)
        reach = self._reach[np.searchsorted(self._low, low, "right")]
        if not longer:
            return reach >= high
        return (reach > high) | (self._reach[np.searchsorted(self._low, low)] >= high)

    def _intervals(self, matches: Matches, axis: I64) -> tuple[I64, I64]:
        puzzle = matches.puzzle_index.astype(np.int64)
        pitch = self._grids.cols[puzzle] + 1
        stride = ROW_STEPS[axis] * pitch + COL_STEPS[axis]
        along, line = np.divmod(matches.row * pitch + matches.col, stride)
        line_length = self._grids.rows[puzzle] * pitch // stride + 1
        start = (4 * puzzle + axis << 32) + line * line_length + along
        low = start - np.where(matches.direction_index >= 4, matches.length - 1, 0)
        return low, low + matches.length - 1


class WrappedCover:
    """Some matches as cells, since a wrapped diagonal can hold a match of any direction."""

    def __init__(self, grids: Grids, matches: Matches) -> None:
        self._grids, self._matches = grids, matches

    def holds(self, matches: Matches, longer: bool = False) -> Bools:
        room = np.zeros(2 * len(self._grids.cells) + len(matches), np.int32)
        are_held = np.zeros(len(matches), np.uint8)
        mark_held(self._matches, matches, longer, self._grids, room, are_held)
        return are_held.view(bool)
