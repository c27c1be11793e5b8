"""Finds the runs of lines that could be grids. `choice` decides which of them are."""

from collections.abc import Callable, Iterator

from ....kernels.characters import DASH
from ....kernels.read.banks import AFTER_CELLS
from ....kernels.read.cells import SPACED, UNPARTED
from ....kernels.read.lines import INDENT, PACKED_END, SEPARATOR, SIZE, START, STOP, WIDTH
from ..lines import flags as f
from ..trace.page import OTHER, Page, Passage, Rows, Way
from ..trace.tape import Amount, Number
from .evidence import bears_out, holds_any
from .grids import (
    AMID,
    BESIDE,
    PACKED,
    PARTED,
    RAGGED,
    RUN_ON,
    SHAPED,
    SPARSE,
    Extent,
    packed_rows,
    parted_rows,
)
from .sizes import MOST_NUMBERS, headers_at

LARGE = 64  # cells. Few banks have so many letters in words of one length.
LOOKAHEAD = 500  # lines
_MOST_EVEN_WORDS = 3  # that follow a grid and happen to be as long as its rows
_NO_ROWS = f.NUMBERS | f.ASIDE | f.BANK_LABEL | f.GRID_LABEL | f.KEY_LABEL | f.HEADING | f.WRAP


def extents(page: Page, floor: Amount, least: Callable[[], Number]) -> Iterator[Extent]:
    """Those from this line on. Packed rows among other lines need `least()` cells."""
    at = floor
    while (at := page.skip(f.GAPS, at)) < page.stop:
        extent: Extent | None
        if page.has(at, f.NUMBERS) and (extent := _sized(page, at)):
            stop = extent.stop
        elif page.has(at, f.NUMBERS) and _stands_alone(page, at):
            extent, stop = None, at + 1
        elif page.has(at, f.ROW):
            extent = _parted(page, at, floor)
            stop = extent.stop
        else:
            is_spaced, stop = _stretch(page, at)
            yield from _sparse(page, at, stop)
            extent = _shaped(page, at, stop) or _packed(page, at, stop, is_spaced, least)
            if extent and (extent.stop > stop or extent.cells >= LARGE):
                stop = extent.stop
        if extent:
            yield extent
        at = stop


def _stands_alone(page: Page, at: Amount) -> bool:
    """Whether a line of numbers is neither a row, nor column numbers, nor in a list of numbers."""
    if page.has(at, f.SIZE):
        return True
    if page.has(at, f.ROW):
        if page.count_across(at, False) > 2 or page.skip(f.GAPS, at + 1) == page.stop:
            return False
        below = page.skip(f.GAPS, at + 1)
        return not page.has(below, f.ROW) or page.value(SIZE, at) != page.value(SIZE, below)
    is_listed = page.skip(f.NUMBERS, at) > at + MOST_NUMBERS
    return not is_listed and page.value(WIDTH, at) != page.value(WIDTH, at + 1)


# Rows of parted cells.


def _parted(page: Page, top: Amount, floor: Amount) -> Extent:
    mask = _row_flags(page, top)
    end = page.skip(mask, top)
    if page.has(end, f.RULE) and _is_ruled(page, top, end):
        end = page.skip(mask | f.RULE, top)
    elif end == top + 1:
        end = _spaced_out_end(page, top)
    stop = page.find_last(f.ROW, top, end) + 1
    tips = mask & (f.TIP | f.SIDED_TIP)
    if page.has(stop, tips):
        stop = _past_tips(page, top, stop, tips)
    start = top
    if page.has(top - 1, tips):
        start = page.skip_last(tips, page.find_last(f.NUMBERS, floor, top) + 1, top) + 1
    rows = page.count(f.ROW | tips, start, stop)
    return Extent(start, stop, PARTED, start, rows, page.value(SIZE, top))


def _row_flags(page: Page, top: Amount) -> int:
    """Those of the lines that go on with a grid."""
    mask = f.ROW | f.TIP | f.EMPTY * (page.value(SEPARATOR, top) != SPACED)
    end = page.skip(mask | f.SIDED_TIP, top)
    has_sides = page.count(f.LEFT | f.RIGHT, top, end) > page.count(f.TEXT, top, end)
    return mask | f.SIDED_TIP * has_sides


def _is_ruled(page: Page, top: Amount, rule: Amount) -> bool:
    """Whether the grid may go on below a rule. If it looks whole, another starts there."""
    if page.value(SEPARATOR, top) == ord("|") or page.has(rule, f.DASHES):
        return True
    return rule - top < 2 or 3 * (rule - top) < 2 * page.value(SIZE, top)


