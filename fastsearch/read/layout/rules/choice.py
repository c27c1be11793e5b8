"""Chooses which extents of a page are its grids."""

from functools import cache

from ....kernels.read.cells import FAR_AWAY
from ....kernels.read.entries import SPACES
from ....kernels.read.lines import WIDTH
from ..lines import flags as f
from ..trace.page import OTHER, OWN, Page, Passage, Way
from ..trace.tape import Amount, Number
from .evidence import bears_out, shows_earlier_answers
from .extents import LARGE, LOOKAHEAD, extents
from .grids import AMID, PARTED, RAGGED, SHAPED, SPARSE, Extent, Laid, tried_grid

_MOST_RIVALS = 30  # extents that are weighed against the first
_SMALL = 25  # cells. A packed grid with fewer may be a title of two lines.
_LONGER_THAN_WORDS = 16  # cells
_TINY = 9  # cells. A grid with fewer holds no bank that could show it to be one.
_FAR_LARGER = 3  # times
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
        return cells.divided_by(_FAR_LARGER).at_most(LARGE)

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
        is_settled = best and _is_sure(best) and (best.rows > 2 or best.is_sized)
        if is_settled or (best and number > _MOST_RIVALS):
            break
    if best and _is_sure(best):
        return best
    return next((line for line in lines[:_MOST_RIVALS] if _is_whole_grid(page, line, best)), best)


def next_grid(
    page: Page, extent: Extent, grid: Laid, earlier: Amount
) -> tuple[Extent | None, Laid | None, list[Extent]]:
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
    is_twin = later.kind == best.kind and later.cols == best.cols and later.rows <= best.rows
    if _is_headed(page, best, f.GRID_LABEL) or (
        is_twin and not _is_headed(page, best, f.BANK_LABEL)
    ):
        return False
    if _is_sure(later) or _is_headed(page, later, f.GRID_LABEL):
        return best.cells < LARGE or best.kind == RAGGED or _holds(page, later, _words_of(best))
    if later.kind == RAGGED and later.cells < LARGE:
        return False
    if later.cells < best.cells and _holds(page, best, _words_of(later)):
        return False
    if _holds(page, later, _words_of(best)):
        return True
    is_mixed = page.has(best.start, f.MIXED)
    if _holds(page, best, _words_of(later)) or _is_headed(page, later, f.BANK_LABEL):
        return False
    if page.has(later.start, f.MIXED) and not is_mixed:
        return False
    is_words = is_mixed or best.kind == RAGGED or _is_headed(page, best, f.BANK_LABEL)
    if later.cells <= best.cells * (1 if best.cells < _SMALL or is_words else _FAR_LARGER):
        return False
    return not (_has_bank(page, best) or _bank_precedes(page, page.start, best))


def _is_whole_grid(page: Page, line: Extent, rival: Extent | None) -> bool:
    """Whether one line is all of a grid. A short one must have only its words with it."""
    if rival and _FAR_LARGER * line.cols < rival.cells:
        return False
    is_first = page.above(line.start) < page.start
    if not rival and is_first and page.skip(f.GAPS, line.stop) == page.stop:
        return True
    if line.kind == PARTED and not (line.cols >= _LONGER_THAN_WORDS and _is_square(page, line)):
        others = page.count(f.FILLED, page.start, page.stop) - 1
        is_alone = others == page.count(f.NEVER_WORDS | f.CUES | f.NUMBERS, page.start, page.stop)
        return (is_alone and not rival) or _has_bank(page, line)
    if not _is_square(page, line):
        return is_first and not rival and page.has(line.stop, f.GAPS) and _has_bank(page, line)
    if rival:
        is_larger = line.cols > rival.cells and not page.has(line.start, f.MIXED)
        return is_larger or _holds(page, line, _words_of(rival))
    if not page.has(line.stop, f.GAPS):
        return line.cols >= _SMALL
    is_bare = is_first and not page.any(f.CUES | f.NEVER_WORDS, page.start, page.stop)
    return line.cols >= _LONGER_THAN_WORDS or is_bare or _has_bank(page, line)


