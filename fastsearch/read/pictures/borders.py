"""What rules, frames and the picture's own edge say about where a grid ends."""

from typing import NamedTuple

import numpy as np

from ...model.arrays import F32, Bools
from .flat import FINE, MARGIN
from .ink import spread

FAINTEST_RULE = 4  # out of 255, from one sample to the next
_UNBROKEN = 10  # The percentile of a rule's samples that gives its strength. Letters have gaps.
_WEAK = 0.25  # of the strength of a rule: what is less is no rule
_WANDER = 2  # samples that a rule may stray from its place
_MOST_TITLE_LINES = 2
_FRAME_REACH = 3 * FINE // 2  # samples from the grid, within which its frame lies
_NEAR = slice(MARGIN - _FRAME_REACH, MARGIN + _WANDER)
_COVER, _PAPER = 60, 20  # out of 255: how far the shade of each is from that of the grid's paper
_TIP = 25  # out of 255: how far the shade of what is left of a letter is from that of the paper
_TIPPED = 0.4  # of the cells of a line


class View(NamedTuple):
    """A flattened grid and its margin, turned so that the side in question is at the top."""

    shades: F32
    down: F32  # how fast the shade changes downwards
    across: F32
    is_inside: Bools  # whether the picture reaches this far

    @property
    def reach(self) -> int:
        """The samples of the margin that are in the picture, above most of the grid."""
        return int(np.median(self.is_inside[:MARGIN, MARGIN:-MARGIN].sum(axis=0)))

    @property
    def off_paper(self) -> F32:
        """How far each sample above the grid's columns is from the shade of the first line."""
        paper = np.median(self.shades[MARGIN : MARGIN + FINE, MARGIN:-MARGIN])
        return np.abs(self.shades[:, MARGIN:-MARGIN] - paper)


def lines_outside(view: View) -> int:
    """How many of the first lines stand outside the grid's box, as a title does."""
    uprights = _uprights(view)[MARGIN:-MARGIN].reshape(-1, FINE)
    uprights = np.percentile(uprights, _UNBROKEN, axis=1)
    middle = MARGIN + FINE // 2  # of the first line
    between = _levels(view.down)[middle:-middle].reshape(-1, FINE).max(axis=1)
    usual = np.median(uprights)
    is_unruled = (usual > FAINTEST_RULE) & (uprights < _WEAK * usual)
    is_parted = (between > FAINTEST_RULE) & (np.median(between) < _WEAK * between)
    is_outside = is_unruled[:_MOST_TITLE_LINES] | is_parted[:_MOST_TITLE_LINES]
    return int(np.flatnonzero(is_outside).max(initial=-1)) + 1


def is_cropped(view: View) -> bool:
    """Whether the picture's edge cuts through rules, a frame or letters that lie above the grid."""
    if view.reach >= _FRAME_REACH:
        return False
    edge, uprights = MARGIN - view.reach, _uprights(view)
    usual = np.percentile(uprights[MARGIN:-MARGIN], _UNBROKEN)
    if usual > FAINTEST_RULE:
        stubs = uprights[edge : MARGIN - _WANDER]
        return len(stubs) > 0 and bool(np.median(stubs) > _WEAK * usual)
    return _is_frame_open(view) or (_is_unframed(view) and _has_tips(view))


def is_covered(view: View) -> bool:
    """Whether a band lies just where one more line would, with paper again beyond it."""
    shades = np.median(view.off_paper, axis=1)
    band = shades[MARGIN - 3 * FINE // 4 : MARGIN - FINE // 4]
    beyond = shades[MARGIN - min(view.reach, 3 * FINE // 2) : MARGIN - 3 * FINE // 4]
    return bool(band.min() > _COVER and beyond.min(initial=255) < _PAPER)


def _levels(down: F32) -> F32:
    """At each height, the strength of a rule that runs across the whole grid."""
    wide = spread(down[:, MARGIN:-MARGIN], _WANDER, np.maximum, (0,))
    return np.percentile(wide, _UNBROKEN, axis=1)


def _uprights(view: View) -> F32:
    """At each height, the strength of the usual rule between two columns."""
    wide = spread(view.across, _WANDER, np.maximum, (1,))
    return np.median(wide[:, MARGIN + FINE : -MARGIN - FINE // 2 : FINE], axis=1)


def _is_unframed(view: View) -> bool:
    return bool(_levels(view.down)[_NEAR].max() <= FAINTEST_RULE)


def _is_frame_open(view: View) -> bool:
    levels, sides = _levels(view.down), _levels(view.across.T)
    closed = min(each[_NEAR].max() for each in (levels[::-1], sides, sides[::-1]))
    return bool(closed > FAINTEST_RULE and levels[_NEAR].max() < _WEAK * closed)


def _has_tips(view: View) -> bool:
    """Whether ink meets the picture's edge over the middles of cells, and not between them."""
    cells = view.off_paper[MARGIN - view.reach].reshape(-1, FINE)
    middles, rims = cells[:, FINE // 4 : -FINE // 4].max(axis=1), cells[:, [0, -1]].min(axis=1)
    return bool(np.mean(middles - rims > _TIP) >= _TIPPED)
