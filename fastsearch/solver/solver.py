"""The Python face of the solver: grids in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from ..data import english
from ..engines import Choice
from ..model.arrays import I64
from ..model.errors import InputError
from ..model.grids import draft_of, is_letter_array, stack_of
from ..model.lists import word_list
from ..model.matches import Matches
from ..model.patterns import Columns, Room, Store
from ..model.puzzles import Draft, Puzzle, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..system.threads import Task, in_parallel, in_turn, spread, thread_count
from .answers import answers
from .pieces import GROUP_CELLS
from .search import Search
from .solution import Solution


class Solver:
    """A word list prepared once, for any number of grids. Safe to share between threads."""

    def __init__(
        self,
        words: Iterable[str],
        *,
        directions: str | Iterable[str] = "all",
        min_length: int | None = 1,
        palindromes: str = "once",
        exact: bool = False,
        ignore_accents: bool = False,
        engine: str = "auto",
        threads: int | None = None,
    ) -> None:
        rules = Rules.of(
            directions=directions,
            min_length=min_length,
            palindromes=palindromes,
            exact=exact,
            ignore_accents=ignore_accents,
        )
        self._threads = thread_count(threads)
        self._words = word_list(words)
        self._search = Search(Texts.of(self._words), rules, Choice(engine))

    @property
    def words(self) -> Sequence[str]:
        """Exactly the entries given, in order."""
        return self._words

    def solve(self, grid: Any) -> Solution:
        """Solve one grid: rows as strings or lists, a string, a letter array or a Puzzle."""
        group = Puzzles.of([draft_of(grid)._replace(words=())])
        return Solution(next(answers(self._search, group, self._batches([group]))))

    def solve_many(self, grids: Iterable[Any]) -> Matches:
        """Every match in an iterable of grids, or in an array shaped (puzzles, rows, columns)."""
        names: list[str] = []
        # Room that is never written to costs nothing, and growing would mean copying.
        store = Store(min(2 * grids.size, 1 << 24) if isinstance(grids, np.ndarray) else 0)
        columns = store.filled(self._batches(_groups(grids, names), store.room))
        named = [name or str(index) for index, name in enumerate(names)] if any(names) else None
        return Matches(columns, named, self._words)

    def count(self, grids: Iterable[Any]) -> I64:
        """How many matches each entry of `words` has in all the grids. None are stored."""
        counts = np.zeros(len(self._words), np.int64)
        for batch in self._batches(_groups(grids, [])):
            np.add.at(counts, batch.word, 1)
        return counts[self._search.lexicon.first]

    def _batches(self, groups: Iterable[Puzzles], room: Room = Columns.empty) -> Iterator[Columns]:
        """`room` is used only if the batches are made one after another."""
        groups = iter(groups)
        head = list(islice(groups, 2))
        if self._threads == 1 or sum(len(group.grids.cells) for group in head) < GROUP_CELLS:
            return in_turn(self._tasks(chain(head, groups), room))
        return in_parallel(self._tasks(chain(head, groups), Columns.empty), self._threads)

    def _tasks(self, groups: Iterable[Puzzles], room: Room) -> Iterator[Task]:
        first = 0
        for group in groups:
            yield spread([_numbered(scan, first) for scan in self._search.scans(group, room)])
            first += len(group)

    def __repr__(self) -> str:
        return f"<Solver of {len(self._words):,} words>"


def solve(grid: Any, words: Iterable[str] | None = None, **options: Any) -> Solution:
    """Solve one grid for these words, else for its own, else for the built-in list.

    Takes the options of `Solver`.
    """
    if words is None:
        own = grid.words if isinstance(grid, Puzzle) else ()
        words = own or english(options.get("min_length"))
    return Solver(words, **options).solve(grid)


def _numbered(batches: Iterable[Columns], first: int) -> Iterator[Columns]:
    for batch in batches:
        batch.puzzle[:] += first
        yield batch


def _groups(grids: Any, names: list[str]) -> Iterator[Puzzles]:
    """Gather grids into groups, and their names into `names`."""
    if isinstance(grids, np.ndarray) and is_letter_array(grids):
        if grids.ndim != 3:
            raise InputError(
                f"the array is shaped {grids.shape}, not (puzzles, rows, columns); "
                "for one grid use solve, or give [grid]"
            )
        step = max(1, GROUP_CELLS // (grids.shape[1] * grids.shape[2] + 1))
        for first in range(0, len(grids), step):
            stack = grids[first : first + step]
            yield stack_of(stack, [""] * len(stack))
        return
    if isinstance(grids, str) or not isinstance(grids, Iterable):
        raise InputError("several grids are expected; for one grid use solve, or give [grid]")
    drafts: list[Draft] = []
    cells = 0
    for index, grid in enumerate(grids):
        if isinstance(grid, str) and "\n" not in grid:
            raise InputError(
                f"grid {index} is the one string {grid[:40]!r}; "
                "for one grid use solve, or give [grid]"
            )
        try:
            draft = draft_of(grid)._replace(words=())
        except InputError as error:
            raise InputError(f"grid {index}: {error}") from None
        cells += len(draft.cells) + 1
        if drafts and cells > GROUP_CELLS:
            yield Puzzles.of(drafts)
            drafts, cells = [], len(draft.cells)
        drafts.append(draft)
        names.append(draft.name)
    if drafts:
        yield Puzzles.of(drafts)
