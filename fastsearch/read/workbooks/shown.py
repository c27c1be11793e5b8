"""The values of a sheet as its program shows them: without what is hidden, merged or a tick box."""

from bisect import bisect_left, bisect_right
from collections import Counter
from typing import Any

from .survey import Survey

Values = dict[int, dict[int, Any]]  # by row and then column, from 0
LINE_BREAK = " • "  # as one inside a cell is shown


def without_hidden(values: Values, survey: Survey) -> Values:
    """The others close up."""
    rows, cols = sorted(survey.hidden_rows), sorted(survey.hidden_cols)
    if not rows and not cols:
        return values
    return {
        row - bisect_left(rows, row): {
            col - bisect_left(cols, col): value
            for col, value in cells.items()
            if col not in survey.hidden_cols
        }
        for row, cells in values.items()
        if row not in survey.hidden_rows
    }


def with_merges(values: Values, survey: Survey) -> Values:
    """Rows and columns that only widen the cells of a grid count as hidden, so `survey` changes."""
    rows, cols = set[int](), set[int]()
    filled = sorted(values)
    for top, left, bottom, right in survey.merged:
        for row in filled[bisect_left(filled, top) : bisect_right(filled, bottom)]:
            for col in [col for col in values[row] if left <= col <= right]:
                if (row, col) != (top, left):
                    del values[row][col]
        if _is_letter(values.get(top, {}).get(left)):
            rows.update(range(top + 1, bottom + 1))
            cols.update(range(left + 1, right + 1))
    letters = (
        [(row, col) for row in values for col, x in values[row].items() if _is_letter(x)]
        if rows or cols
        else []
    )
    rows, cols = rows - {row for row, _ in letters}, cols - {col for _, col in letters}
    for row in (
        filled if rows or cols else ()
    ):  # A word that stands there moves to a cell that is kept.
        for col in [col for col in values[row] if row in rows or col in cols]:
            value = values[row].pop(col)
            home = values.setdefault(_kept(row, rows), {})
            other = home.get(col := _kept(col, cols))
            home[col] = value if other is None else f"{other}{LINE_BREAK}{value}"
    survey.hidden_rows |= rows
    survey.hidden_cols |= cols
    return values


def without_ticks(values: Values) -> Values:
    """TRUE and FALSE are words among words. They are tick boxes if they repeat or fill a column."""
    truths = [(row, col) for row in values for col, x in values[row].items() if type(x) is bool]
    if not truths:
        return values
    repeats = max(Counter(values[row][col] for row, col in truths).values()) > 1
    words = Counter(col for cells in values.values() for col, x in cells.items() if _is_word(x))
    in_column = Counter(col for _, col in truths)
    for row, col in truths:
        cells = values[row]
        is_beside = _is_word(cells.get(col - 1)) or _is_word(cells.get(col + 1))
        if repeats or (is_beside and in_column[col] >= max(2, words[col])):
            del cells[col]
        else:
            cells[col] = str(cells[col]).upper()
    return values


def _kept(place: int, dropped: set[int]) -> int:
    while place in dropped:
        place -= 1
    return place


def _is_letter(value: Any) -> bool:
    return isinstance(value, str) and len(value.strip()) == 1


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and len(value.strip()) > 1
