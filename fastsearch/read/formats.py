"""The formats that a file may be in. To add one, write a module and give it a row in FORMATS."""

import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from ..inputs import ReadOptions, stacks
from ..inputs.paths import LINES_ENDINGS, PICTURE_ENDINGS, has_ending
from ..inputs.streams import is_wide
from ..model.errors import InputError
from ..model.log import Log
from .runs import LONG_RUN, Found, runs

JSON_ENDINGS = (".json", ".ipuz", *LINES_ENDINGS)
# A file with one of these endings is never read as a page of text.
NOT_TEXT = (*JSON_ENDINGS, ".npy", ".xlsx")
# An ipuz file may be a call of a JavaScript function of any name.
CALLBACK = r"(?:/\*\*/\s*+)?(?:[\w$.]|[^\0-\x7f]){1,200}+\s*+\("
_JSON = re.compile(
    rb'\s*+(%b\s*+\{\s*+"|\{\s*+["}]|\[\s*+([{"]|\[\s*+["\d\]n]|\[\[|\]\s*+$))' % CALLBACK.encode()
)
_PICTURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|RIFF....WEBP")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLE = b"\xd0\xcf\x11\xe0"  # The container of .xls and .doc, and of any Office file with a password.
_OLE_STREAMS = "WordDocument\0", "Workbook\0"
RTF = b"{\\rtf"


class Format(NamedTuple):
    fits: Callable[[bytes, str], bool]  # given a file's bytes and its path
    # MODULE.FUNCTION, imported when it is needed. It takes (data, path, options, log), yields
    # what it has `Found`, and raises InputError if the whole file is bad.
    reader: str
    slow: bool = False  # Its puzzles are passed on a few at a time, to show progress.


def is_json(data: bytes, path: str = "") -> bool:
    if is_wide(data) or not data[:1].isascii():  # Look past a mark, and the zeros of UTF-16.
        data = data[:4096].lstrip(b"\0\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")
    return bool(_JSON.match(data) or (has_ending(path, JSON_ENDINGS) and data.strip()))


def is_workbook(data: bytes, path: str) -> bool:
    if data.startswith(OLE):
        return not _is_document(data, path)
    return _is_office(data, path, (".xlsx", ".xlsm", ".ods"))


def is_archive(data: bytes, path: str) -> bool:
    if data.startswith(_ZIP):
        return not is_workbook(data, path) and not _is_document(data, path)
    return data.startswith((b"BZh91AY&SY", b"\xfd7zXZ\0")) or data[257:263] in (
        b"ustar\0",
        b"ustar ",
    )


def _is_array(data: bytes, path: str) -> bool:
    return data.startswith(stacks.MAGIC)


def _is_picture(data: bytes, path: str) -> bool:
    # By its name, one that is damaged or in another format is told so.
    return bool(_PICTURE.match(data) or (has_ending(path, PICTURE_ENDINGS) and b"\0" in data[:64]))


def _is_document(data: bytes, path: str) -> bool:
    if data.startswith(OLE):
        # The names of its streams tell, unless it is encrypted or holds a file of the other kind.
        has_text, has_cells = (name.encode("utf-16-le") in data for name in _OLE_STREAMS)
        return has_text if has_text != has_cells else has_ending(path, (".doc", ".docx"))
    is_pdf = b"%PDF-" in data[:1024]
    return is_pdf or data.startswith(RTF) or _is_office(data, path, (".docx", ".odt"))


def _is_office(data: bytes, path: str, endings: tuple[str, ...]) -> bool:
    if not data.startswith(_ZIP):
        return False
    from ..inputs.archives import office_kind, open_archive

    with suppress(InputError):  # A damaged one goes by its name.
        path = office_kind(open_archive(io.BytesIO(data))) or path
    return has_ending(path, endings)


FORMATS = (
    Format(_is_array, "arrays.read_array"),
    Format(_is_picture, "pictures.read_picture"),
    Format(is_workbook, "workbooks.read_workbook", slow=True),
    Format(is_json, "records.read_json"),
    Format(_is_document, "documents.read_document", slow=True),
)


def is_text(data: bytes, path: str) -> bool:
    """Whether a file is for the layout reader."""
    return not (has_ending(path, NOT_TEXT) or any(each.fits(data, path) for each in FORMATS))


def read_puzzles(data: bytes, path: str, options: ReadOptions, log: Log) -> Iterable[Found]:
    """The puzzles of a whole file, whatever its format. Raises InputError if all of it is bad."""
    for fits, reader, slow in FORMATS:
        if fits(data, path):
            module, function = reader.split(".")
            found = getattr(import_module(f".{module}", __package__), function)(
                data, path, options, log
            )
            return runs(found, LONG_RUN) if slow else found
    if data and has_ending(path, (".npy", ".xlsx")):
        raise InputError("the content is not that of such a file; save it again, or rename it")
    from .layout import read_text

    return [read_text(data, path, options, log)]
