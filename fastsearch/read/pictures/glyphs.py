"""Cuts out what is drawn in each cell of a lattice."""

from typing import NamedTuple

import numpy as np

from ...model.arrays import F32, F64, I64, Bools
from .ink import spread
from .lattice import Lattice
from .marks import Marks
from .model import SIDE
from .patches import patch_of

_FRAME = 0.85  # cells. A mark that is so wide and so high is the cell's own frame.
_LARGEST = 1.35  # cells. A larger mark is a rule or a drawing.
_RIM = 0.36  # cells from the middle, beyond which a thin mark is a bit of a rule
_THIN = 0.13  # of a letter's height
_SPECK = 0.08  # of a letter's height: the side of a mark that is only noise
_NEAR = 0.45  # of a letter's height. A dot or an accent is no further above or below its letter.
# Where accents are looked for, from the top of a glyph and in letter heights.
_ACROSS, _ABOVE = np.linspace(-0.7, 0.7, 21), np.linspace(0.05, 0.45, 9)
_ACCENT_ROWS, _ACCENT_REACH = 5, 0.3
_GRAIN = 0.035  # of a letter's height. Finer things are the grain of the paper or of a screen.
_PALEST_ACCENT = 0.3  # of the letters' ink
_TALL_PERCENTILE, _WIDE_PERCENTILE = 85, 90
_SOFT_EDGE = 0.08  # of a letter's height


class Glyphs(NamedTuple):
    """One for each cell, in reading order."""

    patches: F32
    heights: F64  # as shares of the grid's tall letters; 0 if the cell is empty
    is_crowded: Bools  # whether the cell has ink that is no part of its glyph, or may lack some
    is_dotted: Bools  # whether a piece of the glyph lies over the rest, as a dot or an accent does


def glyphs_of(lattice: Lattice, marks: Marks, ink: F32) -> Glyphs:
    cells = lattice.cells
    axes = lattice.axes(cells)
    scales = np.sqrt(np.abs(np.linalg.det(axes)))
    scales /= np.median(scales)  # Under perspective, nearer letters are larger.
    parts, is_crowded = _parts(lattice, marks, scales)
    upright = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    heights = (
        np.array([_height(marks, *each) for each in zip(parts, upright, strict=True)]) / scales
    )
    tall = max(float(np.percentile(heights, _TALL_PERCENTILE)), 1)
    patches = np.zeros((len(cells), SIDE, SIDE), np.float32)
    for cell, own in enumerate(parts):
        if own:
            alone = _alone(marks, ink, own, max(1, round(_SOFT_EDGE * tall)))
            patches[cell] = patch_of(alone, upright[cell] * tall * scales[cell])
    is_crowded |= _have_accents(marks, ink, parts, upright * (tall * scales)[:, None, None])
    is_crowded |= _are_cut(marks, parts)
    is_dotted = [
        bool(own) and marks.high[own, 1].min() <= marks.low[own[0], 1] + 1 for own in parts
    ]
    return Glyphs(patches, heights / tall, is_crowded, np.array(is_dotted))


def _are_cut(marks: Marks, parts: list[list[int]]) -> Bools:
    """Whether each glyph meets the picture's edge, which can make an F of an E."""
    boxes = np.array([marks.box(own) if own else np.ones((2, 2), int) for own in parts])
    low, high = boxes.swapaxes(0, 1)
    at_side, at_end = ((low == 0) | (high == marks.labels.shape[::-1])).T
    # A close crop meets the widest letters, such as W, and those are seen to be whole.
    widths = (high - low)[:, 0]
    return np.asarray(at_end | (at_side & (widths <= np.percentile(widths, _WIDE_PERCENTILE))))


def _have_accents(marks: Marks, ink: F32, parts: list[list[int]], axes: F64) -> Bools:
    """Whether there is loose ink just over each glyph.

    It goes by the ink, since an accent may be too pale to be a mark, or be joined to a rule.
    """
    is_glyph = np.zeros(len(marks.areas) + 1, bool)
    is_glyph[[mark + 1 for own in parts for mark in own]] = True
    in_glyphs = is_glyph[marks.labels]
    tall = float(np.median(np.linalg.norm(axes[..., 1], axis=1)))
    loose = ink * ~spread(in_glyphs, max(1, round(_SOFT_EDGE * tall)), np.maximum)
    loose = spread(loose, int(_GRAIN * tall), np.minimum)
    tops = np.zeros((len(parts), 2))
    for cell, own in enumerate(parts):
        if own:
            low, high = marks.box(own)
            tops[cell] = (low[0] + high[0]) / 2, low[1]
    steps = np.stack(np.meshgrid(_ACROSS, -_ABOVE), axis=-1)
    places = tops[:, None, None] + np.einsum("cij,rkj->crki", axes, steps)
    x, y = np.moveaxis(np.clip(places, 0, np.subtract(ink.shape[::-1], 1)).astype(int), -1, 0)
    over = loose[y, x][:, :_ACCENT_ROWS, np.abs(_ACROSS) <= _ACCENT_REACH].max(axis=2)
    # A rule runs on to both sides.
    beside = spread(ink[y, x], max(1, round(1 / (tall * _ABOVE[0]))), np.maximum, (1,))
    rules = np.percentile(beside[:, :_ACCENT_ROWS], 20, axis=2)
    darkness = np.percentile(ink[in_glyphs], 75) if in_glyphs.any() else 1
    return np.asarray((over - rules).max(axis=1) > _PALEST_ACCENT * darkness)