def _spaced_out_end(page: Page, top: Amount) -> Amount:
    """The end of rows that have a blank line after each, or only text beside them there."""
    if page.has(top, f.RIGHT) and page.has(top + 1, f.INDENTED) and page.has(top + 2, f.ROW):
        return page.skip(f.ROW | f.INDENTED | f.BLANK, top)
    end = page.skip(f.ROW | f.GAPS, top).at_most(page.find(f.NUMBERS, top + 1))
    close = page.skip(f.SPACED_OUT | f.GAPS, top, end)
    return close.at_least(top + 1) if close < end and page.has(close + 1, f.ROW) else end


def _past_tips(page: Page, top: Amount, at: Amount, tips: int) -> Amount:
    """A number below the rows is their last only in a grid of digits, or if it counts on."""
    if not page.has(at, f.NUMBERS):
        return page.skip(tips, at, page.find(f.NUMBERS, at))
    is_row = page.label(at) == page.label(at - 1) + 1 or page.has(top, f.NUMBERS)
    return at + 1 if is_row and page.has(at + 1, f.GAPS) else at


# Packed rows.


def _stretch(page: Page, at: Amount) -> tuple[bool, Amount]:
    """(whether a blank line follows each, the end) of lines among which packed rows may be."""
    second = page.skip(f.NUMBERS, at).at_least(at + 1)
    end = page.find(f.ROW | f.NUMBERS | f.RULE, second, at + LOOKAHEAD)
    end = page.find(f.ROW, at + 1, end)
    if not page.has(at, f.SPACED_OUT):
        return False, page.find(f.GAPS, at, end)
    below = page.skip(f.GAPS, at + 1)
    if page.above(at) < page.start and page.value(WIDTH, at) != page.value(WIDTH, below):
        return False, at + 1  # It may be the whole grid, however short.
    return True, page.skip_last(f.GAPS, at, page.skip(f.SPACED_OUT | f.GAPS, at, end)) + 1


def _sparse(page: Page, start: Amount, stop: Amount) -> Iterator[Extent]:
    """Letters strewn over lines that are under a label, or some of which look like parted rows."""
    is_labelled = page.has(start, f.COLON) and not page.has(start, f.BANK_LABEL)
    start += is_labelled
    if (is_labelled or page.has(stop, f.ROW)) and page.has(start, f.UNSPACED):
        stop = page.skip(f.UNSPACED, start, start + LOOKAHEAD)
        has_blanks = is_labelled and page.any(f.LISTED, start, stop)
        if has_blanks or page.find_unlike(INDENT, start, stop) < stop:
            yield Extent(start, stop, SPARSE, start, stop - start, stop - start)


def _shaped(page: Page, start: Amount, stop: Amount) -> Extent | None:
    """Packed rows whose blanks are holes."""
    start = page.skip_last(f.UNSPACED, start, stop) + 1
    height = stop - start
    odd = page.find_unlike(INDENT, start, stop)
    if odd < stop:
        is_even = page.find_unlike(SIZE, start, stop) == stop
        is_sloppy = is_even and page.find_unlike(INDENT, odd, stop) > odd + 1
        if is_sloppy or 2 * page.count(f.TEXT, start, stop) > height:
            return None
    elif page.above(start) >= page.start + 3 or not page.any(f.TEXT, start + 1, stop):
        return None
    if height < 3:
        return None
    measures = page.measure(Rows(start, stop, f.FILLED, UNPARTED, START, STOP))
    width = measures.right - measures.left + 1
    if odd == stop and (measures.most < width or measures.shortest_end <= measures.right):
        return None
    return Extent(start, stop, SHAPED, start, height, width)


def _packed(
    page: Page, start: Amount, stop: Amount, is_spaced: bool, least: Callable[[], Number]
) -> Extent | None:
    """The largest run of tokens of one width."""
    skipped = f.BLANK * is_spaced
    top = page.find_even_run(start, stop, skipped)
    if top == stop:
        return None
    width = page.value(WIDTH, top)
    is_long = stop - start >= LOOKAHEAD
    end = page.find_unlike(WIDTH, top, stop if is_spaced and not is_long else page.stop, skipped)
    height = page.count(f.PACKED, top, end)
    if height < page.count(f.PACKED, start, stop) and height * width < least():
        return None
    extent = Extent(top, page.find_last(f.PACKED, top, end) + 1, PACKED, top, height, width)
    if page.any(f.RIGHT, extent.start, extent.stop):
        extent = _without_lists(page, extent)
    extent = _with_edges(page, extent)
    if page.any(f.LABELLED, extent.start, extent.stop):
        is_counted = page.count_down(Rows(extent.start, extent.stop, f.LABELLED)) == extent.stop
        is_whole = extent.rows > 1 and not page.has(extent.stop, f.BULLETED | f.LABELLED)
        return extent if is_counted and is_whole else None
    if page.any(f.RIGHT, extent.start, extent.stop):
        beside = Passage(extent.start, extent.stop, AFTER_CELLS, PACKED_END)
        is_grid = extent.rows > 2 and _lay(page, extent) and bears_out(page, beside, Way(), OTHER)
        return extent._replace(kind=BESIDE) if is_grid else None
    if extent.rows == 1:
        return extent
    if is_spaced:
        return _among_spaced(page, extent, stop)
    return _among_tokens(page, extent, start, stop.at_least(extent.stop))


