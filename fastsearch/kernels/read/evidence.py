"""Compares words with a grid, and one grid with another. Case and accents do not count."""

from ...aot import helper, kernel, lowest_bit, u, wide
from ...model.arrays import I32, U8
from ...model.puzzles import FIRST_CLUSTER, Grids
from ...model.texts import Texts
from ..characters import DIGIT, FOLDED, LETTER, point_at
from ..steps import steps_of


@kernel
def mark_found(traits: I32, words: Texts, grids: Grids, clusters: Texts, out: U8) -> int:
    """Whether each word has a letter, and is in the first grid."""
    for word in range(len(out)):
        out[word] = count_found(traits, words, word, word + 1, 1, grids, 0, clusters)
    return 0


@kernel
def find_original(traits: I32, grids: Grids, grid: int, clusters: Texts, least: int) -> int:
    """`find_shown`, among all the grids before this one."""
    return find_shown(traits, grids, grid, 0, grid, clusters, least, 0)


@helper
def count_letters(traits: I32, words: Texts, word: int, most: int) -> int:
    at, count = words.bounds[u(word)], 0
    while at < words.bounds[u(word + 1)] and count < most:
        point, at = point_at(words.data, at)
        count += traits[u(point)] & (LETTER | DIGIT) != 0
    return count


@helper
def count_found(
    traits: I32,
    words: Texts,
    first: int,
    stop: int,
    least: int,
    grids: Grids,
    grid: int,
    clusters: Texts,
) -> int:
    """How many of these words have `least` letters or more and, unless it is -1, are in a grid."""
    count = 0
    for word in range(first, stop):
        size = words.bounds[u(word + 1)] - words.bounds[u(word)]
        if size > least and count_letters(traits, words, word, least) == least:
            count += grid < 0 or occurs(traits, words, word, grids, grid, clusters)
    return count


@helper
def occurs(traits: I32, words: Texts, word: int, grids: Grids, grid: int, clusters: Texts) -> bool:
    """A sign in the word is passed over, unless the grid has it too."""
    base, rows, cols = grids.bounds[grid], grids.rows[grid], grids.cols[grid]
    start, stop, initial = words.bounds[u(word)], words.bounds[u(word + 1)], 0
    while start < stop and not initial & (LETTER | DIGIT):
        point, start = point_at(words.data, start)
        initial = wide(traits[u(point)])
    second, last = wide(traits[u(point_at(words.data, min(start, stop - 1))[0])]), rows * cols - 1
    for cell in range(rows * cols):
        if (cell_traits(traits, grids, base + cell, clusters) ^ initial) & FOLDED:
            continue
        ways = 0 if second & (LETTER | DIGIT) else 0xFF  # Most are ruled out with no branch.
        for direction in range(8):
            down, across = steps_of(direction)
            near = base + min(max(cell + down * cols + across, 0), last)
            ways |= (
                (cell_traits(traits, grids, near, clusters) ^ second) & FOLDED == 0
            ) << direction
        while ways:
            down, across = steps_of(lowest_bit(ways))
            top, left, ways = cell // cols, cell % cols, ways & ways - 1
            row, col, at = top + down, left + across, start
            while at < stop:
                point, after = point_at(words.data, at)
                trait, here = traits[u(point)], 0
                if 0 <= row < rows and 0 <= col < cols:
                    here = cell_traits(traits, grids, base + row * cols + col, clusters)
                if not (here ^ trait) & FOLDED:
                    row, col = row + down, col + across
                elif trait & (LETTER | DIGIT):
                    break
                at = after
            if at >= stop:
                return True
    return False


@helper
def cell_traits(traits: I32, grids: Grids, cell: int, clusters: Texts) -> int:
    point = wide(grids.cells[u(cell)])
    if point >= FIRST_CLUSTER:
        point = point_at(clusters.data, clusters.bounds[u(point - FIRST_CLUSTER)])[0]
    return wide(traits[u(point)])


@helper
def count_cells(traits: I32, grids: Grids, grid: int, clusters: Texts) -> tuple[int, int]:
    """(how many cells of a grid hold a letter or a digit, the first of them)."""
    count = first = 0
    for cell in range(grids.bounds[grid], grids.bounds[grid + 1]):
        if cell_traits(traits, grids, cell, clusters) & (LETTER | DIGIT):
            count, first = count + 1, first if count else cell - grids.bounds[grid]
    return count, first


@helper
def find_shown(
    traits: I32,
    grids: Grids,
    grid: int,
    first: int,
    stop: int,
    clusters: Texts,
    least: int,
    left_out: int,
) -> int:
    """The last of these grids that holds all the letters of one grid, in their pattern; or -1.

    That one must have `least` letters, and `left_out` fewer than the other.
    """
    base, rows, cols = grids.bounds[grid], grids.rows[grid], grids.cols[grid]
    letters, start = count_cells(traits, grids, grid, clusters)
    for other in range(stop - 1, first - 1 if letters >= least else stop - 1, -1):
        pitch = grids.cols[other]
        for top in range(grids.rows[other] - rows + 1):
            for left in range(pitch - cols + 1):
                cell, corner = start, grids.bounds[other] + top * pitch + left
                while cell < rows * cols:
                    own = cell_traits(traits, grids, base + cell, clusters)
                    there = corner + cell // cols * pitch + cell % cols
                    is_other = (own ^ cell_traits(traits, grids, there, clusters)) & FOLDED
                    if own & (LETTER | DIGIT) and is_other:
                        break
                    cell += 1
                if cell == rows * cols:
                    spare = count_cells(traits, grids, other, clusters)[0] - letters
                    if spare >= left_out:
                        return other
    return -1


@helper
def find_empty_column(grids: Grids, grid: int, start: int, stop: int) -> int:
    """The first of these columns that has only holes, or -1."""
    for col in range(start, stop):
        cell = grids.bounds[grid] + col
        while cell < grids.bounds[grid + 1] and not grids.cells[u(cell)]:
            cell += grids.cols[grid]
        if cell >= grids.bounds[grid + 1]:
            return col
    return -1
