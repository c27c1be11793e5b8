"""Draws a page of a PDF whose grid may be a picture, or outlines."""

from contextlib import closing
from typing import Any

import numpy as np

from ....model.errors import require
from ..tokens import TOUCHING, Picture
from .glyphs import Glyphs

_FEWEST_LONE = 30  # glyphs. A page with so many that touch no other has its grid as text.
_SMALLEST = 90 * 90  # square points, of all the pictures of a page
_COARSEST = 1.5  # pixels to a point
_FOR_OUTLINES = 2.5  # the same
_BOX_SEGMENTS = 5  # A path with no more is a rule or a box.
_FEWEST_SEGMENTS = 200  # in all the others, if they are to be the letters of a grid
_MOST_PIXELS = 4_000_000


def picture_of(document: Any, index: int, glyphs: Glyphs) -> Picture | None:
    """The whole page as a reader sees it, turned so that most of its text is upright."""
    if _lone(glyphs) >= _FEWEST_LONE:
        return None
    with closing(document[index]) as page:  # Afresh, as the look at its glyphs has hidden things.
        return _drawn(page, glyphs)


def _drawn(page: Any, glyphs: Glyphs) -> Picture | None:
    raw = require("pypdfium2.raw", "documents")
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    sizes = [(_area(image), np.prod(image.get_px_size())) for image in images]
    if sum(area for area, _ in sizes) < _SMALLEST:
        counts = map(raw.FPDFPath_CountSegments, page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
        if sum(count for count in counts if count > _BOX_SEGMENTS) < _FEWEST_SEGMENTS:
            return None
        sizes = [(1, _FOR_OUTLINES**2)]
    if glyphs.texts:
        quarters = np.round(glyphs.places[:, 7] / (np.pi / 2)).astype(int) % 4
        page.set_rotation(90 * int(np.bincount(quarters).argmax()))
    area, pixels = max(sizes)
    finest = (_MOST_PIXELS / max(np.prod(page.get_size()), 1)) ** 0.5
    scale = float(min(max((pixels / area) ** 0.5, _COARSEST), finest))
    bitmap = page.render(scale, rev_byteorder=True)
    return Picture(bitmap.to_numpy()[..., :3].copy(), scale)


def _lone(glyphs: Glyphs) -> int:
    steps = np.diff(glyphs.places[:, 4:6], axis=0)
    widths = np.abs(glyphs.places[:-1, 2:4] - glyphs.places[:-1, :2])
    is_apart: Any = (np.abs(steps) > widths + TOUCHING * glyphs.places[:-1, 6:7]).any(axis=1)
    is_letter = np.array([text.isalpha() for text in glyphs.texts[1:-1]], bool)
    return int(np.count_nonzero(is_apart[1:] & is_apart[:-1] & is_letter))


def _area(image: Any) -> float:
    """In square points. The forms that hold it may each scale it."""
    area = 1.0
    while image is not None:
        a, b, c, d, *_ = image.get_matrix().get()
        area, image = area * abs(a * d - b * c), image.container
    return area
