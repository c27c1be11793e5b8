"""Looks through a workbook for what python-calamine does not tell.

It holds every cell of a sheet's rectangle, and ends the process if memory runs out, so the size
must be known beforehand. It gives a formula with no saved value as an empty cell, and it knows
nothing of hidden rows and columns.
"""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from struct import iter_unpack, unpack_from
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

from ...model.errors import MAX_BYTES, InputError, require
from ..formats import OLE

MAX_SHEET_CELLS = 20_000_000
_MOST_ROWS, _MOST_COLS = 1 << 20, 1 << 14  # of any sheet
# The records of an .xls file, and the kinds of a formula's result there.
_FORMULA, _END, _COLUMNS, _SHEET, _MERGED, _ROW = 0x6, 0xA, 0x7D, 0x85, 0xE5, 0x208
_ERROR, _EMPTY = b"\2", b"\3"
_MAX_SHARED_BYTES = MAX_BYTES // 8
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


@dataclass
class Survey:
    """Of one sheet. Places are (row, column), from 0."""

    first: tuple[int, int] = (sys.maxsize, sys.maxsize)  # the corners of the cells in use
    last: tuple[int, int] = (-1, -1)
    unsaved: list[tuple[int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_cols: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)  # first and last place

    def reach(self, row: int, col: int) -> None:
        self.first = min(self.first[0], row), min(self.first[1], col)
        self.last = max(self.last[0], row), max(self.last[1], col)

    @property
    def cells(self) -> int:
        (top, left), (bottom, right) = self.first, self.last
        return max(0, bottom - top + 1) * (right - left + 1)

    def check(self) -> None:
        if self.cells > MAX_SHEET_CELLS:
            raise InputError(
                f"the cells in use reach {cell_name(*self.last)}, over the limit "
                f"of {MAX_SHEET_CELLS:,} cells in a sheet; delete stray cells, or save it as CSV"
            )


def survey(data: bytes) -> dict[str, Survey]:
    """Of each sheet, by title."""
    if not data.startswith(b"PK"):
        return dict(_survey_xls(data)) if data.startswith(OLE) else {}
    book = zipfile.ZipFile(io.BytesIO(data))
    sizes = {part.filename: part.file_size for part in book.infolist()}
    shared = sum(
        size for name, size in sizes.items() if not re.search("worksheets/|^content", name)
    )
    if sum(sizes.values()) > MAX_BYTES or shared > _MAX_SHARED_BYTES:
        raise InputError(
            "the workbook unpacks to over the limit of 1 GiB, or 128 MiB outside its sheets; "
            "save it as CSV"
        )
    if "content.xml" in sizes:
        return dict(_survey_ods(book.open("content.xml")))
    return dict(_survey_xlsx(book)) if "xl/workbook.xml" in sizes else {}


def cell_name(row: int, col: int) -> str:
    """As a spreadsheet calls it, such as B3."""
    letters = chr(ord("A") + col % 26)
    while (col := col // 26 - 1) >= 0:
        letters = chr(ord("A") + col % 26) + letters
    return f"{letters}{row + 1}"


def _survey_xlsx(book: zipfile.ZipFile) -> Iterator[tuple[str, Survey]]:
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "").lstrip("/") for link in links}
    parts = {name.lower(): name for name in book.namelist()}
    about = fromstring(book.read("xl/workbook.xml"))
    # A program that cannot calculate asks for it on loading, and may save 0 for every formula.
    uncalculated = about.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for sheet in about.iterfind("{*}sheets/{*}sheet"):
        link = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        part = parts.get("xl/" + targets.get(link, "").lower().removeprefix("xl/"))
        if part and sheet.get("state", "visible") == "visible":
            yield sheet.get("name", ""), _survey_sheet(book.open(part), uncalculated)


def _survey_sheet(file: IO[bytes], uncalculated: bool) -> Survey:
    found, row = Survey(), -1
    try:
        for _, element in iterparse(file):
            if not element.tag.endswith("}row"):
                if element.tag.endswith(("}col", "}mergeCell")):
                    _note_span(element, found)
                continue
            row, col = int(element.get("r") or row + 2) - 1, -1
            found.hidden_rows.update([row] * _is_hidden(element, "ht"))
            used = []
            for cell in element:
                letters = cell.get("r", "").rstrip("0123456789")
                col = _column(letters) if letters else col + 1
                if len(cell):
                    used.append(col)
                    found.unsaved += [(row, col)] * _is_unsaved(cell, uncalculated)
            for edge in (min(used), max(used)) if used else ():
                found.reach(row, edge)
            element.clear()
            if found.cells > MAX_SHEET_CELLS:
                break
    except (SyntaxError, zipfile.BadZipFile):
        pass  # The damage is reported for this sheet alone, when it is read.
    return found


