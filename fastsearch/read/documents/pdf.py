"""The glyphs that a reader sees on each page of a PDF, through PDFium."""

import ctypes
import re
import threading
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model.errors import InputError, require
from ...model.letters import composed
from .tokens import UNKNOWN, Page, Token, check_glyphs, words_of

MAX_STREAM_BYTES = 64 << 20

# PDFium is not thread-safe. The lock is re-entrant, because the garbage collector may close an
# abandoned document in a thread that is reading another.
_LOCK = threading.RLock()
_INVISIBLE_MODES = (3, 7)
_PASSWORD_ERRORS = (4, 5)
_HYPHENS = (2, 0xAD)  # what PDFium gives for one that ends a line, and what some fonts give
# Tick boxes and bullets are these letters in fonts of symbols.
_MAYBE_SYMBOLS = [ord(letter) for letter in "lmnopqruv¨§þýüØ"]
_BLANKS = re.compile("[|\u2500-\u257f\u2000-\u200f\u202f\u3000\ufeff]")  # rules and spaces
# TeX draws an accent on its own, and then the letter under it.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")

Floats = NDArray[np.float64]


class Pdf:
    """An open document. Each page gives a Page for each way that its text runs."""

    def __init__(self, data: bytes) -> None:
        _check_streams(data)
        with _LOCK:
            self._pdfium = require("pypdfium2", "documents")
            try:
                self._document = self._pdfium.PdfDocument(data)
            except self._pdfium.PdfiumError as error:
                if error.err_code in _PASSWORD_ERRORS:
                    raise InputError(
                        "the PDF is encrypted; open it with its password and save a copy without"
                    ) from None
                raise InputError("the PDF is damaged or cut short; save it again") from None
            self.count = len(self._document)

    def close(self) -> None:
        with _LOCK:
            self._document.close()

    def page(self, index: int) -> list[Page]:
        with _LOCK:
            try:
                with closing(self._document[index]) as page, closing(page.get_textpage()) as text:
                    edges = page.get_bbox()
                    texts, places = _glyphs(page, text)
            except self._pdfium.PdfiumError:
                raise InputError("the page is damaged; save the PDF again") from None
        return list(_turned(texts, places, edges))


def _check_streams(data: bytes) -> None:
    """PDFium unpacks whatever it is given, so measure first the streams that could be too big."""
    for stream in re.finditer(rb"(?<!end)stream\r?\n(?=x)", data):
        start, end = stream.end(), data.find(b"endstream", stream.end())
        head = data[max(0, start - 2000) : start].rpartition(b" obj")[2]
        if end < 0:
            return
        if (end - start) * 1032 < MAX_STREAM_BYTES or re.search(rb"/Subtype\s*/Image", head):
            continue  # Deflate packs at most 1,032 bytes into one, and pictures are not read.
        unpacker, size = zlib.decompressobj(), 0
        try:
            for at in range(start, end, 4096):
                size += len(unpacker.decompress(data[at : at + 4096]))
                if size > MAX_STREAM_BYTES:
                    raise InputError(
                        f"a part of the PDF unpacks to over the limit of {MAX_STREAM_BYTES >> 20} "
                        "MiB; save its puzzle pages as a new PDF"
                    )
        except zlib.error:
            continue


@cache
def _function(name: str) -> Callable[..., Any]:
    """One of PDFium's functions, taking addresses as plain numbers, which is much quicker."""
    function = getattr(require("pypdfium2.raw", "documents"), name)

    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    prototype = ctypes.PYFUNCTYPE(plain(function.restype), *map(plain, function.argtypes))
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


def _slots(array: NDArray[Any], column: int = 0) -> range:
    """The address of one column in each row of an array, for PDFium to write to."""
    start = array.ctypes.data + column * array.itemsize
    step = array.shape[1] * array.itemsize
    return range(start, start + len(array) * step, step)


