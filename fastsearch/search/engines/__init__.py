"""Three ways to find the same matches."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Protocol

from ...model.errors import one_of
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile

# Each engine is the class `Engine` of one module here.
_MODULES = {"numba": "compiled", "pyahocorasick": "library", "naive": "naive"}
ENGINES = ("auto", *_MODULES)
DEFAULT_ENGINE = "numba"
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


def engine_named(option: str) -> str:
    """The engine that the option stands for."""
    return DEFAULT_ENGINE if one_of("engine", option, ENGINES) == "auto" else option
