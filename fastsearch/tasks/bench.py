"""Races the engines on the same puzzles, after proving that their answers are equal."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from ..inputs import Path
from ..model.errors import InputError
from ..model.lists import optional_list
from ..model.log import Log
from ..model.matches import Matches
from ..model.puzzles import Banks, Puzzle, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..run.calls import new_run
from ..run.run import Run
from ..run.task import Task
from ..search.engines import EngineChoice
from ..search.search import Search
from ..search.tiles import groups
from ..system.threads import Threads
from ..words.builtin import english
from .generate import composed, new_composer

_ENGINES = ("naive", "pyahocorasick", "numba")
_REPEATS = 5
_GENERATED = 1000
# One timed pass of an engine should take about this long at most. If not, it gets a sample.
_PASS_SECONDS = 0.8
# The most cells that are held in memory for the race.
_MOST_CELLS = 5_000_000
# Cells times words that `naive` gets through in a few seconds. Larger grids are cropped.
_MOST_WORK = 400_000_000


class EnginesDisagree(RuntimeError):
    """A fault in fastsearch itself."""


class _Collect(Task[Puzzles]):
    choice = EngineChoice("pyahocorasick")

    def work(self, group: Puzzles, log: Log) -> Iterator[Puzzles]:
        yield group


class _Racer:
    """One engine, set up for the words."""

    def __init__(self, name: str, words: Texts | None, rules: Rules, threads: int) -> None:
        self.name, self._rules, self._choice, self._threads = (
            name,
            rules,
            EngineChoice(name),
            threads,
        )
        start = perf_counter()
        self._choice.foresee()
        self._shared = None if words is None else Search(Banks.shared(words), rules, self._choice)
        if self._shared:
            self._shared.engine()
        self.setup_seconds = perf_counter() - start

    def batches(self, puzzles: Puzzles) -> Iterator[Matches]:
        with Threads(self._threads) as threads:
            yield from threads.chain(map(self._scan, groups(puzzles)))

    def seconds(self, puzzles: Puzzles, matches: int | None = None) -> float:
        start = perf_counter()
        found = sum(len(batch) for batch in self.batches(puzzles))
        if matches not in (None, found):
            raise EnginesDisagree(f"{self.name} found {matches:,} matches, and then {found:,}")
        return perf_counter() - start

    def _scan(self, group: Puzzles) -> Iterator[Matches]:
        yield from (self._shared or Search(group.banks, self._rules, self._choice)).batches(group)


def bench(
    paths: Path | Iterable[Path] = (), words: Iterable[str] | None = None, **options: Any
) -> dict[str, Any]:
    """Race the engines on these puzzles, or on generated ones. Gives what `--json` writes.

    Takes the options of `solve_files`, but `threads` defaults to 1.
    """
    run, rules, _ = new_run(paths, **{"threads": 1, **options})
    return race(run, optional_list(words), rules, lambda step: None)


def race(
    run: Run, words: Texts | None, rules: Rules, on_step: Callable[[str], None]
) -> dict[str, Any]:
    on_step("reading" if run.paths else "generating puzzles")
    entrants, total = _entrants(run)
    if words is None and not (run.paths and all(puzzle.words for puzzle in entrants)):
        words = english(rules.min_length)
    count = len(words) if words else max(len(puzzle.words) for puzzle in entrants)
    side = max(15, int((_MOST_WORK / count) ** 0.5))
    cropped = any(puzzle.grid.size > side * side for puzzle in entrants)
    entrants = [_cropped(puzzle, side) for puzzle in entrants]
    racers = [_Racer(name, words, rules, run.threads) for name in _ENGINES]
    samples, matches = [], []
    for racer in racers:
        on_step(f"proving that {racer.name} agrees")
        samples.append(_sample(racer, entrants))
        matches.append(_agreed(racer, racers[1 if racer is racers[2] else 2], samples[-1]))
    engines: dict[str, dict[str, Any]] = {}
    for racer, sample, found in zip(racers, samples, matches, strict=True):
        on_step(f"timing {racer.name}")
        times = [racer.seconds(sample, found) for _ in range(_REPEATS)]
        engines[racer.name] = {
            "puzzles": len(sample),
            "sampled": cropped or len(sample) < total,
            "matches": found,
            "setup_seconds": racer.setup_seconds,
            "seconds": statistics.median(times),
            "min_seconds": min(times),
            "max_seconds": max(times),
        }
    each = {name: engine["seconds"] / engine["puzzles"] for name, engine in engines.items()}
    for name, engine in engines.items():
        engine["speedup"] = each["naive"] / each[name]
    return {
        "puzzles": total,
        "words": count,
        "threads": run.threads,
        "repeats": _REPEATS,
        "cropped_to": side if cropped else None,
        "engines": engines,
    }


def _entrants(run: Run) -> tuple[list[Puzzle], int]:
    """The puzzles that race, and how many there are in all."""
    if not run.paths:
        return list(
            composed(new_composer(15, None, None, Rules(), None), _GENERATED, 0)
        ), _GENERATED
    entrants: list[Puzzle] = []
    cells = 0
    for group in run.output(_Collect()):
        if cells < _MOST_CELLS:
            entrants += group
            cells += len(group.grids.cells) + len(group)
    if not entrants:
        raise InputError("no puzzle could be read, so there is nothing to race on")
    return entrants, run.total.puzzles


def _cropped(puzzle: Puzzle, side: int) -> Puzzle:
    is_large = puzzle.grid.size > side * side
    return replace(puzzle, grid=puzzle.grid[:side, :side]) if is_large else puzzle


def _sample(racer: _Racer, entrants: list[Puzzle]) -> Puzzles:
    """As many puzzles as the engine solves in a pass, spread evenly through them all."""
    count = 1
    while True:
        sample = Puzzles.of([entrants[n * len(entrants) // count] for n in range(count)])
        if count == len(entrants):
            return sample
        affordable = int(count * _PASS_SECONDS / racer.seconds(sample))
        if affordable < 2 * count and affordable < len(entrants):
            return sample
        count = min(len(entrants), affordable, 16 * count)


def _agreed(racer: _Racer, witness: _Racer, puzzles: Puzzles) -> int:
    """The number of matches, once two engines are seen to find the very same ones."""
    count = 0
    for group in groups(puzzles):
        ours, theirs = (Matches.join(each.batches(group)) for each in (racer, witness))
        if not all(map(np.array_equal, ours.arrays, theirs.arrays)):
            rows = [
                set(zip(*(field.tolist() for field in each.arrays[:6]), strict=True))
                for each in (ours, theirs)
            ]
            name = group.names[min(rows[0] ^ rows[1], default=(0,))[0]] or "a generated puzzle"
            raise EnginesDisagree(
                f"{racer.name} and {witness.name} DISAGREE on {name}, so nothing was timed; "
                "this is a fault in fastsearch, so please report it with that puzzle"
            )
        count += len(ours)
    return count
