"""Finds the grids of a page, and which of its glyphs are their letters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median
from string import punctuation

import numpy as np

from ..layout.rules.evidence import words_in_grid
from .clusters import ROW_SLACK, SIZE_SLACK, Cluster, clusters_of
from .lattices import COVERED, NO_LETTERS, Lattice, fit
from .tokens import UNKNOWN, Page, Token, alike, lines_of, one_space_apart

_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]{5}", re.IGNORECASE)  # as hardly any word has
_MARKS = frozenset(punctuation + "·•" + UNKNOWN)


def find_lattices(page: Page) -> tuple[list[Lattice], list[Token]]:
    """The grids of a page, and the words that are no part of them."""
    words = sorted(_without_commas(page.words), key=attrgetter("y"))
    letters = _lone_letters(words)
    for _ in range(5):
        boxes = list(clusters_of(letters))
        crowded = [glyph for box in boxes for glyph in _crowded_letters(box, words)]
        if set(letters).issuperset(crowded):
            break
        letters = list(dict.fromkeys(letters + crowded))
    found = list(_lattices(boxes, words, page))
    if all(lattice.fault or lattice.is_sparse for lattice in found):
        packed = _lattices(clusters_of(_packed_letters(words)), words, page)
        found = [lattice for lattice in packed if _hides_words(lattice, words)] or found
    used = {letter for lattice in found for letter in lattice.box.letters}
    return found, [w for w in words if w not in used and not (w.parts and w.parts[0] in used)]


def _without_commas(words: list[Token]) -> list[Token]:
    """The words, with rows typed as `A, B, C` reduced to their letters."""
    cells = {word for word in words if len(word.parts) == 2 and word.text[-1] in ",;"}
    return (
        [word.parts[0] if word in cells else word for word in words] if len(cells) > 20 else words
    )


def _crowded_letters(box: Cluster, words: list[Token]) -> Iterator[Token]:
    """Where cells are so narrow that wide letters touch, those letters and their neighbours."""
    size = box.letters[0].size
    if box.across > 1.3 * size:
        return
    for word in _between(words, box.top - 1.5 * box.down, box.bottom + 1.5 * box.down):
        if (
            alike(word.size, size)
            and word.left < box.right + box.across
            and word.right > box.left - box.across
            and _spans_cells(word, box)
        ):
            yield from (glyph for glyph in word.parts or [word] if glyph.text.isalpha())


def _spans_cells(word: Token, box: Cluster) -> bool:
    """Whether each letter of a word has a cell, be they centred in their cells or at the left."""
    return all(
        any(0.75 < step / box.across < 1.35 for step in (b.x - a.x, b.left - a.left))
        for a, b in pairwise(word.parts)
    )


def _lone_letters(words: list[Token]) -> list[Token]:
    """Glyphs that are not in or beside a word. Digits count only where they are common."""
    lone = []
    for line in lines_of(words):
        beside = set()
        for a, b in pairwise(line):
            if (a.parts[2:] or b.parts[2:]) and one_space_apart(a, b):
                beside |= {a, b}
        lone += [word for word in line if not word.parts and word not in beside]
    letters = [glyph for glyph in lone if glyph.text[0].isalpha() or glyph.text in _MARKS]
    digits = [glyph for glyph in lone if glyph.text.isdigit()]
    return letters + digits if len(digits) > 2 * len(letters) else letters


def _packed_letters(words: list[Token]) -> list[Token]:
    """The glyphs of words that could be rows: all but those of sentences and headings."""
    glyphs: list[Token] = []
    for line in lines_of(words):
        prose = {word for pair in pairwise(line) if one_space_apart(*pair) for word in pair}
        for word in line:
            is_number = len(word.text) < 4 and word.text[0].isdigit()
            if not is_number and (word.text == word.text.upper() or word not in prose):
                glyphs += word.parts or [word]
    return glyphs


def _hides_words(lattice: Lattice, words: list[Token]) -> bool:
    """Whether packed rows are a grid, and not text whose letters happen to line up."""
    box, cells = lattice.box, np.array(lattice.cells)
    if min(cells.shape) < 4 or lattice.fault in (NO_LETTERS, COVERED):
        return False
    rows = ["".join(row) for row in lattice.cells]
    is_block = bool(lattice.fault) or all(map(all, lattice.cells))
    if is_block and 2 * sum(bool(_CONSONANTS.search(row)) for row in rows) >= max(len(rows), 8):
        return True
    own = set(box.letters)
    near = _between(words, box.top - 60 * box.down, box.bottom + 60 * box.down)
    others = {word.text.upper().strip(",;") for word in near if own.isdisjoint(word.parts)}
    # Any text has words along its rows, so those count only in a full block.
    along = " ".join(rows + [row[::-1] for row in rows]).upper()
    sought = [
        w
        for w in others
        if len(w) > 2 and w.isalnum() and (w not in rows if is_block else w not in along)
    ]
    found = words_in_grid(sought, cells)
    return sum(len(word) - 2 for word in found) >= 4 + len(others) / 10


def _between(words: list[Token], top: float, bottom: float) -> list[Token]:
    y = attrgetter("y")
    return words[bisect_left(words, top, key=y) : bisect_right(words, bottom, key=y)]


def _lattices(boxes: Iterable[Cluster], words: list[Token], page: Page) -> Iterator[Lattice]:
    taken: set[Token] = set()
    for box in boxes:
        if len(box.letters) < 9 or not taken.isdisjoint(box.letters):
            continue
        near = _between(words, box.top - 3 * box.down, box.bottom + 3 * box.down)
        covered = _adopt(box, near, page.askew)
        lattice = fit(box, near)
        if lattice is None or len({cell for row in lattice.cells for cell in row}) < 2:
            if all(letter.text == UNKNOWN for letter in box.letters) and len(box.letters) > 24:
                yield Lattice([["x"]], box, NO_LETTERS)
            continue
        if min(box.rows, box.cols) < 5 and _is_among_text(box, near):
            continue
        taken.update(box.letters)
        kinds = {cell for row in lattice.cells for cell in row}
        if UNKNOWN in "".join(kinds) or len(kinds & _MARKS) > 5:
            yield lattice._replace(fault=NO_LETTERS)
        elif covered and "" in kinds:
            yield lattice._replace(fault=COVERED)
        else:
            yield lattice


def _is_among_text(box: Cluster, near: list[Token]) -> bool:
    """Whether loose letters adjoin a cluster, as where a few spaced-out words happen to line up."""
    own = set(box.letters)
    return any(
        not word.parts
        and word.text.isalpha()
        and word not in own
        and alike(word.size, box.letters[0].size)
        and box.left - 1.5 * box.across < word.x < box.right + 1.5 * box.across
        and box.top - 1.5 * box.down < word.y < box.bottom + 1.5 * box.down
        for word in near
    )


def _adopt(box: Cluster, near: list[Token], askew: Sequence[Token]) -> bool:
    """Take in digits, letters that touch and cells such as QU. True if other text lies inside."""
    own, size = set(box.letters), median(letter.size for letter in box.letters)
    heights = sorted({letter.y for letter in own})
    left, right = box.left - 0.45 * box.across, box.right + 0.45 * box.across
    covered = False
    for word in near:
        if (
            word in own
            or word.right < left
            or word.left > right
            or not alike(word.size, size, 0.45)
        ):
            continue
        row = bisect_left(heights, word.y - ROW_SLACK * size)
        if row == len(heights) or heights[row] > word.y + ROW_SLACK * size:
            continue
        glyphs = word.parts or [word]
        if own.issuperset(glyphs) or not (len(glyphs) == 1 or any(map(str.isalnum, word.text))):
            continue
        if word.parts and _spans_cells(word, box):
            box.letters += [glyph for glyph in glyphs if glyph not in own]
        elif left < word.x < right and len(glyphs) <= 3:
            box.letters.append(word)
        elif word.right > box.left and word.left < box.right:
            # Text may stand in the corner of a round grid, but not right next to its letters.
            level = (letter for letter in own if abs(letter.y - word.y) < ROW_SLACK * size)
            covered |= any(word.left - box.across < x.x < word.right + box.across for x in level)
    return covered or any(
        left < glyph.x < right
        and box.top - box.down < glyph.y < box.bottom + box.down / 2
        and alike(glyph.size, size, SIZE_SLACK)
        for glyph in askew
    )
