"""The `numba` engine: our own automaton, walked along strides with the GIL released."""

from collections.abc import Iterator
from typing import Any

from ...kernels.scan.waves import scan
from ...kernels.scan.workspace import finished, new_workspace
from ...kernels.words.automaton import Automaton, Sorting, build, new_automaton
from ...kernels.words.tails import no_tails, without_tails
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from . import BATCH, Allocate


class Engine:
    def __init__(self, patterns: Patterns) -> None:
        self._patterns, self._tails = patterns, no_tails()
        self._shared: tuple[Automaton, Sorting] | None = None
        if not len(patterns.banks):
            patterns, self._tails = without_tails(patterns)
            automaton, sorting = new_automaton(patterns)
            build(automaton, sorting, patterns, 0, len(patterns.word))
            # The scratch space is needed no more.
            self._shared = automaton, Sorting(*map(_emptied, sorting))

    def scan(self, tile: Tile, allocate: Allocate) -> Iterator[Matches]:
        # With banks the kernel builds as it goes, so each scan needs an automaton of its own.
        automaton, sorting = self._shared or new_automaton(self._patterns)
        work = new_workspace(tile.grids, self._patterns)
        most = min(BATCH, 2 * len(tile.grids.cells) + 1)
        while not finished(work, tile.grids):
            out = allocate(most)
            if size := scan(automaton, sorting, self._patterns, self._tails, tile, work, out):
                yield out.take(slice(size))
            if not size or most < BATCH:  # With none, one cell had more matches than would fit.
                most *= 2


def _emptied(array: Any) -> Any:
    return array[:0].copy()
