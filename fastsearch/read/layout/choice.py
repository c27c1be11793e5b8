"""Chooses which extents of a page are its grids."""

from functools import cache

from ...kernels.entries import SPACES
from ...kernels.lines import WIDTH
from . import flags as f
from .evidence import bears_out, shows_earlier_answers
from .extents import LARGE, LOOKAHEAD, extents
from .grids import PARTED, RAGGED, SHAPED, SPARSE, Extent, Grid, tried_grid
from .memory import Amount, Number
from .page import OTHER, OWN, Page, Passage, Way

_MOST_RIVALS = 30  # extents that are weighed against the first
_SMALL = 25  # cells. A packed grid with fewer may be a title of two lines.
_SMALLEST_KEY = 4  # rows and columns. A smaller grid could match a few letters by chance.
_FEWEST_SPACED_ROWS = 5
_BY_SPACES = Way(rests=f.LED, asked=SPACES)


def first_grid(page: Page) -> Extent | None:
    @cache
    def least() -> Number:
        """What packed rows among other lines must have, to rival the largest extent nearby."""
        if page.any(f.ROW, page.start, page.start + LOOKAHEAD):
            return LARGE
        top = page.find_even_run(page.start, page.start + LOOKAHEAD)
        cells = (page.find_unlike(WIDTH, top, page.stop) - top) * page.value(WIDTH, top)
        return cells.divided_by(3).at_most(LARGE)

    best, lines = None, []
    for number, extent in enumerate(extents(page, page.start, least)):
        if extent.kind == SPARSE:
            continue
        if extent.rows == 1 and not extent.is_sized:
            lines.append(extent)
        elif best is None or _outranks(page, extent, best):
            best = extent
        elif best.cells >= LARGE:
            break
        if best and (
            number > _MOST_RIVALS or (_is_sure(best) and (best.rows > 2 or best.is_sized))
        ):
            break
    if best and _is_sure(best):
        return best
    return next((line for line in lines[:_MOST_RIVALS] if _is_whole_grid(page, line, best)), best)


def next_grid(
    page: Page, extent: Extent, grid: Grid, earlier: Amount
) -> tuple[Extent | None, Grid | None, list[Extent]]:
    """(the next puzzle's extent, its grid if that lay as OTHER, the answer grids before it)."""
    answers: list[Extent] = []
    if page.given_grid:
        return None, None, answers
    least = (grid.shape[0] * grid.shape[1]).divided_by(2).at_most(LARGE)
    for other in extents(page, grid.stop, lambda: least):
        if (answers and other.start < answers[-1].stop) or not _may_follow(page, extent, other):
            continue
        laid = tried_grid(page, other)
        if _is_key(page, other) or (laid and _shows_answers(page, grid, laid, earlier)):
            answers.append(other)
        elif _is_further_grid(page, extent, other, laid):
            return other, laid, answers
    return None, None, answers


def _is_sure(extent: Extent) -> bool:
    """Parted rows can hardly be anything else, nor can rows that fit a header."""
    return extent.is_sized or (extent.kind == PARTED and extent.rows > 1)


def _outranks(page: Page, later: Extent, best: Extent) -> bool:
    """Whether the best so far is rather a title, or words, above this later extent."""
    if _is_sure(best):  # W O R D over H U N T
        return later.kind == PARTED and later.cells >= 4 * best.cells
    if _is_headed(page, best, f.GRID_LABEL):
        return False
    if _is_sure(later) or _is_headed(page, later, f.GRID_LABEL):
        return best.cells < LARGE or best.kind == RAGGED or _holds(page, later, _words_of(best))
    if later.kind == RAGGED and later.cells < LARGE:
        return False
    if later.cells < best.cells and _holds(page, best, _words_of(later)):
        return False
    if _holds(page, later, _words_of(best)):
        return True
    if _holds(page, best, _words_of(later)):
        return False
    if _is_headed(page, later, f.BANK_LABEL) or (
        page.has(later.start, f.MIXED) > page.has(best.start, f.MIXED)
    ):
        return False
    is_words = (
        _is_headed(page, best, f.BANK_LABEL) or page.has(best.start, f.MIXED) or best.kind == RAGGED
    )
    if later.cells <= best.cells * (1 if best.cells < _SMALL or is_words else 3):
        return False
    return not _has_bank(page, best)


def _is_whole_grid(page: Page, line: Extent, rival: Extent | None) -> bool:
    """Whether one line is all of a grid. A short one must have only its words with it."""
    if rival and 3 * line.cols < rival.cells:
        return False
    is_first = page.above(line.start) < page.start
    if not rival and is_first and page.skip(f.GAPS, line.stop) == page.stop:
        return True
    if line.kind == PARTED and not (line.cols >= 16 and _is_square(page, line)):
        others = page.count(f.FILLED, page.start, page.stop) - 1
        is_alone = others == page.count(f.NEVER_WORDS | f.CUES | f.NUMBERS, page.start, page.stop)
        return (is_alone and not rival) or _has_bank(page, line)
    if not _is_square(page, line):
        return is_first and not rival and page.has(line.stop, f.GAPS) and _has_bank(page, line)
    if rival:
        return (line.cols > rival.cells and not page.has(line.start, f.MIXED)) or _holds(
            page, line, _words_of(rival)
        )
    if not page.has(line.stop, f.GAPS):
        return line.cols >= _SMALL
    return (
        line.cols >= 16
        or (is_first and not page.any(f.CUES | f.NEVER_WORDS, page.start, page.stop))
        or _has_bank(page, line)
    )


