"""The glyphs that can be seen on a page of a PDF, asked of PDFium in as few calls as will do.

Callers hold the lock on PDFium, which guards `_ANSWERS` too.
"""

import ctypes
from collections.abc import Callable
from contextlib import closing
from functools import cache
from itertools import compress, repeat
from typing import Any

import numpy as np

from ...model.arrays import NDArray
from ...model.errors import require
from .tokens import UNKNOWN, check_glyphs

Floats = NDArray[np.float64]

_SPACES = frozenset([9, 10, 13, 32, 0xA0])
_HYPHENS = {
    2: "-",
    0xAD: "-",
}  # what PDFium gives for one that ends a line, and what some fonts give
_INVISIBLE, _CLIPPING = 3, 7  # ways to draw text
# Tick boxes and bullets are these letters in fonts of symbols.
_MAYBE_SYMBOLS = frozenset("lmnopqruv¨§þýüØ")
_ANSWERS = np.zeros((1024, 24), np.uint8)  # where PDFium writes, a row for each glyph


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


def visible_glyphs(page: Any, text: Any) -> tuple[list[str], Floats]:
    """The characters, and for each: its box, its origin, its size and its angle."""
    count = text.count_chars()
    check_glyphs(count)
    points = _ask("GetUnicode", text, range(count))
    indices = [index for index, point in enumerate(points) if point not in _SPACES]
    if not indices:
        return [], np.empty((0, 8))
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
    seen &= (sizes > 1.5) & (right > x0) & (left < x1) & (top > y0) & (bottom < y1)
    faint = seen & ((colours[:, :3].min(axis=1) > 245) | (colours[:, 3] < 8))[owner]
    if faint.any():
        seen[faint] = _shows(page, boxes[faint])
    for n in first[np.bincount(owner) == 1].tolist():
        if texts[n] in _MAYBE_SYMBOLS and _is_symbol(text, indices[n]):
            seen[n] = False
    return list(compress(texts, seen.tolist())), places[seen]


def _is_symbol(text: Any, index: int) -> bool:
    font = ctypes.create_string_buffer(100)
    _function("FPDFText_GetFontInfo")(text.raw, index, font, ctypes.c_ulong(len(font)), None)
    return b"dings" in font.value.lower()


def _shows(page: Any, boxes: NDArray[np.float32]) -> list[bool]:
    """Whether white or clear glyphs stand out from what is behind them, found by drawing them."""
    page.set_rotation(0)
    x0, y0, x1, y1 = page.get_bbox()
    left, right = max(x0, boxes[:, 0].min() - 2), min(x1, boxes[:, 2].max() + 2)
    top, bottom = min(y1, boxes[:, 1].max() + 2), max(y0, boxes[:, 3].min() - 2)
    scale = min(1.0, 1500 / max(right - left, top - bottom))
    crop = (left - x0, bottom - y0, x1 - right, y1 - top)
    with closing(page.render(scale=scale, crop=crop, grayscale=True)) as bitmap:
        pixels = bitmap.to_numpy()
        # The middle of each box only, since its edge may reach a rule or the next row.
        inset = (boxes[:, [2, 3, 0, 1]] - boxes) * (0.1, 0.3, 0.1, 0.3)
        spans = ((boxes + inset - (left, top, left, top)) * (1, -1, 1, -1) * scale).clip(0)
        patches = (pixels[t : b + 1, a : z + 1] for a, t, z, b in spans.astype(int).tolist())
        return [patch.size > 0 and patch.min() < 235 for patch in patches]
