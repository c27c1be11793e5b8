"""Ways through a grid: straight lines, and those that a faulty solver takes for straight lines."""

from collections.abc import Iterator
from itertools import groupby
from random import Random
from typing import NamedTuple

from ...model.directions import DIRECTIONS, STEPS
from .jobs import HOLE

Cell = tuple[int, int]
# For each direction: the lines taken besides the outermost, and the holes crossed.
_LINES, _HOLES = 4, 4
_TURNS = {1: "half right", 2: "right", 6: "left", 7: "half left"}  # in eighths of a circle


class Trail(NamedTuple):
    how: str  # for the user, who must see why its letters are or are not a word
    cells: list[Cell]
    direction: int | None = None  # in which it is a match, if the rules allow that
    variant: object = None  # Trails that differ in this catch different faults.


def trails(rows: list[str], lengths: range, wrap: bool, chance: Random) -> Iterator[Trail]:
    """No trail holds a hole. Only those that cannot be matches may be longer than `lengths`."""
    for direction in range(len(STEPS)):
        for trail in _Way(rows, direction, lengths, chance).trails(wrap):
            if all(rows[row][col] != HOLE for row, col in trail.cells):
                yield trail


class _Way:
    """The trails that set out in one direction."""

    def __init__(self, rows: list[str], direction: int, lengths: range, chance: Random) -> None:
        self._rows, self._direction, self._lengths, self._chance = rows, direction, lengths, chance
        self._height, self._width = len(rows), len(rows[0])
        self._step, self._name = STEPS[direction], f"a line going {DIRECTIONS[direction]}"

    def trails(self, wrap: bool) -> Iterator[Trail]:
        lines = self._lines()
        long = [n for n, line in enumerate(lines) if len(line) >= self._lengths.start]
        chosen = self._chance.sample(range(len(lines)), min(_LINES, len(lines)))
        for number in dict.fromkeys([*long[:1], *long[-1:], *chosen]):
            line = lines[number]
            place = "first" if number in long[:1] else "last" if number in long[-1:] else "inner"
            yield from self._straight(line, place)
            yield from self._bent(line)
            yield from self._past_the_edge(line, wrap)
            # As when lines are joined with nothing between them.
            for side, other in enumerate([lines[number - 1], lines[(number + 1) % len(lines)]]):
                yield self._joined("runs on into another line", line, other, side)
            yield self._joined("turns back at the edge", line, line[::-1])
        holes = [(line, n) for line in lines for n, cell in enumerate(line) if self._is_hole(cell)]
        for line, hole in self._chance.sample(holes, min(_HOLES, len(holes))):
            before, after = (
                [cell for cell in part if not self._is_hole(cell)]
                for part in (line[:hole], line[hole:])
            )
            if before and after:
                yield self._joined("crosses a hole", before, after)

    def _lines(self) -> list[list[Cell]]:
        """From edge to edge, side by side."""
        down, right = self._step

        def across(cell: Cell) -> int:
            return cell[0] * right - cell[1] * down

        cells = [(row, col) for row in range(self._height) for col in range(self._width)]
        cells.sort(key=lambda cell: (across(cell), cell[0] * down + cell[1] * right))
        return [list(line) for _, line in groupby(cells, across)]

    def _straight(self, line: list[Cell], place: str) -> Iterator[Trail]:
        for is_hole, cells in groupby(line, self._is_hole):
            if not is_hole and len(run := list(cells)) >= self._lengths.start:
                # The short one starts as a long one does, which a search must not stop at.
                short, long = self._lengths.start, self._lengths[-1]
                for end, part in enumerate([run[:long], run[-long:], run[:short]]):
                    yield Trail(self._name, part, self._direction, (place, end))

    def _bent(self, line: list[Cell]) -> Iterator[Trail]:
        before = line[: self._chance.randint(1, len(line))]
        for turn, side in _TURNS.items():
            down, right = STEPS[(self._direction + turn) % len(STEPS)]
            after = [
                cell
                for n in range(1, self._lengths.stop + 1)
                if self._is_inside(cell := (before[-1][0] + n * down, before[-1][1] + n * right))
            ]
            if len(before) > 1 and after:
                trail = self._joined("bends", before, after, least=2)
                yield trail._replace(how=f"a line that bends {side}")

    def _past_the_edge(self, line: list[Cell], wrap: bool) -> Iterator[Trail]:
        (row, col), (down, right) = line[-1], self._step
        height, width = self._height, self._width
        steps = range(1, max(height, width, self._lengths.stop) + 1)
        beyond = [((row + n * down) % height, (col + n * right) % width) for n in steps]
        edges = not 0 <= row + down < height, not 0 <= col + right < width
        trail = self._joined("goes on at the opposite edge", line, beyond, edges)
        if len(trail.cells) in self._lengths:
            trail = trail._replace(direction=self._direction)
        yield trail
        if wrap and line[-1] in beyond:
            lap = max(beyond.index(line[-1]) + 2, self._lengths.start)
            yield Trail(f"{self._name} that uses a cell twice", [line[-1], *beyond][:lap])
        if down and right:  # As when the grid is one string, and a step is a constant.
            start, stride = row * width + col, down * width + right
            flat = [divmod(start + n * stride, width) for n in steps]
            if after := list(filter(self._is_inside, flat)):
                yield self._joined("runs on into another line", line, after, "flat")

    def _joined(
        self,
        how: str,
        before: list[Cell],
        after: list[Cell],
        variant: object = None,
        least: int = 1,
    ) -> Trail:
        """The end of one run of cells, at least `least` of them, and the start of another."""
        length = max(self._chance.choice(self._lengths), least + 1)
        taken = min(len(before), max(self._chance.randint(least, length - 1), length - len(after)))
        cells = before[-taken:] + after[: length - taken]
        return Trail(f"{self._name} that {how}", cells, None, variant)

    def _is_hole(self, cell: Cell) -> bool:
        return self._rows[cell[0]][cell[1]] == HOLE

    def _is_inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self._height and 0 <= cell[1] < self._width
