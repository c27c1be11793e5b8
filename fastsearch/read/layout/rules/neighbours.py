"""Checks that the lines above and below a grid are not more of its rows, damaged or set apart."""

from ....kernels.read.cells import SPACED
from ....kernels.read.entries import SPACES
from ....kernels.read.lines import SEPARATOR, SIZE, START, STOP, WIDTH
from ....model.errors import InputError
from ..lines import flags as f
from ..trace.page import Page, Passage, Rows, Way
from ..trace.tape import Amount
from .banks import Bank
from .evidence import holds_any
from .grids import PARTED, Extent, Laid

_NO_ROWS = f.NUMBERS | f.NEVER_WORDS | f.FOOTER | f.BANK_LABEL | f.GRID_LABEL
_MOST_TITLE_LINES = 3


def check_above(page: Page, start: Amount, extent: Extent, grid: Laid, bank: Bank) -> None:
    line = page.above(grid.start)
    if line < start or extent.is_sized:
        return
    if line + 1 == grid.start and not page.has(line, f.NEVER_WORDS | f.NUMBERS):
        is_in_bank, is_below_row = bank.holds(line), _is_like_a_row(page, line - 1, extent)
        is_nearly = _is_nearly_a_row(page, line, grid)
        is_among_rows = is_nearly and is_below_row and not (is_in_bank and page.has(line, f.TOKEN))
        if is_among_rows or _is_damaged_row(page, line, grid):
            raise _no_row(page, line, "if it is a title, put a blank line below it")
        if is_nearly and not is_in_bank:
            page.note("title", line)
    for _ in range(_MOST_TITLE_LINES):
        if line < start or bank.holds(line):
            return
        is_pair = page.has(line, f.TOKEN) and page.value(WIDTH, line) == page.value(WIDTH, line - 1)
        may_be_row = page.has(line, f.ROW | f.TIP) or is_pair or _is_like_a_row(page, line, extent)
        if may_be_row and not page.has(line, _NO_ROWS):
            return page.note("title", line - is_pair)
        line = page.above(line)


def check_below(page: Page, stop: Amount, extent: Extent, grid: Laid, bank: Bank) -> None:
    line = page.skip(f.GAPS, grid.stop, stop)
    if line == stop or page.has(line, f.NUMBERS):
        return
    if page.has(line, f.ROW):
        is_in_bank, cells = bank.holds(line), page.value(SIZE, line)
        if line < bank.stop and not is_in_bank and page.has(line + 1, f.ROW):
            return  # These are answers.
        is_long = cells == grid.shape[1] or (is_in_bank and cells >= grid.shape[1].at_most(3))
        is_alike = page.value(SEPARATOR, line) == page.value(SEPARATOR, grid.stop - 1)
        if extent.kind == PARTED and is_alike and is_long:
            last = page.number_of(grid.stop - 1)
            cause = f"this looks like a row, but the grid ended at line {last}; remove what parts "
            remedy = "them, or if these are words, write them after Words: on one line"
            raise page.error(line, cause + remedy)
    if line > grid.stop:
        return
    is_open = extent.rows > 1 and not extent.is_sized and not grid.sides
    is_row = is_open and _is_nearly_a_row(page, line, grid)
    ways = Way(asked=SPACES), Way()
    is_row = is_row and not any(holds_any(page, Passage(line, line + 1), way) for way in ways)
    if is_row or _is_damaged_row(page, line, grid):
        raise _no_row(page, line, "put a blank line or Words: between the grid and its words")


def _is_like_a_row(page: Page, line: Amount, extent: Extent) -> bool:
    is_same_kind = page.has(line, f.ROW if extent.kind == PARTED else f.TOKEN)
    return is_same_kind and page.value(SIZE, line) == page.value(SIZE, extent.start)


def _is_nearly_a_row(page: Page, line: Amount, grid: Laid) -> bool:
    spare = page.value(SIZE, line) - grid.shape[1]
    return spare * spare <= 1 and not page.has(line, f.MIXED | f.BULLETED | f.CUES | f.NEVER_WORDS)


def _is_damaged_row(page: Page, line: Amount, grid: Laid) -> bool:
    if not page.has(line, f.DAMAGED) or page.has(line, f.KEYED | f.PLACED):
        return False
    cells = page.measure(Rows(line, line + 1, f.FILLED, SPACED, START, STOP)).most
    return 2 * cells > grid.shape[1]


def _no_row(page: Page, line: Amount, remedy: str) -> InputError:
    def cause(text: str) -> str:
        parts = text.replace(",", " ").replace(";", " ").split()
        odd = [part for part in parts if len(part) > 1]
        is_cell = 0 < len(odd) < len(parts)
        why = f"{odd[0][:20]!r} is no cell" if is_cell else "it is not spelled like the rows"
        return f"this line touches the grid but is no row: {why}; correct it, or {remedy}"

    return page.error(line, cause)
