"""Workbooks. A sheet is a table of records, or a page, or a list that gives its words to a grid."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...inputs import ReadOptions
from ...model.errors import InputError
from ...model.log import Log
from ...model.puzzles import Found, Grid, Puzzles
from ..layout import read_cells
from ..layout.lines.cues import cue_of_label
from ..layout.lines.flags import BANK_LABEL
from ..layout.rules.evidence import SAMPLE, words_in_grid
from ..layout.rules.puzzles import NoGrid, NoGridButWords
from ..records.reader import ALONE, read_records
from ..records.source import Objects
from ..records.tables import SAMPLE_ROWS, NoGridColumn, header_of, names_of, roles_in
from .cells import Sheet, as_shown, read_sheets

_MOST_TRIED = 50  # grids, for each list
_LEAST_SHARE = 3  # Unless a grid holds one in so many of some words, it holds them by chance.
_UNFOUND = (
    "this sheet was read as the words of the nearest grid, which holds few of them; "
    "if it is not, hide the sheet"
)
_NOTES = "this sheet was passed over, as it holds no grid, and no words for a grid that has none"
_NOTES_TITLE = "(?i)notes?\\b|read ?me|about|info|instructions"
_TABLE = Sheet("", [], InputError("this sheet is read as a table, and not as a page"))
_Read = tuple[Puzzles | InputError, Log]


def read_workbook(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterator[Found]:
    sheets = read_sheets(data, path, log) or [Sheet("", [])]
    names = [f"{path}:{sheet.title}" if len(sheets) > 1 else path for sheet in sheets]
    headers = [_header(sheet, options) for sheet in sheets]
    pages = [
        _TABLE if type(top) is int else each for each, top in zip(sheets, headers, strict=True)
    ]
    read = [
        _read_sheet(sheet, name, options, log) for sheet, name in zip(pages, names, strict=True)
    ]
    lists = _lists_of_grids(pages, read)
    has_puzzle = any(isinstance(found, Puzzles) for found, _ in read) or int in map(type, headers)
    for number, (sheet, (found, own_log)) in enumerate(zip(sheets, read, strict=True)):
        if isinstance(top := headers[number], int):
            yield from _read_table(sheet, top, names[number], options, log)
            continue
        if number in lists:
            log.explain(names[number], _lines(sheet, "words"))
            continue
        for giver in (giver for giver, taker in lists.items() if taker == number):
            rows = [*sheet.rows, [], ["Words:"], *_below_header(sheets[giver], found)]
            roles = own_log.roles
            if not _count_in(sheets[giver], _bare_grid(found)):
                log.note("list sheet", _UNFOUND, names[giver])
            found, own_log = _read_sheet(sheet._replace(rows=rows), names[number], options, log)
            own_log.roles = roles
        if has_puzzle and not top and isinstance(found, NoGrid):
            log.note("notes sheet", _NOTES, names[number])
            log.explain(names[number], _lines(sheet, "other"))
            continue
        found = top or found
        log.add(Log() if top else own_log)
        if isinstance(found, InputError):
            found = InputError(
                f"sheet {sheet.title!r}: {found.cause}", path, found.line, names[number]
            )
        yield found


def _lines(sheet: Sheet, role: str) -> list[tuple[int, str, str]]:
    return [(n, role, "\t".join(row).strip()) for n, row in enumerate(sheet.rows, 1) if any(row)]


def _is_list(sheet: Sheet, found: Puzzles | InputError) -> bool:
    """Whether it has no grid, and most of its cells are worded as entries and not as notes."""
    cells = [cell for row in sheet.rows for cell in row if cell and not cell.isdecimal()]
    are_notes = 2 * sum(
        bool(re.search(r"[:\d]| .+ ", cell.lstrip("0123456789"))) for cell in cells
    ) >= len(cells)
    is_named_so = re.match(_NOTES_TITLE, sheet.title)
    return isinstance(found, NoGridButWords) and not are_notes and not is_named_so


def _header(sheet: Sheet, options: ReadOptions) -> int | InputError | None:
    """The index of a table's header among the filled rows, the error of a table, or None."""
    rows = islice((sheet.values or {}).values(), SAMPLE_ROWS * (options.layout == "auto"))
    try:
        return header_of([[str(as_shown(cell)) for cell in row] for row in rows], options, True)
    except NoGridColumn as error:
        return error


def _read_table(
    sheet: Sheet, top: int, name: str, options: ReadOptions, log: Log
) -> Iterator[Found]:
    (_, header), *rows = list((sheet.values or {}).items())[top:]
    names = names_of(header)
    objects = [
        {name: as_shown(cell) for name, cell in zip(names, row, strict=False) if cell != ""}
        for _, row in rows
    ]
    try:
        roles = roles_in(names, objects[:SAMPLE_ROWS], options)
    except InputError as error:
        yield error.at(name)
        return
    records = Objects(objects, True, [number for number, _ in rows])
    yield from read_records(records, roles, name, 1 if len(rows) > 1 else ALONE, options, log)


def _read_sheet(sheet: Sheet, name: str, options: ReadOptions, log: Log) -> _Read:
    """It has a log of its own, since it may turn out to be a list."""
    own = log.blank()
    try:
        return sheet.fault or read_cells(sheet.rows, name, options, own), own
    except InputError as error:
        return error, own


def _lists_of_grids(sheets: list[Sheet], read: list[_Read]) -> dict[int, int]:
    """For each sheet that is a list, one with a grid and no words.

    That is the grid that holds most of the list, or else the nearest.
    """
    grids = {
        n: grid for n, (found, _) in enumerate(read) if (grid := _bare_grid(found)) is not None
    }
    offers = []
    for giver, sheet in enumerate(sheets):
        others = sorted(set(grids) - {giver}, key=lambda other: abs(other - giver))
        for taker in [] if sheet.fault else others[:_MOST_TRIED]:
            count = _count_in(sheet, grids[taker])
            if count > 1 or _is_list(sheet, read[giver][0]):
                # Of a puzzle and its answers, the puzzle is the fuller or else the first.
                rank = -np.count_nonzero(grids[taker]) if count else abs(taker - giver)
                offers.append((-count, rank, taker, giver))
    lists: dict[int, int] = {}
    for *_, taker, giver in sorted(offers):
        if {taker, giver}.isdisjoint([*lists, *lists.values()]):
            lists[giver] = taker
    return lists


def _bare_grid(found: Puzzles | InputError) -> Grid | None:
    if isinstance(found, InputError) or len(found) != 1 or len(found.banks.words):
        return None
    return found[0].grid


def _count_in(sheet: Sheet, grid: Grid | None) -> int:
    """How many of a sheet's first words a grid holds. They may look like a grid, or a sentence."""
    cells = islice((cell for row in sheet.rows for cell in row if cell), SAMPLE)
    words = [word for cell in cells for word in re.findall(r"\w{3,}", cell)][:SAMPLE]
    if grid is None or list(map(len, words)) == [grid.shape[1]] * len(grid):
        return 0  # These may be its rows again.
    found = words_in_grid(words, grid)
    return len(found) if _LEAST_SHARE * len(found) >= len(words) else 0


def _below_header(sheet: Sheet, found: Puzzles | InputError) -> list[list[str]]:
    top = next(number for number, row in enumerate(sheet.rows) if any(row))
    text, grid = " ".join(sheet.rows[top]), _bare_grid(found)
    is_header = "word" in text.lower().split() or cue_of_label(text) == BANK_LABEL
    is_entry = ":" in text or (grid is not None and words_in_grid(sheet.rows[top], grid))
    return sheet.rows[top + (is_header and not is_entry) :]
