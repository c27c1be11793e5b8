"""How much darker than its paper each pixel is, whatever the colours and the lighting."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image

from ...model.arrays import F32, U8

_BLOCK = 4  # pixels. The paper is worked out for blocks of this side.
_WIDEST_STROKE = 1 / 45  # of the picture's longer side. What is wider is paper.
_DARKEST_PAPER = 40  # out of 255. On darker paper, noise would count for ink.
_FAINTEST = 0.08
_LEVELS = 64


def ink_of(pixels: U8) -> F32:
    """From 0 to 1, by the colour that the ink takes most of. So yellow on white is ink too."""
    reach = max(2, round(max(pixels.shape) * _WIDEST_STROKE / _BLOCK / 2))
    ink = np.zeros(pixels.shape[:2], np.float32)
    for colour in range(1 if is_grey(pixels) else 3):
        channel = np.ascontiguousarray(pixels[..., colour])
        paper = _paper_of(channel, reach)
        np.maximum(ink, (paper - channel) / np.maximum(paper, _DARKEST_PAPER), out=ink)
    return ink


def is_grey(pixels: U8) -> bool:
    some = pixels[::_BLOCK, ::_BLOCK]
    return bool((some == some[..., :1]).all())


def threshold_of(ink: F32) -> float:
    """Otsu's: the level that best parts ink from paper."""
    counts = np.histogram(ink[::2, ::2], _LEVELS, (0, 1))[0].astype(float)
    levels = (np.arange(_LEVELS) + 0.5) / _LEVELS
    below, sums = np.cumsum(counts), np.cumsum(counts * levels)
    parting = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(
        below * (below[-1] - below), 1
    )
    return max(float(levels[parting.argmax()]), _FAINTEST)


def spread(
    values: Any, reach: int, pick: Callable[..., Any], axes: tuple[int, ...] = (0, 1)
) -> Any:
    """The greatest or least of the values within reach along some axes."""
    for axis in axes:
        values, done = np.swapaxes(values, 0, axis).copy(), 0
        while done < reach:
            step, before = min(done + 1, reach - done), values.copy()
            pick(values[step:], before[:-step], out=values[step:])
            pick(values[:-step], before[step:], out=values[:-step])
            done += step
        values = np.swapaxes(values, 0, axis)
    return values


def _paper_of(channel: U8, reach: int) -> F32:
    """The picture with all narrow dark things closed over."""
    height, width = channel.shape
    blocks = np.asarray(Image.fromarray(channel).reduce(2))  # Its noise is averaged out first.
    blocks = spread(blocks, 1, np.maximum)[:: _BLOCK // 2, :: _BLOCK // 2]
    closed = spread(spread(blocks, reach, np.maximum), reach + 1, np.minimum)
    box = 0, 0, width / _BLOCK, height / _BLOCK
    paper = Image.fromarray(closed).resize((width, height), Image.Resampling.BILINEAR, box)
    return np.asarray(paper, np.float32)
