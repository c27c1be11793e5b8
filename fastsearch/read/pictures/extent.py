"""Looks at the edges of a lattice for lines that it has missed, or that are no part of the grid.

It goes by the pixels and not by marks, since a missed letter may be pale, struck out or cut short.
"""

from string import ascii_uppercase
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from ...model.arrays import F32, F64, U8, Bools
from .borders import FAINTEST_RULE, View, is_covered, is_cropped, lines_outside
from .draft import DOUBT
from .flat import FINE, MARGIN, Sampler, cells_of, without_rules
from .ink import spread
from .lattice import Lattice

_FAINTEST, _SOME, _MUCH = 0.06, 0.25, 0.5  # of the ink of the grid's usual cell
_CLEAR_RIM, _RIM_GROWTH = 0.3, 1.3  # The ink of a rim, as a share of that of its cell.
_NEXT_SHARE, _MOST_SHARE = 0.2, 0.6  # of the cells of a line that must look like letters
_LEAST_HEIGHT, _MOST_HEIGHT = 0.65, 1.6  # times that of the usual letter
_OTHER_HUE = 50  # out of 255
_FEWEST_LABELS = 5
_APART, _JITTER = 1.08, 1  # times the widest gap between other rows; pixels


def with_doubtful_lines(
    rows: list[list[str]], lattice: Lattice, ink: F32, pixels: U8
) -> list[list[str]]:
    """With a line of DOUBT wherever one more may stand, and in place of labels or a title."""
    sampler = Sampler(lattice, ink.shape)
    # Strokes are thickened, so that none falls between samples.
    flat = sampler.sample(spread(ink, sampler.reach, np.maximum)) * sampler.is_inside
    flat, colours = without_rules(flat), sampler.sample(pixels)
    grey = Image.fromarray(pixels).convert("L").filter(ImageFilter.BoxBlur(sampler.reach + 0.5))
    shades = sampler.sample(np.asarray(grey))
    slopes = np.abs(np.gradient(shades)) * sampler.is_inside
    hues, cells = _hues(colours), np.array(rows)
    widths, usual = np.zeros((2, 2), int), _usual(flat)
    for axis in 0, 1:
        # Changes along a line show letters that are light on dark, and no stroke through them.
        changes = np.maximum(without_rules(slopes[1 - axis]) - slopes[axis], 0)
        for side in 0, 1:
            line = _facing(cells, axis, side)[0]
            if _are_labels("".join(line)) or _has_other_hue(_facing(hues, axis, side)):
                line[:] = DOUBT
            is_boxed = _has_boxes(_facing(slopes[1 - axis], axis, side))
            widths[axis, side] = _has_line(flat, axis, side, usual)
            widths[axis, side] |= _is_patterned(changes, axis, side, is_boxed)
            view = View(
                *(
                    _facing(each, axis, side)
                    for each in (shades, slopes[axis], slopes[1 - axis], sampler.is_inside)
                )
            )
            _facing(cells, axis, side)[: lines_outside(view)] = DOUBT
            widths[axis, side] |= is_cropped(view) or is_covered(view)
    gaps = _row_gaps(lattice, flat)
    for end in 0, -1:  # A title may stand so little further off that the lattice bends to it.
        if gaps[end] > _APART * gaps[1:-1].max(initial=np.median(gaps)) + _JITTER:
            cells[end] = DOUBT
    return np.pad(cells, widths, constant_values=DOUBT).tolist()


def _facing(array: Any, axis: int, side: int) -> Any:
    """A view in which one side comes first."""
    return np.swapaxes(array, 0, axis)[:: -1 if side else 1]


def _row_gaps(lattice: Lattice, flat: F32) -> F64:
    """From the ink of each row to that of the next, in pixels."""
    lines = cells_of(flat[MARGIN:-MARGIN, MARGIN:-MARGIN]).max(axis=3)
    steps = (np.arange(FINE) + 0.5) / FINE - 0.5
    cells = lattice.cells.reshape(lattice.rows, lattice.cols, 2).astype(float)
    cells[..., 1] += lines @ steps / np.maximum(lines.sum(axis=2), 1e-6)
    return np.median(np.linalg.norm(np.diff(lattice.place(cells), axis=0), axis=2), axis=1)


