"""The rules that make a grid of lines: which belong together, and where their cells lie."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, groupby, islice, pairwise
from math import isqrt

from ...model.errors import InputError, check_cells, counted
from ...model.letters import letters_of, width_of
from ...model.puzzles import Grid, grid_of
from .lines import BLANK, EMPTY, HOLE_MARKS, ROW, RULE, TEXT, TOKEN, Line, Page, is_single

Rows = list[Sequence[str]]
_HOLES = frozenset(HOLE_MARKS)
SAMPLE = 12  # How many words are tried, to tell whether a block's words are in a grid.


def rows_at(
    page: Page, start: int, most: int = 0, strict: bool = False
) -> tuple[int, list[Line]] | None:
    """(stop, rows) of the parted rows that start here, or of any with a blank line after each.

    If `strict`, double-spaced tokens are rows only if there are many of one length.
    """
    lines, top = page.lines, page.lines[start]
    if top.kind == TOKEN and len(top.cells) == 1 and page.kind_at(start + 1) == ROW:
        top = top._replace(kind=ROW)  # The tip of a shaped grid.
    if top.kind != ROW:
        return _double_spaced(page, start, most, strict) if top.kind == TOKEN else None
    rows: list[Line] = []
    between: list[Line] = []
    stop = start
    for at in range(start, len(lines)):
        line = lines[at]
        if line.kind == RULE:
            is_whole = at - start == len(rows) > 1 and 3 * len(rows) >= 2 * top.filled
            if is_whole and top.separator != "|" and not most:
                break  # What is above could be a whole grid, so another starts below.
        elif line.kind == EMPTY and top.separator != " ":
            between.append(line)
        elif line.kind != ROW and (line.kind != TOKEN or len(line.cells) > 1):
            break  # A lone letter is the tip of a shaped grid.
        elif page.sheet and {line.separator, top.separator} == {" ", "\t"}:
            break  # Letters typed in one cell are no row of a grid that has a cell for each.
        elif len(rows) + len(between) >= most > 0 or (
            len(line.text) < 4 and at > start and _heads_words(page, at, top)
        ):
            break
        else:
            rows += [*between, line]
            between, stop = [], at + 1
    return (len(rows) == 1 != most and _double_spaced(page, start, most, False)) or (stop, rows)


def _heads_words(page: Page, at: int, top: Line) -> bool:
    """Whether a line is no row, but a count or a short word at the head of a column of words."""
    line = page.lines[at]
    if line.text.isdecimal() and not re.search(r"\d", top.text):
        return True
    return line.filled == 1 and page.kind_at(at - 1) == EMPTY and page.kind_at(at + 1) > ROW


def _double_spaced(
    page: Page, start: int, most: int, strict: bool
) -> tuple[int, list[Line]] | None:
    if page.kind_at(start + 1) != BLANK:
        return None
    top, at, places, even = page.lines[start], start, list[int](), 0
    while (
        page.kind_at(at) == top.kind
        and page.kind_at(at + 1) <= RULE
        and not 0 < most == len(places)
    ):
        if top.text.isalpha() and page.lines[at].text[0].isdecimal():
            break  # A size or a count.
        if top.kind == ROW or page.lines[at].filled == top.filled:
            even = len(places) + 1  # Words may follow, spaced in the same way.
        elif strict or len(places) == 1:
            break
        places.append(at)
        at = page.skip_gaps(at + 1)
    if even < (5 if strict else 2):
        return None
    return places[even - 1] + 1, [page.lines[at] for at in places[:even]]


def split_sides(rows: list[Line]) -> list[Line]:
    """The rows of a sheet, with the columns of words beside them moved to `left` and `right`."""
    fielded = [row.cells for row in rows if isinstance(row.cells, list) and row.separator != " "]
    if not any(len(field) > 1 and not is_single(field) for row in fielded for field in row):
        return rows
    letters, words = Counter[int](), Counter[int]()
    for row in rows:
        letters.update(n for n, field in enumerate(row.cells) if field and is_single(field))
        words.update(n for n, field in enumerate(row.cells) if field and not is_single(field))
    columns = range(max(len(row.cells) for row in rows))
    runs = [list(run) for fits, run in groupby(columns, lambda n: letters[n] > words[n]) if fits]
    widest = max(runs, key=len, default=[0])
    first, stop = widest[0], widest[-1] + 1
    if all(first <= n < stop for n in words):
        return rows
    return [
        row._replace(
            cells=list(row.cells[first:stop]),
            left="\t".join(filter(None, row.cells[:first])),
            right="\t".join(filter(None, row.cells[stop:])),
        )
        for row in rows
    ]


def width_of_rows(page: Page, rows: list[Line], cols: int) -> int:
    try:
        return len(cells_of(page, 0, rows, cols)[0])
    except InputError:
        return 0


def cells_of(page: Page, start: int, rows: list[Line], cols: int = 0) -> Rows:
    """The rows' cells, or an error at the first row of the wrong length.

    A header's `cols` tells empty columns of the grid from its margins.
    """
    cells: Rows = [row.cells for row in rows]
    even = len(set(map(len, cells))) == 1
    for n, row in enumerate(cells):
        if isinstance(row, list) and (odd_cell := next(filterfalse(_is_cell, row), "")):
            cause = f"{odd_cell[:20]!r} is no cell; a cell holds one letter, or a few such as QU"
            raise page.error(_line_of_row(page, start, rows, n), cause)
    if shaped := _shaped(rows, even):
        return shaped
    gapped = [row for row in cells if isinstance(row, list) and "" in row]
    if gapped or (page.sheet and not even):
        cells = _without_margins(page, rows, cols)
    cells = cells if len(cells[0]) == cols else _without_row_ends(cells)
    if len(set(map(len, cells))) > 1:
        width = Counter(map(len, cells)).most_common(1)[0][0]
        odd = next(n for n, row in enumerate(cells) if len(row) != width)
        raise page.error(
            _line_of_row(page, start, rows, odd),
            f"this row has {counted(len(cells[odd]), 'cell')} where others have {width}; correct "
            "it (a hole is written .), or if it is no row, part it from the grid by a blank line"
            + ". If the file is a word list, give it with -w"
            * (rows[0].kind == TOKEN),
        )
    return cells


def _is_cell(text: str) -> bool:
    return len(text) < 2 or is_single(text) or (len(text) <= 3 and text.isalpha())


def _line_of_row(page: Page, start: int, rows: list[Line], n: int) -> int:
    """Rules or blank lines may stand between the rows."""
    places = range(start + n, len(page.lines))
    return next((at for at in places if page.lines[at].raw == rows[n].raw), start + n)


def folded_line(
    page: Page, at: int, cells: Sequence[str], shape: tuple[int, int] | None, guess: bool = False
) -> Rows:
    """The grid that letters in one run stand for. To `guess` is to try a square, with a note."""
    count, side = len(cells), isqrt(len(cells))
    if shape and shape[0] * shape[1] != count:
        cause = f"the grid has {counted(count, 'cell')}, which is not {shape[0]}x{shape[1]}"
        raise page.error(at, cause + "; correct --shape")
    width = shape[1] if shape else side if guess and side * side == count else count
    if guess and not shape and count > 3:
        doubt = f"one line of {count:,} letters was read as a grid of {count // width}x{width}"
        page.note("one line", at, doubt + "; --shape ROWSxCOLUMNS overrules")
    return [cells[first : first + width] for first in range(0, count, width)]


def array_of(rows: Rows) -> Grid:
    """Equal rows as an array, with an empty string for each hole."""
    if set(map(type, rows)) != {str}:
        return grid_of([["." if cell in _HOLES else cell for cell in row] for row in rows])
    if not all(map(str.isalpha, rows)):  # type: ignore[arg-type]
        rows = [str(row).replace("-", ".").replace("·", ".").replace("•", ".") for row in rows]
    return grid_of(rows)


def fold(text: str) -> str:
    """In small letters, one for one."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def are_found(texts: Iterable[str], rows: Rows) -> bool:
    """Whether a grid holds enough of the first words of some text to show that they are a bank.

    That is most of them, or half if that makes three, or two that are too long to be there by
    chance. Those must outnumber the short words, of which a sentence has many.
    """
    words = chain.from_iterable(re.findall(r"[^\W_]{2,}", text[:999]) for text in texts)
    sample = [fold(word) for word in islice(words, SAMPLE)]
    unseen = sample
    for line in _lines_through(rows) if sample else ():
        unseen = [word for word in unseen if word not in line and word[::-1] not in line]
    hits = len(sample) - len(unseen)
    short = sum(len(word) < 4 for word in sample)
    long_hits = sum(len(word) > 3 for word in sample if word not in unseen)
    return 2 * hits + (hits > 2) > len(sample) or long_hits > max(short, 1)


