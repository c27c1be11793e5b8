"""Runs PDFium in a child process, which has limits on its memory and time.

PDFium unpacks whatever a page refers to, and ends its process when memory runs out. No look at a
file's bytes can tell how much that will be, since streams may be encrypted, chained or shared.
"""

import ctypes
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from ....model.errors import InputError, require
from ....system.children import answers_of
from ..tokens import check_pages
from .glyphs import Glyphs, visible_glyphs
from .render import picture_of

MAX_BYTES = 512 << 20  # of memory, beside that which holds the file
MAX_SECONDS = 60  # for one page

_MOST_LOST = 3  # pages that end their child, after which the rest are not tried
_PAGES_KEPT = 200  # PDFium keeps what it has parsed, so the file is opened afresh this often.
_PASSWORD_ERRORS = (4, 5)
_THUMBNAIL = 0.01  # pixels to a point


def pdf_pages(data: bytes) -> Iterator[Glyphs | InputError]:
    """The glyphs of each page, or an error in its place."""
    done = 0
    for _ in range(_MOST_LOST):
        with closing(_answers(data, done)) as answers:
            try:
                if refusal := next(answers):
                    raise refusal
            except EOFError:
                raise _over_limit("the PDF") from None
            with suppress(EOFError):
                for page in answers:
                    yield page
                    done += 1
                return
        yield _over_limit("the page")
        done += 1
    yield InputError(
        f"the rest of the PDF was not read, as {_MOST_LOST} pages before it were over the limit; "
        "save its puzzle pages as a new PDF"
    )


def _over_limit(what: str) -> InputError:
    return InputError(
        f"{what} is damaged, or over the limit of {MAX_BYTES >> 20} MiB of memory or "
        f"{MAX_SECONDS} seconds to read; save the puzzle pages as a new PDF"
    )


def _answers(data: bytes, first: int) -> Any:
    """What `_read` yields in a child. Raises EOFError if the child ends."""
    if not find_spec("pypdfium2"):
        require("pypdfium2", "documents")
    return answers_of(_read, data, first, seconds=MAX_SECONDS, memory=MAX_BYTES + len(data))


@cache
def _without_system_fonts() -> Any:
    """So that a page reads alike on every machine. PDFium keeps the address of what is returned."""
    raw = require("pypdfium2.raw", "documents")
    raw.FPDF_SetSystemFontInfo(ctypes.byref(none := raw.FPDF_SYSFONTINFO(version=1)))
    return none


def _read(data: bytes, first: int) -> Iterator[Any]:
    """Why the file is refused, or else None and then its pages from the `first`."""
    _without_system_fonts()
    try:
        with closing(_opened(data)) as document:
            check_pages(count := len(document))
    except InputError as error:
        yield error
        return
    yield None
    for start in range(first, count, _PAGES_KEPT):
        with closing(_opened(data)) as document:
            yield from (_page(document, n) for n in range(start, min(start + _PAGES_KEPT, count)))


def _opened(data: bytes) -> Any:
    pdfium = require("pypdfium2", "documents")
    try:
        document = pdfium.PdfDocument(data)
        document.init_forms()  # It draws the fields that were saved with no picture of them.
        return document
    except pdfium.PdfiumError as error:
        if error.err_code in _PASSWORD_ERRORS:
            raise InputError(
                "the PDF is encrypted; open it with its password and save a copy without"
            ) from None
        raise InputError("the PDF is damaged or cut short; save it again") from None


def _as_seen(document: Any, index: int) -> Any:
    """With its form fields and text boxes made part of it."""
    raw, page = require("pypdfium2.raw", "documents"), document[index]
    if count := raw.FPDFPage_GetAnnotCount(page):
        for note in (raw.FPDFPage_GetAnnot(page, number) for number in range(count)):
            if raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_NOVIEW:  # It would be flattened.
                raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
            raw.FPDFPage_CloseAnnot(note)
        page.render(_THUMBNAIL).close()  # That gives an appearance to those that lack one.
        if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
            page.close()
            return document[index]
    return page


def _page(document: Any, index: int) -> Glyphs | InputError:
    try:
        with closing(_as_seen(document, index)) as page, closing(page.get_textpage()) as text:
            glyphs = visible_glyphs(page, text)
        return glyphs._replace(picture=picture_of(document, index, glyphs))
    except require("pypdfium2", "documents").PdfiumError:
        return InputError("the page is damaged; save the PDF again")
    except InputError as error:
        return error
