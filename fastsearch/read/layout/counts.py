"""Checks that the numbers round a grid count something: its size, its words or the puzzles."""

from ...model.errors import InputError, check_cells, counted
from .blocks import Block
from .forms import SIZE, Parts
from .lines import ROW, TOKEN, Page
from .sizes import Shape, is_explicit, numbers_of

_REMEDY = "correct the one or the other"


def promised_words(blocks: list[Block], parts: Parts) -> int | None:
    """The count below the grid, or the third number of a header."""
    if parts.count is not None:
        return numbers_of(blocks[parts.count].lines[0])[0]
    numbers = numbers_of(blocks[parts.header[-1]].lines[-1]) if parts.header else []
    return numbers[2] if len(numbers) == 3 else None


def check_header(
    page: Page, blocks: list[Block], parts: Parts, shape: Shape, words: int, puzzles: int
) -> None:
    grid = blocks[parts.grid]
    sides = list(grid.shape or shape)
    for n in parts.header:
        block, lines = blocks[n], [numbers_of(line) for line in blocks[n].lines]
        last = lines[-1]
        if is_explicit(block.lines[-1]) and last != sides:
            raise misfit(page, block)
        if grid.form.sized == SIZE and last[:2] == sides and last[2:] not in ([], [words]):
            cause = f"the header promises {counted(last[2], 'word')} and the file has {words:,}"
            raise page.error(block.stop - 1, f"{cause}; {_REMEDY}")
        is_contest = n == 0 and parts.count is not None and lines == [lines[0][:1], sides]
        if is_contest and lines[0][0] > puzzles and lines[0][0] != words:
            cause = f"the file promises {counted(lines[0][0], 'case')} and holds {puzzles:,}"
            raise page.error(block.start, f"{cause}; {_REMEDY}")
        odd = {number for line in lines for number in line} - {*sides, words, puzzles}
        if odd - {1} or (last == sides[::-1] != sides and not grid.shape):
            page.note(
                "number",
                block.start,
                f"{block.lines[0].quoted()} was passed over, as it is neither the grid's size, "
                "rows first, nor a count of its words; if it is a row, give --layout grid",
            )


def misfit(page: Page, header: Block) -> InputError:
    """The error for a size header that the lines below it do not fit."""
    at = header.stop - 1
    numbers = [number for line in header.lines for number in numbers_of(line)]
    height, width = last[:2] if len(last := numbers_of(header.lines[-1])) > 1 else numbers[-2:]
    try:
        check_cells(height * width)
    except InputError as error:
        return page.error(at, f"the size header is {height}x{width}: {error.cause}")
    remedy = "correct it or the header, which gives rows first"
    start = page.skip_gaps(at + 1)
    below = page.lines[start : start + height]
    count = next((n for n, line in enumerate(below) if line.kind not in (ROW, TOKEN)), len(below))
    for place, row in enumerate(below[:count], start):
        if row.filled != width:
            cause = f"this row has {counted(row.filled, 'cell')} and the header says {width}"
            return page.error(place, f"{cause}; {remedy}")
    if count == height:
        return page.error(at, f"the grid has more rows than the {height} of the header; {remedy}")
    cause = f"the grid has {counted(count, 'row')} and the header says {height}"
    return page.error(at, f"{cause}; {remedy}")
