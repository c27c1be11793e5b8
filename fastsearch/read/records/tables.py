"""Tells a table of records from a page, and gives its columns their roles."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, takewhile
from typing import Any

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.grids import MAX_CELL_LETTERS, puzzle_of
from ...model.log import Log
from ...model.puzzles import Puzzle, Puzzles
from .answer_keys import key_field
from .fields import puzzles_of, rows_of_line, words_field
from .literals import is_written
from .roles import Record, Roles

SAMPLE_ROWS = 200  # that are looked at
_MOST_TITLES = 10  # rows above the header
_FEWEST_PACKED = 9  # letters. Four are more likely a word than a square.
_FEWEST_PLAIN = 3  # rows and columns of a table that shows no grid at all
_TRIED_FOR_WORDS = 5  # rows
_MOST, _NEARLY_ALL = 0.5, 0.9  # of the rows
_NAME = r"[^\W\d]"
# A column of cells is taken for the rows of one grid only within these, unless it is square.
_LARGEST_PAGE = 64  # rows or columns
_MOST_STRETCH = 2  # times as long as it is wide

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
        if any(
            is_told or _is_over_grids(row, rows[top + 1 :], n, options, is_named_so) for n in named
        ):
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
    roles = roles._replace(grid=(grid,), words=roles.words[:1])
    key = usual.key if roles.key or not options.needs_keys else key_field(sample[0], roles)
    roles = roles._replace(key=key)
    return roles if roles.words else roles._replace(words=_words_column(sample, roles, options))


def no_grid_column(header: Sequence[str], options: ReadOptions) -> InputError:
    told = dict(options.fields).get("grid")
    return NoGridColumn(
        f"this is a table of the columns {_listed(header)}, and none is named {told or 'grid'!r}; "
        "head the one that holds the grids so, or name it with --field grid=NAME. If it is a word "
        "list, give it with -w or --pair"
    )


def _listed(header: Sequence[str]) -> str:
    names = [repr(name.strip()[:20]) for name in header if name.strip()]
    return ", ".join(names[:12]) + " and more" * (len(names) > 12)


def _words_column(sample: Sequence[Record], roles: Roles, options: ReadOptions) -> tuple[str, ...]:
    """One of another name, if the first grids hold its words."""
    if all(len(record) == 1 for record in sample):
        return ()
    for record in sample[:_TRIED_FOR_WORDS]:
        [puzzle] = puzzles_of([("", record)], roles, True, options, Log())
        puzzle = puzzle[0] if isinstance(puzzle, Puzzles) else puzzle
        is_bare = isinstance(puzzle, Puzzle) and not puzzle.words
        if is_bare and (name := words_field(record, roles, puzzle.grid, True)):  # type: ignore[union-attr]
            return (name,)
    return ()


def _is_over_grids(
    header: Sequence[str], rows: Rows, column: int, options: ReadOptions, is_named_so: bool
) -> bool:
    """Whether a row that names a grid is a header. `Puzzle` is as often a title or a label."""
    names = names_of(header)
    is_by_program = header[column].islower() and len(names) > 1
    if not rows:
        return is_by_program
    narrow = [row for row in rows if len(names_of(row)) <= len(names)]
    if 2 * sum(map(_has_rows, _column(narrow, column))) >= len(rows):
        return True
    full = [row for row in narrow if sum(map(bool, row)) >= min(len(names), 2)]
    cells = _column(full, column)
    if is_by_program and "id" in names:
        return 2 * sum(map(bool, cells)) > len(rows)
    grids = [
        _is_grid(cell, options)
        or (is_by_program and len(cell) >= _FEWEST_PACKED and cell.isalnum())
        for cell in cells
    ]
    if sum(grids) <= len(rows) * (_MOST if len(names) > 1 else _NEARLY_ALL):
        return False
    is_vague = len(names) == 1 and not is_named_so
    return "id" in names or not _is_one_grid(narrow, column, options, is_vague)


def _is_table(header: Sequence[str], rows: Rows, options: ReadOptions) -> bool:
    """Whether full rows stand under a row of names, with a column of grids or of numbers."""
    width = len(names_of(header))
    full = [row for row in rows if len(names_of(row)) <= width and 2 * sum(map(bool, row)) > width]
    if not full or 5 * len(full) < 4 * len(rows) or any(map(_is_row_of_letters, [header, *full])):
        return False
    for column, name in enumerate(header[:width]):
        cells = _column(full, column)
        if 2 * sum(_is_grid(cell, options) for cell in cells) > len(cells):
            is_row = len(name.strip()) == len(cells[0])
            return not _is_one_grid([header] * is_row + [*rows], column, options, is_row)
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


def _is_one_grid(rows: Rows, column: int, options: ReadOptions, is_likely: bool) -> bool:
    """Whether a column opens with the rows of one grid, and not with a grid in each cell.

    The words beside it decide, by where they are found. Else its shape does.
    """
    cells = [cell.replace(" ", "") for cell in _column(rows, column)]
    block = list(takewhile(lambda cell: len(cell) == len(cells[0]), cells))
    height, width = len(block), len(cells[0])
    if height < 2 or (max(height, width) > _LARGEST_PAGE and height != width):
        return False
    if not re.fullmatch(r"[\w.#-]+", "".join(block)):
        return False
    beside = [" ".join([*row[:column], *row[column + 1 :]]) for row in rows]
    if words := [re.findall(r"[^\W\d]{3,}", text) for text in beside if text]:
        in_all = _count_in(block, list(chain(*words)), options)
        in_own = sum(_count_in(*each, options) for each in zip(block, words, strict=False))
        if 2 * max(in_all, in_own) > sum(map(len, words)):
            return in_all > in_own or (is_likely and in_all == in_own and height >= width)
    stretch = _MOST_STRETCH * (1 + is_likely)
    is_shaped = max(height, width) <= stretch * min(height, width)
    return is_shaped and not all(re.search(r"\d", text) for text in beside)


def _count_in(grid: Any, words: list[str], options: ReadOptions) -> int:
    from ..layout.rules.evidence import words_in_grid

    with suppress(InputError):
        rows = rows_of_line(grid, options) if isinstance(grid, str) else grid
        return len(words_in_grid(words, puzzle_of(rows).grid)) if words else 0
    return 0


def _has_rows(cell: str) -> bool:
    """Whether text is a list, or rows that are parted as no row of a page is."""
    if is_written(cell) or cell.endswith("\n"):
        return True
    rows = [row.strip() for row in re.split("[\n/]", cell.strip())]
    sizes = [len(row) for row in rows if re.fullmatch(r"[\w.# ]*[^\W\d][\w.# ]*", row)]
    return "\n" in cell or (len(sizes) == len(rows) > 1 and min(sizes) == max(sizes) > 1)


def _is_grid(cell: Any, options: ReadOptions) -> bool:
    """Whether a value looks like a whole grid."""
    if not isinstance(cell, str) or _has_rows(cell):
        return isinstance(cell, str | list)
    if re.fullmatch(r"[\w.# ]*[^\W\d_][\w.# ]*", cell) and not re.search("[A-Z][a-z]{2}", cell):
        with suppress(InputError):
            return sum(map(len, rows_of_line(cell, options))) >= _FEWEST_PACKED or bool(
                options.shape
            )
    return False
