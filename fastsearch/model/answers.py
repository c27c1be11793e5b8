"""What is known of one puzzle once it is solved or checked: what `text` and `html` show."""

from collections.abc import Sequence
from typing import NamedTuple

from .arrays import Bools, text_of
from .matches import Match, Matches
from .puzzles import Puzzle


class Answer(NamedTuple):
    puzzle: Puzzle
    matches: Matches  # perhaps only the first of `total`
    total: int
    covered: Bools  # shaped like the grid
    found: Sequence[str]
    missing: Sequence[str]

    @property
    def leftover(self) -> str:
        letters = self.puzzle.grid[~self.covered]  # As points, to spare a string for each cell.
        return text_of(letters.view("u4")).replace("\0", "")


class Summary(NamedTuple):
    name: str
    matches: int
    found: int
    sought: int
    missing: Sequence[str]  # named only if they are the puzzle's own words


class Fault(NamedTuple):
    kind: str
    word: str
    detail: str
    place: Match | None = None
    misprint: tuple[int, int] | None = None


class Proof(NamedTuple):
    """The faults of one puzzle."""

    name: str
    faults: list[Fault]
    puzzle: Puzzle | None = None  # only where it is to be drawn
