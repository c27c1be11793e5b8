"""How each racer's time grows with the list and the grid, and where it overtakes naive."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np

from ...model.puzzles import Puzzle, Puzzles
from ...model.texts import Texts
from .racers import FEWEST_RUNS, EngineRacer, Racer, extended, repeated, some_words

_SIDES = (15, 40, 100)
# A point that would take longer than this for one run is estimated from smaller ones.
_RUN_SECONDS = 0.5
# So are all the points that are left when a racer has used this much time.
_RACER_SECONDS = 8.0
# As in the race, an engine gets many grids in a call, lest the call's fixed cost be taken for the
# search's. It gets as many as fit in this time and these cells.
_CALL_SECONDS, _CALL_CELLS = 0.02, 1 << 15
# The spread of some runs leaves out this share of them at each end, as accidents.
_OUTLYING = 0.2
_COSTS = {"words": ["seconds"], "words_with_setup": ["alone_seconds", "setup_seconds"]}

Point = dict[str, Any]


class _Curves:
    """One racer's points, added from short lists to long and from small grids to large."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self._spent, self._chance = 0.0, np.random.default_rng(1)

    def add(self, racer: Racer, witness: EngineRacer, words: int, grids: Puzzles) -> None:
        cells, start = int(grids.grids.bounds[1]), perf_counter()
        if (seconds := self._estimate(words, cells)) is None:
            times, alone = self._times(racer, witness, grids)
        else:  # An estimate is as unsure as the point before it.
            last = self.points[-1]
            times = alone = [seconds * end / last["seconds"] for end in last["seconds_range"]]
        self._spent += perf_counter() - start
        self.points.append({
            "engine": racer.name, "words": words, "cells": cells, "sampled": seconds is not None,
            "seconds": seconds or statistics.median(times), "seconds_range": _ends(times),
            "alone_seconds": seconds or statistics.median(alone),
            "alone_seconds_range": _ends(alone), "setup_seconds": racer.setup_seconds,
            "setup_seconds_range": _ends(racer.setup_times or [0.0]),
        })  # fmt: skip

    def _times(
        self, racer: Racer, witness: EngineRacer, grids: Puzzles
    ) -> tuple[list[float], list[float]]:
        """The seconds for a grid in each of several runs: among many, and in a call of its own."""
        some = one = grids.part(0, 1)
        if isinstance(racer, EngineRacer):
            affordable = int(_CALL_SECONDS / min(racer.seconds(one), racer.seconds(one)))
            some = grids.part(0, max(1, min(len(grids), affordable)))
        racer.prove(some, witness)

        def run(puzzles: Puzzles) -> float:
            # No grid comes twice, since a function or the processor might remember it.
            shuffled = puzzles.grids._replace(cells=self._chance.permutation(puzzles.grids.cells))
            return racer.seconds(replace(puzzles, grids=shuffled))

        times = [seconds / len(some) for seconds in repeated(lambda: run(some))]
        return times, times if len(some) == 1 else repeated(lambda: run(one))

    def _estimate(self, words: int, cells: int) -> float | None:
        """The seconds to expect, if that is too long to wait for."""
        curve = [point for point in self.points if point["cells"] == cells]
        timed = [(point["words"], point["seconds"]) for point in curve if not point["sampled"]]
        if len(timed) >= 2:
            expected = extended(timed, words)
        elif self.points and (smaller := self.points[-1])["words"] == words:
            expected = smaller["seconds"] * cells / smaller["cells"]
        else:
            return None  # Nothing can be said without two points on the smallest grid.
        # Where the time hardly grows with the list, a line through two points is mostly noise.
        limit = max(_RUN_SECONDS, 2 * timed[-1][1] if timed else 0)
        return expected if expected > limit or self._spent > _RACER_SECONDS else None


