"""Three ways to find the same matches, and the choice between them."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol

from .. import kernels
from ..model.errors import one_of
from ..model.patterns import Columns, Patterns, Piece, Room

_MODULES = {"numba": "compiled", "pyahocorasick": "library", "naive": "naive"}
ENGINES = ("auto", *_MODULES)
# Up to this many cells, or letters of words, a job is done before the kernels would have loaded.
SMALL_CELLS = 50_000
SMALL_LETTERS = 2_000_000
# About the most matches that an engine hands over at a time.
BATCH = 1 << 16


class Engine(Protocol):
    """Made from patterns, and then safe to share between threads."""

    def scan(self, piece: Piece, room: Room) -> Iterator[Columns]:
        """The matches in order, a batch at a time."""


def new_engine(name: str, patterns: Patterns) -> Engine:
    return import_module(f".{_MODULES[name]}", __name__).Engine(patterns)


class Choice:
    """The engine of one job. `auto` moves to the compiled one for good once the job is large."""

    def __init__(self, name: str = "auto") -> None:
        self._auto = one_of("engine", name, ENGINES) == "auto"
        self._cells = 0
        self.name = "pyahocorasick" if self._auto else name

    def foresee(self, cells: int, letters: int = 0) -> bool:
        """Learn that the job is at least this large. Returns `compiled`."""
        if self._auto and (cells > SMALL_CELLS or letters > SMALL_LETTERS):
            self.name = "numba"
        return self.compiled

    def count(self, cells: int, letters: int) -> None:
        """Add a scan that is about to start."""
        self._cells += cells
        self.foresee(self._cells, letters)

    @property
    def may_compile(self) -> bool:
        return self._auto or self.compiled

    @property
    def compiled(self) -> bool:
        """Whether the kernels are in use, and so may as well read and write too."""
        if self.name == "numba":
            kernels.load()
        return self.name == "numba"
