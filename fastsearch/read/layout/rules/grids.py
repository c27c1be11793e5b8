"""Makes a grid of some lines: where its cells lie, and what stands beside them."""

import re
from typing import Any, NamedTuple

from ....kernels.characters import CAPITAL, DASH, DIGIT, EMPHASIS, HOLE, MARK, SMALL, WIDE
from ....kernels.read import lines
from ....kernels.read.banks import AFTER_CELLS, BEFORE_CELLS
from ....kernels.read.cells import BRACKETED, FAR_AWAY, SPACED, UNPARTED
from ....model.errors import MAX_CELLS, InputError, check_cells
from ....model.grids import MAX_CELL_LETTERS
from ..lines import flags as f
from ..trace.page import OTHER, Page, Passage, Rows
from ..trace.tape import Amount, Number
from .labels import without_labels

# The kinds of extent.
PARTED = 1
PACKED = 2
AMID = 3  # packed, and touching its words
BESIDE = 4  # packed, with its words beside it
RAGGED = 5  # packed, with rows of a wrong length
SHAPED = 6  # packed, with blanks for holes
SPARSE = 7  # the same, with so many blanks that it can only show answers
RUN_ON = 8  # letters that a header counts, over any lines

_IF_A_LIST = ". If the file is a word list, give it with -w or --pair"
_SMALLEST_PARTED_SQUARE = 4
_NARROWEST_GRID = 3  # columns, on each side of a gap that may part two grids


class Extent(NamedTuple):
    """Lines that could be a grid."""

    start: Amount
    stop: Amount
    kind: Number
    head: Amount  # the first line of a header that gives its size, or else `start`
    rows: Amount  # Without a header, these two are rough.
    cols: Amount

    @property
    def cells(self) -> Amount:
        return self.rows * self.cols

    @property
    def is_sized(self) -> bool:
        return self.head < self.start


class Laid(NamedTuple):
    """What is known of an extent once its cells are laid out as a grid."""

    start: Amount  # of its lines, with their labels
    stop: Amount
    shape: tuple[Amount, Amount]
    sides: list[Passage]
    has_holes: bool
    is_marked: bool  # whether it has letters of both cases


def packed_rows(extent: Extent) -> Rows:
    return Rows(extent.start, extent.stop, f.PACKED, UNPARTED, lines.PACKED, lines.PACKED_END)


def parted_rows(page: Page, extent: Extent) -> Rows:
    rows = Rows(extent.start, extent.stop, f.ROW | f.TIP | f.SIDED_TIP)
    if page.value(lines.SEPARATOR, page.find(f.ROW, extent.start)) != SPACED:
        return rows._replace(mask=rows.mask | f.EMPTY)
    return rows


def tried_grid(page: Page, extent: Extent) -> Laid | None:
    """Lay an extent out as the OTHER grid, without notes or errors."""
    with page.quietly():
        return take_grid(page, extent, OTHER)
    return None


def take_grid(page: Page, extent: Extent, slot: int, folds: bool = True) -> Laid:
    """Lay an extent out as the OWN or the OTHER grid. One line may be folded into a square."""
    page.assign("grid", extent.start, extent.stop, f.FILLED)
    start, stop = extent.start, extent.stop
    if extent.kind == RAGGED and (odd := page.find(f.TEXT, start, stop)) < stop:
        cause = "this line stands among the rows but is no row; correct it, or part the grid "
        raise page.error(odd, cause + "from its words by a blank line" + _IF_A_LIST)
    if extent.kind >= SHAPED:
        rows = Rows(start, stop, f.FILLED, UNPARTED, lines.START, lines.STOP)
    elif extent.kind == PARTED:
        rows = _with_dashes(page, parted_rows(page, extent))
    else:
        rows = packed_rows(extent)
    if extent.kind < SHAPED and not extent.is_sized and page.options.layout == "auto":
        rows, start, stop = without_labels(page, rows)
        page.assign("other", start, stop, f.FILLED)
    sides: list[Passage] = []
    if extent.kind == BESIDE:
        sides = [Passage(rows.start, rows.stop, AFTER_CELLS, lines.PACKED_END)]
    elif extent.kind == PARTED and page.any(f.LEFT | f.RIGHT, rows.start, rows.stop):
        rows, sides = _without_sides(page, rows)
    if not extent.is_sized or extent.kind == PARTED:
        rows = _without_marks(page, rows)
    page.assign("grid", rows.start, rows.stop, rows.mask)
    measures = page.measure(rows)
    if not measures.most:
        raise page.error(rows.start, "these lines look like rows but hold no cells; remove them")
    _check_cells(page, measures)
    shape = _lay(page, extent, rows, slot, bool(sides), folds)
    _note_doubts(page, extent, rows, shape)
    has_holes = measures.traits.has(HOLE) or measures.height * measures.fewest < shape[0] * shape[1]
    is_marked = measures.traits.has(CAPITAL) and measures.traits.has(SMALL)
    return Laid(start, stop, shape, sides, has_holes, is_marked)


