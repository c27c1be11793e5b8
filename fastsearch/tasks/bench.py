"""Races the engines on the same puzzles, after proving that their answers are equal."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Any

import numpy as np

from .. import kernels
from ..batch.calls import Call
from ..batch.job import Job
from ..batch.report import Report
from ..batch.run import Run
from ..data import english
from ..engines import Choice
from ..inputs import Path
from ..model.errors import InputError
from ..model.lists import optional_list
from ..model.patterns import Columns
from ..model.puzzles import Draft, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..solver.pieces import groups
from ..solver.search import Search
from ..system.threads import Task, in_parallel, in_turn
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


class _Collect(Job):
    choice = Choice("pyahocorasick")

    def work(self, group: Puzzles, report: Report) -> Task:
        yield group


class _Racer:
    """One engine, set up for the words."""

    def __init__(self, name: str, words: Texts | None, rules: Rules, threads: int) -> None:
        self.name, self._rules, self._choice, self._threads = name, rules, Choice(name), threads
        start = perf_counter()
        if self._choice.compiled:
            kernels.load()
        self._shared = None if words is None else Search(words, rules, self._choice)
        if self._shared:
            self._shared.engine()
        self.setup_seconds = perf_counter() - start

    def batches(self, puzzles: Puzzles) -> Iterator[Columns]:
        tasks = map(self._scan, groups(puzzles))
        return in_turn(tasks) if self._threads == 1 else in_parallel(tasks, self._threads)

    def seconds(self, puzzles: Puzzles, matches: int | None = None) -> float:
        start = perf_counter()
        found = sum(batch.size for batch in self.batches(puzzles))
        if matches not in (None, found):
            raise EnginesDisagree(f"{self.name} found {matches:,} matches, and then {found:,}")
        return perf_counter() - start

    def _scan(self, group: Puzzles) -> Task:
        yield from (self._shared or Search.own(group, self._rules, self._choice)).batches(group)


def bench(
    paths: Path | Iterable[Path] = (), words: Iterable[str] | None = None, **options: Any
) -> dict[str, Any]:
    """Race the engines on these puzzles, or on generated ones. Gives what `--json` writes.

    Takes the options of `solve_files`, but `threads` defaults to 1.
    """
    call = Call.of(paths, **{"threads": 1, **options})
    shared = optional_list(words)
    return race(call.run(), shared, call.rules, lambda step: None)


def race(
    run: Run, words: Texts | None, rules: Rules, on_step: Callable[[str], None]
) -> dict[str, Any]:
    on_step("reading" if run.source.paths else "generating puzzles")
    drafts, total = _entrants(run)
    if words is None and not (run.source.paths and all(draft.words for draft in drafts)):
        words = english(rules.min_length)
    count = len(words) if words else max(len(draft.words) for draft in drafts)
    side = max(15, int((_MOST_WORK / count) ** 0.5))
    cropped = any(len(draft.cells) > side * side for draft in drafts)
    drafts = [_cropped(draft, side) for draft in drafts]
    racers = [_Racer(name, words, rules, run.source.threads) for name in _ENGINES]
    samples, matches = [], []
    for racer in racers:
        on_step(f"proving that {racer.name} agrees")
        samples.append(_sample(racer, drafts))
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
        "threads": run.source.threads,
        "repeats": _REPEATS,
        "cropped_to": side if cropped else None,
        "engines": engines,
    }


def _entrants(run: Run) -> tuple[list[Draft], int]:
    """The puzzles that race, and how many there are in all."""
    if not run.source.paths:
        return list(
            composed(new_composer(15, None, None, Rules(), None), _GENERATED, 0)
        ), _GENERATED
    drafts: list[Draft] = []
    cells = 0
    for group in run.results(_Collect()):
        if cells < _MOST_CELLS:
            drafts += map(group.draft, range(len(group)))
            cells += len(group.grids.cells) + len(group)
    if not drafts:
        raise InputError("no puzzle could be read, so there is nothing to race on")
    return drafts, run.total.puzzles


def _cropped(draft: Draft, side: int) -> Draft:
    if len(draft.cells) <= side * side:
        return draft
    starts = range(0, len(draft.cells), draft.cols)[:side]
    rows = [draft.cells[start : start + min(side, draft.cols)] for start in starts]
    return Draft.of(rows, draft.name)._replace(words=draft.words)


def _sample(racer: _Racer, drafts: list[Draft]) -> Puzzles:
    """As many puzzles as the engine solves in a pass, spread evenly through them all."""
    count = 1
    while True:
        sample = Puzzles.of([drafts[n * len(drafts) // count] for n in range(count)])
        if count == len(drafts):
            return sample
        affordable = int(count * _PASS_SECONDS / racer.seconds(sample))
        if affordable < 2 * count and affordable < len(drafts):
            return sample
        count = min(len(drafts), affordable, 16 * count)


def _agreed(racer: _Racer, witness: _Racer, puzzles: Puzzles) -> int:
    """The number of matches, once two engines are seen to find the very same ones."""
    count = 0
    for group in groups(puzzles):
        ours, theirs = (Columns.join(each.batches(group)) for each in (racer, witness))
        if not all(map(np.array_equal, ours.arrays, theirs.arrays)):
            rows = [
                set(zip(*(field.tolist() for field in each), strict=True))
                for each in (ours, theirs)
            ]
            name = group.names[min(rows[0] ^ rows[1], default=(0,))[0]] or "a generated puzzle"
            raise EnginesDisagree(
                f"{racer.name} and {witness.name} DISAGREE on {name}, so nothing was timed; "
                "this is a fault in fastsearch, so please report it with that puzzle"
            )
        count += ours.size
    return count
