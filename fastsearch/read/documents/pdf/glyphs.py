"""The glyphs that can be seen on a page of a PDF, asked of PDFium in as few calls as will do."""

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np

from ....model.arrays import F64, NDArray
from ....model.errors import require
from ..tokens import UNKNOWN, Picture, check_glyphs
from .ink import leave_marks

_SPACES = frozenset([9, 10, 13, 32, 0xA0])
_HYPHENS = {
    2: "-",
    0xAD: "-",
}  # what PDFium gives for one that ends a line, and what some fonts give
_INVISIBLE, _CLIPPING = 3, 7  # ways to draw text
# Tick boxes and bullets are these letters in fonts of symbols.
_MAYBE_SYMBOLS = frozenset("lmnopqruv¨§þýüØ")
_SMALLEST = 1.5  # points. Smaller type cannot be read.
_STRAY = 0.08  # in font sizes: how far a stand-in font may draw outside a glyph's box
_PALEST, _CLEAREST = 245, 8  # of a colour and of its opacity, out of 255
_ANSWERS = np.zeros((1024, 32), np.uint8)  # where PDFium writes, a row for each glyph


class Glyphs(NamedTuple):
    """Those of one page."""

    texts: list[str]
    places: F64  # for each: its box, its origin, its size and its angle
    edges: tuple[float, ...]  # of the paper
    picture: Picture | None = None


@cache
def _function(name: str) -> Callable[..., Any]:
    """One of PDFium's functions, with no check of its arguments, which would double its cost."""
    checked = getattr(require("pypdfium2.raw", "documents"), name)
    result = ctypes.c_void_p if hasattr(checked.restype, "contents") else checked.restype
    function = ctypes.PYFUNCTYPE(result)(ctypes.cast(checked, ctypes.c_void_p).value or 0)
    function.argtypes = None  # type: ignore[assignment]
    return function


@cache
def _pointers(offset: int) -> list[Any]:
    start = ctypes.c_char.from_buffer(_ANSWERS.data)
    return [ctypes.byref(start, at) for at in range(offset, _ANSWERS.size, _ANSWERS.shape[1])]


def _ask(name: str, text: Any, indices: Any, *pointers: list[Any]) -> list[Any]:
    handle = ctypes.byref(text.raw.contents)
    return list(map(_function(f"FPDFText_{name}"), repeat(handle), indices, *pointers))


def _table(name: str, text: Any, indices: list[int], kind: type, outputs: int) -> NDArray[Any]:
    """The numbers that a function writes through its last few arguments, for each glyph."""
    pointers = [_pointers(n * np.dtype(kind).itemsize) for n in range(outputs)]
    parts: list[NDArray[Any]] = []
    for start in range(0, len(indices), len(_ANSWERS)):
        _ANSWERS.fill(0)
        count = len(_ask(name, text, indices[start : start + len(_ANSWERS)], *pointers))
        parts.append(_ANSWERS[:count].view(kind).copy())
    return np.concatenate(parts)


def visible_glyphs(page: Any, text: Any) -> Glyphs:
    count = text.count_chars()
    check_glyphs(count)
    points = _ask("GetUnicode", text, range(count))
    indices = [index for index, point in enumerate(points) if point not in _SPACES]
    if not indices:
        return Glyphs([], np.empty((0, 8)), page.get_bbox())
    letters = {point: chr(min(point, 0x10FFFF)) for point in set(points)} | _HYPHENS
    unmapped = _ask("HasUnicodeMapError", text, indices)
    texts = [
        UNKNOWN if bad else letters[points[n]] for n, bad in zip(indices, unmapped, strict=True)
    ]
    boxes = _table("GetLooseCharBox", text, indices, np.float32, 1)[:, :4]
    origins = _table("GetCharOrigin", text, indices, np.float64, 2)[:, :2]

    # The rest is the same for all the glyphs of one text object, so it is asked once for each.
    owners = np.array([owner or 0 for owner in _ask("GetTextObject", text, indices)], np.uint64)
    objects, first, owner = np.unique(owners, return_index=True, return_inverse=True)
    firsts = np.array(indices)[first].tolist()
    matrices = _table("GetMatrix", text, firsts, np.float32, 1)[:, :4]
    colours = _table("GetFillColor", text, firsts, np.uint32, 4)
    mode_of = _function("FPDFTextObj_GetTextRenderMode")
    modes = np.array(list(map(mode_of, map(ctypes.c_void_p, objects.tolist()))))
    a, b, c, d = (matrices * np.array(_ask("GetFontSize", text, firsts))[:, None])[owner].T
    sizes = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)

    left, top, right, bottom = boxes.T
    extent = np.maximum(right - left, top - bottom)
    sizes = np.where(extent > 6 * sizes, extent, sizes)  # A Type 3 font may have any scale.
    places = np.column_stack([boxes, origins, sizes, np.arctan2(b, a)])
    x0, y0, x1, y1 = page.get_bbox()
    seen = ((modes != _INVISIBLE) & (modes != _CLIPPING))[owner] & np.isfinite(places).all(axis=1)
    seen &= (sizes > _SMALLEST) & (right > x0) & (left < x1) & (top > y0) & (bottom < y1)
    pale = ((colours[:, :3].min(axis=1) > _PALEST) | (colours[:, 3] < _CLEAREST))[owner]
    if seen.any():
        kind = require("pypdfium2.raw", "documents").FPDF_PAGEOBJECT
        handles = [ctypes.cast(each, kind) for each in objects.tolist()]
        inks = _ink_boxes(text, np.array(indices)[seen].tolist(), sizes[seen])
        unmarked = np.flatnonzero(seen)[~leave_marks(page, inks, handles, owner[seen], pale[seen])]
        for n in unmarked.tolist():
            seen[n] = not pale[n] and _lacks_shape(handles[owner[n]], points[indices[n]])
    for n in first[np.bincount(owner) == 1].tolist():
        if texts[n] in _MAYBE_SYMBOLS and _is_symbol(text, indices[n]):
            seen[n] = False
    return Glyphs(list(compress(texts, seen.tolist())), places[seen], page.get_bbox())


def _ink_boxes(text: Any, indices: list[int], sizes: F64) -> F64:
    """The left, bottom, right and top of where each glyph's ink may be."""
    left, right, bottom, top = _table("GetCharBox", text, indices, np.float64, 4).T
    slack = np.outer(sizes, [-_STRAY, -_STRAY, _STRAY, _STRAY])
    return np.nan_to_num(np.column_stack([left, bottom, right, top]) + slack)


def _lacks_shape(text_object: Any, point: int) -> bool:
    """Whether a letter's font is neither in the file nor in PDFium. A reader may have it."""
    raw = require("pypdfium2.raw", "documents")
    font = raw.FPDFTextObj_GetFont(text_object)
    return not raw.FPDFFont_GetIsEmbedded(font) and not raw.FPDFFont_GetGlyphPath(font, point, 1)


def _is_symbol(text: Any, index: int) -> bool:
    font = ctypes.create_string_buffer(100)
    _function("FPDFText_GetFontInfo")(text.raw, index, font, ctypes.c_ulong(len(font)), None)
    return b"dings" in font.value.lower()