def _with_dashes(page: Page, rows: Rows) -> Rows:
    """`- - -` is a row of holes where dashes are holes, or if it stands alone between rows."""
    if not page.any(f.DASHES, rows.start - 1, rows.stop + 1):
        return rows
    measures, dashed = page.measure(rows), rows._replace(mask=rows.mask | f.DASHES)
    if measures.traits.has(DASH):
        start = page.skip_last(f.DASHES, page.start, rows.start) + 1
        dashed = dashed._replace(start=start, stop=page.skip(f.DASHES, rows.stop))
    elif page.count(f.RULE, rows.start, rows.stop) != 1:
        return rows
    return dashed if page.measure(dashed).fewest == measures.fewest else rows


def _without_sides(page: Page, rows: Rows) -> tuple[Rows, list[Passage]]:
    """Text beside some rows marks a column. A single letter in that column is a word too."""
    if page.any(f.SECOND_ROW, rows.start, rows.stop):
        cause = "two grids stand side by side here; put one below the other"
        raise page.error(page.find(f.SECOND_ROW, rows.start), cause)
    whole, sides = page.measure(rows), []
    start = rows.start - page.has(rows.start - 1, f.RULE)  # Words may stand beside a frame too.
    stop = rows.stop + page.has(rows.stop, f.RULE)
    if page.any(f.LEFT, rows.start, rows.stop):
        low = whole.text_end + 1 if whole.fewest < whole.most else 0
        if _is_column_of_cells(page, rows._replace(high=whole.text_end + 1), f.LEFT):
            rows = rows._replace(begin=lines.START)
        else:
            rows = rows._replace(low=low)
            sides.append(Passage(rows.start, rows.stop, BEFORE_CELLS, lines.CELLS, low))
    if page.any(f.RIGHT, rows.start, rows.stop):
        high = whole.text_start if whole.fewest < whole.most else FAR_AWAY
        if _is_column_of_cells(page, rows._replace(low=whole.text_start), f.RIGHT):
            rows = rows._replace(end=lines.STOP)
        else:
            rows = rows._replace(high=high)
            sides.append(Passage(start, stop, AFTER_CELLS, lines.CELLS_END, high))
    return rows, sides


def _is_column_of_cells(page: Page, beyond: Rows, side: int) -> bool:
    """Whether more rows have cells out there than have text, which is then such as QU."""
    measures, whole = page.measure(beyond), page.measure(beyond._replace(low=0, high=FAR_AWAY))
    if whole.fewest == whole.most:
        return False
    return measures.filled > page.count(side, beyond.start, beyond.stop)


def _without_marks(page: Page, rows: Rows) -> Rows:
    """Less a sign that ends every row, or all but the last, and that may start them too."""
    closed = page.count(f.CLOSED, rows.start, rows.stop)
    if closed < (page.count(rows.mask, rows.start, rows.stop) - 1).at_least(2):
        return rows
    is_opened = page.count(f.OPENED, rows.start, rows.stop) == closed
    bare = rows._replace(begin=lines.INNER if is_opened else rows.begin, end=lines.INNER_END)
    measures = page.measure(bare)
    is_cell = measures.traits.has(DASH | MARK) or measures.fewest < measures.most
    return rows if is_cell else bare


