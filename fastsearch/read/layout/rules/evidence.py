"""The two things that the reader asks of a grid: are these its words, and are those its answers?

Evidence may choose between blocks of lines, but it never drops an entry of a bank.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ....kernels.read.entries import SPACES
from ....kernels.read.evidence import find_original, mark_found
from ....model.puzzles import Grid, Grids, Puzzle, Puzzles
from ....model.texts import Texts
from ...text.characters import TRAITS, learn
from ..lines.flags import CLUED, LED, STOPPED
from ..trace.page import OTHER, OWN, Page, Passage, Way
from ..trace.tape import Amount

SAMPLE = 12  # entries that are tried
_LARGE_SAMPLE = 60
_LONG = 4  # A word of so many letters is seldom in a grid by chance.
_FEWEST_SHOWN = 6  # Fewer letters could match another grid's by chance.
_MOST_EARLIER = 10_000  # puzzles among which that of some answers is sought


def bears_out(
    page: Page, passage: Passage, way: Way, grid: int = OWN, sample: int = SAMPLE
) -> bool:
    """Whether a grid holds enough of the first entries to show that they are its bank.

    That is most of them, or half if that makes three, or two long ones. Those must outnumber the
    short ones, of which a sentence has many.
    """
    words = page.take(passage, way, 0, sample)
    tried, found = page.count_long(words, 2), page.count_found(words, 2, grid)
    if 2 * found + (found - 2).at_most(1).at_least(0) > tried:
        return True
    short = tried - page.count_long(words, _LONG)
    return found > 1 and page.count_found(words, _LONG, grid) > short.at_least(1)


def holds_most(
    page: Page, passage: Passage, way: Way, sample: int = SAMPLE, least: int = 1
) -> bool:
    """Of the first entries, if there are at `least` so many."""
    words = page.take(passage, way, 0, sample)
    return words >= least and 2 * page.count_found(words, 2, OWN) > words


def holds_any(page: Page, passage: Passage, way: Way, grid: int = OWN) -> bool:
    return page.count_found(page.take(passage, way, 0, SAMPLE), 2, grid) > 0


def count_held(page: Page, passage: Passage, way: Way) -> Amount:
    return page.count_found(page.take(passage, way, 0, _LARGE_SAMPLE), 2, OWN)


def is_in_grid(page: Page, passage: Passage, line: Amount) -> bool:
    """Whether the grid holds an entry of one line, or nearly all its words."""
    own = passage.part(line, line + 1)
    if holds_any(page, own, Way(heads=CLUED, rests=LED)):
        return True
    if not page.has(line, STOPPED):
        return False
    words = page.take(own, Way(heads=STOPPED, asked=SPACES), 0, SAMPLE)
    return 4 * page.count_found(words, 2, OWN) > 3 * words


def shows_earlier_answers(page: Page, earlier: Amount, is_marked: bool) -> bool:
    """Whether the OTHER grid is the puzzle in hand, or an earlier one, with letters left out.

    It may leave none out if it `is_marked`, which is to show the answers in another case.
    """
    first = earlier.at_most(_MOST_EARLIER) * -1
    return page.shows(OTHER, first, OTHER, _FEWEST_SHOWN, not is_marked)


def shows_next_answers(page: Page) -> bool:
    return page.shows(OWN, OTHER, OTHER + 1, _FEWEST_SHOWN, True)


def words_in_grid(words: Sequence[str], grid: Grid) -> list[str]:
    """For readers that find a grid by other means: those of the words that it holds."""
    puzzles = Puzzles.of_grid(grid)
    learn("".join([*words, *grid.ravel().tolist()]))
    are_found = np.empty(len(words), np.uint8)
    mark_found(TRAITS, Texts.of(words), puzzles.grids, Texts.of(puzzles.clusters), are_found)
    return list(compress(words, are_found.tolist()))


class EarlierGrids:
    """For readers that find grids by other means: those so far, to know their answer grids by."""

    def __init__(self) -> None:
        self._grids = Puzzles.of([]).grids
        self._count = 0

    def original_of(self, grid: Grid) -> int | None:
        """The index of the last one that has these letters in this pattern."""
        self._put(grid)
        found = find_original(TRAITS, self._grids, self._count, Texts.of([]), _FEWEST_SHOWN)
        return found if found >= 0 else None

    def add(self, grid: Grid) -> None:
        self._put(grid)
        self._count += 1

    def _put(self, grid: Grid) -> None:
        """After the others. The first code point of each cell is enough."""
        learn("".join(grid.ravel().tolist()))
        cells = Puzzles.of([Puzzle("", grid.astype("U1"))]).grids.cells
        start, index = int(self._grids.bounds[self._count]), self._count
        sizes = start + len(cells), index + 2, index + 1, index + 1
        self._grids = grids = Grids(*map(_at_least, self._grids, sizes))
        grids.cells[start : start + len(cells)] = cells
        grids.bounds[index + 1] = start + len(cells)
        grids.rows[index], grids.cols[index] = grid.shape


def _at_least(array: Any, size: int) -> Any:
    return array if size <= len(array) else np.resize(array, 2 * size)
