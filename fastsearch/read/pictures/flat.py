"""A grid and what is round it, straightened into square cells."""

from typing import Any

import numpy as np

from ...model.arrays import F32
from .ink import spread
from .lattice import Lattice

FINE = 16  # samples along a cell
FURTHEST = 4  # cells beyond the last line
MARGIN = FURTHEST * FINE


class Sampler:
    def __init__(self, lattice: Lattice, shape: tuple[int, ...]) -> None:
        sides = lattice.cols, lattice.rows
        steps = [(np.arange(n * FINE + 2 * MARGIN) + 0.5) / FINE - 0.5 - FURTHEST for n in sides]
        # The lattice is smooth, so it is worked out for whole cells and followed in straight lines.
        knots = [np.arange(-FURTHEST - 1, side + FURTHEST + 1) for side in sides]
        places = lattice.place(np.stack(np.meshgrid(*knots), axis=-1))
        across, down = (
            np.maximum(1 - np.abs(s[:, None] - k), 0) for s, k in zip(steps, knots, strict=True)
        )
        x, y = (np.floor(down @ places[..., axis] @ across.T).astype(np.int64) for axis in (0, 1))
        self.is_inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
        self._places = y.clip(0, shape[0] - 1), x.clip(0, shape[1] - 1)
        pitch = np.linalg.norm(lattice.axes(np.divide(sides, 2)), axis=0).min()
        self.reach = int(pitch / FINE / 2)  # pixels, from a sample halfway to the next

    def sample(self, image: Any) -> F32:
        return image[self._places].astype(np.float32)


def cells_of(flat: F32) -> F32:
    """Shaped (row, column, sample down, sample across)."""
    return flat.reshape(len(flat) // FINE, FINE, -1, FINE).swapaxes(1, 2)


def without_rules(flat: F32) -> F32:
    """Less all that runs on for over a cell and a half, and less the grain of the paper."""
    reach, rules = 3 * FINE // 4, np.zeros_like(flat)
    for axis in 0, 1:
        wide = spread(flat, 1, np.maximum, (1 - axis,))
        long = spread(spread(wide, reach, np.minimum, (axis,)), reach, np.maximum, (axis,))
        rules = np.maximum(rules, long)
    return np.maximum(flat - 1.5 * rules, 0)
