"""Which glyphs leave a mark on a page of a PDF, found by drawing it with them and without.

That one test finds text that is covered, clipped, on a layer that is off, or white on white.
"""

from contextlib import closing
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ....model.arrays import Bools, NDArray
from ....model.errors import require

_PIXELS_HIGH = 8  # of the usual glyph
_MOST_PIXELS = 2000  # along a side of the picture
# The change of grey or of a colour, out of 255, that is not yet a mark.
_FAINTEST, _FAINTEST_PALE = 2, 12
_RIM = 0.25  # the share of a box, on each side, that a neighbour may reach into
_BROAD = 7  # pixels, across and down
_MOST_TIERS = 4

Spans = list[list[int]]  # left, top, right and bottom, in pixels


def leave_marks(
    page: Any, boxes: NDArray[Any], objects: list[Any], owner: NDArray[Any], pale: Bools
) -> Bools:
    """For each glyph, given its left, bottom, right and top, and its index in `objects`."""
    set_active = require("pypdfium2.raw", "documents").FPDFPageObj_SetIsActive
    page.set_rotation(0)
    left, bottom, right, top = page.get_bbox()
    paper = np.array([right - left, top - bottom]).clip(1)
    usual = max(np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1)), 1)
    scale = min(max(_PIXELS_HIGH / usual, 1), _MOST_PIXELS / paper.max())
    across, down = np.ceil(paper * scale) / paper  # The page is stretched to whole pixels.
    places = (boxes[:, [0, 3, 2, 1]] - [left, top] * 2) * ([across, -down] * 2)
    _leave_out_pictures(page, boxes, bool(pale.any()))
    tiers = _tiers(places, owner, len(objects))

    @cache
    def drawn(shown: frozenset[int], in_grey: bool) -> NDArray[np.uint8]:
        for each, tier in zip(objects, tiers, strict=True):
            set_active(each, tier in shown)
        with closing(page.render(scale=scale, grayscale=in_grey)) as bitmap:
            return bitmap.to_numpy().copy()

    spans = _spans(places, 0)
    marks, every = np.zeros(len(boxes), bool), frozenset(tiers)
    # Grey is quicker to draw, but red on green may be all one grey.
    for in_grey, tier in product((True, False), every):
        # A letter drawn twice shows only alone, and a white one on a black glyph only with it.
        for others in {frozenset[int](), every - {tier}}:
            if open_ := np.flatnonzero((np.array(tiers)[owner] == tier) & ~marks).tolist():
                pictures = drawn(others | {tier}, in_grey), drawn(others, in_grey)
                change = np.maximum(*pictures) - np.minimum(*pictures)
                changed = change > _FAINTEST, change > _FAINTEST_PALE if pale.any() else None
                marks[open_] = [_is_mark(changed[int(pale[n])], *spans[n]) for n in open_]
    return marks


def _is_mark(changed: Any, left: int, top: int, right: int, bottom: int) -> bool:
    """One line of a broad glyph's pixels may show past the edge of what covers it."""
    sides = right - left, bottom - top
    edge = max(sides) - 2 if min(sides) >= _BROAD else 0
    return int(np.count_nonzero(changed[top:bottom, left:right])) > edge


def _spans(places: NDArray[Any], rim: float) -> Spans:
    inner = places + (places[:, [2, 3, 0, 1]] - places) * rim
    whole = np.column_stack([np.floor(inner[:, :2]), np.ceil(inner[:, 2:])])
    return whole.clip(0, _MOST_PIXELS).astype(int).tolist()


def _tiers(places: NDArray[Any], owner: NDArray[Any], count: int) -> list[int]:
    """A number for each object that differs from those of the objects that it lies over.

    Tiers are drawn apart, so that a correction does not vouch for the word that it covers.
    """
    spans = _spans(places, _RIM)
    own: list[Spans] = [[] for _ in range(count)]
    for index, span in zip(owner.tolist(), spans, strict=True):
        own[index].append(span)
    taken, tiers = np.zeros(np.max(spans, axis=0)[:1:-1], np.uint8), []
    for glyphs in own:
        patches = [taken[t:b, a:z] for a, t, z, b in glyphs]
        under = set(b"".join([patch.tobytes() for patch in patches]))
        tiers.append(min({*range(1, _MOST_TIERS)} - under, default=_MOST_TIERS))
        for patch in patches:
            patch.fill(tiers[-1])
    return tiers


def _leave_out_pictures(page: Any, boxes: NDArray[Any], has_pale_text: bool) -> None:
    """Pictures are slow to draw, and most are clear of the text or behind all of it."""
    raw = require("pypdfium2.raw", "documents")
    handle = page.raw
    objects = [raw.FPDFPage_GetObject(handle, n) for n in range(raw.FPDFPage_CountObjects(handle))]
    backdrop, is_behind = 0, not has_pale_text
    for number, each in enumerate(objects):
        kind = raw.FPDFPageObj_GetType(each)
        if kind not in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            is_behind &= kind != raw.FPDF_PAGEOBJ_TEXT
            continue
        is_behind &= kind == raw.FPDF_PAGEOBJ_IMAGE
        backdrop = number + 1 if is_behind else backdrop
        bounds = require("pypdfium2", "documents").PdfObject(each, page=page).get_bounds()
        if not ((boxes[:, :2] < bounds[2:]) & (boxes[:, 2:] > bounds[:2])).all(axis=1).any():
            raw.FPDFPageObj_SetIsActive(each, False)
    for each in objects[:backdrop]:
        raw.FPDFPageObj_SetIsActive(each, False)
