"""Which letters of a page stand together at even distances, as those of a grid do."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from statistics import median

import numpy as np

from .tokens import Line, Token, alike, lines_of

SIZE_SLACK = 0.25  # Found words are often printed a little larger than the rest.
ROW_SLACK = 0.4
_NEIGHBOUR = 1.48  # in cells: further than the next cell ever is, and nearer than the one after
NARROWEST_STEP = 0.62  # in cells: letters that are nearer share a cell, or a word
_WIDEST_GAP = 3.2  # in cells, between the parts of a shaped grid
_WIDEST_CELL = 7  # in font sizes
_ROUNDS = 6  # the kinds of lettering on one page that are tried


@dataclass(eq=False)
class Cluster:
    """Lone letters, the distances from one to the next, and the box around their middles."""

    letters: list[Token]
    across: float
    down: float
    left: float
    right: float
    top: float
    bottom: float

    @property
    def cols(self) -> int:
        return round((self.right - self.left) / self.across) + 1

    @property
    def rows(self) -> int:
        return round((self.bottom - self.top) / self.down) + 1

    def absorb(self, other: "Cluster") -> None:
        self.letters += other.letters
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.top, self.bottom = min(self.top, other.top), max(self.bottom, other.bottom)


def clusters_of(letters: list[Token]) -> Iterator[Cluster]:
    """The clusters of three rows and columns or more, taking the commonest lettering first."""
    for _ in range(_ROUNDS):
        if len(letters) < 9:
            return
        size = _commonest(np.array([letter.size for letter in letters]), 1.02)
        low, high = size * (1 - SIZE_SLACK), size / (1 - SIZE_SLACK)
        peers = [letter for letter in letters if low <= letter.size <= high]
        found = [c for c in _merged(_linked(peers, size)) if c.rows >= 3 and c.cols >= 3]
        yield from found
        tried = {letter for cluster in found for letter in cluster.letters} or set(peers)
        letters = [letter for letter in letters if letter not in tried]


def _usual(distances: np.ndarray, size: float) -> float:
    """The commonest of the distances that could be a cell's, or 0."""
    possible = distances[(distances > 0.3 * size) & (distances < _WIDEST_CELL * size)]
    return _commonest(possible, 1.25) if len(possible) else 0


def _commonest(values: np.ndarray, ratio: float) -> float:
    """The middle of the most values that are within a ratio of one another."""
    values = np.sort(values)
    ends = np.searchsorted(values, values * ratio)
    start = int(np.argmax(ends - np.arange(len(values))))
    return float(values[(start + ends[start]) // 2])


def _linked(letters: list[Token], size: float) -> list[Cluster]:
    """Letters joined to their eight neighbours."""
    lines = lines_of(letters, ROW_SLACK)
    middles = [[letter.x for letter in line] for line in lines]
    xs = np.concatenate(middles)
    across = _usual(np.diff(xs), size)
    if not across:
        return []
    heights = [line[0].y for line in lines]
    columns, ys = np.round(xs / across), np.repeat(heights, list(map(len, lines)))
    order = np.lexsort((ys, columns))
    down = _usual(np.diff(ys[order])[np.diff(columns[order]) == 0], size)
    if not down:
        return []
    reach = _NEIGHBOUR * across
    runs = [list(_runs(line, xs, across)) for line, xs in zip(lines, middles, strict=True)]
    clusters, seen = [], set()
    for number, run in ((n, run) for n, line in enumerate(runs) for run in line):
        if run[0] in seen:
            continue
        seen.add(run[0])
        cluster = Cluster([], across, down, run[0].x, run[0].x, run[0].y, run[0].y)
        waiting = [(number, run)]
        while waiting:
            at, run = waiting.pop()
            left, right, y = run[0].x, run[-1].x, heights[at]
            cluster.absorb(Cluster(run, across, down, left, right, y, y))
            first = bisect_left(heights, y - _NEIGHBOUR * down)
            for n in range(first, bisect_right(heights, y + _NEIGHBOUR * down)):
                for other in runs[n]:
                    if (
                        other[0] not in seen
                        and other[0].x < right + reach
                        and other[-1].x > left - reach
                    ):
                        seen.add(other[0])
                        waiting.append((n, other))
        clusters.append(cluster)
    return clusters


def _runs(line: Line, xs: list[float], across: float) -> Iterator[Line]:
    """The stretches of a line that could be part of a row."""
    steps = [b - a for a, b in pairwise(xs)]
    cuts = [n for n, step in enumerate(steps, 1) if step > _NEIGHBOUR * across]
    for start, end in pairwise([0, *cuts, len(line)]):
        run = line[start:end]
        if len(run) >= 3:
            apart = [step for step in steps[start : end - 1] if step > 0.1 * across]
            if apart and median(apart) > NARROWEST_STEP * across:  # Else it is a spaced-out word.
                yield run
        elif any(letter.text.isalnum() for letter in run):  # Else it is a bullet.
            yield run


def _merged(clusters: list[Cluster]) -> list[Cluster]:
    """Put together the parts of one grid, largest first."""
    wholes: list[Cluster] = []
    nearby: dict[tuple[int, int], list[Cluster]] = defaultdict(list)
    for part in sorted(clusters, key=lambda cluster: -len(cluster.letters)):
        candidates = (whole for tile in _tiles(part, 0) for whole in nearby[tile])
        whole = next((whole for whole in candidates if _belong(whole, part)), part)
        if whole is not part:
            whole.absorb(part)
        elif len(part.letters) >= 3:
            wholes.append(part)
        else:
            continue
        for tile in _tiles(part, 4):
            nearby[tile].append(whole)
    return wholes


def _tiles(box: Cluster, margin: int) -> Iterator[tuple[int, int]]:
    """The squares of 16 by 16 cells that a cluster touches, with a margin of so many cells."""
    spans = (box.left, box.right, box.across), (box.top, box.bottom, box.down)
    xs, ys = (
        range(int(a / cell - margin) // 16, int(b / cell + margin) // 16 + 1)
        for a, b, cell in spans
    )
    return product(xs, ys)


def _belong(whole: Cluster, part: Cluster) -> bool:
    beside = max(part.left - whole.right, whole.left - part.right) / whole.across
    below = max(part.top - whole.bottom, whole.top - part.bottom) / whole.down
    if max(beside, below) > _WIDEST_GAP or not alike(whole.letters[0].size, part.letters[0].size):
        return False
    if max(beside, below) < 0.5:
        return True
    if len(whole.letters) < 0.9 * whole.rows * whole.cols:  # an island of a shaped grid
        offset = (part.left - whole.left) / whole.across, (part.top - whole.top) / whole.down
        in_step = all(abs(cells - round(cells)) < 0.15 for cells in offset)
        return in_step and part.rows > 1 and len(part.letters) < len(whole.letters) / 2
    # A wider gap runs through one grid if the two sides make a better square than either does.
    if beside > below:
        gap, length, sides = beside, whole.rows, (whole.cols, part.cols)
        level = abs(whole.top - part.top) < 0.3 * whole.down and part.rows == length
    else:
        gap, length, sides = below, whole.cols, (whole.rows, part.rows)
        level = abs(whole.left - part.left) < 0.3 * whole.across and part.cols == length
    squarer = sum(sides) * min(sides) < length * length
    varied = len({letter.text for letter in part.letters}) > 1
    return level and squarer and varied and gap < (2.2 if min(sides) > 1 else 1.9)
