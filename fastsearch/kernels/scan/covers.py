"""Tells which matches lie within others, where lines wrap and so may cross several times."""

from ...aot import helper, kernel, u, wide
from ...model.arrays import I32, U8
from ...model.matches import Matches
from ...model.puzzles import Grids
from ..steps import step_round, steps_of


@kernel
def mark_held(
    cover: Matches, matches: Matches, longer: int, grids: Grids, room: I32, is_held: U8
) -> int:
    """`room` is zeros: two for each cell, and then one for each match.

    A cell has the last of the cover to go through it, and a chain of the matches that start there.
    """
    chains = 2 * len(grids.cells)
    for match in range(len(is_held)):
        at = 2 * _cell(grids, matches.puzzle_index[match], matches.row[match], matches.col[match])
        room[u(chains + match)], room[u(at + 1)] = room[u(at + 1)], match + 1
    for outer in range(len(cover.length)):
        puzzle, length = cover.puzzle_index[outer], cover.length[outer]
        down, across = steps_of(cover.direction_index[outer])
        for is_marked in range(2):
            row, col = wide(cover.row[outer]), wide(cover.col[outer])
            for _ in range(length):
                at = 2 * _cell(grids, puzzle, row, col)
                room[u(at)] = outer + 1
                match = wide(room[u(at + 1)]) * is_marked - 1
                while match >= 0:
                    if matches.length[u(match)] + longer <= length and not is_held[u(match)]:
                        is_held[u(match)] = _has_mark(matches, match, grids, room, outer + 1)
                    match = wide(room[u(chains + match)]) - 1
                row = step_round(row, down, grids.rows[u(puzzle)])
                col = step_round(col, across, grids.cols[u(puzzle)])
    return 0


@helper
def _has_mark(matches: Matches, match: int, grids: Grids, room: I32, mark: int) -> bool:
    """In all of its cells."""
    puzzle, (down, across) = matches.puzzle_index[match], steps_of(matches.direction_index[match])
    row, col = wide(matches.row[match]), wide(matches.col[match])
    for _ in range(matches.length[match] - 1):
        row = step_round(row, down, grids.rows[u(puzzle)])
        col = step_round(col, across, grids.cols[u(puzzle)])
        if room[u(2 * _cell(grids, puzzle, row, col))] != mark:
            return False
    return True


@helper
def _cell(grids: Grids, puzzle: int, row: int, col: int) -> int:
    return grids.bounds[u(puzzle)] + row * grids.cols[u(puzzle)] + col
