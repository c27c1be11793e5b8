"""How each racer's time grows with the list and the grid, and where it overtakes naive."""

import math
import statistics
from collections.abc import Callable, Sequence
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np

from ...model.puzzles import Puzzle, Puzzles
from ...model.texts import Texts
from .racers import EngineRacer, Racer, extended, shifted, some_words

_SIDES = (15, 40, 100)
# A point that would take longer than this for one run is estimated from smaller ones.
_RUN_SECONDS = 0.5
# So are all the points that are left when a racer has used this much time.
_RACER_SECONDS = 8.0
# A point is the median of as many runs as fit in this time, up to this many.
_POINT_SECONDS, _POINT_RUNS = 0.05, 100

Point = dict[str, Any]


class _Curves:
    """One racer's points, added from short lists to long and from small grids to large."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self._spent = 0.0

    def add(self, racer: Racer, witness: EngineRacer, words: int, grid: Puzzles) -> None:
        cells, start = len(grid.grids.cells), perf_counter()
        seconds = self._estimate(words, cells)
        if not (sampled := seconds is not None):
            racer.prove(grid, witness)
            # No grid comes twice, since a function might remember its answer.
            times = [racer.seconds(shifted(grid, 1))]
            while sum(times) < _POINT_SECONDS and len(times) < _POINT_RUNS:
                times.append(racer.seconds(shifted(grid, len(times) + 1)))
            seconds = statistics.median(times)
        self._spent += perf_counter() - start
        self.points.append({
            "engine": racer.name, "words": words, "cells": cells, "seconds": seconds,
            "sampled": sampled, "setup_seconds": racer.setup_seconds,
        })  # fmt: skip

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
                ready.forget(self._grids[0])  # That is when a function's set-up is measured.
            for grid in self._grids:
                curves.add(ready, checker, len(words), grid)
        return curves.points


def _list_sizes(whole: int) -> list[int]:
    """Powers of ten and the whole or, for a short list, five sizes as far as it has them."""
    sizes = [10**power for power in range(1, 8) if 1.5 * 10**power < whole]
    if len(sizes) < 3:
        sizes = [round(size) for size in np.geomspace(10 if whole > 12 else 1, whole, 5)]
    return sorted({*sizes, whole})


def _grids(entrants: Sequence[Puzzle]) -> list[Puzzles]:
    """Square grids of letters drawn at random from the puzzles."""
    cells = np.concatenate([puzzle.grid.ravel() for puzzle in entrants])
    letters = cells[cells != ""] if (cells != "").any() else np.array(["a"])
    chance = np.random.default_rng(0)
    return [
        Puzzles.of([Puzzle(f"a random {side}x{side} grid", chance.choice(letters, (side, side)))])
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
    return [
        {
            "engine": engine,
            "cells": cells,
            "words": _crossing(pairs, ["seconds"]),
            "words_with_setup": _crossing(pairs, ["seconds", "setup_seconds"]),
        }
        for (engine, cells), pairs in curves.items()
    ]


def _crossing(pairs: Sequence[tuple[Point, Point]], costs: Sequence[str]) -> int | None:
    """Between two points a curve is taken to be straight on logarithmic axes, as it is drawn."""
    leads = [
        (point["words"], math.log(sum(naive[c] for c in costs) / sum(point[c] for c in costs)))
        for naive, point in pairs
    ]
    if leads[-1][1] <= 0:
        return None
    for (more, ahead), (fewer, behind) in pairwise(reversed(leads)):
        if behind <= 0:
            return math.ceil(fewer * (more / fewer) ** (behind / (behind - ahead)))
    return leads[0][0]