def _is_square(page: Page, line: Extent) -> bool:
    if shape := page.options.shape:
        return line.cols == min(shape[0] * shape[1], FAR_AWAY)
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
    if not page.has(label, f.KEY_LABEL) or page.has(label, f.CLUED | f.ROW) or other.kind == SPARSE:
        return False
    is_apart = page.has(label - 1, f.GAPS | f.ROW) and not page.has(label - 1, f.WORDED)
    may_be_word = page.has(label, f.UNSPACED) and other.kind != PARTED and other.cells < LARGE
    return page.has(label, f.NEVER_WORDS) or (is_apart and not may_be_word)


def _shows_answers(page: Page, grid: Laid, other: Laid, earlier: Amount) -> bool:
    is_tiny = grid.shape[0].at_most(grid.shape[1]) < _SMALLEST_KEY
    if is_tiny or not (other.has_holes or other.is_marked):
        return False
    return shows_earlier_answers(page, earlier, other.is_marked and not other.has_holes)


def _is_further_grid(page: Page, extent: Extent, other: Extent, laid: Laid | None) -> bool:
    """Packed lines in a page that has a grid are words, unless much speaks for their being rows."""
    if _is_sure(other) or other.rows == 1:
        return bool(laid) or other.is_sized or page.count(f.ROW, other.start, other.stop) > 1
    if other.kind == SPARSE or _is_typed_as_words(page, extent, other):
        return False
    is_alike = other.cols == extent.cols
    is_like_packed = extent.kind != PARTED and (other.kind == SHAPED) == (extent.kind == SHAPED)
    if other.kind == AMID and not is_like_packed and other.cells < LARGE:
        return False
    if is_alike and is_like_packed and other.rows >= extent.rows and other.cells >= LARGE:
        return True  # even if the two share some rows
    if bears_out(page, _words_of(other), Way(), OWN):
        if is_alike and other.rows > 2 and laid and _bank_follows(page, other):
            page.note("words", other.start)  # It may be a small puzzle that is printed twice.
        return False
    above = page.above(other.start)
    if page.has(above, f.HEADING | f.NUMBERS) or _is_headed(page, other, f.GRID_LABEL):
        is_block = other.rows > 2 and page.has(other.stop, f.GAPS)
        if is_like_packed or (is_block and not page.has(above, f.UNSPACED)):
            return True
    may_hold_bank = laid and other.cells >= _TINY
    if may_hold_bank and (_bank_follows(page, other) or _bank_precedes(page, extent.stop, other)):
        return True
    is_like = is_alike and other.cells >= _LONGER_THAN_WORDS and 2 * other.cells >= extent.cells
    is_far = other.start - above > 2 and above >= extent.stop
    is_likely = other.cells >= LARGE or ((is_like or is_far) and other.kind != RAGGED)
    if is_like_packed and other.rows > 2 and is_likely:
        return True
    if is_alike and is_like_packed:
        page.note("words", other.start)
    return False


def _is_typed_as_words(page: Page, extent: Extent, other: Extent) -> bool:
    """Whether packed lines have a label, a count, another case than the grid, or blank lines."""
    above = page.above(other.start)
    is_last_of_list = page.has(above, f.LISTED) and page.has(above - 1, f.LISTED)
    is_label = page.has(above, f.BANK_LABEL | f.COLON) and not is_last_of_list
    if is_label and not page.has(above, f.GRID_LABEL | f.HEADING):
        return True
    is_number = page.has(above, f.NUMBERS) and page.has(above, f.TOKEN)
    if is_number and page.label(above) == other.rows != other.cols:
        return True
    if page.has(other.start, f.MIXED) and not page.has(extent.start, f.MIXED):
        return True
    return other.stop - other.start > other.rows and other.rows < _FEWEST_SPACED_ROWS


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
    words = Passage(start, page.find(f.GAPS, start, start + LOOKAHEAD))
    return bears_out(page, words, _BY_SPACES, OTHER)


def _bank_precedes(page: Page, floor: Amount, extent: Extent) -> bool:
    """The same, of the paragraph above it."""
    stop = page.above(extent.start) + 1
    words = Passage(page.find_last(f.GAPS, floor, stop) + 1, stop)
    return (
        stop > floor
        and bool(tried_grid(page, extent))
        and bears_out(page, words, _BY_SPACES, OTHER)
    )
