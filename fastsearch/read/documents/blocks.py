"""The text around the grids, in blocks: what its size and spacing tell, and its wording cannot."""

import re
from functools import lru_cache
from itertools import pairwise
from statistics import median

import numpy as np

from ...kernels.read.entries import COMMAS
from ..entries.partings import entries_in
from ..layout.rules.evidence import words_in_grid
from .lattices import Cells, Lattice
from .tokens import UNKNOWN, Line, Token, alike, lines_of, phrases_of
from .wraps import unwrapped

Block = list[Line]

_SENTENCES = re.compile(r"[a-z]{4}[.!?] [A-Z]")
_STOPS = (".", ":", "!", "?")
_BLOCKS_KEPT = 32  # A page asks about each of its blocks several times.
_MARGIN = 0.09  # of the page's height


def text_of(words: list[Token], lattices: list[Lattice], height: float) -> list[Token]:
    """The phrases of a page, less tick boxes, the grids' labels, running heads and footers."""
    labels = {word for word in words if _is_label(word, lattices)}
    labels = labels if len(labels) > 2 else set()  # Else it is the word "a" in a line nearby.
    words = [word for word in words if word.text != UNKNOWN and word not in labels]
    # A number on its own is a word only if a grid has digits.
    has_digits = any(letter.text.isdigit() for each in lattices for letter in each.box.letters)
    is_letter = str.isalnum if has_digits else str.isalpha
    phrases = phrases_of(words, by_column=bool(height))
    phrases = [p for p in phrases if any(map(is_letter, p.text)) or UNKNOWN in p.text]
    grids = [np.array(each.cells) for each in lattices if not each.fault]
    phrases = unwrapped(phrases, lambda texts: [w for g in grids for w in words_in_grid(texts, g)])
    if not height or not phrases:
        return phrases
    blocks = blocks_of(phrases)
    largest = max(phrase.size for phrase in phrases)
    longest = max(len(phrases_in(block)) for block in blocks)

    def is_marginal(block: Block) -> bool:
        own = phrases_in(block)
        could_be_bank = len(own) == longest > 1 and not re.search(r"\d", str(cells_of(block)))
        if len(own) > 3 or could_be_bank or _is_running_list(own[0].text):
            return False
        if 0 < own[-1].y < _MARGIN * height * 0.7:
            return not alike(own[0].size, largest)
        return own[0].y > (1 - _MARGIN) * height and own[0].text.count(" ") < 12

    return [phrase for block in blocks if not is_marginal(block) for phrase in phrases_in(block)]


def _is_label(word: Token, lattices: list[Lattice]) -> bool:
    """Whether a word numbers or letters a row or a column."""
    text = word.text.strip(".:)")
    if not (len(text) == 1 or (len(text) == 2 and text.isdigit())) or not text.isascii():
        return False
    for _, box, *_ in lattices:
        beside = max(box.left - word.x, word.x - box.right) / box.across
        below = max(box.top - word.y, word.y - box.bottom) / box.down
        if below < 0.4 and 0 < beside < 2:
            return True
        if beside < 0.4 and 0 < below < 1.6:
            column = (word.x - box.left) / box.across
            return abs(column - round(column)) < 0.3 and word.size < 1.05 * box.letters[0].size
    return False


def blocks_of(phrases: list[Token]) -> list[Block]:
    """Lines, parted where the lettering changes or the gap is wider than those around it."""
    lines = lines_of(phrases, 0.45)
    gaps = [b[0].y - a[0].y for a, b in pairwise(lines)]
    sizes = [median(phrase.size for phrase in line) for line in lines]
    blocks = [[line] for line in lines[:1]]
    for n, gap in enumerate(gaps):
        size = sizes[n]
        around = [
            gaps[m] for m in (n - 1, n + 1) if 0 <= m < len(gaps) and alike(*sizes[m : m + 2])
        ]
        usual = max(min(around, default=2.5 * size), 1.2 * size)
        if gap > min(1.7 * usual, 10 * size) or not alike(size, sizes[n + 1], 0.12):
            blocks.append([])
        blocks[-1].append(lines[n + 1])
    return blocks


def phrases_in(block: Block) -> list[Token]:
    return [phrase for line in block for phrase in line]


def cells_of(block: Block) -> Cells:
    """Running text is one cell, since a line may end in the middle of an entry or a sentence."""
    rows: Cells = []
    for line in block:
        if len(line) == 1 and rows and len(rows[-1]) == 1 and _runs_on(rows[-1][0], line[0].text):
            rows[-1][0] += " " + line[0].text
        else:
            rows.append([phrase.text for phrase in line])
    return rows


def _runs_on(text: str, following: str) -> bool:
    if text.endswith(_STOPS):
        return False
    is_sentence = following.endswith(_STOPS) or following.count(" ") > 3
    return _is_running_list(text) or (
        text.count(" ") > 5 and following[0].islower() and is_sentence
    )


def _is_running_list(text: str) -> bool:
    return text.count(",") >= max(2, text.count(" ") / 3) and not text.endswith(_STOPS)


def _entries(block: Block) -> list[str]:
    """Roughly, the parts of a block that are short, and are neither labels nor page numbers."""
    cells = (cell for row in cells_of(block) for cell in row)
    lists = (
        cell
        for cell in cells
        if 3 * (cell.count(",") + 2) > cell.count(" ") and not _SENTENCES.search(cell)
    )
    return _short_entries(tuple(lists))


@lru_cache(_BLOCKS_KEPT)
def _short_entries(texts: tuple[str, ...]) -> list[str]:
    parts = entries_in(texts, [COMMAS] * len(texts), 0)[0]
    return [part for part in parts if part.count(" ") < 4 and part[-1:].isalpha()]


def is_list(block: Block, fewest: int = 4) -> bool:
    return len(_entries(block)) >= max(fewest, len(phrases_in(block)) / 2)


def is_prose(block: Block) -> bool:
    return not is_list(block) and block[0][0].text.count(" ") > 10


def bank_among(blocks: list[Block]) -> list[Block]:
    """The longest list, and the blocks around it that are set in the same way.

    That leaves out a heading in other type, and a caption or an imprint at a distance.
    """
    lists = [block for block in blocks if is_list(block)]
    if not lists:
        return []
    longest = max(lists, key=lambda block: len(_entries(block)))
    size = median(phrase.size for phrase in phrases_in(longest))
    pitch = median([b[0].y - a[0].y for a, b in pairwise(longest)] or [2 * size])
    bank: list[Block] = []
    for block in blocks:
        first, count = block[0][0], len(_entries(block))
        gap = first.y - bank[-1][-1][0].y if bank else float("inf")
        if alike(first.size, size, 0.12):
            is_near = abs(gap) < 2.6 * pitch or 0 < longest[0][0].y - block[-1][0].y < 2.6 * pitch
            belongs = is_list(block, 2) or (count > 0 and (is_near or block is not blocks[-1]))
        else:  # A long entry may be shrunk to fit, and a list of extra words set smaller.
            belongs = is_list(block) or (first.size < size and count == 1 and 0 < gap < 1.2 * pitch)
        if belongs or block is longest:
            bank.append(block)
    return bank
