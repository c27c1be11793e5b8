"""A glyph as a small square of ink: upright, centred, and at the one scale of its grid."""

import numpy as np
from PIL import Image

from ...model.arrays import F32, F64
from .model import SIDE

TALL = 18  # the pixels of a patch that the grid's tall letters take
_FINER = 2  # It is sampled this much finer and then averaged, so that no thin stroke is skipped.
_BACKGROUND = 0.15  # of the glyph's darkest ink. Less is paper.


def patch_of(ink: F32, axes: F64) -> F32:
    """`ink` is the glyph alone. The columns of `axes` lead across and down it, by a tall letter."""
    ink = np.maximum(ink / max(ink.max(), 1e-6) - _BACKGROUND, 0, dtype=np.float32)
    ink /= 1 - _BACKGROUND
    total = max(ink.sum(), 1e-6)
    centre = np.array([ink.sum(axis) @ (np.arange(ink.shape[1 - axis]) + 0.5) for axis in (0, 1)])
    steps = axes / (TALL * _FINER)
    corner = centre / total - steps.sum(axis=1) * (SIDE * _FINER / 2) + 1
    fine = Image.fromarray(np.pad(ink, 1)).transform(
        (SIDE * _FINER,) * 2,
        Image.Transform.AFFINE,
        np.column_stack([steps, corner]).ravel().tolist(),
        Image.Resampling.BILINEAR,
    )
    return np.asarray(fine.reduce(_FINER))
