"""Tells a table of records from a page, and gives its columns their roles."""

import re
from collections.abc import Sequence
from math import isqrt
from typing import Any

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.grids import MAX_CELL_LETTERS
from ...model.log import Log
from ...model.puzzles import Puzzle, Puzzles
from .keys import key_field
from .roles import Record, Roles

SAMPLE_ROWS = 200  # that are looked at
_MOST_TITLES = 10  # rows above the header
_FEWEST_PACKED = 9  # letters. Four are more likely a word than a square.
_FEWEST_PLAIN = 3  # rows and columns of a table that shows no grid at all
_TRIED_FOR_WORDS = 5  # rows
_NAME = r"[^\W\d]"
_LIST_OF_ROWS = r"""\s*+\[\s*+(?:\[|array|list|["'][^"']{2})"""

Rows = Sequence[Sequence[str]]


class NoGridColumn(InputError):
    """A table that is not understood."""


def header_of(rows: Rows, options: ReadOptions, is_named_so: bool) -> int | None:
    """The index of a table's header, or None for a page. `is_named_so` is what its ending says.

    It raises NoGridColumn for a table in which no column is named as a grid.
    """
    roles, is_told = Roles.of(options), "grid" in dict(options.fields)
    for top, row in enumerate(rows[: _MOST_TITLES + 1]):
        names = names_of(row)
        named = [names.index(name) for name in roles.grid if name in names]
        if named and (is_told or _is_over_grids(row, rows[top + 1 :], named, options, is_named_so)):
            return top
    for top, row in enumerate(rows[: _MOST_TITLES + 1]):
        if len(names := names_of(row)) > 1 and all(re.match(_NAME, name) for name in names[1:]):
            if _is_table(row, rows[top + 1 :], options):
                raise no_grid_column(row, options)
            break
    return None


def names_of(header: Sequence[Any]) -> list[str]:
    names = [str(name).strip().lower() for name in header]
    while names and not names[-1]:
        names.pop()
    return names


def roles_in(header: Sequence[str], sample: Sequence[Record], options: ReadOptions) -> Roles:
    """One column or none for each role, given the first records."""
    names, usual = names_of(header), Roles.of(options)
    for role, name in options.fields:
        if name not in names and role != "grid":
            raise InputError(f"no column is named {name!r}, but {_listed(header)}; correct --field")
    roles = Roles(*(tuple(name for name in each if name in names) for each in usual))
    filled = (
        name for name in roles.grid if any(_is_grid(each.get(name), options) for each in sample)
    )
    grid = next(filled, roles.grid[0] if roles.grid else None)
    if grid is None:
        raise no_grid_column(header, options)
    if not sample:
        raise InputError("the table has no rows, and so no puzzles; fill it in or remove it")
    key = usual.key if roles.key or not options.needs_keys else key_field(sample[0], roles)
    roles = roles._replace(grid=(grid,), words=roles.words[:1], key=key)
    return roles if roles.words else roles._replace(words=_words_column(sample, roles, options))


def no_grid_column(header: Sequence[str], options: ReadOptions) -> InputError:
    told = dict(options.fields).get("grid")
    return NoGridColumn(
        f"this is a table of the columns {_listed(header)}, and none is named {told or 'grid'!r}; "
        "name the one that holds the grids with --field grid=NAME. If it is a word list, give it "
        "with -w or --pair"
    )


def _listed(header: Sequence[str]) -> str:
    names = [repr(name.strip()[:20]) for name in header if name.strip()]
    return ", ".join(names[:12]) + " and more" * (len(names) > 12)


def _words_column(sample: Sequence[Record], roles: Roles, options: ReadOptions) -> tuple[str, ...]:
    """One of another name, if the first grids hold its words."""
    if all(len(record) == 1 for record in sample):
        return ()
    from .fields import puzzles_of, words_field

    for record in sample[:_TRIED_FOR_WORDS]:
        [puzzle] = puzzles_of([("", record)], roles, True, options, Log())
        puzzle = puzzle[0] if isinstance(puzzle, Puzzles) else puzzle
        is_bare = isinstance(puzzle, Puzzle) and not puzzle.words
        if is_bare and (name := words_field(record, roles, puzzle.grid, True)):  # type: ignore[union-attr]
            return (name,)
    return ()


