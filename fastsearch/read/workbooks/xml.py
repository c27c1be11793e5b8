"""Looks through a workbook's XML for the two things that python-calamine does not tell.

It holds every cell of a sheet's rectangle, and ends the process if memory runs out, so the size
must be known beforehand. And it gives a formula with no saved value as an empty cell.
"""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse

from ...model.errors import MAX_BYTES, InputError

MAX_SHEET_CELLS = 20_000_000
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
    """Of each sheet, by title. There is none of an .xls file, whose sheets are small."""
    if not data.startswith(b"PK"):
        return {}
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
                continue
            row, col = int(element.get("r") or row + 2) - 1, -1
            for cell in element:
                letters = cell.get("r", "").rstrip("0123456789")
                col = _column(letters) if letters else col + 1
                if len(cell):
                    found.reach(row, col)
                    found.unsaved += [(row, col)] * _is_unsaved(cell, uncalculated)
            element.clear()
            if found.cells > MAX_SHEET_CELLS:
                break
    except (SyntaxError, zipfile.BadZipFile):
        pass  # The damage is reported for this sheet alone, when it is read.
    return found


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
    found, row, total = Survey(), 0, 0
    for _, element in iterparse(file):
        if element.tag == _TABLE + "table":
            if (total := total + found.cells) > MAX_SHEET_CELLS:
                raise InputError(
                    f"the sheets are over the limit of {MAX_SHEET_CELLS:,} cells in all; "
                    "delete stray cells, or save them as CSV"
                )
            yield element.get(_TABLE + "name", ""), found
            found, row = Survey(), 0
        elif element.tag == _TABLE + "table-row":
            first, row, col = row, row + int(element.get(_TABLE + "number-rows-repeated", 1)), 0
            for cell in element:
                start, col = col, col + int(cell.get(_TABLE + "number-columns-repeated", 1))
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
