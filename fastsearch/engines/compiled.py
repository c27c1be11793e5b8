"""The `numba` engine: our own automaton, walked along strides with the GIL released."""

from collections.abc import Iterator

from .. import kernels
from ..kernels.automaton import build, new_automaton
from ..kernels.scan import finished, new_workspace, scan
from ..model.patterns import Columns, Patterns, Piece, Room
from . import BATCH


class Engine:
    def __init__(self, patterns: Patterns) -> None:
        kernels.load()
        self._patterns = patterns
        self._shared = None
        if not len(patterns.banks):
            self._shared = new_automaton(patterns)
            build(*self._shared, patterns, 0, len(patterns.word))

    def scan(self, piece: Piece, room: Room) -> Iterator[Columns]:
        # With banks the kernel builds as it goes, so each scan needs an automaton of its own.
        automaton, sorting = self._shared or new_automaton(self._patterns)
        work, most = new_workspace(piece.grids), min(BATCH, 2 * len(piece.grids.cells) + 1)
        while not finished(work, piece.grids):
            out = room(most)
            size = scan(automaton, sorting, self._patterns, piece, work, out)
            if size:
                yield out.take(slice(size))
            if not size or most < BATCH:  # With none, one cell had more matches than would fit.
                most *= 2
