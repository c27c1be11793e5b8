"""Excel workbooks, as one page of tab-separated text for each sheet."""

import io
import warnings
from typing import Any

from ..model.errors import MAX_BYTES, MAX_CELLS, MAX_LINES, InputError, MissingExtra, require

MAGIC = b"PK\x03\x04"
# A reader holds each cell as an object, so a workbook is refused sooner than plain text.
_MAX_SHARED_BYTES = MAX_BYTES // 8


def sheet_texts(data: bytes) -> list[tuple[str, str]]:
    """(title, text) of each sheet that is not empty."""
    import zipfile

    try:
        openpyxl = require("openpyxl", "excel")
        # zipfile unpacks no more of a member than the size that is listed here.
        sizes = {
            item.filename: item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).filelist
        }
        shared = sum(size for name, size in sizes.items() if "worksheets/" not in name)
        if sum(sizes.values()) > MAX_BYTES or shared > _MAX_SHARED_BYTES:
            raise InputError(
                "the workbook unpacks to over the limit of 1 GiB, or 128 MiB outside its sheets; "
                "save it as CSV"
            )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = [(sheet.title, _text(sheet)) for sheet in book.worksheets]
    except MissingExtra as error:
        raise InputError(str(error)) from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook fails in zip, XML or any check between.
        reason = str(error)[:80] or type(error).__name__
        raise InputError(f"not a readable .xlsx workbook ({reason}); save it again") from None
    return [(title, text) for title, text in texts if text.strip()]


def _text(sheet: Any) -> str:
    sheet.reset_dimensions()  # Some writers record a wrong size.
    lines, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        lines.append("\t".join(map(_cell, row)).rstrip("\t") + "\t")
        cells += len(row)
        if cells > MAX_CELLS or len(lines) > MAX_LINES:
            raise InputError(f"sheet {sheet.title!r} is over the limit of {MAX_CELLS:,} cells")
    return "\n".join(lines)


def _cell(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else ", ".join(str(value).replace("\t", " ").splitlines())