def _with_edges(page: Page, run: Extent) -> Extent:
    """With the rows of holes above it, and without a rule or a title that is as wide."""
    start, stop = run.start, run.stop
    if page.has(start - 1, f.RULE):
        start = page.find_unlike(WIDTH, start, page.start - 1, step=-1) + 1
    if page.any(f.DASHES, start, stop):
        rows = Rows(start, stop, f.TOKEN, UNPARTED, START, STOP)
        if not page.measure(rows).traits.has(DASH):
            start, stop = page.skip(f.DASHES, start), page.skip_last(f.DASHES, start, stop) + 1
    if run.rows > 2:
        stop -= page.has(stop - 1, f.BANK_LABEL) and page.skip(f.GAPS, stop) < page.stop
        start += page.has(start, f.GRID_LABEL)
    if page.has(stop - 1, f.CLOSED) and page.value(WIDTH, stop) == run.cols - 1:
        stop += page.count(f.CLOSED, start, stop) == stop - start  # The last row needs no mark.
    if (
        run.rows > 2
        and page.any(f.MIXED, start, stop)
        and not page.any(f.MIXED, start + 1, stop - 1)
    ):
        start, stop = start + page.has(start, f.MIXED), stop - page.has(stop - 1, f.MIXED)
    return run._replace(start=start, stop=stop, head=start, rows=page.count(f.PACKED, start, stop))


def _without_lists(page: Page, run: Extent) -> Extent:
    """Less any lines of a list above or below, whose first entries are as long as the rows."""
    start, stop = run.start, run.stop
    first, last = page.find(f.RIGHT, start, stop), page.find_last(f.RIGHT, start, stop)
    if first > start + 2:
        stop = first
    elif first == start and 2 * (last - start + 1) < stop - start:
        is_list = page.take(Passage(first, first + 1), Way(), 0, 3) > 2
        if is_list or _is_word(page, run._replace(start=first + 1), first):
            start = last + 1
    return run._replace(start=start, stop=stop, head=start, rows=page.count(f.PACKED, start, stop))


def _among_spaced(page: Page, run: Extent, stop: Amount) -> Extent:
    """Words may follow double-spaced rows. If more rows follow those, they were damaged rows."""
    top, bottom = run.start - 2, run.stop + 1  # These may touch the text above and below.
    is_row = page.value(WIDTH, top) == run.cols and not page.has(top, f.MIXED)
    taller = run._replace(rows=run.rows + 1)
    if is_row and page.has(top - 1, f.FILLED) and not _is_word(page, taller, top):
        run = taller._replace(start=top, head=top)
    labels = f.NEVER_WORDS | f.BANK_LABEL | f.BANK_LINE
    if page.value(WIDTH, bottom) == run.cols and page.has(bottom + 1, labels):
        run = run._replace(stop=bottom + 1, rows=run.rows + 1)
    if run.stop < stop:
        run = _less_last_words(page, run)
    after = page.skip(f.GAPS, page.skip(f.GAPS, run.stop, stop) + 1, stop)
    if after < stop and page.value(WIDTH, after) == run.cols and _lay(page, run):
        words = Passage(run.stop, stop)
        if page.count(f.FILLED, run.stop, stop) < 3 or not bears_out(page, words, Way(), OTHER):
            return run._replace(stop=after + 1, kind=RAGGED)
    return run


def _among_tokens(page: Page, run: Extent, start: Amount, stop: Amount) -> Extent | None:
    """Tokens that touch the run are its words if it holds them, and else rows of a wrong length."""
    if run.stop < stop:
        run = _less_last_words(page, run)
    if run.rows > 3 and run.start > start:
        rest = run._replace(start=run.start + 1, head=run.start + 1)
        run = rest._replace(rows=run.rows - 1) if _is_word(page, rest, run.start) else run
    above = run.start > start and _is_like_rows(page, run, run.start - 1, -1)
    below = run.stop < stop and _is_like_rows(page, run, run.stop, 1)
    if not above and not below:
        return run
    if (not above or _are_words(page, run, Passage(start, run.start), run.start - 2)) and (
        not below or _are_words(page, run, Passage(run.stop, stop), run.stop + 1)
    ):
        return run._replace(kind=AMID)
    first = page.skip_last(f.TOKEN, start, run.start - 1) + 1 if above else run.start
    last = page.skip(f.TOKEN, run.stop + 1, stop) if below else run.stop
    if 2 * run.rows <= last - first and (run.rows < 3 or run.cols < 5):
        return None
    return run._replace(start=first, stop=last, kind=RAGGED, head=first)


