"""Text with its place on a page: glyphs join into words, and words into phrases."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from ...model.arrays import U8
from ...model.errors import InputError
from ...model.letters import composed
from ..pictures.draft import Draft
from ..text.characters import BULLETS

MAX_PAGES = 10_000
MAX_GLYPHS = 500_000
UNKNOWN = "\ufffd"  # stands for a glyph whose font does not say which letter it is

# Gaps, as shares of the font size.
TOUCHING = 0.14
_SPACE = 0.44  # more than one space of any usual font, and less than two
_TYPED_SPACE = 0.9  # the same for a typewriter font
_OVERHANG = 1.25  # times its width: the box of a typewriter's M, which takes in all its ink
_BULLETS = frozenset(BULLETS + "·")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


@dataclass(slots=True, eq=False)
class Token:
    """A glyph, a word or a phrase. `y` is its baseline, measured down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    parts: Sequence["Token"] = ()  # a word's glyphs, or a phrase's words, if it has several

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


Line = list[Token]


class Picture(NamedTuple):
    """A page as it is drawn."""

    pixels: U8
    scale: float  # pixels to a point
    left: float = 0  # where its first column of pixels lies


@dataclass(slots=True, eq=False)
class Figure(Token):
    """A picture among the text of a Word document that holds a grid, or cannot be read."""

    draft: Draft | InputError | None = None


class Page(NamedTuple):
    """The words of a page that run one way, with the page turned so that they are upright."""

    words: list[Token]
    height: float  # 0 for a page that has no margins and ends where its text does
    askew: Sequence[Token] = ()  # the glyphs that run other ways
    picture: Picture | None = None  # if the grid may be in one


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(
            f"the document is over the limit of {MAX_PAGES:,} pages; cut it into parts"
        )


def check_glyphs(count: int) -> None:
    if count > MAX_GLYPHS:
        raise InputError(
            f"the page is over the limit of {MAX_GLYPHS:,} characters; cut it into several pages"
        )


def alike(a: float, b: float, share: float = 0.06) -> bool:
    return abs(a - b) <= share * max(a, b)


def joined(parts: Sequence[Token], between: str = "") -> Token:
    first = parts[0]
    if len(parts) == 1:
        return first
    text = between.join([part.text for part in parts])
    return Token(text, first.left, parts[-1].right, first.y, first.size, parts)


def lines_of(tokens: Iterable[Token], slack: float = 0.2) -> list[Line]:
    """Tokens by baseline, from the top, each line from the left."""
    lines: list[Line] = []
    reach = float("-inf")
    for token in sorted(tokens, key=attrgetter("y")):
        if token.y > reach:
            lines.append([])
            reach = token.y + slack * token.size
        lines[-1].append(token)
    for line in lines:
        line.sort(key=attrgetter("left"))
    return lines


def words_of(glyphs: Iterable[Token]) -> list[Token]:
    """Join glyphs that touch, in the order drawn and then by place.

    The order is used only to keep apart two entries of a bank that are printed over each other.
    """
    pieces = [joined(run) if run[1:] else run[0] for run in _touching(glyphs)]
    return [
        joined([glyph for piece in run for glyph in piece.parts or [piece]]) if run[1:] else run[0]
        for run in _touching(chain.from_iterable(lines_of(pieces)))
    ]


def _touching(tokens: Iterable[Token]) -> list[Line]:
    runs: list[Line] = []
    last = Token("", 0, 0, 0, 0)
    for token in tokens:
        size = last.size
        if (
            -0.3 * size < token.left - last.right < TOUCHING * size
            and abs(token.y - last.y) < 0.2 * size
        ):
            runs[-1].append(token)
        else:
            runs.append([token])
        last = token
    return runs


def one_space_apart(a: Token, b: Token) -> bool:
    gap = (b.left - a.right) / min(a.size, b.size)
    return gap > -0.1 and (gap < _SPACE or (gap < _TYPED_SPACE and _is_typed(a, b)))


def _is_typed(a: Token, b: Token) -> bool:
    """Whether the letters of two words, and the gap between them, are all of one width."""
    left, right = a.parts or [a], b.parts or [b]
    widths = [glyph.right - glyph.left for glyph in (*left, *right)]
    pitch = (right[0].x - left[-1].x) / 2
    least = min(widths)
    is_even = max(widths) < _OVERHANG * least and alike(median(widths), least, 0.07)
    return is_even and alike(pitch, least, 0.05)


def phrases_of(words: Iterable[Token], by_column: bool) -> list[Token]:
    """Join words that are one space apart, unless `by_column` and the second starts a column."""
    lines = [_closed_up(line) for line in lines_of(words)]
    heights = [line[0].y for line in lines]
    starts = [[b for a, b in pairwise(line) if not one_space_apart(a, b)] for line in lines]
    phrases: list[Token] = []
    for line in lines:
        y, size = line[0].y, line[0].size
        near = starts[bisect_left(heights, y - 6 * size) : bisect_right(heights, y + 6 * size)]
        columns = sorted(b.left for row in near for b in row if by_column and alike(b.size, size))
        if _is_justified(line):
            phrases.append(_phrase(line))
            continue
        runs = [[line[0]]]
        for a, b in pairwise(line):
            slack = 0.02 * b.size
            aligned = bisect_right(columns, b.left + slack) - bisect_left(columns, b.left - slack)
            if one_space_apart(a, b) and aligned < 2 and b.text not in _BULLETS:
                runs[-1].append(b)
            else:
                runs.append([b])
        phrases += map(_phrase, runs)
    return phrases


def _is_justified(line: Line) -> bool:
    """Whether a line is running text whose spaces were all stretched to fill it."""
    gaps = [(b.left - a.right) / a.size for a, b in pairwise(line)]
    if len(gaps) < 3 or max(gaps) > 1.5 or max(gaps) - min(gaps) > 0.1:
        return False
    short = sum(len(word.text) <= 3 and word.text.islower() for word in line)
    return any(word.text.endswith(",") for word in line) or (short >= 2 and max(gaps) < 0.9)


def _closed_up(line: Line) -> Line:
    """A line with its  s p a c e d   o u t  words made whole."""
    gaps = [
        b.left - a.right
        for a, b in pairwise(line)
        if not a.parts and not b.parts and b.left - a.right < a.size
    ]
    if len(gaps) < max(2, len(line) // 2):
        return line
    spacing = median(gaps)
    words = [[line[0]]]
    for a, b in pairwise(line):
        if b.left - a.right < spacing + TOUCHING * a.size:
            words[-1].append(b)
        else:
            words.append([b])
    # A space is spaced out on both sides, so each word takes that much of the gap after it.
    whole = [joined(word) for word in words]
    return [Token(w.text, w.left, w.right + 2 * spacing, w.y, w.size, w.parts) for w in whole]


def _phrase(words: Line) -> Token:
    phrase = joined(words, " ")
    if phrase.text.isascii():
        return phrase
    if RIGHT_TO_LEFT.search(phrase.text):
        return replace(phrase, text=composed(" ".join(map(_in_reading_order, reversed(words)))))
    return replace(phrase, text=composed(phrase.text))


def _in_reading_order(word: Token) -> str:
    if word.parts and RIGHT_TO_LEFT.search(word.text):
        return "".join(glyph.text for glyph in reversed(word.parts))
    return word.text
