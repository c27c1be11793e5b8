"""Looks round a lattice for rows and columns that it has missed: pale, set apart, or cut short.

It goes by the ink itself and not by marks, since such letters may be no marks of their own.
"""

from string import ascii_uppercase

import numpy as np

from ...model.arrays import F32, F64
from .draft import DOUBT
from .ink import spread
from .lattice import Lattice

_FINE = 16  # samples along a cell
_FURTHEST = 3  # cells beyond the last line
_RIM = 1  # samples. A cell's rim is clear of its letter.
_FAINTEST, _MUCH = 0.06, 0.5  # of the ink of the grid's usual cell
_CLEAR_RIM, _RIM_GROWTH = 0.3, 1.3  # The ink of a rim, as a share of that of its cell.
_NEXT_SHARE, _APART_SHARE = 0.2, 0.6  # of the cells of a line that must look like letters
_LEAST_HEIGHT, _MOST_HEIGHT = 0.65, 1.6  # times that of the usual letter
_FEWEST_LABELS = 5


def with_doubtful_lines(rows: list[list[str]], lattice: Lattice, ink: F32) -> list[list[str]]:
    """With a line of DOUBT wherever one more may stand, and in place of labels A B C."""
    cells = np.array(rows)
    for line in cells[0], cells[-1], cells[:, 0], cells[:, -1]:
        if "".join(line[:_FEWEST_LABELS]).upper() == ascii_uppercase[:_FEWEST_LABELS]:
            line[:] = DOUBT
    flat = _without_rules(_straightened(lattice, ink))
    margin = _FURTHEST * _FINE
    usual = np.median(_measures(flat[margin:-margin, margin:-margin]).reshape(3, -1), axis=1)
    widths = [[_has_line(flat, axis, side, usual) for side in (0, 1)] for axis in (0, 1)]
    return np.pad(cells, np.array(widths, int), constant_values=DOUBT).tolist()


def _straightened(lattice: Lattice, ink: F32) -> F32:
    """The grid and what is round it, with square cells."""
    sides = lattice.cols, lattice.rows
    steps = [
        (np.arange((side + 2 * _FURTHEST) * _FINE) + 0.5) / _FINE - 0.5 - _FURTHEST
        for side in sides
    ]
    # The lattice is smooth, so it is worked out for whole cells and followed in straight lines.
    knots = [np.arange(-_FURTHEST - 1, side + _FURTHEST + 1) for side in sides]
    places = lattice.place(np.stack(np.meshgrid(*knots), axis=-1))
    across, down = (
        np.maximum(1 - np.abs(s[:, None] - k), 0) for s, k in zip(steps, knots, strict=True)
    )
    x, y = (np.floor(down @ places[..., axis] @ across.T).astype(np.int64) for axis in (0, 1))
    is_inside = (x >= 0) & (x < ink.shape[1]) & (y >= 0) & (y < ink.shape[0])
    pitch = np.linalg.norm(lattice.axes(np.divide(sides, 2)), axis=0).min()
    thick = spread(ink, int(pitch / _FINE / 2), np.maximum)  # No stroke falls between samples.
    return thick[y * is_inside, x * is_inside] * is_inside


def _without_rules(flat: F32) -> F32:
    """Less all that runs on for over a cell and a half, and less the grain of the paper."""
    reach, rules = 3 * _FINE // 4, np.zeros_like(flat)
    for axis in 0, 1:
        wide = spread(flat, 1, np.maximum, (1 - axis,))
        rules = np.maximum(
            rules, spread(spread(wide, reach, np.minimum, (axis,)), reach, np.maximum, (axis,))
        )
    return np.maximum(flat - 1.5 * rules, 0)


def _measures(flat: F32) -> F64:
    """Of each cell: its ink, the share of that on its darkest side, and the ink's height."""
    cells = flat.reshape(len(flat) // _FINE, _FINE, -1, _FINE).swapaxes(1, 2)
    inner = cells[..., _RIM:-_RIM, _RIM:-_RIM]
    middle = inner.sum(axis=(2, 3))
    sides = cells[..., :_RIM, :], cells[..., -_RIM:, :], cells[..., :_RIM], cells[..., -_RIM:]
    rim = np.max([side.mean(axis=(2, 3)) for side in sides], axis=0)
    rim /= np.maximum(inner.mean(axis=(2, 3)), 1e-6)
    lines = cells.max(axis=3)
    height = (lines > lines.max(axis=2, keepdims=True) / 2).sum(axis=2)
    return np.stack([middle, rim, height])


def _has_line(flat: F32, axis: int, side: int, usual: F64) -> bool:
    """Whether letters stand in a line beyond one side, each opposite a row or column."""
    margin = _FURTHEST * _FINE
    for offset in range(0, margin - _FINE + 1, 2):
        start = flat.shape[axis] - margin + offset if side else margin - _FINE - offset
        line = (
            flat[start : start + _FINE, margin:-margin]
            if axis == 0
            else flat[margin:-margin, start : start + _FINE]
        )
        ink, rim, height = _measures(line).reshape(3, -1)
        is_letter = (ink > _FAINTEST * usual[0]) & (rim < _CLEAR_RIM + _RIM_GROWTH * usual[1])
        is_letter &= (height >= _LEAST_HEIGHT * usual[2]) & (height <= _MOST_HEIGHT * usual[2])
        others = np.count_nonzero(~is_letter & (ink > _MUCH * usual[0]))  # words, or a drawing
        if is_letter.sum() >= max(2, others, len(ink) * (_APART_SHARE if offset else _NEXT_SHARE)):
            return True
    return False
