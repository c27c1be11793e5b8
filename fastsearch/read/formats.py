"""The formats that a file may be in. To add one, write a module and give it a row in FORMATS."""

import io
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from ..inputs import ReadOptions
from ..inputs.chunks import CHUNK_BYTES
from ..inputs.formats import Format, Formats
from ..inputs.own import PARQUET
from ..inputs.paths import has_ending
from ..inputs.streams import HEAD_BYTES
from ..model.errors import InputError
from .runs import LONG_RUN, runs

LINES_ENDINGS = (".jsonl", ".ndjson")
JSON_ENDINGS = (".json", ".ipuz", *LINES_ENDINGS)
TABLE_ENDINGS = (".csv", ".tsv")
_PICTURE_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".avif"),
    *(".heic", ".heif"),  # These are taken only to be refused by name.
)
# The names of a record's grid. `puzzle` may be a title beside one of those before it.
GRID_NAMES = ("grid", "matrix", "puzzle", "board", "data")
# An ipuz file may be a call of a JavaScript function of any name.
CALLBACK = r"(?:/\*\*/\s*+)?(?:[\w$.]|[^\0-\x7f]){1,200}+\s*+\("
_JSON = (
    rb'\s*+(%b\s*+\{\s*+"|\{\s*+["}]|\[\s*+([{"]|\[\s*+["\d\]n]|\[\[|\]\s*+$))' % CALLBACK.encode()
)
_PICTURE = (
    rb"(?s)\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\0|MM\0[*+]|GIF8[79]a"
    rb"|BM.{12}[\x0c-\x7c]\0\0\0"  # A grid may start with BM, so the header's size must follow.
    rb"|\0...ftyp(avi[fs]|he[iv][cxms]|m[is]f1)"
)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLE = b"\xd0\xcf\x11\xe0"  # The container of .xls and .doc, and of any Office file with a password.
_OLE_STREAMS = "WordDocument\0", "Workbook\0"
RTF = b"{\\rtf"
# One of these stands near the start of any archive or packed file.
PACKED_MARKS = (*_ZIP, b"BZh9", b"\x1f\x8b", b"\0")
# Two lines in a row that open with four single letters, which are surely a page's.
_GRID_ROWS = rb'\n(?:[ ,;\t|\d]*+(?:"?[A-Za-z]"?[,;\t|]){4}.*+\n){2}'
_BARE_LINES = rb"\n(?:[A-Za-z][A-Za-z ]*+\r?\n){8}"  # more than any table has above its header
_DOCUMENT_SHARE = 32  # A document is mostly fonts, styles and pictures.
_LIGHTEST_PDF = CHUNK_BYTES // 8  # So short ones spread over the threads, each with its own child.
# A field of a header, or a sign that a cell holds a whole grid.
_TABLE_MARKS = (
    *(f"{name}{end}".encode() for name in ("id", *GRID_NAMES) for end in ',;\t"'),
    *(f"{start}{name}".encode() for name in GRID_NAMES for start in ",;\t"),
    *(b"[", b"/", b"\0"),
)


def is_wide(data: bytes) -> bool:
    """Whether text that opens with ASCII takes several bytes to a character."""
    return b"\0" in data[:4]


def is_json(data: bytes, path: str = "", *_: object) -> bool:
    if is_wide(data) or not data[:1].isascii():  # Look past a mark, and the zeros of UTF-16.
        data = data[:4096].lstrip(b"\0\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")
    return bool(re.match(_JSON, data) or (has_ending(path, JSON_ENDINGS) and data.strip()))


def is_workbook(data: bytes, path: str, *_: object) -> bool:
    if data.startswith(OLE):
        return not _is_document(data, path)
    if data.startswith(_ZIP):
        return _is_office(data, path, (".xlsx", ".xlsm", ".ods"))
    return has_ending(path, ".xlsx")


def is_archive(data: bytes, path: str) -> bool:
    if data.startswith(_ZIP):
        return not is_workbook(data, path) and not _is_document(data, path)
    is_tar = data[257:263] in (b"ustar\0", b"ustar ")
    return is_tar or data.startswith((b"BZh91AY&SY", b"\xfd7zXZ\0"))