def _are_labels(line: str) -> bool:
    ends = line.upper()[:_FEWEST_LABELS], line.upper()[::-1][:_FEWEST_LABELS]
    return ascii_uppercase.startswith(ends[0]) or ascii_uppercase.startswith(ends[1])


def _hues(colours: F32) -> F32:
    """Of the darkest ink of each cell."""
    inside = np.moveaxis(colours[MARGIN:-MARGIN, MARGIN:-MARGIN], 2, 0)
    darkest = np.stack([cells_of(each)[..., 2:-2, 2:-2].min(axis=(2, 3)) for each in inside], -1)
    return darkest - darkest.mean(axis=2, keepdims=True)


def _has_other_hue(hues: F32) -> bool:
    """Whether all of the first line stands out, as a title does, and no inner line."""
    differences = np.abs(hues - np.median(hues, axis=(0, 1))).max(axis=2).min(axis=1)
    return bool(differences[0] > max(_OTHER_HUE, 2 * differences[1:-1].max()))


def _measures(flat: F32) -> F64:
    """Of each cell: its ink, the share of that on its darkest side, and the ink's height."""
    cells = cells_of(flat)
    inner = cells[..., 1:-1, 1:-1].mean(axis=(2, 3))
    sides = cells[..., 0, :], cells[..., -1, :], cells[..., 0], cells[..., -1]
    rim = np.max([side.mean(axis=2) for side in sides], axis=0) / np.maximum(inner, 1e-6)
    lines = cells.max(axis=3)
    height = (lines > lines.max(axis=2, keepdims=True) / 2).sum(axis=2)
    return np.stack([inner, rim, height]).reshape(3, -1)


def _usual(flat: F32) -> F64:
    return np.maximum(np.median(_measures(flat[MARGIN:-MARGIN, MARGIN:-MARGIN]), axis=1), 1e-6)


def _beyond(flat: F32, axis: int, side: int, offset: int, usual: F64) -> tuple[F64, Bools, F64]:
    """Of the cells of a line outside: (their ink, whether their rims are clear, their heights).

    The ink and the heights are in those of the usual cell.
    """
    line = _facing(flat, axis, side)[MARGIN - FINE - offset : MARGIN - offset, MARGIN:-MARGIN]
    ink, rim, height = _measures(np.swapaxes(line, 0, axis))
    return ink / usual[0], rim < _CLEAR_RIM + _RIM_GROWTH * usual[1], height / usual[2]


def _has_line(flat: F32, axis: int, side: int, usual: F64) -> bool:
    """Whether letters stand in a line beyond one side, each opposite a row or column."""
    for offset in range(0, MARGIN - FINE + 1, 2):
        ink, is_clear, height = _beyond(flat, axis, side, offset, usual)
        is_letter = is_clear & (ink > _FAINTEST) & (height >= _LEAST_HEIGHT)
        is_letter &= height <= _MOST_HEIGHT
        others = np.count_nonzero(~is_letter & (ink > _MUCH))  # words, or a drawing
        if is_letter.sum() >= max(2, others, len(ink) * (_MOST_SHARE if offset else _NEXT_SHARE)):
            return True
        if not offset and not others and (is_letter & (ink > _SOME)).any():
            return True  # It may be the tip of a grid that is no rectangle.
    return False


def _has_boxes(slopes: F32) -> bool:
    """Whether the rules between the cells of the first line run on through the line before it."""
    lines = cells_of(slopes[MARGIN - FINE : MARGIN + FINE, MARGIN:-MARGIN])
    outer, inner = np.percentile(lines[..., [0, 1, -2, -1]].max(axis=3), 25, axis=2)
    usual = np.median(inner)
    return bool(usual > FAINTEST_RULE and np.median(outer) > _SOME * usual)


def _is_patterned(changes: F32, axis: int, side: int, is_boxed: bool) -> bool:
    """Whether most cells of the next line have something in their middles, of any shape."""
    ink, is_clear, _ = _beyond(changes, axis, side, 0, _usual(changes))
    return bool(np.mean((is_clear | is_boxed) & (ink > _FAINTEST)) >= _MOST_SHARE)
