"""The answer to one puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..kernels.write.objects import match_objects
from ..model.arrays import I32, I64, Bools, text_of
from ..model.errors import counted, require
from ..model.grids import puzzle_of
from ..model.matches import MATCH_SCHEMA, Match, Matches, path_of
from ..model.puzzles import Puzzle
from ..model.table import Table
from ..model.texts import FixedList, Texts

if TYPE_CHECKING:
    from ..draw.text import Style


class Solution(Sequence[Match]):
    """The matches in one grid, in order. It prints as the grid, and draws itself in Jupyter."""

    def __init__(
        self,
        grid: Any,
        matches: Matches | list[Match],
        found: Sequence[str],
        missing: Sequence[str],
        whole: tuple[int, Bools] | None = None,
    ) -> None:
        """If `matches` are only the first few, `whole` has the count of all and their cells."""
        self._grid, self._matches, self._whole = grid, matches, whole
        self._found, self._missing = found, missing
        self._objects = matches if isinstance(matches, list) else None

    @cached_property
    def found(self) -> list[str]:
        """The distinct words with a match, in list order."""
        return list(self._found)

    @cached_property
    def missing(self) -> list[str]:
        """The distinct words sought in vain, in list order."""
        return list(self._missing)

    @cached_property
    def leftover(self) -> str:
        """The letters that no match covers, in reading order."""
        letters = self._puzzle.grid[~self._covered]  # As points, to spare a string for each cell.
        return text_of(letters.view("u4")).replace("\0", "")

    @cached_property
    def _puzzle(self) -> Puzzle:
        return self._grid if isinstance(self._grid, Puzzle) else puzzle_of(self._grid)

    @cached_property
    def _covered(self) -> Bools:
        if self._whole:
            return self._whole[1]
        covered = np.zeros(self._puzzle.grid.shape, bool)
        for match in self:
            for cell in match.cells:
                covered[cell] = True
        return covered

    def _list(self) -> list[Match]:
        if self._objects is None:
            self._objects = _objects_of(self._matches)
        return self._objects

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` with the columns of the tsv format."""
        require("pandas", "pandas")
        name = self._puzzle.name or 0
        rows = [(name, *astuple(match)) for match in self]
        schema = {**MATCH_SCHEMA, "puzzle": type(name)}
        if getattr(self._matches, "path", None) is not None:
            rows = [(*row, " ".join(path_of(m) or ())) for row, m in zip(rows, self, strict=True)]
            schema |= {"path": str}
        return Table.of_rows(schema, rows).to_pandas()

    def __len__(self) -> int:
        return self._whole[0] if self._whole else len(self._matches)

    def __getitem__(self, index: Any) -> Any:
        return self._list()[index]

    def __iter__(self) -> Iterator[Match]:
        return iter(self._list())

    def __repr__(self) -> str:
        matches = counted(len(self), "match", "matches")
        return f"<Solution: {matches}, {len(self._missing):,} missing>"

    def __str__(self) -> str:
        from ..draw.text import Style

        return solution_text(self, Style()).rstrip("\n")

    def _repr_html_(self) -> str:
        from ..draw.html import fragment

        return fragment(solution_html(self, 0, self._puzzle.name))


class Picked(Sequence[str]):
    """The words of a list that were found, or those sought in vain. Few are ever looked at."""

    def __init__(self, words: Texts, seen: I32, sought: Bools | None = None) -> None:
        self._words, self._seen, self._sought = words, seen, sought

    @cached_property
    def _entries(self) -> I64:
        if self._sought is None:
            return np.unique(self._seen).astype(np.int64)
        absent = self._sought.copy()
        absent[self._seen] = False
        return np.flatnonzero(absent)

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        entries = self._entries[index]
        return list(self._words.take(entries)) if isinstance(index, slice) else self._words[entries]

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])


def _objects_of(matches: Any) -> list[Match]:
    if isinstance(matches.words, FixedList) and not len(matches.wrap_rows) and matches.path is None:
        return match_objects(matches, matches.words.take(matches.word_index))
    return list(matches)


def solution_text(solution: Solution, style: "Style") -> str:
    """The grid, each word's place, the missing words and the leftover letters."""
    from ..draw import text

    puzzle, shown = solution._puzzle, list(islice(solution._matches, text.SHOWN_MATCHES))
    found, missing = len(solution._found), solution._missing
    paragraphs = [
        text.heading(puzzle, style),
        text.grid_lines(puzzle, shown, solution._covered, style),
        text.found_lines(shown, len(solution), found, found + len(missing), style),
        text.remainder_lines(missing, solution.leftover, style),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def solution_html(solution: Solution, origin: int, heading: str) -> str:
    """A section of a page: the grid with its words ringed. `heading` is for lack of a title."""
    from ..draw import html

    shown = list(islice(solution._matches, html.SHOWN_MATCHES))
    counts = len(solution), len(solution._found)
    return html.answer_section(
        solution._puzzle, shown, solution._covered, counts, solution._missing, origin, heading
    )
