"""Draws a page of a PDF whose grid may be a picture."""

from contextlib import closing
from typing import Any

import numpy as np

from ....model.errors import require
from ..tokens import TOUCHING, Picture
from .glyphs import Glyphs

_FEWEST_LONE = 30  # glyphs. A page with so many that touch no other has its grid as text.
_SMALLEST = 90 * 90  # square points, of all the pictures of a page
_COARSEST = 1.5  # pixels to a point
_MOST_PIXELS = 4_000_000


def picture_of(document: Any, index: int, glyphs: Glyphs) -> Picture | None:
    """The whole page as a reader sees it, turned so that most of its text is upright."""
    if _lone(glyphs) >= _FEWEST_LONE:
        return None
    with closing(document[index]) as page:  # Afresh, as the look at its glyphs has hidden things.
        return _drawn(page, glyphs)


def _drawn(page: Any, glyphs: Glyphs) -> Picture | None:
    kind = require("pypdfium2.raw", "documents").FPDF_PAGEOBJ_IMAGE
    sizes = [(_area(image), np.prod(image.get_px_size())) for image in page.get_objects([kind])]
    if sum(area for area, _ in sizes) < _SMALLEST:
        return None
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