def _check_cells(page: Page, measures: Any) -> None:
    if measures.longest > MAX_CELL_LETTERS:
        raise page.error(measures.longest_line, _no_cell)


def _no_cell(text: str) -> str:
    cell = max(re.findall(r'[^\s,;|"]+', text), key=len)
    return f"{cell[:20]!r} is no cell; a cell holds one letter, or a few such as QU"


def _lay(
    page: Page, extent: Extent, rows: Rows, slot: int, has_sides: bool, folds: bool
) -> tuple[Amount, Amount]:
    """Returns the grid's shape."""
    measures = page.measure(rows)
    has_margin = extent.is_sized and extent.kind == PARTED and measures.most < extent.cols
    if extent.kind == RUN_ON or (measures.height == 1 and folds and not has_margin):
        shape = _folded(page, extent, rows)
    elif placed := _lay_by_place(page, extent, rows, slot, has_sides):
        return placed
    elif measures.fewest < measures.most:
        raise _ragged(page, rows)
    else:
        shape = measures.height, measures.most
    _check_size(page, rows, shape)
    page.lay(rows, slot, shape)
    return shape


def _lay_by_place(
    page: Page, extent: Extent, rows: Rows, slot: int, has_sides: bool
) -> tuple[Amount, Amount] | None:
    """If some blanks or empty fields are holes, and the columns line up."""
    if PARTED < extent.kind < SHAPED:
        return None
    top = page.find(f.ROW, rows.start, rows.stop)
    separator = page.value(lines.SEPARATOR, top) if extent.kind == PARTED else UNPARTED
    if separator not in (SPACED, UNPARTED, BRACKETED):
        return _lay_by_field(page, extent, rows, slot, has_sides)
    measures = page.measure(rows)
    pitch = measures.pitch if extent.kind == PARTED else 1
    is_even = measures.fewest == measures.most
    if is_even and measures.right - measures.left == (measures.most - 1) * pitch:
        return None
    has_blanks = (
        measures.indent > measures.left or measures.widest_gap > pitch or not measures.fewest
    )
    is_typed = page.any(f.GROUPED | f.LEFT * is_even, rows.start, rows.stop) or measures.longest > 1
    if not has_blanks or is_typed:
        return None
    # Wide letters are lined up for the eye by some writers, and by count by others.
    may_be_wide = measures.traits.has(WIDE) and extent.kind == PARTED
    for is_wide in (True, False) if may_be_wide else (False,):
        measures = page.measure(rows := rows._replace(is_wide=is_wide))
        pitch = measures.pitch if extent.kind == PARTED else 1
        shape = measures.height, (measures.right - measures.left).divided_by(pitch) + 1
        _check_size(page, rows, shape)
        if page.lay(rows, slot, shape, measures.left, pitch):
            if is_even or (extent.kind == SHAPED and page.any(f.TEXT, rows.start, rows.stop)):
                page.note("shaped", rows.start)
            _note_parted_grids(page, rows, slot, shape)
            return shape
    return None


def _lay_by_field(
    page: Page, extent: Extent, rows: Rows, slot: int, has_sides: bool
) -> tuple[Amount, Amount] | None:
    """Columns at either side that are empty in every row are a margin."""
    measures, top = page.measure(rows), page.find(f.ROW, rows.start)
    if page.find_unlike(lines.SEPARATOR, top, rows.stop, f.GAPS | f.TIP) < rows.stop:
        return None
    left, stop = measures.left, measures.right + 1
    if extent.is_sized and stop <= extent.cols:
        left, stop = page.constant(0), extent.cols
    elif (
        page.value(lines.SEPARATOR, top) == ord("|") and rows.begin == lines.CELLS and not has_sides
    ):
        left, stop = left.at_most(1), stop.at_least(measures.longest_end)  # Only the frame is.
    if measures.shortest_end < measures.right and not page.is_sheet:
        if measures.fewest == measures.most:
            return None  # Only the indents differ.
        raise _wrong_length(
            page, measures.shortest_line, measures.shortest_end + 1 - left, stop - left
        )
    shape = measures.height, stop - left
    _check_size(page, rows, shape)
    page.lay(rows, slot, shape, left, 1)
    if measures.fewest < shape[1]:
        _note_parted_grids(page, rows, slot, shape)
    return shape