def _is_over_grids(
    header: Sequence[str], rows: Rows, named: list[int], options: ReadOptions, is_named_so: bool
) -> bool:
    """Whether a row that names a grid is a header. `Puzzle` is as often a title or a label."""
    width = len(names_of(header))
    if not rows:
        return width > 1 and header[named[0]].islower()
    narrow = [row for row in rows if len(names_of(row)) <= width]
    full = [row for row in narrow if sum(map(bool, row)) >= min(width, 2)]
    is_by_program = header[named[0]].islower() and (width > 1 or is_named_so)
    for column in named:
        if any("\n" in cell or _is_grid(cell, None) for cell in _column(narrow, column)):
            return True
        cells, is_one = _column(full, column), _is_one_grid(full, column)
        packed = sum(_is_grid(cell, options) for cell in cells)
        long = sum(len(cell) >= _FEWEST_PACKED and " " not in cell for cell in cells)
        if 2 * packed > len(rows) and (is_by_program or (width > 1 and not is_one)):
            return True
        if 2 * long > len(rows) and is_by_program and not is_one:
            return True
    return False


def _is_table(header: Sequence[str], rows: Rows, options: ReadOptions) -> bool:
    """Whether full rows stand under a row of names, with a column of grids or of numbers."""
    width = len(names_of(header))
    full = [row for row in rows if len(names_of(row)) <= width and 2 * sum(map(bool, row)) > width]
    if not full or 5 * len(full) < 4 * len(rows) or any(map(_is_row_of_letters, [header, *full])):
        return False
    for column, name in enumerate(header[:width]):
        cells = _column(full, column)
        if _is_grid(name, options) and len(name) == len(cells[0]):
            return False
        if 2 * sum(_is_grid(cell, options) for cell in cells) > len(cells) and (
            not _is_one_grid(full, column)
        ):
            return True
    is_wide = min(width, len(full)) >= _FEWEST_PLAIN
    return is_wide and any(
        not re.search(r"\d", name) and all(re.search(r"\d", cell) for cell in _column(full, column))
        for column, name in enumerate(header[:width])
    )


def _column(rows: Rows, column: int) -> list[str]:
    return [row[column].strip(" ") if column < len(row) else "" for row in rows]


def _is_row_of_letters(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    if max(map(len, cells), default=0) >= _FEWEST_PACKED and len(cells) < _FEWEST_PACKED:
        return False
    return 2 * sum(len(cell) == 1 for cell in cells) > len(cells) or all(
        len(cell) <= MAX_CELL_LETTERS and cell.isdigit() for cell in cells
    )


def _is_one_grid(rows: Rows, column: int) -> bool:
    """Whether a column could be the packed rows of one grid, with nothing but words beside it."""
    cells = _column(rows, column)
    others = "".join(cell for row in rows for n, cell in enumerate(row) if n != column)
    is_block = len(set(map(len, cells))) == 1 and 1 < len(cells) <= 2 * len(cells[0])
    return is_block and "".join(cells).isalnum() and not re.search(r"\d", others)


def _is_grid(cell: Any, options: ReadOptions | None) -> bool:
    """Whether a value looks like a whole grid. A packed one counts only given the options."""
    if not isinstance(cell, str):
        return isinstance(cell, list)
    if re.match(_LIST_OF_ROWS, cell):
        return True
    rows = [row.strip() for row in re.split("[\n/]", cell.strip())]
    if len(rows) > 1:
        sizes = [len(row) for row in rows if re.fullmatch(r"[\w.# ]*[^\W\d][\w.# ]*", row)]
        is_page = len(rows) > 3 and "\n" in cell  # A few of its lines are the grid.
        return any(sizes.count(size) >= (3 if is_page else len(rows)) for size in sizes if size > 1)
    if not options or not re.fullmatch(r"[\w.#]*[^\W\d_][\w.#]*", cell) or cell.istitle():
        return False
    rows_, cols = options.shape or (isqrt(len(cell)),) * 2
    return rows_ * cols == len(cell) and (len(cell) >= _FEWEST_PACKED or bool(options.shape))
