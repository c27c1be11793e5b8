"""Finds the straight matches that use a cell of several letters, by following a trie."""

from ...aot import helper, kernel, u, wide
from ...model.arrays import I32, I64, U8
from ...model.puzzles import Grids
from ..steps import steps_of
from ..words.trie import CLASS, Lettering, Trie, child_of

# What is given of each match. Cells are counted through all the grids.
CELL, DIRECTION, LENGTH, PATTERN, LAST_CELL, FIELDS = range(6)


@kernel
def find_ligature_matches(
    trie: Trie,
    lettering: Lettering,
    is_ligature: U8,
    grids: Grids,
    roots: I32,
    allowed: int,
    longest: int,
    out: I64,
) -> int:
    """Gives how many there are, even if `out` lacks the room. Each is met at its first ligature."""
    count = 0
    for grid in range(len(grids.rows)):
        first, rows, cols = grids.bounds[grid], grids.rows[grid], grids.cols[grid]
        for cell in range(first, first + rows * cols):
            for direction in range(8 * is_ligature[grids.cells[u(cell)]]):
                down, across = steps_of(direction)
                row, col, stride = (
                    (cell - first) // cols,
                    (cell - first) % cols,
                    down * cols + across,
                )
                behind = _room(row, col, rows, cols, -down, -across)
                ahead = _room(row, col, rows, cols, down, across)
                for back in range(min(behind + 1, longest) * (allowed >> direction & 1)):
                    start = cell - back * stride
                    if back and is_ligature[grids.cells[u(start)]]:
                        break
                    node = wide(roots[grid])
                    for step in range(back + ahead + 1):
                        link, last = trie.links[u(node)], start + step * stride
                        coded = wide(lettering.cells[grids.cells[u(last)]])
                        if not link >> (coded & CLASS) & 1:
                            break
                        node = child_of(trie, lettering, link, coded)
                        pattern = wide(trie.ends[u(node)]) if step >= back else -1
                        while pattern >= 0:
                            if FIELDS * count < len(out):
                                for field, value in enumerate(
                                    (start, direction, step + 1, pattern, last)
                                ):
                                    out[u(FIELDS * count + field)] = value
                            pattern, count = wide(trie.twins[u(pattern)]), count + 1
    return count


@helper
def _room(row: int, col: int, rows: int, cols: int, down: int, across: int) -> int:
    """The steps from a cell to the edge."""
    vertical = rows - 1 - row if down > 0 else row if down < 0 else cols
    return min(vertical, cols - 1 - col if across > 0 else col if across < 0 else rows)
