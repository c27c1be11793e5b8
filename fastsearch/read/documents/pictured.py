"""The grid in a page's picture, placed among the page's text."""

from ..pictures.child import draft_in
from ..pictures.draft import Draft
from .clusters import Cluster
from .lattices import Lattice
from .tokens import Figure, Picture, Token

_FONT_SIZE = 0.6  # of a cell
_BASELINE = 0.2  # of a cell, below its middle


def lattices_in(picture: Picture, words: list[Token]) -> list[Lattice]:
    """Its one grid, or none. The words are the page's text, which is drawn in the picture too."""
    draft = draft_in(picture.pixels)
    if draft is None:
        return []
    corners = draft.corners / picture.scale + (picture.left, 0)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    lattice = _lattice(draft, left, top, right, bottom)
    box = lattice.box
    rows = (word for word in words if box.top - box.down / 2 < word.y < box.bottom + box.down / 2)
    typed = sum(len(word.text) for word in rows if word.left < right and word.right > left)
    # With more, it is a list of words whose letters happen to line up.
    return [lattice] * (typed <= len(box.letters) / 2)


def lattice_of(figure: Figure, draft: Draft) -> Lattice:
    cell = (figure.right - figure.left) / len(draft.rows[0])
    bottom = figure.y + cell * (len(draft.rows) - 1)
    return _lattice(draft, figure.left + cell / 2, figure.y, figure.right - cell / 2, bottom)


def _lattice(draft: Draft, left: float, top: float, right: float, bottom: float) -> Lattice:
    """Given the middles of its outer cells."""
    across, down = (right - left) / (len(draft.rows[0]) - 1), (bottom - top) / (len(draft.rows) - 1)
    top, bottom, size = top + _BASELINE * down, bottom + _BASELINE * down, _FONT_SIZE * down
    letters = [
        Token(letter, x - size / 2, x + size / 2, top + number * down, size)
        for number, row in enumerate(draft.rows)
        for x, letter in ((left + col * across, letter) for col, letter in enumerate(row))
    ]
    box = Cluster(letters, across, down, left, right, top, bottom)
    return Lattice(draft.rows, box, draft.fault, is_picture=True)
