"""A grid and the marks on it, as SVG. Pictures of one grid can be laid over one another."""

from functools import lru_cache
from html import escape
from math import atan2, degrees, hypot

from ..model.directions import DIRECTIONS, STEPS
from ..model.letters import letters_of
from ..model.matches import Match, path_of
from ..model.puzzles import Grid
from .escapes import visible

SHOWN_SIDE = 150
_CELL = 10
_ROW = "\0"  # stands for the place of a row. No visible text holds it.


def shown_shape(grid: Grid) -> tuple[int, int]:
    return min(grid.shape[0], SHOWN_SIDE), min(grid.shape[1], SHOWN_SIDE)


def picture(grid: Grid, content: str, numbered: bool = True) -> str:
    """It is a cell wider and taller than the grid. The numbers, if any, take up that margin."""
    rows, cols = shown_shape(grid)
    corner = "-13 -13" if numbered else "-10 -10"
    return f'<svg viewBox="{corner} {_CELL * (cols + 1)} {_CELL * (rows + 1)}">{content}</svg>'


def numbers(grid: Grid, origin: int) -> str:
    rows, cols = shown_shape(grid)
    across = (f'<text class="n" x="{_CELL * c}" y="-8">{c + origin}</text>' for c in range(cols))
    down = (f'<text class="n" x="-9" y="{_CELL * r}">{r + origin}</text>' for r in range(rows))
    return "".join([*across, *down])


def letters(grid: Grid, covered: list[list[bool]] | None = None) -> str:
    """Those that are covered stand out."""
    parts = []
    for r, row in enumerate(grid[:SHOWN_SIDE, :SHOWN_SIDE].tolist()):
        marks = [True] * len(row) if covered is None else covered[r]
        line = "".join(map(_letter, row, marks, range(len(row))))
        parts.append("\n" + line.replace(_ROW, str(_CELL * r)))
    return "".join(parts)


@lru_cache(1 << 14)
def _letter(cell: str, is_covered: bool, col: int) -> str:
    look = ' class="on"' * is_covered
    if len(letters_of(cell)) > 1:
        look += ' textLength="6.5" lengthAdjust="spacingAndGlyphs"'
    return cell and f'<text{look} x="{_CELL * col}" y="{_ROW}">{escape(visible(cell))}</text>'


def square(row: int, col: int) -> str:
    y, x = (_CELL * at - _CELL // 2 for at in (row, col))
    return f'<rect class="cell" x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"/>'


def rings(match: Match) -> str:
    """One for each straight stretch, open at an edge. A path is a line from a ringed first cell."""
    if path_of(match):
        points = " ".join(f"{_CELL * col},{_CELL * row}" for row, col in match.cells)
        start = f'<circle cx="{_CELL * match.col}" cy="{_CELL * match.row}" r="4"/>'
        return f'{start}<polyline points="{points}"/>'
    down, across = STEPS[DIRECTIONS.index(match.direction)]
    cells, step = match.cells, _CELL * hypot(down, across)
    starts = [
        n for n, (r, c) in enumerate(cells) if not n or cells[n - 1] != (r - down, c - across)
    ]
    parts = []
    for first, stop in zip(starts, [*starts[1:], len(cells)], strict=True):
        row, col = cells[first]
        shape = _ring(step * (stop - first - 1), step / 2, first > 0, stop < len(cells))
        angle = degrees(atan2(down, across))
        place = f"translate({_CELL * col} {_CELL * row}) rotate({angle:.0f})"
        parts.append(f'<{shape} transform="{place}"/>')
    return "".join(parts)


def _ring(length: float, to_edge: float, comes_in: bool, goes_out: bool) -> str:
    """A ring that runs to the right from (0, 0), as the start of a tag."""
    start, end = f"{-to_edge:.1f}", f"{length + to_edge:.1f}"
    if comes_in and goes_out:
        return f'path d="M{start} -4H{end}m0 8H{start}"'
    if comes_in:
        return f'path d="M{start} -4H{length:.1f}a4 4 0 0 1 0 8H{start}"'
    if goes_out:
        return f'path d="M{end} -4H0a4 4 0 0 0 0 8H{end}"'
    return f'rect x="-4" y="-4" width="{length + 8:.1f}" height="8" rx="4"'