def _less_last_words(page: Page, run: Extent) -> Extent:
    for _ in range(_MOST_EVEN_WORDS):
        if run.rows < 4 or not _is_word(page, run._replace(stop=run.stop - 1), run.stop - 1):
            break
        run = run._replace(stop=page.above(run.stop - 1) + 1, rows=run.rows - 1)
    return run


def _is_like_rows(page: Page, run: Extent, line: Amount, step: int) -> bool:
    """Whether a line next to the run is spelled like its rows, or stands between it and another."""
    if page.has(line, _NO_ROWS | f.COLON | f.BANK_LINE):
        return False
    if not page.has(line, f.TOKEN):
        is_between = page.value(WIDTH, line + step) == run.cols and page.has(line + step, f.TOKEN)
        return is_between and not page.has(line, f.MIXED | f.LISTED)
    return not page.has(line, f.MIXED) or page.has(run.start, f.MIXED)


def _is_word(page: Page, rest: Extent, line: Amount) -> bool:
    """A word may happen to be as long as the rows."""
    others = rest._replace(rows=rest.rows - 1)
    return _lay(page, others) and holds_any(page, Passage(line, line + 1), Way(high=1), OTHER)


def _are_words(page: Page, run: Extent, lines: Passage, second: Amount) -> bool:
    """`second` is the second of the lines, counted from the run."""
    if lines.stop - lines.start < 2 or not _lay(page, run):
        return False
    if page.value(WIDTH, second) == run.cols:
        is_alike = any(page.has(second, case) and page.has(run.start, case) for case in f.CASES)
        may_be_row = is_alike and lines.stop - lines.start == 2  # It may repeat another row.
        return not may_be_row and holds_any(page, Passage(second, second + 1), Way(), OTHER)
    return bears_out(page, lines, Way(rests=f.LED), OTHER)


def _lay(page: Page, run: Extent) -> bool:
    return page.lay(packed_rows(run), OTHER, (run.rows, run.cols))


# Rows that a header counts.


def _sized(page: Page, at: Amount) -> Extent | None:
    """Of the sizes that fit, one that leaves no row over wins."""
    for after, shapes in headers_at(page, at):
        start, first = page.skip(f.GAPS, after), None
        for rows, cols in shapes if start < page.stop else ():
            if extent := _fitting(page, Extent(start, start, PACKED, at, rows, cols), after):
                if page.has(extent.stop, f.NUMBERS) or page.value(SIZE, extent.stop) != cols:
                    return extent
                first = first or extent
        if first:
            return first
    return None


def _fitting(page: Page, sized: Extent, after: Amount) -> Extent | None:
    """The lines of just this size from its start on, if there are such."""
    start, rows, cols = sized.start, sized.rows, sized.cols
    if rows < 1 or cols < 1:
        return None
    if page.has(start, f.ROW) and (parted := _fitting_parted(page, sized, after)):
        return parted
    is_row = page.has(start, f.TOKEN) and page.value(WIDTH, start) == cols
    if is_row and page.find_unlike(WIDTH, start, start + rows) == start + rows:
        return sized._replace(stop=start + rows)
    end = page.find(f.GAPS | f.NEVER_WORDS | f.PROSE, start, start + rows * cols)
    stop = page.find_total(SIZE, start, end, rows * cols)
    if stop < 0 or cols == 1:
        return None
    odd = page.find_unlike(SIZE, start, stop)
    # Such lines are rows: too many, or under a header that has the columns first.
    is_turned = odd == stop and (stop - start == cols > 1 or page.value(SIZE, start) == cols)
    is_steady = odd >= stop - 1
    return sized._replace(stop=stop, kind=RUN_ON) if is_steady and not is_turned else None


def _fitting_parted(page: Page, sized: Extent, after: Amount) -> Extent | None:
    found = _parted(page, sized.start, after)
    start, stop = found.start, found.stop
    if found.rows > sized.rows and page.has(start + sized.rows, f.NUMBERS):
        stop = start + sized.rows  # The next header follows at once.
    lacking = sized.rows - page.count(f.FILLED | f.EMPTY, start, stop)
    if lacking > 0 and page.value(SEPARATOR, start) != SPACED:
        # Only the header tells rows of empty cells at the edges from blank lines.
        start = (page.skip_last(f.EMPTY, after, start) + 1).at_least(start - lacking)
        stop = page.skip(f.EMPTY, stop, start + sized.rows)
    extent = sized._replace(start=start, stop=stop, kind=PARTED)
    measures = page.measure(parted_rows(page, extent))
    has_margin = measures.right < sized.cols == measures.longest_end + 1
    fits = measures.most == sized.cols or (has_margin and page.value(SEPARATOR, start) != SPACED)
    return extent if fits and measures.height == sized.rows else None