def _note_span(element: Element, found: Survey) -> None:
    if len(corners := re.findall(r"([A-Za-z]+)\$?(\d+)", element.get("ref", ""))) == 2:
        (left, top), (right, bottom) = (
            (_column(a), min(int(b), _MOST_ROWS) - 1) for a, b in corners
        )
        found.merged.append((top, left, bottom, min(right, _MOST_COLS)))
    elif _is_hidden(element, "width"):
        last = min(int(element.get("max", 0)), _MOST_COLS)
        found.hidden_cols.update(range(max(int(element.get("min", 1)) - 1, 0), last))


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or element.get(size) in ("0", "0.0")


def _is_unsaved(cell: Element, uncalculated: bool) -> bool:
    if cell.get("t") == "e":  # An error, such as #N/A.
        return True
    if not cell[0].tag.endswith("}f"):
        return False
    value = cell.findtext("{*}v")
    is_empty_text = value == "" and cell.get("t") == "str"
    return not (value or is_empty_text) or (uncalculated and value == "0")


@cache
def _column(letters: str) -> int:
    return sum(26**n * (ord(letter) - 64) for n, letter in enumerate(letters.upper()[:-8:-1])) - 1


def _survey_ods(file: IO[bytes]) -> Iterator[tuple[str, Survey]]:
    """All the sheets are loaded together, so they must fit together."""
    found, row, columns, total = Survey(), 0, 0, 0
    for _, element in iterparse(file):
        if element.tag == _TABLE + "table":
            if (total := total + found.cells) > MAX_SHEET_CELLS:
                raise InputError(
                    f"the sheets are over the limit of {MAX_SHEET_CELLS:,} cells in all; "
                    "delete stray cells, or save them as CSV"
                )
            yield element.get(_TABLE + "name", ""), found
            found, row, columns = Survey(), 0, 0
        elif element.tag == _TABLE + "table-column":
            first, columns = columns, columns + _repeats(element, "columns-repeated")
            if element.get(_TABLE + "visibility", "visible") != "visible":
                found.hidden_cols.update(range(first, min(columns, _MOST_COLS)))
        elif element.tag == _TABLE + "table-row":
            first, row, col = row, row + _repeats(element, "rows-repeated"), 0
            if element.get(_TABLE + "visibility", "visible") != "visible":
                found.hidden_rows.update(range(first, min(row, _MOST_ROWS)))
            for cell in element:
                start, col = col, col + _repeats(cell, "columns-repeated")
                down, across = (
                    _repeats(cell, f"{side}-spanned") - 1 for side in ("rows", "columns")
                )
                if down or across:
                    found.merged.append((first, start, first + down, start + across))
                is_saved = cell.get(_VALUE_TYPE) or len(cell)
                if is_saved:
                    found.reach(first, start)
                    found.reach(row - 1, col - 1)
                if cell.get(_CALC_TYPE) == "error" or (
                    cell.get(_TABLE + "formula") and not is_saved
                ):
                    found.unsaved.append((first, start))
            found.check()
            element.clear()


def _repeats(element: Element, name: str) -> int:
    return min(int(element.get(f"{_TABLE}number-{name}", 1)), _MOST_ROWS)


def _survey_xls(data: bytes) -> Iterator[tuple[str, Survey]]:
    """An empty result shows nothing only if no formula of the workbook has a result."""
    container = require("olefile", "excel").OleFileIO(io.BytesIO(data))
    stream = container.openstream("Workbook").read() if container.exists("Workbook") else b""
    sheets, is_calculated = [], False
    for about in (body for kind, body in _records(stream, 0) if kind == _SHEET):
        title = about[8:].decode("utf-16-le" if about[7] & 1 else "latin-1", "replace")
        sheets.append((title, found := Survey(), empty := list[tuple[int, int]]()))
        for kind, body in _records(stream, unpack_from("<I", about)[0]):
            if kind == _ROW and body[12] & 0x20:
                found.hidden_rows.add(unpack_from("<H", body)[0])
            elif kind == _COLUMNS and body[8] & 1:
                first, last = unpack_from("<2H", body)
                found.hidden_cols.update(range(first, last + 1))
            elif kind == _MERGED:
                found.merged += [(a, c, b, d) for a, b, c, d in iter_unpack("<4H", body[2:])]
            elif kind == _FORMULA:
                result = body[6:7] * (body[12:14] == b"\xff\xff")
                is_calculated |= result != _EMPTY
                if result in (_EMPTY, _ERROR):
                    (empty if result == _EMPTY else found.unsaved).append(unpack_from("<2H", body))
    for title, found, empty in sheets:
        found.unsaved += empty * (not is_calculated)
        yield title, found


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """Those of one sheet, or from 0 of the workbook itself."""
    while at + 4 <= len(stream):
        kind, size = unpack_from("<2H", stream, at)
        if kind == _END:
            return
        at += 4 + size
        yield kind, stream[at - size : at]