def _lines_through(rows: Rows) -> Iterator[str]:
    """All the grid's lines, as one string for each of the four ways."""
    width = max(map(len, rows))
    if len(rows) * width > 4 * sum(map(len, rows)) + 999:
        return  # Too ragged to be a grid.
    flat = (row if isinstance(row, str) else "".join(c[:1] or "." for c in row) for row in rows)
    text = fold("".join(row.ljust(width + 1, "\n") for row in flat))
    for step in {1, width, width + 1, width + 2} if len(rows) > 1 else {1}:
        yield "\n".join(text[first::step] for first in range(step))


def _without_margins(page: Page, rows: list[Line], cols: int) -> Rows:
    """Less the columns at either side that are empty in every row."""
    filled = [[at for at, cell in enumerate(row.cells) if cell] for row in rows]
    left = min((places[0] for places in filled if places), default=0)
    right = max((places[-1] for places in filled if places), default=0) + 1
    if all(row.separator == "|" for row in rows):  # Only the frame is a margin.
        left, right = min(left, 1), max(right, max(len(row.cells) for row in rows) - 1)
    elif right <= cols:
        left, right = 0, cols
    check_cells(len(rows) * (right - left))
    trimmed = [[cell or "." for cell in row.cells[left:right]] for row in rows]
    return [row + ["."] * (right - left - len(row)) * page.sheet for row in trimmed]


