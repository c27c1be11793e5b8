"""Three ways to find the same matches."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from ...model.errors import InputError, one_of
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from ...model.rules import Rules

if TYPE_CHECKING:
    from ...kernels.scan.tally import Holders, ListTally, Tally
    from ...model.puzzles import Puzzles
    from ...words.dictionary import Dictionary

# Each engine is the class `Engine` of one module here.
_MODULES = {"numba": "compiled", "pyahocorasick": "library", "naive": "naive"}
# And for words that bend, the class `Walker` of another.
_WALKERS = {"numba": "bent", "naive": "naive_bent"}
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


class Walker(Protocol):
    """An engine for words that bend. It raises NotWalked."""

    def walk(self, group: "Puzzles") -> Iterator[Matches]:
        """The matches in order, a batch at a time."""

    def count(
        self, group: "Puzzles", tally: "Tally", holders: "Holders", lists: "ListTally"
    ) -> Iterator[Matches]:
        """Add to the tallies what can be counted without paths, and give the other matches."""


def new_walker(name: str, dictionary: "Dictionary") -> Walker:
    return import_module(f".{_WALKERS[name]}", __name__).Walker(dictionary)


def engine_named(option: str, rules: Rules) -> str:
    """The engine that the option stands for."""
    if rules.bend and option == "pyahocorasick":
        raise InputError("pyahocorasick finds only straight words; with --bend use numba or naive")
    return DEFAULT_ENGINE if one_of("engine", option, ENGINES) == "auto" else option
