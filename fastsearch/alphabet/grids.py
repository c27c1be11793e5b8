"""Grids that come as data and not as a page of text: from Python, JSON or an array file."""

from collections.abc import Iterable, Mapping, Sequence, Set
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, check_cells, counted
from ..model.puzzles import Banks, Draft, Grids, Puzzle, Puzzles
from .letters import composed, letters_of

_FORMS = "a list of strings, a list of lists, a string with line breaks, or an array of letters"


def draft_of(grid: Any) -> Draft:
    if type(grid) is list and _are_plain(grid) and len(set(map(len, grid))) == 1:
        return Draft.of(grid)  # The common case, which has to be quick.
    if isinstance(grid, Puzzle):
        return draft_of(grid.grid)._replace(name=grid.name, words=grid.words, key=grid._key)
    if hasattr(grid, "__array__"):  # A DataFrame too, which would iterate over its column names.
        grid = np.asarray(grid)
        if grid.ndim == 2 and is_letter_array(grid):
            return stack_of(grid[None], [""]).draft(0)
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
    return Draft.of(rows)


def is_letter_array(array: NDArray[Any]) -> bool:
    """Whether each element is one code point."""
    return array.dtype.str[1:] in ("S1", "U1")


def stack_of(stack: NDArray[Any], names: Sequence[str]) -> Puzzles:
    """From a letter array shaped (puzzles, rows, columns)."""
    count, rows, cols = stack.shape if stack.size else (len(stack), 0, 0)
    check_cells(rows * cols)
    is_bytes = stack.dtype.kind == "S"
    numbers = stack.view(np.uint8 if is_bytes else stack.dtype.str.replace("U1", "u4"))
    if numbers.max(initial=0) > (127 if is_bytes else 0x10FFFF):
        raise InputError("the array holds bytes that are not ASCII letters; save it as dtype U1")
    cells = np.ascontiguousarray(numbers, np.uint32).ravel()
    grids = Grids.of(cells, np.full(count, rows, np.int64), np.full(count, cols, np.int64))
    return Puzzles(names, grids, Banks.none(count))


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


def _cut(rows: list[Any]) -> list[Sequence[str]]:
    """Cut rows into cells. Strings whose every second letter is a separator are parted by it."""
    if not all(isinstance(row, str) for row in rows):
        return [_cells(number, row) for number, row in enumerate(rows)]
    cut = [letters_of(composed(row.rstrip("\r\n"))) for row in rows]
    between = {letter for row in cut for letter in row[1::2]}
    if len(between) == 1 and between <= set(" \t,;|"):
        return [row[::2] for row in cut]
    fields = [composed(row).split() for row in rows]
    singles = all(len(letters_of(field)) == 1 for row in fields for field in row)
    if singles and len(set(map(len, fields))) == 1 and len(fields[0]) > 1:
        return list(fields)
    for number, row in enumerate(cut):
        if any(separator in row for separator in "\t,;|\n"):
            raise InputError(f"row {number} is parted unevenly; give each row as a list of cells")
    return cut


def _cells(number: int, row: Any) -> Sequence[str]:
    if isinstance(row, bytes):
        row = _cell(number, row, single=False)
    if isinstance(row, str):
        return letters_of(composed(row))
    if isinstance(row, Mapping | Set) or not isinstance(row, Iterable):
        raise InputError(f"row {number} is {type(row).__name__}; a grid is {_FORMS}")
    cells = list(row)
    if not (_are_plain(cells) and set(map(len, cells)) == {1}):
        cells = [_cell(number, cell) for cell in cells]
    text = "".join(cells)
    return text if len(text) == len(cells) else cells


def _cell(row: int, cell: Any, single: bool = True) -> str:
    if cell is None:
        return "."
    if isinstance(cell, bytes) and cell.isascii():
        cell = cell.decode()
    elif isinstance(cell, int | np.integer):
        cell = str(cell)
    if isinstance(cell, str):
        letter = composed(cell.strip()) or "."
        if not single or len(letters_of(letter)) == 1:
            return letter
    raise InputError(f"row {row} has the cell {repr(cell)[:40]}; a cell is one letter, or empty")