def _note_parted_grids(page: Page, rows: Rows, slot: int, shape: tuple[Amount, Amount]) -> None:
    if page.has_empty_column(slot, _NARROWEST_GRID, shape[1] - _NARROWEST_GRID):
        page.note("side by side", rows.start)


def _folded(page: Page, extent: Extent, rows: Rows) -> tuple[Amount, Amount]:
    """The shape of the grid that letters in one run stand for."""
    count = extent.cells if extent.is_sized else page.measure(rows).most
    one = page.constant(1)
    if page.options.shape:
        height, width = page.options.shape
        if count != min(height * width, FAR_AWAY):
            cause = f"the grid has {count.counted('cell')}, which is not {height}x{width}"
            raise page.error(rows.start, cause + "; correct --shape")
        return page.constant(height), page.constant(width)
    if extent.is_sized:
        return extent.rows, extent.cols
    side = page.root(count)
    is_packed = extent.kind != PARTED
    is_square = side * side == count and side >= (2 if is_packed else _SMALLEST_PARTED_SQUARE)
    if page.options.layout != "auto":
        return one, count
    shape = (side, side) if is_square else (one, count)
    if is_square or (is_packed and count > 3):
        page.note("one line", rows.start, count, *shape)
    return shape


def _check_size(page: Page, rows: Rows, shape: tuple[Amount, Amount]) -> None:
    if shape[0] * shape[1] > MAX_CELLS:
        page.refuse(check_cells, shape[0] * shape[1])


def _ragged(page: Page, rows: Rows) -> InputError:
    """The odd one is the first that differs from the first row, or else that first row."""
    odd, first = page.measure(rows).odd_line, page.find(rows.mask, rows.start)
    widths = [page.measure(rows._replace(start=line, stop=line + 1)).most for line in (first, odd)]
    below = page.measure(rows._replace(start=odd))
    are_more = below.height > page.count(rows.mask, first, odd)
    if are_more and below.odd_line > page.find(rows.mask, odd + 1):
        odd, widths = first, widths[::-1]
    error = _wrong_length(page, odd, widths[1], widths[0])
    remedy = _IF_A_LIST * (rows.parted == UNPARTED)
    return page.error(odd, error.cause + remedy)


def _wrong_length(page: Page, line: Amount, cells: Amount, usual: Amount) -> InputError:
    cause = f"this row has {cells.counted('cell')} where others have {usual}; correct it "
    remedy = "(a hole is written .), or if it is no row, part it from the grid by a blank line"
    return page.error(line, cause + remedy)


def _note_doubts(page: Page, extent: Extent, rows: Rows, shape: tuple[Amount, Amount]) -> None:
    measures, start, stop = page.measure(rows), rows.start, rows.stop
    if extent.kind == AMID:
        page.note("touching", start, shape[0])
    if page.options.shape and shape != page.options.shape:
        if shape[0] > 1 and shape[1] == page.options.shape[0] * page.options.shape[1]:
            cause = (
                "each of these lines fills --shape; to read each as a puzzle, give --layout lines"
            )
            raise page.error(start, cause)
        page.note("shape", start)
    if measures.traits.has(EMPHASIS):
        page.note("star", start)
    if extent.kind == PARTED and measures.gap > measures.pitch + 1 and shape[1] == measures.most:
        page.note("side by side", start)
    has_dashes = rows.mask & (f.DASHES | f.PACKED) and page.any(f.DASHES, start, stop)
    if has_dashes and not page.measure(rows._replace(mask=f.FILLED)).traits.has(DASH):
        page.note("rule", page.find(f.DASHES, start))
    if extent.is_sized:
        is_like_a_row = page.value(lines.SIZE, extent.head) == shape[1]
        if measures.traits.has(DIGIT) and is_like_a_row and not page.has(extent.head, f.SIZE):
            page.note("header", extent.head)
    elif rows.mask & f.EMPTY and (empty := page.find_last(f.EMPTY, start, stop)) >= start:
        below = page.measure(rows._replace(start=empty + 1))
        if below.height >= _NARROWEST_GRID and below.fewest == shape[1]:
            page.note("empty row", empty)
