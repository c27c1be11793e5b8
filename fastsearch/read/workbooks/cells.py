"""The cells of a workbook's sheets (.xlsx, .xls and .ods), as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ...model.errors import InputError, MissingExtra, require
from ...model.log import Log
from ..text.decode import tidy
from .shown import LINE_BREAK, Values, with_merges, without_hidden, without_ticks
from .survey import Survey, cell_name, survey

# A longer run of empty rows or columns is cut to this, so that a stray cell far away costs little.
_WIDEST_GAP = 100


class Sheet(NamedTuple):
    title: str
    rows: list[list[str]]
    fault: InputError | None = None
    values: dict[int, list[Any]] | None = None  # of each row that shows any, by its number from 1


def read_sheets(data: bytes, path: str, log: Log) -> list[Sheet]:
    """Those that are visible and not empty."""
    sheets = []
    with _blaming_damage():
        calamine = require("python_calamine", "excel")
        surveys = survey(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        if (about.visible, about.typ) != (
            calamine.SheetVisibleEnum.Visible,
            calamine.SheetTypeEnum.WorkSheet,
        ):
            continue
        try:
            surveyed = surveys.get(about.name) or Survey()
            surveyed.check()
            with _blaming_damage():
                values = _values(book.get_sheet_by_name(about.name, load_merged_cells=False))
            _check_unsaved(surveyed, values, path, log)
            table = _as_table(values, surveyed)
            cells = _cells(without_ticks(without_hidden(with_merges(values, surveyed), surveyed)))
            sheets += [Sheet(about.name, _rows(cells), None, table)] if cells else []
        except InputError as error:
            sheets.append(Sheet(about.name, [], error))
    return sheets


def _values(sheet: Any) -> Values:
    """Those of the cells that are not empty."""
    if sheet.start is None:
        return {}
    left = sheet.start[1]  # It gives rows from the top, but from the first column used.
    return {
        number: {col: value for col, value in enumerate(row, left) if value != ""}
        for number, row in enumerate(sheet.iter_rows())
        if row.count("") < len(row)
    }


def _as_table(values: Values, survey: Survey) -> dict[int, list[Any]]:
    cols = sorted(set().union(*values.values()) - survey.hidden_cols)
    shown = (row for row in values if row not in survey.hidden_rows)
    return {row + 1: [values[row].get(col, "") for col in cols] for row in shown}


def _cells(values: Values) -> dict[int, dict[int, str]]:
    """The text of each cell that has any."""
    cells = {
        row: {col: text for col, value in filled.items() if (text := _text(value, row))}
        for row, filled in values.items()
    }
    return {row: texts for row, texts in cells.items() if texts}


def as_shown(value: Any) -> Any:
    """A whole number is stored as a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _text(value: Any, row: int) -> str:
    text = str(as_shown(value))
    if text.isascii() and text.isprintable():
        return text.strip()
    try:
        lines = tidy(text).replace("\t", " ").split("\n")
    except InputError:
        raise InputError("a cell holds a control character; retype it", line=row + 1) from None
    return LINE_BREAK.join(filter(None, map(str.strip, lines)))


def _rows(cells: dict[int, dict[int, str]]) -> list[list[str]]:
    tops, lefts = _closed_up(set(cells)), _closed_up({col for row in cells.values() for col in row})
    width = max(lefts.values()) + 1
    rows = [[""] * width for _ in range(max(tops.values()) + 1)]
    for row, texts in cells.items():
        for col, text in texts.items():
            rows[tops[row]][lefts[col]] = text
    return rows


def _closed_up(used: set[int]) -> dict[int, int]:
    """The new place of each row or column, once the wide gaps are narrowed."""
    places, last, place = {}, -1, -1
    for at in sorted(used):
        place += min(at - last, _WIDEST_GAP)
        places[at], last = place, at
    return places


def _check_unsaved(surveyed: Survey, cells: Values, path: str, log: Log) -> None:
    """A formula with no value is an error where it would make a hole, and elsewhere a note."""
    remedy = "open the workbook in a spreadsheet program, correct any error, and save it"
    for row, col in surveyed.unsaved:
        cells.get(row, {}).pop(col, None)  # Some writers put 0 there.
    mostly = len(surveyed.unsaved) > sum(map(len, cells.values()))
    for row, col in surveyed.unsaved:
        if row in surveyed.hidden_rows or col in surveyed.hidden_cols:
            continue
        cause = f"the formula in {cell_name(row, col)} has no saved value"
        beside = (row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)
        if mostly or any(len(str(as_shown(cells.get(r, {}).get(c, "")))) == 1 for r, c in beside):
            raise InputError(f"{cause}; {remedy}", line=row + 1)
        log.note("formula", f"{cause}, and was read as empty; {remedy}", path)


@contextmanager
def _blaming_damage() -> Iterator[None]:
    try:
        yield
    except MissingExtra as error:
        raise InputError(str(error)) from None
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the library's Rust is no Exception.
        reason = str(error)[:80] or type(error).__name__
        raise InputError(
            f"not a readable workbook ({reason}); save it again as .xlsx, with no password"
        ) from None
