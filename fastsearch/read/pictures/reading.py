"""From pixels to a grid that is exact, or to a draft with its doubts marked."""

from collections.abc import Iterator

import numpy as np

from ...model.arrays import F32, U8
from .draft import DOUBT, Draft
from .extent import with_doubtful_lines
from .glyphs import glyphs_of
from .ink import ink_of, is_grey, threshold_of
from .lattice import FEWEST_CELLS, Lattice, lattices_of
from .letters import letters_of
from .marks import Marks, marks_in

_THRESHOLDS = 0.7, 1.3  # times Otsu's
_PALE = 0.08  # a threshold that finds pale letters beside black ones
_MOST_LATTICES = 3
_FEWEST_SURE = 0.3  # of the cells of a lattice that is a grid at all
_TRUSTED = 0.6  # of the cells of a draft that other readings must agree with
# The cells of a list of words are narrower than this, and so much narrower than a grid's.
_PACKED, _NARROWER = 0.75, 0.8
# A second grid has this share of the first one's sure cells, or else this many.
_RIVAL, _RIVAL_CELLS = 0.3, 3 * FEWEST_CELLS // 4


def draft_of(pixels: U8) -> Draft | None:
    """None if it has no grid."""
    inks = ink_of(pixels), ink_of(255 - pixels)
    draft = _best_draft(pixels, inks)
    if draft and not draft.has_rival and any(_has_grid_beside(draft, ink) for ink in inks):
        return draft._replace(has_rival=True)
    return draft


def _has_grid_beside(draft: Draft, ink: F32) -> bool:
    """One that is paler, or in inverted colours, shows only once the draft's is left out."""
    steps = np.subtract(np.shape(draft.rows), 1)
    down, across = np.linalg.norm(draft.corners[1:3] - draft.corners[0], axis=1) / steps
    reach = np.array([across, down]) / 2
    left, top = np.maximum(draft.corners.min(axis=0) - reach, 0).astype(int)
    right, bottom = (draft.corners.max(axis=0) + reach).astype(int)
    ink = ink.copy()
    ink[top:bottom, left:right] = 0
    for threshold in threshold_of(ink), _PALE:
        marks = marks_in(ink, threshold)
        for lattice in lattices_of(marks)[:_MOST_LATTICES]:
            if _is_list(lattice, across / down):
                continue
            letters = letters_of(glyphs_of(lattice, marks, ink))
            fewest = max(_FEWEST_SURE * len(letters), min(_RIVAL_CELLS, _RIVAL * draft.sure))
            if len(letters) - letters.count(DOUBT) >= fewest:
                return True
    return False


def _best_draft(pixels: U8, inks: tuple[F32, F32]) -> Draft | None:
    """Readings are tried until one has no doubts and none gainsays it."""
    drafts: list[Draft] = []
    for draft in _drafts(pixels, inks):
        for earlier in drafts:
            draft = _reconciled(draft, earlier)
        if not draft.doubts:
            return draft
        drafts.append(draft)
    return max(drafts, key=lambda draft: draft.sure - draft.doubts / 2, default=None)


def _drafts(pixels: U8, inks: tuple[F32, F32]) -> Iterator[Draft]:
    """Of dark letters, and then of light ones unless that gave a good draft."""
    for is_light in False, True:
        shown = 255 - pixels if is_light else pixels
        ink, is_good = inks[is_light], False
        for own, threshold in _partings(shown, ink):
            if draft := _draft(marks_in(own, threshold), own, ink, shown):
                is_good |= _is_trusted(draft)
                yield draft
        if is_good:
            return


def _partings(pixels: U8, ink: F32) -> Iterator[tuple[F32, float]]:
    """Ways to part ink from paper: (the ink, its threshold)."""
    threshold = threshold_of(ink)
    yield ink, threshold
    if not is_grey(pixels):  # Black letters show through a highlighter of any colour.
        black = ink_of(np.maximum.reduce(np.moveaxis(pixels, 2, 0).copy())[..., None])
        yield black, threshold_of(black)
    yield from ((ink, factor * threshold) for factor in _THRESHOLDS)


def _draft(marks: Marks, ink: F32, all_ink: F32, pixels: U8) -> Draft | None:
    found: list[tuple[int, Lattice, list[str]]] = []
    for lattice in lattices_of(marks)[:_MOST_LATTICES]:
        cells = lattice.rows * lattice.cols
        if found and cells < min(_RIVAL_CELLS, _RIVAL * max(sure for sure, *_ in found)):
            break
        letters = letters_of(glyphs_of(lattice, marks, ink))
        if (sure := cells - letters.count(DOUBT)) >= _FEWEST_SURE * cells:
            found.append((sure, lattice, letters))
    if not found:
        return None
    (sure, lattice, letters), *others = sorted(found, key=lambda each: -each[0])
    has_rival = any(
        n >= min(_RIVAL_CELLS, _RIVAL * sure) and _is_rival(other, lattice)
        for n, other, _ in others
    )
    rows = np.reshape(letters, (lattice.rows, lattice.cols)).tolist()
    corners = lattice.place(
        [(col, row) for col in (0, lattice.cols - 1) for row in (0, lattice.rows - 1)]
    )
    return Draft(with_doubtful_lines(rows, lattice, all_ink, pixels), corners, has_rival)


def _is_rival(other: Lattice, one: Lattice) -> bool:
    """Else it is a list of words, or the frames of the one's cells, or the holes of its letters."""
    if _is_list(other, _spacing(one)):
        return False
    places, middle = one.place(one.cells), other.place(other.cells).mean(axis=0)
    return bool(((middle < places.min(axis=0)) | (middle > places.max(axis=0))).any())


def _is_list(lattice: Lattice, grid_spacing: float) -> bool:
    return _spacing(lattice) < min(_PACKED, _NARROWER * grid_spacing)


def _spacing(lattice: Lattice) -> float:
    """The width of a cell, as a share of its height."""
    across, down = np.linalg.norm(lattice.axes(np.zeros(2)), axis=0)
    return float(across / down)


def _is_trusted(draft: Draft) -> bool:
    return draft.sure >= _TRUSTED * (draft.sure + draft.doubts)


def _reconciled(draft: Draft, earlier: Draft) -> Draft:
    """With doubts where an earlier reading was sure of something else, or saw more cells."""
    if not _is_trusted(earlier):
        return draft
    new, old = np.array(draft.rows), np.array(earlier.rows)
    if new.shape != old.shape:
        return draft if min(np.subtract(new.shape, old.shape)) >= 0 else earlier
    rows = np.where((old == DOUBT) | (old == new), new, DOUBT).tolist()
    return Draft(rows, draft.corners, draft.has_rival or earlier.has_rival)
