"""A page cut into one region for each grid, and a region as rows of cells for the layout reader."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .clusters import Cluster
from .lattices import Cells, Lattice
from .tokens import UNKNOWN, Line, Token, alike, lines_of, phrases_of, unwrapped

Block = list[Line]
Span = tuple[float, float]

_MARGIN = 0.09  # of the page's height


@dataclass
class Region:
    """A grid, and the blocks of text that go with it."""

    lattice: Lattice
    before: list[Block]
    after: list[Block]

    @classmethod
    def around(cls, lattice: Lattice, phrases: list[Token]) -> "Region":
        """Text beside the grid is put after it, so that no line mixes the two."""
        box = lattice.box
        sides: tuple[list[Token], ...] = ([], [], [], [], [])
        above, left, right, inside, below = sides
        for phrase in phrases:
            if phrase.right < box.left:
                left.append(phrase)
            elif phrase.left > box.right:
                right.append(phrase)
            else:
                level = box.top <= phrase.y <= box.bottom
                (inside if level else above if phrase.y < box.top else below).append(phrase)
        # A list beside the grid may start above it and end below it, but must be level somewhere.
        beside: list[Block] = []
        for side in (left, right):
            for block in blocks_of(side):
                if block[-1][0].y >= box.top - box.down / 2 and block[0][0].y <= box.bottom:
                    beside.append(block)
                else:
                    (above if block[0][0].y < box.top else below).extend(phrases_in(block))
        return cls(lattice, blocks_of(above), [*beside, *blocks_of(inside), *blocks_of(below)])

    def rows(self) -> Cells:
        """A list above the grid is put below it too, with its label, unless there is one below."""
        start = len(self.before)
        if not any(is_list(block, 3) for block in self.after):
            lists = (n for n, block in enumerate(self.before) if n and is_list(block))
            start = next(lists, start)
            start -= 1 < start < len(self.before) and len(phrases_in(self.before[start - 1])) == 1
        before, after = self.before[:start], self.before[start:] + self.after
        parts = [*map(_cells, before), self.lattice.cells, *map(_cells, after)]
        rows = [row for part in parts for row in (*part, [])][:-1]
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows]


def phrases_in(block: Block) -> list[Token]:
    return [phrase for line in block for phrase in line]


def is_list(block: Block, fewest: int = 4) -> bool:
    """Whether a block is short entries, and neither sentences nor a table of contents."""
    entries = [part.strip() for phrase in phrases_in(block) for part in phrase.text.split(",")]
    entries = [entry for entry in entries if entry and not entry.rstrip(".)")[:-1].isdigit()]
    short = [entry for entry in entries if entry.count(" ") < 4 and entry[-1].isalpha()]
    return len(short) >= max(fewest, 0.5 * len(entries))


def _cells(block: Block) -> Cells:
    """A list with commas is one cell, since a line may end in the middle of an entry."""
    rows: Cells = []
    for line in block:
        if len(line) == 1 and rows and len(rows[-1]) == 1 and _is_running_list(rows[-1][0]):
            rows[-1][0] += " " + line[0].text
        else:
            rows.append([phrase.text for phrase in line])
    return rows


def _is_running_list(text: str) -> bool:
    return text.count(",") >= max(2, text.count(" ") / 3) and not text.endswith((".", ":", "!"))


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
        if gap > min(1.7 * usual, 6 * size) or not alike(size, sizes[n + 1], 0.12):
            blocks.append([])
        blocks[-1].append(lines[n + 1])
    return blocks


def text_of(words: list[Token], lattices: list[Lattice], height: float) -> list[Token]:
    """The phrases of a page, less tick boxes, the grids' labels, running heads and footers."""
    words = [word for word in words if word.text != UNKNOWN and not _is_label(word, lattices)]
    # A number on its own is a word only if a grid has digits.
    has_digits = any(letter.text.isdigit() for each in lattices for letter in each.box.letters)
    is_letter = str.isalnum if has_digits else str.isalpha
    phrases = phrases_of(words, by_column=bool(height))
    phrases = unwrapped([p for p in phrases if any(map(is_letter, p.text)) or UNKNOWN in p.text])
    if not height or not phrases:
        return phrases
    blocks = blocks_of(phrases)
    largest = max(phrase.size for phrase in phrases)
    longest = max(len(phrases_in(block)) for block in blocks)

    def is_marginal(block: Block) -> bool:
        own = phrases_in(block)
        could_be_bank = len(own) == longest > 1 and not re.search(r"\d", str(_cells(block)))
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
    for _, box, _ in lattices:
        beside = max(box.left - word.x, word.x - box.right) / box.across
        below = max(box.top - word.y, word.y - box.bottom) / box.down
        if below < 0.4 and 0 < beside < 2:
            return True
        if beside < 0.4 and 0 < below < 1.6:
            column = (word.x - box.left) / box.across
            return abs(column - round(column)) < 0.3 and word.size < 1.05 * box.letters[0].size
    return False


