"""Three ways to find the same matches, and the one place where the choice between them is made."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Protocol

from ... import kernels
from ...model.errors import one_of
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile

# Each engine is the class `Engine` of one module here.
_MODULES = {"numba": "compiled", "pyahocorasick": "library", "naive": "naive"}
ENGINES = ("auto", *_MODULES)
# Up to this many cells, or letters of words, a job is done before the kernels would have loaded.
SMALL_CELLS = 50_000
SMALL_LETTERS = 700_000
# About the most matches that an engine hands over at a time.
BATCH = 1 << 16

# Gives an engine an empty batch of a size to fill in.
Allocate = Callable[[int], Matches]


class Engine(Protocol):
    """Made from patterns, and then safe to share between threads."""

    def scan(self, tile: Tile, allocate: Allocate) -> Iterator[Matches]:
        """The matches in order, a batch at a time."""


def new_engine(name: str, patterns: Patterns) -> Engine:
    return import_module(f".{_MODULES[name]}", __name__).Engine(patterns)


class EngineChoice:
    """The engine of one job.

    `auto` is `numba` once the kernels are loaded, and `pyahocorasick` until then. It asks for the
    kernels when the job proves large, and never waits for them to be compiled.
    """

    def __init__(self, asked: str = "auto") -> None:
        self.asked, self._cells = one_of("engine", asked, ENGINES), 0

    @property
    def name(self) -> str:
        if self.asked != "auto":
            return self.asked
        return "numba" if kernels.are_loaded() else "pyahocorasick"

    def foresee(self, cells: int = 0, letters: int = 0) -> None:
        """Learn that the job is at least this large."""
        if kernels.are_loaded():
            return
        if self.asked == "numba":
            kernels.load()
        elif self.asked == "auto" and (cells > SMALL_CELLS or letters > SMALL_LETTERS):
            kernels.request()

    def count(self, cells: int, letters: int) -> None:
        """Add a scan that is about to start."""
        self._cells += cells
        self.foresee(self._cells, letters)
