"""The rules that make a grid of lines: which belong together, and where their cells lie."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from ...model.errors import check_cells, counted
from ...model.letters import letters_of, width_of
from ...model.puzzles import Draft
from .page import PACKED, SPACED, Kind, Line, Page


class Block(NamedTuple):
    """Lines spelled alike, from page.lines[start:stop]."""

    start: int
    stop: int
    rows: list[Line]

    @property
    def parted(self) -> bool:
        return any(row.parted for row in self.rows)


def blocks(page: Page, at: int = 0) -> Iterator[Block]:
    while at < len(page.lines):
        if page.lines[at].kind is Kind.ROW:
            yield (block := block_at(page, at))
            at = block.stop
        else:
            at += 1


def block_at(page: Page, start: int, most: int = 0) -> Block:
    """The rows that touch. Rules and lines of separators count only between parted rows."""
    rows: list[Line] = []
    between: list[Line] = []
    parted, stop = None, start
    for at in range(start, len(page.lines)):
        line = page.lines[at]
        if parted and line.kind is Kind.RULE:
            continue
        if line.kind is Kind.SEPARATORS and rows and rows[-1].separator not in (PACKED, SPACED):
            between.append(line)
            continue
        if line.kind is not Kind.ROW or len(rows) + len(between) >= (most or len(page.lines)):
            break
        if len(line.cells) > 1:  # A lone letter suits either spelling.
            if parted not in (None, line.parted):
                break
            parted = line.parted
        rows += [*between, line]
        between, stop = [], at + 1
    return Block(start, stop, rows)


def usual_width(rows: Sequence[Line]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def is_even(rows: Sequence[Line]) -> bool:
    return len({len(row.cells) for row in rows}) == 1


def assemble(page: Page, rows: list[Line], cols: int = 0) -> Draft:
    """The grid of these rows, or an error at the first of the wrong length.

    A header's `cols` tells empty columns of the grid from its margins.
    """
    separators = {row.separator for row in rows if len(row.cells) > 1}
    if separators == {SPACED} and (shaped := _shaped(rows)):
        if is_even(rows):
            page.note(
                "shaped",
                rows[0],
                "the gaps and indents of these rows were read as holes; "
                "space the letters evenly if there are none",
            )
        return Draft.of(shaped)
    if any("" in row.cells for row in rows if isinstance(row.cells, list)):
        rows = _without_margins(page, rows, cols)
    if not is_even(rows):
        width = usual_width(rows)
        odd = next(row for row in rows if len(row.cells) != width)
        raise odd.error(
            f"this row has {counted(len(odd.cells), 'cell')} where others have {width}; correct "
            "it (a hole is written .), or if it is no row, part it from the grid by a blank line"
        )
    return Draft.of([row.cells for row in rows])


def fold_line(page: Page, line: Line, guess: bool = True) -> Draft:
    """The grid that a single line stands for."""
    draft = assemble(page, [line])
    count, side = draft.cols, isqrt(draft.cols)
    if shape := page.reading.shape:
        if shape[0] * shape[1] != count:
            raise line.error(
                f"the line has {counted(count, 'cell')}, which is not {shape[0]}x{shape[1]}; "
                "correct --shape"
            )
        return draft._replace(rows=shape[0], cols=shape[1])
    if line.parted or count < 4 or not guess:
        return draft
    if side * side == count:
        draft = draft._replace(rows=side, cols=side)
    page.note(
        "one line",
        line,
        f"one line of {count:,} letters was read as a grid of "
        f"{draft.rows}x{draft.cols}; --shape ROWSxCOLUMNS overrules",
    )
    return draft


def occurs(word: str, grid: Draft) -> bool:
    """Roughly (lines wrap round) whether a grid holds a word, to tell words from rows."""
    word = word.lower()
    for stride in {1, grid.cols - 1, grid.cols, grid.cols + 1} - {0} if grid.rows > 1 else [1]:
        for first in range(stride):
            cells = grid.cells[first::stride]
            line = (cells if isinstance(cells, str) else "".join(cells)).lower()
            if word in line or word[::-1] in line:
                return True
    return False


def _without_margins(page: Page, rows: list[Line], cols: int) -> list[Line]:
    """Less the columns at either side that are empty in every row."""
    filled = [[at for at, cell in enumerate(row.cells) if cell] for row in rows]
    left = min(places[0] for places in filled if places)
    right = max(places[-1] for places in filled if places) + 1
    if all(row.separator == "|" for row in rows):  # Only the frame is a margin.
        left, right = min(left, 1), max(right, max(len(row.cells) for row in rows) - 1)
    elif right <= cols:
        left, right = 0, cols
    check_cells(len(rows) * (right - left))
    trimmed = [[cell or "." for cell in row.cells[left:right]] for row in rows]
    if page.sheet:
        trimmed = [cells + ["."] * (right - left - len(cells)) for cells in trimmed]
    return [row._replace(cells=cells) for row, cells in zip(rows, trimmed, strict=True)]


def _shaped(rows: list[Line]) -> list[list[str]] | None:
    """The rows with their holes, if the blanks are holes."""
    indents = {len(row.raw) - len(row.raw.lstrip()) for row in rows}
    if len(rows) < 2 or (len(indents) == 1 and not any("  " in row.text for row in rows)):
        return None
    # Wide letters are lined up for the eye by some writers, and by count by others.
    measures: list[Callable[[str], int]] = [width_of, lambda letter: 1]
    for measure in measures:
        offsets = [_offsets(row, measure) for row in rows]
        pitch = min(after - before for row in offsets for before, after in pairwise(row))
        left = min(row[0] for row in offsets)
        if any((offset - left) % pitch for row in offsets for offset in row):
            continue
        columns = [[(offset - left) // pitch for offset in row] for row in offsets]
        if all(row[-1] == len(row) - 1 for row in columns):
            return None
        width = max(row[-1] for row in columns) + 1
        check_cells(len(rows) * width)
        grid = [["."] * width for _ in rows]
        for cells, row, places in zip(grid, rows, columns, strict=True):
            for place, letter in zip(places, row.cells, strict=False):
                cells[place] = letter
        return grid
    return None


def _offsets(row: Line, measure: Callable[[str], int]) -> list[int]:
    offsets, searched, column = [], 0, 0
    for letter in row.cells:
        at = row.raw.index(letter, searched)
        column += sum(map(measure, letters_of(row.raw[searched:at])))
        offsets.append(column)
        searched, column = at + len(letter), column + measure(letter)
    return offsets
