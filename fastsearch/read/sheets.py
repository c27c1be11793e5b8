"""Workbooks (.xlsx, .xls and .ods), each visible sheet of which is read as a page."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..inputs import ReadOptions
from ..model.errors import InputError, MissingExtra, require
from ..model.log import Log
from ..model.puzzles import Grid, Puzzles
from .decode import tidy
from .layout import read_cells
from .layout.evidence import SAMPLE, words_in_grid
from .layout.puzzles import NoGridButWords
from .runs import Found
from .survey import Survey, cell_name, survey

# A longer run of empty rows or columns is cut to this, so that a stray cell far away costs little.
_WIDEST_GAP = 100
_Read = tuple[Puzzles | InputError, Log]


class Sheet(NamedTuple):
    title: str
    rows: list[list[str]]
    fault: InputError | None = None


def read_workbook(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    sheets = read_sheets(data, path, log) or [Sheet("", [])]
    names = [f"{path}:{sheet.title}" if len(sheets) > 1 else path for sheet in sheets]
    read = [
        _read_sheet(sheet, name, options, log) for sheet, name in zip(sheets, names, strict=True)
    ]
    lists = _lists_of_grids(sheets, read)
    for number, (sheet, (found, own_log)) in enumerate(zip(sheets, read, strict=True)):
        if number in lists:
            lines = [(n, "words", "\t".join(row).strip()) for n, row in enumerate(sheet.rows, 1)]
            log.explain(names[number], [line for line in lines if line[-1]])
            continue
        for giver in (giver for giver, taker in lists.items() if taker == number):
            rows, roles = [*sheet.rows, [], ["Words:"], *sheets[giver].rows], own_log.roles
            found, own_log = _read_sheet(sheet._replace(rows=rows), names[number], options, log)
            own_log.roles = roles
        log.add(own_log)
        if isinstance(found, InputError):
            found = InputError(
                f"sheet {sheet.title!r}: {found.cause}", path, found.line, names[number]
            )
        yield found


def _read_sheet(sheet: Sheet, name: str, options: ReadOptions, log: Log) -> _Read:
    """It has a log of its own, since it may turn out to be a list."""
    own = log.blank()
    try:
        return sheet.fault or read_cells(sheet.rows, name, options, own), own
    except InputError as error:
        return error, own


def _lists_of_grids(sheets: list[Sheet], read: list[_Read]) -> dict[int, int]:
    """For each sheet that is a list, the nearest grid with no words. Earlier is nearer."""
    bare = {
        number: found[0].grid
        for number, (found, _) in enumerate(read)
        if isinstance(found, Puzzles) and len(found) == 1 and not len(found.banks.words)
    }
    lists: dict[int, int] = {}
    for number, (sheet, (found, _)) in enumerate(zip(sheets, read, strict=True)):
        others = [other for other in bare if other != number and other not in lists]
        nearest = min(others, key=lambda other: (abs(other - number), other), default=None)
        if nearest is None or sheet.fault or number in lists.values():
            continue
        if isinstance(found, NoGridButWords) or _are_words_of(sheet, bare[nearest]):
            lists[number] = nearest
            del bare[nearest]
    return lists


def _are_words_of(sheet: Sheet, grid: Grid) -> bool:
    """Words of one length look like a grid, and words in one cell like a sentence."""
    cells = [cell for row in sheet.rows for cell in row if cell]
    words = [word for cell in cells[:SAMPLE] for word in re.findall(r"\w+", cell)][:SAMPLE]
    return 2 * len(words_in_grid([word for word in words if len(word) > 1], grid)) > len(words)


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
                cells = _cells(book.get_sheet_by_name(about.name))
            _check_unsaved(surveyed, cells, path, log)
            sheets += [Sheet(about.name, _rows(cells))] if cells else []
        except InputError as error:
            sheets.append(Sheet(about.name, [], error))
    return sheets


def _cells(sheet: Any) -> dict[int, dict[int, str]]:
    """The text of each cell that has any, by row and then column."""
    if sheet.start is None:
        return {}
    cells = {}
    for row, values in enumerate(sheet.iter_rows()):  # from the top row, but the first column used
        if values.count("") < len(values):
            texts = (
                (col, _text(value, row))
                for col, value in enumerate(values, sheet.start[1])
                if value != ""
            )
            cells[row] = {col: text for col, text in texts if text}
    return {row: texts for row, texts in cells.items() if texts}


def _text(value: Any, row: int) -> str:
    if isinstance(value, bool):  # It is a tick box.
        return ""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if text.isascii() and text.isprintable():
        return text.strip()
    try:
        lines = tidy(text).replace("\t", " ").split("\n")
    except InputError:
        raise InputError("a cell holds a control character; retype it", line=row + 1) from None
    return " • ".join(filter(None, map(str.strip, lines)))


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


def _check_unsaved(surveyed: Survey, cells: dict[int, dict[int, str]], path: str, log: Log) -> None:
    """A formula with no value is an error where it would make a hole, and elsewhere a note."""
    remedy = "open the workbook in a spreadsheet program, correct any error, and save it"
    for row, col in surveyed.unsaved:
        cells.get(row, {}).pop(col, None)  # Some writers put 0 there.
    mostly = len(surveyed.unsaved) > sum(map(len, cells.values()))
    for row, col in surveyed.unsaved:
        cause = f"the formula in {cell_name(row, col)} has no saved value"
        beside = (row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)
        if mostly or any(len(cells.get(r, {}).get(c, "")) == 1 for r, c in beside):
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