def _without_row_ends(rows: Rows) -> Rows:
    """Less a mark that ends every row, or all but the last, and that may start them too."""
    mark = rows[0][-1] if len(rows) > 1 and len(rows[0]) > 2 else "."
    if mark[0].isalnum() or mark in ".#_" or any(row[-1:] != rows[0][-1:] for row in rows[:-1]):
        return rows
    if len(rows[-1]) == len(rows[0]) and rows[-1][-1] != mark:
        return rows
    start = all(row[:1] == rows[0][-1:] for row in rows)
    if any(mark in row[start:-1] for row in rows):  # Then it is a hole, or a letter.
        return rows
    return [row[start:-1] if row[-1] == mark else row[start:] for row in rows]


def _shaped(rows: list[Line], even: bool) -> Rows | None:
    """The rows with their holes, if their blanks are holes."""
    if len(rows) < 2:
        return None
    if {row.separator for row in rows if len(row.cells) > 1} - {"", " "}:
        return None
    indents = {len(row.raw) - len(row.raw.lstrip()) for row in rows}
    if any(row.kind == ROW for row in rows):
        if len(indents) == 1 and not [row for row in rows if "  " in row.text]:
            return None
        # Wide letters are lined up for the eye by some writers, and by count by others.
        return _lined_up(rows, width_of) or _lined_up(rows, lambda letter: 1)
    gapped = any(row.kind == TEXT for row in rows)
    if not gapped and len(indents) < (max(len(rows), 3) if even else 2):
        return None
    left = min(indents)
    packed = [letters_of(" " * (row.indent - left) + row.text) for row in rows]
    width = max(map(len, packed))
    check_cells(len(rows) * width)
    return [[cell.strip() or "." for cell in row] + ["."] * (width - len(row)) for row in packed]


def _lined_up(rows: list[Line], measure: Callable[[str], int]) -> Rows | None:
    if any(not row.cells or not all(map(is_single, row.cells)) for row in rows):
        return None
    offsets = [_offsets(row, measure) for row in rows]
    pitch = min((after - before for row in offsets for before, after in pairwise(row)), default=1)
    left = min(row[0] for row in offsets)
    if any((offset - left) % pitch for row in offsets for offset in row):
        return None
    columns = [[(offset - left) // pitch for offset in row] for row in offsets]
    if all(row[-1] == len(row) - 1 for row in columns):
        return None
    width = max(row[-1] for row in columns) + 1
    check_cells(len(rows) * width)
    grid = [["."] * width for _ in rows]
    for cells, row, places in zip(grid, rows, columns, strict=True):
        for place, letter in zip(places, row.cells, strict=True):
            cells[place] = letter
    return list(grid)


def _offsets(row: Line, measure: Callable[[str], int]) -> list[int]:
    offsets, searched, column = [], 0, 0
    for letter in row.cells:
        at = max(row.raw.find(letter, searched), searched)
        column += sum(map(measure, letters_of(row.raw[searched:at])))
        offsets.append(column)
        searched, column = at + len(letter), column + measure(letter)
    return offsets