def regions_of(lattices: list[Lattice], phrases: list[Token]) -> Iterator[Region]:
    """Cut the page across between rows of grids, and then down between the grids of a row."""
    if len(lattices) == 1:
        yield Region.around(lattices[0], phrases)
        return
    for grid_span, phrase_span in ((_grid_rows, _phrase_rows), (_grid_cols, _phrase_cols)):
        groups = _groups(lattices, grid_span)
        if len(groups) > 1:
            half = len(groups) // 2
            spans = [span for span, _ in groups]
            cut = _cut(spans[half - 1], spans[half], spans, phrases, phrase_span)
            first, second = (
                [x for _, g in part for x in g] for part in (groups[:half], groups[half:])
            )
            top = min(lattice.box.top for lattice in lattices)
            sides: tuple[list[Token], list[Token]] = [], []
            for phrase in phrases:
                start, end = phrase_span(phrase)
                if phrase.y > top or not start < cut < end:  # Else it is a heading over both.
                    sides[(start + end) / 2 > cut].append(phrase)
            yield from regions_of(first, sides[0])
            yield from regions_of(second, sides[1])
            return
    largest, *others = sorted(lattices, key=lambda lattice: -len(lattice.box.letters))
    yield Region.around(largest, phrases)
    yield from (Region(lattice, [], []) for lattice in others)


def _grid_rows(box: Cluster) -> Span:
    return box.top - box.letters[0].size, box.bottom


def _grid_cols(box: Cluster) -> Span:
    return box.left, box.right


def _phrase_rows(phrase: Token) -> Span:
    return phrase.y - 0.3 * phrase.size, phrase.y


def _phrase_cols(phrase: Token) -> Span:
    return phrase.left, phrase.right


def _groups(
    lattices: list[Lattice], span_of: Callable[[Cluster], Span]
) -> list[tuple[Span, list[Lattice]]]:
    """The grids whose spans overlap, with the span of each group."""
    groups: list[tuple[Span, list[Lattice]]] = []
    for lattice in sorted(lattices, key=lambda lattice: span_of(lattice.box)):
        start, end = span_of(lattice.box)
        if groups and start <= groups[-1][0][1]:
            (start, reached), members = groups.pop()
            groups.append(((start, max(end, reached)), [*members, lattice]))
        else:
            groups.append(((start, end), [lattice]))
    return groups


def _cut(
    first: Span,
    second: Span,
    grids: list[Span],
    phrases: list[Token],
    span_of: Callable[[Token], Span],
) -> float:
    """Where to part the text between two grids.

    The puzzles of a page are laid out alike. So text goes with the second grid if the same kind
    stands as far before the page's first grid, and with the first if it stands as far after the
    page's last. Where that does not settle it, the cut is at a wide gap before large type.
    """
    placed = [(*span_of(phrase), round(phrase.size)) for phrase in phrases]
    leading = {(round(grids[0][0] - a), size) for a, _, size in placed if a < grids[0][0]}
    trailing = {(round(a - grids[-1][1]), size) for a, b, size in placed if b > grids[-1][1]}
    between = sorted({p for p in placed if p[1] > first[1] and p[0] < second[0]})

    def echoes(known: set[tuple[int, int]], distance: float, size: int) -> bool:
        return any((round(distance) + slip, size) in known for slip in (-1, 0, 1))

    def merit(cut: tuple[float, float, float]) -> tuple[int, float]:
        at, width, growth = cut
        score = 0
        for start, end, size in between:
            if end <= at:
                score += echoes(trailing, start - first[1], size)
            elif start >= at:
                score += echoes(leading, second[0] - start, size)
            else:
                score -= 2
        return score, width * growth**2

    marks = sorted([(first[1], first[1], 0), *between, (second[0], second[0], 0)])
    cuts = [((first[1] + second[0]) / 2, 0.0, 1.0)]
    ends = sorted({(end, size) for _, end, size in marks if first[1] <= end < second[0]})
    for end, size in ends:
        start, _, next_size = next(mark for mark in marks if mark[0] > end)
        cuts.append(((start + end) / 2, start - end, next_size / size if size and next_size else 1))
    return max(cuts, key=merit)[0]
