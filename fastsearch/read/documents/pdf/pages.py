"""A PDF page's glyphs as words."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from ....model.arrays import F64, NDArray
from ....model.letters import composed
from ..tokens import UNKNOWN, Page, Token, words_of
from .glyphs import Glyphs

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


def turned(page: Glyphs) -> Iterator[Page]:
    """The page once for each way that much of its text runs, the commonest first."""
    texts, places, edges, picture = page
    if picture and not texts:
        yield Page([], len(picture.pixels) / picture.scale, picture=picture)
    degrees = np.round(np.degrees(places[:, 7]) / 3).astype(int) * 3 % 360
    counts = np.bincount(degrees, minlength=1)
    for rank, way in enumerate(np.argsort(-counts, kind="stable")[:4].tolist()):
        if counts[way] < (9 if rank else 1):
            return
        upright = degrees == way
        angle = np.median(places[upright, 7]) if way % 90 else np.radians(way)
        across, down = (np.cos(angle), np.sin(angle)), (np.sin(angle), -np.cos(angle))
        corners = places[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ across
        side, paper = np.array([across, down]) @ np.array(edges)[[[0, 2, 0, 2], [1, 1, 3, 3]],]
        columns = corners.min(axis=1), corners.max(axis=1), places[:, 4:6] @ down - paper.min()
        table = np.column_stack([*columns, places[:, 6]])
        glyphs = list(map(Token, texts, *table.T.tolist()))
        single = np.flatnonzero(upright)[~_doubles(np.array(texts)[upright], table[upright])]
        words = words_of(_letters([glyphs[n] for n in single.tolist()]))
        askew = [glyphs[n] for n in np.flatnonzero(~upright)]
        drawn = picture._replace(left=float(side.min())) if picture and not rank else None
        yield Page(words, float(np.ptp(paper)), askew, drawn)


def _doubles(texts: NDArray[np.str_], table: F64) -> NDArray[np.bool_]:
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
    doubles = np.ones(len(y), bool)
    doubles[first] = False
    return doubles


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
