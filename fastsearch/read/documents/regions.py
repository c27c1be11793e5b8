"""A page cut into one region for each grid, and a region as rows of cells for the layout reader."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...model.puzzles import KeyEntry
from ..entries.places import AT_CELL
from ..layout.lines.cues import cue_of_line
from ..layout.lines.flags import BANK_LABEL
from .blocks import Block, bank_among, blocks_of, cells_of, is_list, is_prose, phrases_in
from .clusters import Cluster
from .lattices import Cells, Lattice
from .tokens import UNKNOWN, Line, Token

Span = tuple[float, float]

_DISPLAY = 1.2  # Type that is so many times the size of the grid's is no bank's.


@dataclass
class Region:
    """A grid, and the blocks of text that go with it."""

    lattice: Lattice
    before: list[Block]
    after: list[Block]
    key: list[KeyEntry] = field(default_factory=list)  # from the places printed after its words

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

    def rows(self) -> tuple[Cells, range]:
        """(its rows of cells, those that are the grid).

        Where the page's look shows which blocks are the bank, they follow the grid as one.
        """
        before, after = self.before, self.after
        lists = [block for block in before[1:] if len(block) > 1 and is_list(block)]
        if bank := bank_among(lists + [b for b in after if not is_key(b)]) or bank_among(
            before[1:]
        ):
            keys = [block for block in after if is_key(block) and block not in bank]
            before = [block for block in before if block not in bank and not is_prose(block)]
            after = [_from_label([line for block in bank for line in block]), *keys]
        else:
            before = before[:1] + [block for block in before[1:] if not self._is_logo(block)]
            after = [block for block in after if not self._is_logo(block)]
        above, below = (
            [row for block in side for row in (*cells_of(block), [], [])]
            for side in (before, after)
        )
        grid = [[cell or "." for cell in row] for row in self.lattice.cells]
        return [*above, *grid, [], [], *below], range(len(above), len(above) + len(grid))

    def _is_logo(self, block: Block) -> bool:
        """Whether text that cannot be read is an ornament, and not some of the words."""
        unread = [UNKNOWN in phrase.text for phrase in phrases_in(block)]
        is_large = block[0][0].size > _DISPLAY * self.lattice.box.letters[0].size
        return all(unread) or (any(unread) and is_large)


def is_key(block: Block) -> bool:
    """Whether it lists places as word-search-generator does."""
    return any(AT_CELL in phrase.text for phrase in phrases_in(block[:2]))


def _from_label(lines: list[Line]) -> list[Line]:
    """A bank, less its label and any lines above that which are no list, such as `Level: easy`."""
    for number, line in enumerate(lines[:-1]):
        text = line[-1].text
        if number and is_list(lines[:number], 3):
            break
        if text.endswith(":") and (not number or cue_of_line(text) & BANK_LABEL):
            return lines[number + 1 :]
    return lines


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

    # With no bank before the first grid, each bank must follow its grid.
    sizes = Counter(size for _, _, size in between).most_common(1)
    bank_size = sizes[0][0] if sizes and sizes[0][1] > 3 >= len(leading) else 0

    def echoes(known: set[tuple[int, int]], distance: float, size: int) -> bool:
        return any((round(distance) + slip, size) in known for slip in (-1, 0, 1))

    def merit(cut: tuple[float, float, float]) -> tuple[float, float]:
        at, width, growth = cut
        score = 0.0
        for start, end, size in between:
            if end <= at:
                score += echoes(trailing, start - first[1], size) + (size == bank_size) / 2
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