def _parts(lattice: Lattice, marks: Marks, scales: F64) -> tuple[list[list[int]], Bools]:
    """(the marks of each cell's glyph, the largest first; whether it has others)."""
    inside, cell, offsets, spans = _in_cells(lattice, marks)
    height = lattice.height * scales[cell]
    is_glyph = (spans.min(axis=1) < _FRAME) & (spans.max(axis=1) < _LARGEST)
    is_glyph &= marks.areas[inside] > np.maximum((_SPECK * height) ** 2, 1)
    is_thin = marks.sizes[inside] <= np.maximum(_THIN * height, 2)[:, None]
    is_long = marks.sizes[inside, ::-1] > 2.5 * marks.sizes[inside]
    is_glyph &= ~(is_thin & is_long & (np.abs(offsets) > _RIM)).any(axis=1)
    parts: list[list[int]] = [[] for _ in scales]
    is_crowded = np.zeros(len(scales), bool)
    for index in sorted(np.flatnonzero(is_glyph).tolist(), key=lambda n: -marks.areas[inside[n]]):
        mark, own = int(inside[index]), parts[cell[index]]
        gaps = np.zeros(2) if not own else _gaps(marks, mark, own) / height[index]
        if gaps[0] <= _THIN and gaps[1] <= _NEAR:
            own.append(mark)
        elif marks.areas[mark] > (2 * _SPECK * height[index]) ** 2:
            is_crowded[cell[index]] |= (
                np.abs(offsets[index]).max() < _RIM or not is_thin[index].any()
            )
    return parts, is_crowded


def _in_cells(lattice: Lattice, marks: Marks) -> tuple[I64, I64, F64, F64]:
    """Of the marks in the grid: (they, their cells, their offsets from the middle, their sizes).

    The last two are in cells.
    """
    size = np.array([lattice.cols, lattice.rows])
    places = lattice.place(lattice.cells)
    reach = np.abs(lattice.axes(size / 2)).sum(axis=1)
    centres = marks.centres
    is_near = (centres > places.min(axis=0) - reach) & (centres < places.max(axis=0) + reach)
    near = np.flatnonzero(is_near.all(axis=1))
    cells = np.tile((size - 1) / 2, (len(near), 1))
    for _ in range(4):  # Newton's method
        misses = centres[near] - lattice.place(cells)
        cells = np.clip(
            cells + np.linalg.solve(lattice.axes(cells), misses[..., None])[..., 0], -1, size
        )
    whole = np.round(cells).astype(np.int64)
    is_inside = ((whole >= 0) & (whole < size)).all(axis=1)
    near, cells, whole = near[is_inside], cells[is_inside], whole[is_inside]
    spans = marks.sizes[near] / np.linalg.norm(lattice.axes(cells), axis=1)
    return near, whole[:, 1] * lattice.cols + whole[:, 0], cells - whole, spans


def _gaps(marks: Marks, mark: int, others: list[int]) -> I64:
    low, high = marks.box(others)
    return np.maximum(marks.low[mark] - high, low - marks.high[mark])


def _own_pixels(marks: Marks, own: list[int], margin: int) -> tuple[tuple[slice, slice], Bools]:
    low, high = marks.box(own)
    left, top = np.maximum(low - margin, 0).tolist()
    right, bottom = (high + margin).tolist()
    box = slice(top, bottom), slice(left, right)
    return box, np.any([marks.labels[box] == mark + 1 for mark in own], axis=0)


def _height(marks: Marks, own: list[int], upright: F64) -> float:
    if not own:
        return 0
    down, across = np.nonzero(_own_pixels(marks, own, 0)[1])
    return float(np.ptp(np.linalg.inv(upright)[1] @ [across, down])) + 1


def _alone(marks: Marks, ink: F32, own: list[int], edge: int) -> F32:
    """The glyph's ink with its soft edge, and any fainter ink within its box."""
    box, is_own = _own_pixels(marks, own, edge)
    is_kept = spread(is_own, edge, np.maximum)
    is_kept[edge:-edge, edge:-edge] = True
    return ink[box] * (is_kept & (is_own | (marks.labels[box] == 0)))