def _glyphs(page: Any, text: Any) -> tuple[list[str], Floats]:
    """The visible characters, and for each: its box, its origin, its size and its angle."""
    count = text.count_chars()
    check_glyphs(count)
    handle = ctypes.cast(text.raw, ctypes.c_void_p).value

    def ask(name: str, indices: Any, *outputs: range) -> list[Any]:
        return list(map(_function(f"FPDFText_{name}"), repeat(handle), indices, *outputs))

    points = np.array(ask("GetUnicode", range(count)), np.int64)
    at = np.flatnonzero(~np.isin(points, (9, 10, 13, 32, 0xA0)))
    points, indices = points[at], at.tolist()
    if not indices:
        return [], np.empty((0, 8))
    points[np.array(ask("HasUnicodeMapError", indices)) == 1] = ord(UNKNOWN)
    points[np.isin(points, _HYPHENS)] = ord("-")
    boxes, origins = np.zeros((len(at), 4), np.float32), np.zeros((len(at), 2))
    ask("GetLooseCharBox", indices, _slots(boxes))
    ask("GetCharOrigin", indices, _slots(origins), _slots(origins, 1))

    # The rest is the same for all the glyphs of one text object, so it is asked once for each.
    owners = np.array([owner or 0 for owner in ask("GetTextObject", indices)], np.uint64)
    objects, first, owner = np.unique(owners, return_index=True, return_inverse=True)
    firsts = at[first].tolist()
    matrices, colours = np.zeros((len(first), 6), np.float32), np.zeros((len(first), 4), np.uint32)
    ask("GetMatrix", firsts, _slots(matrices))
    ask("GetFillColor", firsts, *(_slots(colours, column) for column in range(4)))
    scaled = matrices[:, :4] * np.array(ask("GetFontSize", firsts))[:, None]
    modes = list(map(_function("FPDFTextObj_GetTextRenderMode"), objects.tolist()))
    a, b, c, d = scaled[owner].T
    sizes = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)

    left, top, right, bottom = page_boxes = boxes.T
    extent = np.maximum(right - left, top - bottom)
    sizes = np.where(extent > 6 * sizes, extent, sizes)  # A Type 3 font may have any scale.
    x0, y0, x1, y1 = page.get_bbox()
    seen = ~np.isin(modes, _INVISIBLE_MODES)[owner] & (sizes > 1.5)
    seen &= (right > x0) & (left < x1) & (top > y0) & (bottom < y1)
    faint = seen & ((colours[:, :3].min(axis=1) > 245) | (colours[:, 3] < 8))[owner]
    if faint.any():
        seen[faint] = _shows(page, boxes[faint])
    name = ctypes.create_string_buffer(100)
    alone = np.bincount(owner)[owner] == 1
    for n in np.flatnonzero(alone & np.isin(points, _MAYBE_SYMBOLS)).tolist():
        _function("FPDFText_GetFontInfo")(handle, indices[n], name, len(name), None)
        seen[n] &= b"dings" not in name.value.lower()
    places = np.column_stack([*page_boxes, origins, sizes, np.arctan2(b, a)])
    seen &= np.isfinite(places).all(axis=1)
    return list(map(chr, np.minimum(points[seen], 0x10FFFF).tolist())), places[seen]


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


def _turned(texts: list[str], places: Floats, edges: tuple[float, ...]) -> Iterator[Page]:
    """The page once for each way that much of its text runs, the commonest first."""
    degrees = np.round(np.degrees(places[:, 7]) / 3).astype(int) * 3 % 360
    counts = np.bincount(degrees, minlength=1)
    for rank, way in enumerate(np.argsort(-counts, kind="stable")[:4].tolist()):
        if counts[way] < (9 if rank else 1):
            return
        upright = degrees == way
        angle = np.median(places[upright, 7]) if way % 90 else np.radians(way)
        across, down = (np.cos(angle), np.sin(angle)), (np.sin(angle), -np.cos(angle))
        corners = places[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ across
        paper = np.array(edges)[[[0, 1], [2, 1], [0, 3], [2, 3]]] @ down
        columns = corners.min(axis=1), corners.max(axis=1), places[:, 4:6] @ down - paper.min()
        table = np.column_stack([*columns, places[:, 6]])
        glyphs = list(map(Token, texts, *table.T.tolist()))
        single = np.flatnonzero(upright)[~_doubles(np.array(texts)[upright], table[upright])]
        words = words_of(_letters([glyphs[n] for n in single.tolist()]))
        yield Page(words, float(np.ptp(paper)), [glyphs[n] for n in np.flatnonzero(~upright)])


def _doubles(texts: NDArray[np.str_], table: Floats) -> NDArray[np.bool_]:
    """Which glyphs are drawn again over themselves, to look bold or to cast a shadow."""
    left, right, y, size = table.T
    order = np.lexsort((y, texts))
    breaks = (texts[order][1:] != texts[order][:-1]) | (np.diff(y[order]) > 0.25 * size[order][1:])
    line = np.empty(len(y), int)
    line[order] = np.concatenate([[0], np.cumsum(breaks)])
    order = np.lexsort((left, line))
    a, b = order[:-1], order[1:]
    reach = np.where(abs(y[a] - y[b]) > 0.02 * size[a], 0.25 * size[a], 0.4 * (right - left)[a])
    same = (line[a] == line[b]) & (left[b] - left[a] <= reach)
    # The two halves of the ligature ff come one after the other, with one box.
    same &= (abs(a - b) > 1) | (texts[a] != "f") | (left[a] != left[b])
    first = np.minimum.reduceat(order, np.flatnonzero(np.concatenate([[True], ~same])))
    return ~np.isin(np.arange(len(y)), first)


def _letters(glyphs: list[Token]) -> list[Token]:
    """Glyphs as a reader sees them: accents on their letters, ligatures spelled out, no rules."""
    letters: list[Token] = []
    last = Token("", 0, 0, 0, 0)
    for glyph in glyphs:
        text = glyph.text
        # The letters of a ligature, and the halves of a surrogate pair, share one box.
        shares_box = glyph.left == last.left and glyph.right == last.right and glyph.y == last.y
        if last.text in _ACCENTS and glyph.left < last.x < glyph.right and text.isalpha():
            glyph.text = composed(text.replace("ı", "i") + _ACCENTS[letters.pop().text])
        elif "A" <= text <= "z" and not shares_box:
            pass
        elif letters and (shares_box or unicodedata.category(text)[0] == "M"):
            whole = (last.text + text).encode("utf-16", "surrogatepass")
            last.text = composed(whole.decode("utf-16", "replace"))
            continue
        elif _BLANKS.match(text):
            continue
        elif unicodedata.category(text) in ("Cc", "Co", "Cn"):
            glyph.text = UNKNOWN
        elif _PRESENTATION_FORMS.match(text):
            glyph.text = unicodedata.normalize("NFKC", text)
        letters.append(last := glyph)
    return letters
