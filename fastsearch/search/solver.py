"""The Python face of the solver: grids in memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..kernels.scan.tally import add_matches
from ..model.arrays import I64
from ..model.grids import puzzle_of
from ..model.lists import word_list
from ..model.matches import Matches
from ..model.puzzles import Banks, Puzzle, Puzzles
from ..model.rules import Rules
from ..model.texts import FixedList, Numbered, Texts
from ..system.threads import Threads, thread_count
from ..words.builtin import english
from . import tiles
from .engines import Allocate, engine_named
from .findings import cover
from .groups import groups_of
from .search import Search
from .short import solve_short
from .solution import Picked, Solution

if TYPE_CHECKING:
    from .census import Census

_DEFAULT_RULES = Rules()
# With more matches than this, the cells that they cover are marked at once, by a kernel.
_FEW_MATCHES = 2000


class Solver:
    """A word list prepared once, for any number of grids. Safe to share between threads."""

    def __init__(
        self,
        words: Iterable[str],
        *,
        directions: str | Iterable[str] = "all",
        min_length: int | None = 1,
        max_length: int | None = None,
        palindromes: str = "once",
        exact: bool = False,
        ignore_accents: bool = False,
        longest: bool = False,
        wrap: bool = False,
        bend: bool = False,
        qu: bool = False,
        engine: str = "auto",
        threads: int | None = None,
    ) -> None:
        rules = Rules.of(
            directions=directions,
            min_length=min_length,
            max_length=max_length,
            palindromes=palindromes,
            exact=exact,
            ignore_accents=ignore_accents,
            longest=longest,
            wrap=wrap,
            bend=bend,
            qu=qu,
        )
        self._threads = thread_count(threads)
        self._words = FixedList(word_list(words))
        self._search = Search(
            Banks.shared(Texts.of(self._words)), rules, engine_named(engine, rules)
        )
        self._may_go_short = engine == "auto"  # An engine that was asked for by name is used.

    @property
    def words(self) -> Sequence[str]:
        """Exactly the entries given, in order, as a list that cannot be changed."""
        return self._words

    def solve(self, grid: Any) -> Solution:
        """Solve one grid: rows as strings or lists, a string, a letter array or a Puzzle."""
        search, puzzle = self._search, puzzle_of(grid)
        if (
            self._may_go_short
            and (short := solve_short(puzzle, self._words, search.rules)) is not None
        ):
            return short
        group = Puzzles.of_grid(puzzle.grid)
        group.wraps = [puzzle._wraps]
        is_small = puzzle.grid.size <= tiles.TILE_CELLS
        is_alone = is_small or search.rules.longest
        matches = Matches.join(search.occurrences(group) if is_alone else self._batches([group]))
        found = Picked(search.words, matches.word_index)
        missing = Picked(search.words, matches.word_index, search.dictionary.sought)
        if search.rules.longest and len(matches):
            matches = Matches.join(search.reported([matches], group))
        whole = None
        if len(matches) > _FEW_MATCHES:
            cover(matches, group.grids, covered := np.zeros(puzzle.grid.size, np.uint8))
            whole = len(matches), covered.view(bool).reshape(puzzle.grid.shape)
        return Solution(puzzle, self._spelled(matches), found, missing, whole)

    def solve_many(self, grids: Iterable[Any]) -> Matches:
        """Every match in an iterable of grids, or in an array shaped (puzzles, rows, columns)."""
        names: list[str] = []

        def named(groups: Iterable[Puzzles]) -> Iterator[Puzzles]:
            for group in groups:
                names.extend(group.names)
                yield group

        rules = self._search.rules
        if isinstance(grids, np.ndarray) and not (rules.wrap or rules.bend):
            # Room that is never written to costs nothing, and growing would mean copying.
            store = _Store(min(2 * grids.size, 1 << 24))
            matches = store.filled(self._batches(named(groups_of(grids)), store.allocate))
        else:
            matches = Matches.join(self._batches(named(groups_of(grids))))
        labels = [name or str(index) for index, name in enumerate(names)] if any(names) else None
        matches.names = labels
        return self._spelled(matches)

    def count(self, grids: Iterable[Any]) -> I64:
        """How many matches each entry of `words` has in all the grids. None are stored."""
        counts, dictionary = np.zeros(len(self._words), np.int64), self._search.dictionary
        if not self._search.rules.bend:
            for batch in self._batches(groups_of(grids)):
                add_matches(batch.word_index, counts)
            return counts[dictionary.first]
        census = self._census
        [listed], by_place = census.lists(), np.zeros(census.size, np.int64)
        with Threads(self._threads) as threads:
            each = (map(census.count, [group]) for group in _numbered_groups(groups_of(grids)))
            for found in threads.chain(each):
                by_place[found.found] += found.word_matches
        counts[listed.entries] = by_place[listed.places]
        return (counts if dictionary.spelled is None else counts[dictionary.spelled])[
            dictionary.first
        ]

    @cached_property
    def _census(self) -> "Census":
        from .census import Census

        return Census({"": self._search.banks.words}, self._search.rules, self._search.engine_name)

    def _spelled(self, matches: Matches) -> Matches:
        """Pointing at the entries of `words` that spell them."""
        if (spelled := self._search.dictionary.spelled) is not None:
            matches.word_index = spelled.take(matches.word_index)
        if self._search.rules.bend and matches.path is None:  # There are none.
            matches.path = np.empty(0, "S1")
        matches.words = self._words
        return matches

    def _batches(
        self, groups: Iterable[Puzzles], allocate: Allocate = Matches.empty
    ) -> Iterator[Matches]:
        """`allocate` is used only if the batches are made one after another."""
        groups = _numbered_groups(groups) if self._search.rules.bend else iter(groups)
        head = list(islice(groups, 2))
        is_small = sum(len(group.grids.cells) for group in head) < tiles.TILE_CELLS
        with Threads(1 if is_small else self._threads) as threads:
            allocate = allocate if threads.count == 1 else Matches.empty
            yield from threads.chain(self._bands(chain(head, groups), allocate))

    def _bands(self, groups: Iterable[Puzzles], allocate: Allocate) -> Iterator[Iterator[Matches]]:
        first = 0
        for group in groups:
            yield from (_numbered(band, first) for band in self._search.bands(group, allocate))
            first += len(group)

    def __repr__(self) -> str:
        return f"<Solver of {len(self._words):,} words>"


def solve(grid: Any, words: Iterable[str] | None = None, **options: Any) -> Solution:
    """Solve one grid for these words, else for its own, else for the built-in list.

    Takes the options of `Solver`.
    """
    if words is None and isinstance(grid, Puzzle) and len(grid.words):
        words = grid.words
    if words is None:
        engine, threads = options.pop("engine", "auto"), options.pop("threads", None)
        rules = Rules.of(**options)
        solver = _english_solver(rules, engine_named(engine, rules), thread_count(threads))
        return solver.solve(grid)
    if type(words) is list and "engine" not in options and "threads" not in options:
        rules = Rules.of(**options) if options else _DEFAULT_RULES
        if (short := solve_short(grid, words, rules)) is not None:
            return short
    return Solver(words, **options).solve(grid)


@lru_cache(maxsize=2)
def _english_solver(rules: Rules, engine: str, threads: int) -> Solver:
    words = english(rules.min_length)
    solver = Solver(words, threads=threads)
    solver._search = Search(Banks.shared(words), rules, engine)
    return solver


class _Store:
    """Batches laid end to end as they come. One that was written to its room needs no copying."""

    def __init__(self, guess: int) -> None:
        self._whole, self._size = Matches.empty(guess), 0

    def allocate(self, size: int) -> Matches:
        stop = self._size + size
        if stop > len(self._whole):
            filled, self._whole = self._whole.take(slice(self._size)), Matches.empty(2 * stop)
            _copy(filled, self._whole.take(slice(self._size)))
        return self._whole.take(slice(self._size, stop))

    def filled(self, batches: Iterable[Matches]) -> Matches:
        for batch in batches:
            _copy(batch, self.allocate(len(batch)))
            self._size += len(batch)
        is_mostly_spare = 4 * self._size < len(self._whole)
        return self._whole.take(np.arange(self._size) if is_mostly_spare else slice(self._size))


def _copy(source: Matches, target: Matches) -> None:
    for values, array in zip(source.arrays, target.arrays, strict=True):
        array[:] = values  # numpy sees if they are the same memory.


def _numbered_groups(groups: Iterable[Puzzles]) -> Iterator[Puzzles]:
    """With names, so that an error can say which grid it is about."""
    first = 0
    for group in groups:
        yield (
            group
            if any(group.names)
            else replace(group, names=Numbered("grid ", range(first, first + len(group))))
        )
        first += len(group)


def _numbered(batches: Iterable[Matches], first: int) -> Iterator[Matches]:
    for batch in batches:
        batch.puzzle_index += first
        yield batch
