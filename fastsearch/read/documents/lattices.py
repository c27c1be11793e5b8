"""A cluster of letters put into rows and columns exactly, or refused."""

from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from ..layout.rules.labels import count_up
from .clusters import NARROWEST_STEP, ROW_SLACK, Cluster
from .tokens import Line, Token, alike, lines_of

Cells = list[list[str]]

_DRIFT = 0.3  # in cells: how far the letters of one row or column may stray
_WIDEST_STEP = 1.9  # in cells. A wider one passes over a row or a column of holes.
_REMEDY = "correct the page, or type the grid into a text file"
_UNEVEN = f"the letters of the grid do not stand in even rows and columns; {_REMEDY}"
COVERED = f"other text, or a turned letter, lies among the letters of the grid; {_REMEDY}"
NO_LETTERS = (
    "the page's font does not say which letters it draws; "
    "save the PDF again from the program that made it, or type the puzzle into a text file"
)


class Lattice(NamedTuple):
    """A grid and its place. If it has a `fault`, its cells are only a best guess."""

    cells: Cells
    box: Cluster
    fault: str = ""
    is_picture: bool = False

    @property
    def is_sparse(self) -> bool:
        """Whether its letters lie in thin lines, as in an answer key, and fill no shape."""
        filled = np.array([[cell[:1].isalnum() for cell in row] for row in self.cells])
        if self.is_picture or filled.mean() > 0.75:
            return False
        cores = _windows(filled).min(axis=(2, 3))
        return bool(_windows(cores).any(axis=(2, 3)).sum() <= 0.3 * filled.sum())


def _windows(mask: np.ndarray) -> np.ndarray:
    return np.lib.stride_tricks.sliding_window_view(np.pad(mask, 1), (3, 3))


def fit(box: Cluster, near: list[Token]) -> Lattice | None:
    """The cluster as a grid, or None if it is nothing like one."""
    rows = _without_labels(lines_of(box.letters, ROW_SLACK), box, near)
    rows = _without_headings(rows)
    if len(rows) < 3:
        return None
    box.letters = [letter for row in rows for letter in row]
    box.left, box.right = min(row[0].x for row in rows), max(row[-1].x for row in rows)
    box.top, box.bottom = rows[0][0].y, rows[-1][0].y
    width, agreeing = Counter(map(len, rows)).most_common(1)[0]
    cells = _by_column(rows, box)
    if cells and not _is_ragged(cells):
        return Lattice(cells, box) if len(cells[0]) >= 3 else None
    cells = [([letter.text for letter in row] + [""] * width)[:width] for row in rows]
    if width < 3 or agreeing < 0.6 * len(rows):
        # Letters further apart than those of spaced-out text were meant as a grid.
        meant = box.across > 1.2 * box.letters[0].size and min(width, len(rows)) > 5
        return Lattice(cells, box, _UNEVEN) if meant else None
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            cause = f"row {number} of the grid has {len(row)} letters, where most have {width}"
            return Lattice(cells, box, f"{cause}; {_REMEDY}") if min(width, len(rows)) > 4 else None
    return Lattice(cells, box, "" if _are_typed_rows(rows, box) else _UNEVEN)


def _without_labels(rows: list[Line], box: Cluster, near: list[Token]) -> list[Line]:
    """Leave out A B C along an edge, if its type is different or the other edge is labelled."""
    numbers = [
        word
        for word in near
        if word.text.strip(".:)").isdigit()
        and box.left - 3 * box.across < word.x < box.right + 3 * box.across
    ]
    size = median(letter.size for letter in box.letters)
    top, side = rows[0], [row[0] for row in rows[1:]]
    labelled = len(numbers) >= min(box.rows, box.cols) - 1 or (_counts(top) and _counts(side))

    def is_label(edge: Line) -> bool:
        return _counts(edge) and (labelled or not alike(edge[0].size, size))

    rows = rows[is_label(rows[0]) : len(rows) - is_label(rows[-1])]
    if rows and is_label([row[0] for row in rows]):
        rows = [row[1:] for row in rows if row[1:]]
    if rows and is_label([row[-1] for row in rows]):
        rows = [row[:-1] for row in rows if row[:-1]]
    return rows


def _counts(edge: Line) -> bool:
    return len(edge) >= 3 and count_up([letter.text for letter in edge])


def _without_headings(rows: list[Line]) -> list[Line]:
    """Leave out a spaced-out heading, or a line of blanks to fill in, that touches the grid."""
    for edge in (0, -1):
        if len(rows) < 4:
            break
        line, body = rows[edge], rows[1:-1]
        width = len(body[0])
        size = median(letter.size for row in body for letter in row)
        other_size = not any(alike(letter.size, size) for letter in line)
        other_width = all(len(row) == width for row in body) and abs(len(line) - width) > 2
        if other_width or (other_size and len(line) != len(rows[1 if edge == 0 else -2])):
            places = [letter.x for row in body for letter in row]
            in_columns = all(
                min(abs(letter.x - x) for x in places) < 0.05 * size for letter in line
            )
            if other_size or not in_columns or not any(letter.text.isalnum() for letter in line):
                rows = rows[1:] if edge == 0 else rows[:-1]
    return rows


def _by_column(rows: list[Line], box: Cluster) -> Cells | None:
    """Cells by place, if the letters line up by their middles or by either side."""
    sides = np.array([[x.left for x in box.letters], [x.right for x in box.letters]])
    down = _steps(np.array([letter.y for letter in box.letters]), box.down)
    for places in (sides.mean(axis=0), *sides):
        across = _steps(places, box.across)
        if down is None or across is None:
            continue
        width = max(across) + 1
        cells = [[""] * width for _ in range(max(down) + 1)]
        for letter, row, col in zip(box.letters, down, across, strict=True):
            if cells[row][col]:
                return None
            cells[row][col] = letter.text
        return cells
    return None


def _steps(places: np.ndarray, pitch: float) -> list[int] | None:
    """Each place as a number of cells from the first, if they fall into tight groups."""
    ordered = np.sort(places)
    ends = np.flatnonzero(np.diff(ordered) > _DRIFT * pitch)
    lows, highs = ordered[np.append(0, ends + 1)], ordered[np.append(ends, -1)]
    apart = np.diff(lows + highs) / 2 / pitch
    if (highs - lows).max() > _DRIFT * pitch or (apart < NARROWEST_STEP).any():
        return None
    numbers = np.append(0, np.cumsum(np.where(apart < _WIDEST_STEP, 1, np.round(apart)))).astype(
        int
    )
    return numbers[np.searchsorted(lows, places, side="right") - 1].tolist()


def _is_ragged(cells: Cells) -> bool:
    """Whether rows differ only in where they stop, and not steadily as a triangle's do."""
    lengths = [sum(map(bool, row)) for row in cells]
    if len(set(lengths)) == 1 or not all(all(r[:n]) for r, n in zip(cells, lengths, strict=True)):
        return False
    return len(set(lengths)) < 4 or any(abs(a - b) > 1 for a, b in pairwise(lengths))


def _are_typed_rows(rows: list[Line], box: Cluster) -> bool:
    """Whether rows were typed in a proportional font: even gaps, and one margin or one middle."""
    gaps = [b.left - a.right for row in rows for a, b in pairwise(row)]
    ends = np.array([(row[0].left, row[-1].right) for row in rows])
    margins = (*ends.T, ends.mean(axis=1))
    return bool(
        min(np.ptp(margin) for margin in margins) < 0.3 * box.across
        and np.ptp(gaps) < 0.45 * box.across
        and np.ptp(np.diff([row[0].y for row in rows])) < 0.5 * box.down
    )