def _is_square(page: Page, line: Extent) -> bool:
    if shape := page.options.shape:
        return line.cols == min(shape[0] * shape[1], 1 << 40)
    side = page.root(line.cols)
    return side > 1 and side * side == line.cols


def _may_follow(page: Page, extent: Extent, other: Extent) -> bool:
    """A quick look, which most banks do not pass."""
    if other.rows > 1 or other.is_sized:
        return True
    is_line = extent.rows == 1 and extent.kind == other.kind and other.cols >= _SMALL
    return is_line and _is_square(page, other)


def _is_key(page: Page, other: Extent) -> bool:
    """Whether it has a label such as Solution, which is not the last word of a bank."""
    label = page.above(other.head)
    if not page.has(label, f.KEY_LABEL) or page.has(label, f.CLUED) or other.kind == SPARSE:
        return False
    may_be_word = page.has(label, f.UNSPACED) and other.kind != PARTED and other.cells < LARGE
    return page.has(label, f.NEVER_WORDS) or (page.has(label - 1, f.GAPS | f.ROW) and not may_be_word)


def _shows_answers(page: Page, grid: Grid, other: Grid, earlier: Amount) -> bool:
    if (
        not (other.has_holes or other.is_marked)
        or grid.shape[0].at_most(grid.shape[1]) < _SMALLEST_KEY
    ):
        return False
    return shows_earlier_answers(page, earlier, other.is_marked and not other.has_holes)


def _is_further_grid(page: Page, extent: Extent, other: Extent, laid: Grid | None) -> bool:
    """Packed lines in a page that has a grid are words, unless much speaks for their being rows."""
    if _is_sure(other) or other.rows == 1:
        return bool(laid) or other.is_sized or page.count(f.ROW, other.start, other.stop) > 1
    above = page.above(other.start)
    is_announced = page.has(above, f.BANK_LABEL | f.COLON) and not page.has(
        above, f.GRID_LABEL | f.HEADING
    )
    is_counted = (
        page.has(above, f.NUMBERS)
        and page.has(above, f.TOKEN)
        and page.label(above) == other.rows != other.cols
    )
    is_other_case = page.has(other.start, f.MIXED) and not page.has(extent.start, f.MIXED)
    is_spaced = other.stop - other.start > other.rows
    if other.kind == SPARSE or is_announced or is_counted or is_other_case:
        return False
    if is_spaced and other.rows < _FEWEST_SPACED_ROWS:
        return False
    is_alike = other.cols == extent.cols
    is_like_packed = extent.kind != PARTED and (other.kind == SHAPED) == (extent.kind == SHAPED)
    if is_alike and is_like_packed and other.rows >= extent.rows and other.cells >= LARGE:
        return True  # even if the two share some rows
    if bears_out(page, _words_of(other), Way(), OWN):
        if is_alike and other.rows > 2 and laid and _bank_follows(page, other):
            page.note("words", other.start)  # It may be a small puzzle that is printed twice.
        return False
    is_headed = page.has(above, f.HEADING | f.NUMBERS) or _is_headed(page, other, f.GRID_LABEL)
    if is_headed and (is_like_packed or (other.rows > 2 and page.has(other.stop, f.GAPS) and not page.has(above, f.UNSPACED))):
        return True
    if laid and other.cells > 8 and _bank_follows(page, other):
        return True
    if laid and above >= extent.stop and other.cells > 8:
        if bears_out(
            page,
            Passage(page.find_last(f.GAPS, extent.stop, above) + 1, above + 1),
            _BY_SPACES,
            OTHER,
        ):
            return True
    is_like = (
        is_alike and other.cells >= 16 and 2 * other.cells >= extent.cells and other.kind != RAGGED
    )
    is_far = other.start - above > 2 and above >= extent.stop and other.kind != RAGGED
    if is_like_packed and other.rows > 2 and (is_like or is_far or other.cells >= LARGE):
        return True
    if is_alike and is_like_packed:
        page.note("words", other.start)
    return False


def _is_headed(page: Page, extent: Extent, label: int) -> bool:
    """GRID or WORDS, directly below other lines, is as likely one of the words."""
    line = page.above(extent.head)
    return page.has(line, label) and (not page.has(line, f.UNSPACED) or page.has(line - 1, f.GAPS))


def _words_of(extent: Extent) -> Passage:
    return Passage(extent.start, extent.stop)


def _holds(page: Page, extent: Extent, words: Passage) -> bool:
    return bool(tried_grid(page, extent)) and bears_out(page, words, Way(), OTHER)


def _has_bank(page: Page, extent: Extent) -> bool:
    return bool(tried_grid(page, extent)) and _bank_follows(page, extent)


def _bank_follows(page: Page, extent: Extent) -> bool:
    """Whether the OTHER grid holds the words of the paragraph below this extent."""
    start = page.skip(f.GAPS | f.NEVER_WORDS | f.BANK_LABEL | f.NUMBERS, extent.stop)
    return bears_out(
        page, Passage(start, page.find(f.GAPS, start, start + LOOKAHEAD)), _BY_SPACES, OTHER
    )
