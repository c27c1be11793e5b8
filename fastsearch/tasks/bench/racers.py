"""What takes part in a race, and the proof that it finds the right answers."""

import statistics
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from ...model.arrays import I64
from ...model.matches import Matches
from ...model.puzzles import Banks, Puzzles, grid_of
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.search import Search
from ...search.tiles import groups
from ...system.threads import Threads

# A short measurement is repeated as often as fits in this time, within these counts.
_ENOUGH_SECONDS, FEWEST_RUNS, _MOST_RUNS = 0.1, 5, 40


def witness_of(rules: Rules) -> str:
    """The engine that the other racers are compared with: quick, and if possible not our own."""
    return "numba" if rules.bend else "pyahocorasick"


class EnginesDisagree(RuntimeError):
    """A fault in fastsearch itself."""


class Racer(ABC):
    """A way to solve puzzles, set up for one list or, with None, for the puzzles' own words."""

    name: str
    words: Texts | None
    setup_times: list[float]

    @property
    def setup_seconds(self) -> float:
        return statistics.median_low(self.setup_times or [0.0])

    @abstractmethod
    def with_words(self, words: Texts) -> "Racer":
        """The same, set up for another list."""

    @abstractmethod
    def seconds(self, puzzles: Puzzles) -> float:
        """The time of one run."""

    def forget(self, puzzles: Puzzles) -> None:  # noqa: B027
        """Lose what earlier runs have taught it of these puzzles. Engines keep nothing."""

    @abstractmethod
    def prove(self, puzzles: Puzzles, witness: "EngineRacer") -> int:
        """How much it finds. Raises unless the witness finds the same."""


class EngineRacer(Racer):
    def __init__(self, name: str, words: Texts | None, rules: Rules, threads: int) -> None:
        self.name, self.words, self._rules, self._threads = name, words, rules, threads
        # A first use imports modules, so it is not timed.
        trial = Search(Banks.shared(Texts.of(["a"])), rules, self.name)
        list(trial.batches(Puzzles.of_grid(grid_of(["a"]))))
        self._shared: Search | None = None
        self.setup_times = [] if words is None else repeated(lambda: self._set_up(words))

    def _set_up(self, words: Texts) -> float:
        self._shared = None  # Freeing the last one is no part of the time.
        start = perf_counter()
        self._shared = Search(Banks.shared(words), self._rules, self.name)
        self._shared.prepare()
        return perf_counter() - start

    def with_words(self, words: Texts) -> "EngineRacer":
        return EngineRacer(self.name, words, self._rules, self._threads)

    def search(self, group: Puzzles) -> Search:
        return self._shared or Search(group.banks, self._rules, self.name)

    def batches(self, group: Puzzles) -> Iterator[Matches]:
        yield from self.search(group).batches(group)

    def seconds(self, puzzles: Puzzles) -> float:
        parts = list(groups(puzzles))
        with Threads(min(self._threads, len(parts))) as threads:
            start = perf_counter()
            for _ in threads.chain(map(self.batches, parts)):
                pass
            return perf_counter() - start

    def prove(self, puzzles: Puzzles, witness: "EngineRacer") -> int:
        count = 0
        for group in groups(puzzles):
            ours = Matches.join(self.batches(group))
            theirs = ours if witness is self else Matches.join(witness.batches(group))
            if not all(
                map(np.array_equal, (*ours.arrays, _paths(ours)), (*theirs.arrays, _paths(theirs)))
            ):
                first = min(_rows(ours) ^ _rows(theirs), default=(0,))[0]
                raise EnginesDisagree(
                    f"{self.name} and {witness.name} DISAGREE on {group.names[first]}, so nothing "
                    "was timed; this is a fault in fastsearch, so please report it with that puzzle"
                )
            count += len(ours)
        return count


def _paths(matches: Matches) -> Any:
    return () if matches.path is None else matches.path


def _rows(matches: Matches) -> set[tuple[int, ...]]:
    return set(zip(*(field.tolist() for field in matches.arrays[:6]), strict=True))


def repeated(run: Callable[[], float]) -> list[float]:
    """The times that several runs give."""
    times: list[float] = []
    while len(times) < FEWEST_RUNS or (len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS):
        times.append(run())
    return times


def spread(total: int, count: int) -> I64:
    """`count` places in order, spread evenly from the first on. A larger count keeps them all."""
    golden_ratio = (1 + 5**0.5) / 2
    return np.sort(np.argpartition(np.arange(total) * golden_ratio % 1, count - 1)[:count])


def some_words(words: Texts, count: int) -> Texts:
    """Spread from the end, since a list often starts with "a", which is far from typical."""
    total = len(words)
    return words if count >= total else words.take(total - 1 - spread(total, count)[::-1])


def shifted(puzzles: Puzzles, cells: int) -> Puzzles:
    """The first puzzle with its cells moved along: as much work, but another answer."""
    return Puzzles.of([replace(puzzles[0], grid=np.roll(puzzles[0].grid, cells))])


def extended(timed: Sequence[tuple[int, float]], words: int) -> float:
    """The seconds to expect of a longer list, on a line through the last two (words, seconds)."""
    (fewer, before), (more, last) = [(0, 0.0), *timed][-2:]
    return last + max(0, last - before) * (words - more) / (more - fewer)
