"""The connected pieces of ink in a picture."""

from typing import Any, NamedTuple

import cc3d
import numpy as np

from ...model.arrays import F32, F64, I64


class Marks(NamedTuple):
    """Mark i has the label i + 1. Places are (across, down), in pixels."""

    labels: Any  # of each pixel
    low: I64  # the corners of each mark's box; `high` is just outside it
    high: I64
    areas: I64

    @property
    def centres(self) -> F64:
        return (self.low + self.high) / 2

    @property
    def sizes(self) -> I64:
        return self.high - self.low

    def box(self, some: list[int]) -> tuple[I64, I64]:
        """The `low` and `high` of several marks together."""
        return self.low[some].min(axis=0), self.high[some].max(axis=0)


def marks_in(ink: F32, threshold: float) -> Marks:
    labels = cc3d.connected_components(ink > threshold, connectivity=8, binary_image=True)
    facts = cc3d.statistics(labels, no_slice_conversion=True)
    boxes = facts["bounding_boxes"][1:].astype(np.int64)
    areas = facts["voxel_counts"][1:].astype(np.int64)
    return Marks(labels, boxes[:, [2, 0]], boxes[:, [3, 1]] + 1, areas)