class Course:
    """The lists and grids on which each racer is timed.

    If the puzzles have their own words, the whole list is all of those together.
    """

    def __init__(self, witness: EngineRacer, entrants: Sequence[Puzzle]) -> None:
        whole = witness.words or Texts.of(
            list(dict.fromkeys(word for puzzle in entrants for word in puzzle.words))
        )
        self._witness, self._grids = witness, _grids(entrants)
        lists = [some_words(whole, size) for size in _list_sizes(len(whole))]
        self._checkers = [
            (words, witness if words is witness.words else witness.with_words(words))
            for words in lists
        ]

    def points(self, racer: Racer, on_step: Callable[[str], None]) -> list[Point]:
        curves = _Curves()
        for words, checker in self._checkers:
            on_step(f"scaling {racer.name}: {len(words):,} words")
            if racer is self._witness:
                ready: Racer = checker
            else:
                ready = racer if words is racer.words else racer.with_words(words)
            if racer.setup_seconds and ready is not racer:
                for _ in range(FEWEST_RUNS):
                    ready.forget(self._grids[0])  # That is when a function's set-up is measured.
            for grids in self._grids:
                curves.add(ready, checker, len(words), grids)
        return curves.points


def _ends(times: Sequence[float]) -> list[float]:
    """The shortest and the longest, but for outliers. Of the fewest runs, all count."""
    outliers = int(_OUTLYING * (len(times) - 1))
    return [sorted(times)[outliers], sorted(times)[-1 - outliers]]


def _list_sizes(whole: int) -> list[int]:
    """Powers of ten and the whole or, for a short list, five sizes as far as it has them."""
    sizes = [10**power for power in range(1, 8) if 1.5 * 10**power < whole]
    if len(sizes) < 3:
        sizes = [round(size) for size in np.geomspace(10 if whole > 12 else 1, whole, 5)]
    return sorted({*sizes, whole})


def _grids(entrants: Sequence[Puzzle]) -> list[Puzzles]:
    """For each size, square grids of letters drawn at random from the puzzles."""
    cells = np.concatenate([puzzle.grid.ravel() for puzzle in entrants])
    letters = cells[cells != ""] if (cells != "").any() else np.array(["a"])
    chance = np.random.default_rng(0)
    return [
        Puzzles.of(
            [
                Puzzle(f"a random {side}x{side} grid", grid)
                for grid in chance.choice(letters, (_CALL_CELLS // side**2, side, side))
            ]
        )
        for side in _SIDES
    ]


def crossings(points: Sequence[Point]) -> list[dict[str, Any]]:
    """For each engine and grid, the length of list from which it stays ahead of naive."""
    naive = {(p["cells"], p["words"]): p for p in points if p["engine"] == "naive"}
    curves: dict[tuple[str, int], list[tuple[Point, Point]]] = {}
    for point in points:
        if point["engine"] != "naive":
            pair = naive[point["cells"], point["words"]], point
            curves.setdefault((point["engine"], point["cells"]), []).append(pair)
    found = []
    for (engine, cells), pairs in curves.items():
        entry: dict[str, Any] = {"engine": engine, "cells": cells}
        for key, costs in _COSTS.items():
            entry[key] = _crossing(pairs, costs)
            # Soonest with naive at its slowest and the engine at its quickest, and so in reverse.
            entry[f"{key}_range"] = [_crossing(pairs, costs, ends) for ends in ((1, 0), (0, 1))]
        found.append(entry)
    return found


def _cost(point: Point, costs: Sequence[str], end: int | None) -> float:
    """By the medians, or by one end of the spread."""
    return sum(point[cost] if end is None else point[f"{cost}_range"][end] for cost in costs)


def _crossing(
    pairs: Sequence[tuple[Point, Point]],
    costs: Sequence[str],
    ends: tuple[int | None, int | None] = (None, None),
) -> int | None:
    """Between two points a curve is taken to be straight on logarithmic axes, as it is drawn."""
    leads = [
        (point["words"], math.log(_cost(naive, costs, ends[0]) / _cost(point, costs, ends[1])))
        for naive, point in pairs
    ]
    if leads[-1][1] <= 0:
        return None
    for (more, ahead), (fewer, behind) in pairwise(reversed(leads)):
        if behind <= 0:
            return math.ceil(fewer * (more / fewer) ** (behind / (behind - ahead)))
    return leads[0][0]