def _is_picture(data: bytes, path: str, *_: object) -> bool:
    # By its name, one that is damaged or in another format is told so.
    is_named = has_ending(path, _PICTURE_ENDINGS) and b"\0" in data[:64]
    return is_named or bool(re.match(_PICTURE, data))


def _is_document(data: bytes, path: str, *_: object) -> bool:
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


def lazy(name: str) -> Callable[..., Any]:
    """The function MODULE.FUNCTION of this room, which is imported only when it is needed."""
    module, _, function = name.rpartition(".")
    found = cache(lambda: getattr(import_module(f".{module}", __package__), function))
    return lambda *given: found()(*given)


def _slow(read: Callable[..., Any]) -> Callable[..., Any]:
    """Its puzzles are passed on a few at a time, to show progress."""
    return lambda *given: runs(read(*given), LONG_RUN)


def _is_table(data: bytes, path: str, options: ReadOptions) -> bool:
    """A page with the rows of a grid is told here, which spares importing the reader of records."""
    may_have_one_column = has_ending(path, TABLE_ENDINGS) or options.fields
    rule = _GRID_ROWS if may_have_one_column else _GRID_ROWS + b"|" + _BARE_LINES
    rows = None if is_wide(data) else re.search(rule, data[:HEAD_BYTES])
    is_page = rows and not data.count(b'"', 0, rows.start()) % 2
    return not is_page and _has_header(data, path, options)


_has_header = lazy("records.csv.is_table")
_WORKBOOK = Format(
    _slow(lazy("workbooks.puzzles.read_workbook")),
    (".xlsx", ".xls", ".ods"),
    (*_ZIP, OLE),
    is_workbook,
)
_DOCUMENT = Format(
    _slow(lazy("documents.read_document")),
    (".docx",),
    (RTF, *_ZIP, OLE),
    _is_document,
    weigh=lambda size: size // _DOCUMENT_SHARE,
    is_print=True,
)
_TABLE = Format(
    lazy("records.csv.read_csv"),
    TABLE_ENDINGS,
    _TABLE_MARKS,
    _is_table,
    lazy("records.csv.cut_csv"),
)
_PAGE = Format(
    lazy("layout.read_text"),
    (".txt", *TABLE_ENDINGS, ".in", ".pzl"),
    read_many=lazy("layout.read_files"),
)
_LINES = Format(
    lazy("records.lines.read_lines"), _PAGE.endings, cut=lazy("records.lines.cut_lines")
)

FORMATS = [
    Format(lazy("arrays.read_array"), (".npy",), (b"\x93NUMPY",), cut=lazy("arrays.cut_array")),
    Format(
        lazy("records.arrow.read_parquet"),
        (".parquet",),
        (PARQUET + b"\x15",),
        cut=lazy("records.arrow.cut_parquet"),
    ),
    Format(
        lazy("pictures.read_picture"),
        _PICTURE_ENDINGS,
        (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"GIF8", b"\0"),
        _is_picture,
        weigh=lambda size: CHUNK_BYTES,
        is_print=True,
    ),
    _WORKBOOK,
    Format(
        lazy("records.json.read_json"),
        JSON_ENDINGS,
        (b"{", b"["),
        is_json,
        lazy("records.json.cut_json"),
        lazy("records.json.read_json_files"),
    ),
    _DOCUMENT._replace(
        endings=(".pdf",),
        marks=(b"%PDF-",),
        weigh=lambda size: max(size // _DOCUMENT_SHARE, _LIGHTEST_PDF),
    ),
    _DOCUMENT,
    _TABLE,
]


def formats_for(options: ReadOptions) -> Formats:
    """FORMATS, and last the one for all other text. --layout and --field bear on which that is."""
    others = [each for each in FORMATS if each is not _TABLE]
    if options.layout != "auto":
        return Formats([*others, _LINES if options.layout == "lines" else _PAGE])
    told = tuple(name.encode() for role, name in options.fields if role == "grid")
    return Formats([*others, _TABLE._replace(marks=_TABLE_MARKS + told), _PAGE])
