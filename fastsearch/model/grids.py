"""Grids that come as data and not as a page of text: from Python, JSON or an array file."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np

from .arrays import NDArray
from .errors import InputError, check_cells, counted
from .letters import composed, letters_of
from .puzzles import Banks, Grid, Grids, Puzzle, Puzzles, grid_of

_FORMS = "a list of strings, a list of lists, a string with line breaks, or an array of letters"
# A cell such as QU or SCH holds at most this many letters.
MAX_CELL_LETTERS = 3


def puzzle_of(grid: Any) -> Puzzle:
    """From any of the forms that a grid may take."""
    if isinstance(grid, Puzzle):
        return replace(grid, grid=_grid(grid.grid))
    return Puzzle("", _grid(grid))


def is_frame(given: Any) -> bool:
    """Whether it is a table of pandas, polars or Arrow."""
    has_columns = hasattr(given, "columns") or hasattr(given, "schema")
    return has_columns and hasattr(given, "__arrow_c_stream__")


def is_letter_array(array: NDArray[Any]) -> bool:
    """Whether each element is one code point."""
    return array.dtype.str[1:] in ("S1", "U1")


def stack_of(stack: NDArray[Any], names: Sequence[str]) -> Puzzles:
    """From a letter array shaped (puzzles, rows, columns)."""
    count, rows, cols = stack.shape if stack.size else (len(stack), 0, 0)
    check_cells(rows * cols)
    is_bytes = stack.dtype.kind == "S"
    numbers = _unmasked(stack).view(np.uint8 if is_bytes else stack.dtype.str.replace("U1", "u4"))
    if numbers.max(initial=0) > (127 if is_bytes else 0x10FFFF):
        raise InputError("the array holds bytes that are not ASCII letters; save it as dtype U1")
    cells = np.ascontiguousarray(numbers, np.uint32).ravel()
    grids = Grids.of(cells, np.full(count, rows, np.int64), np.full(count, cols, np.int64))
    return Puzzles(names, grids, Banks.none(count))


def _unmasked(array: Any) -> NDArray[Any]:
    """A masked cell is a hole."""
    if not hasattr(array, "filled"):
        return np.asarray(array)
    return array.filled("") if array.dtype.kind in "SU" else np.array(array.tolist(), object)


def _grid(grid: Any) -> Grid:
    if type(grid) is list and _are_plain(grid) and len(set(map(len, grid))) == 1:
        return grid_of(grid)  # The common case, which has to be quick.
    if hasattr(grid, "__array__"):  # A DataFrame too, which would iterate over its column names.
        grid = _unmasked(grid)
        if grid.ndim == 2 and is_letter_array(grid):
            return stack_of(grid[None], [""])[0].grid
        grid = grid.tolist()
    if isinstance(grid, str | PathLike) and "\n" not in str(grid):
        raise InputError(
            f"{str(grid)[:40]!r} is not a grid; give {_FORMS}. To read a file, use load_puzzle"
        )
    if isinstance(grid, str):
        grid = _rows_of_text(grid)
    if isinstance(grid, bytes | Mapping | Set) or not isinstance(grid, Iterable):
        raise InputError(f"a grid is {_FORMS}, not {type(grid).__name__}")
    rows = _cut(list(grid))
    if len(set(map(len, rows))) > 1:
        odd = next(number for number, row in enumerate(rows) if len(row) != len(rows[0]))
        raise InputError(
            f"row {odd} has {counted(len(rows[odd]), 'cell')} and row 0 has {len(rows[0])}; "
            "make them equal, with . for a hole"
        )
    if not _mostly_single(rows):
        raise InputError(
            "most cells of this grid hold several letters; give one letter to a cell, "
            "or each row as one string"
        )
    return grid_of(rows)


def _rows_of_text(text: str) -> list[str]:
    from textwrap import dedent

    rows = dedent(text.replace("\r\n", "\n")).strip("\n").splitlines()
    if not all(rows):
        raise InputError("the grid has a blank line in it; to read a puzzle file, use load_puzzle")
    return rows


def _are_plain(rows: list[Any]) -> bool:
    try:
        text = "".join(rows)
    except TypeError:
        return False
    return text.isascii() and text.encode().isalnum()


def _mostly_single(rows: Sequence[Sequence[str]]) -> bool:
    long = [cell for row in rows if not isinstance(row, str) for cell in row if len(cell) > 1]
    return not long or 2 * sum(len(letters_of(cell)) > 1 for cell in long) < sum(map(len, rows))


def _cut(rows: list[Any]) -> Sequence[Sequence[str]]:
    """Cut rows into cells. Strings whose every second letter is a separator are parted by it."""
    if not all(isinstance(row, str) for row in rows):
        return [_cells(number, row) for number, row in enumerate(rows)]
    cut = [letters_of(composed(row.rstrip("\r\n"))) for row in rows]
    between = {letter for row in cut for letter in row[1::2]}
    if len(between) == 1 and between <= set(" \t,;|"):
        return [row[::2] for row in cut]
    for separator in None, "\t", ",", ";", "|":
        fields = [[field.strip() for field in composed(row).split(separator)] for row in rows]
        if len(set(map(len, fields))) == 1 and len(fields[0]) > 1 and _are_parted(fields, cut):
            return fields
    for number, row in enumerate(cut):
        if any(separator in row for separator in "\t,;|\n"):
            raise InputError(f"row {number} is parted unevenly; give each row as a list of cells")
    return cut


def _are_parted(fields: list[list[str]], packed: list[Sequence[str]]) -> bool:
    """Whether the fields are cells. Spaces that line up round a longer field are holes instead."""
    if all(len(letters_of(field)) == 1 for row in fields for field in row):
        return True
    spaces = {tuple(letter == " " for letter in row) for row in packed}
    are_holes = len(spaces) == 1 and any(spaces.pop())
    return not are_holes and _mostly_single(fields) and all(map(_is_cell, chain(*fields)))


def _cells(number: int, row: Any) -> Sequence[str]:
    if isinstance(row, bytes) and row.isascii():
        row = row.decode()
    if isinstance(row, str):
        return letters_of(composed(row))
    if isinstance(row, bytes | Mapping | Set) or not isinstance(row, Iterable):
        raise InputError(f"row {number} is {type(row).__name__}; a grid is {_FORMS}")
    cells = _unmasked(row).tolist() if isinstance(row, np.ndarray) else list(row)
    if not (_are_plain(cells) and set(map(len, cells)) == {1}):
        cells = [_cell(number, cell) for cell in cells]
    text = "".join(cells)
    return text if len(text) == len(cells) else cells


def _cell(row: int, cell: Any) -> str:
    if cell is None:
        return "."
    if isinstance(cell, bytes) and cell.isascii():
        cell = cell.decode()
    elif isinstance(cell, int | np.integer):
        cell = str(cell)
    if isinstance(cell, str) and _is_cell(letter := composed(cell.strip()) or "."):
        return letter
    raise InputError(
        f"row {row} has the cell {repr(cell)[:40]}; a cell is empty, or holds one letter "
        "or a group of two or three such as QU"
    )


def _is_cell(text: str) -> bool:
    letters = letters_of(text)
    return len(letters) <= 1 or (
        len(letters) <= MAX_CELL_LETTERS and all(letter[0].isalpha() for letter in letters)
    )
