"""A batch word-search solver with a compiled core.

The public API is the names in `__all__` and the programs in `fastsearch.classic`. Every other
module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model.directions import Direction
    from .model.errors import InputError
    from .model.matches import Match, Matches
    from .model.puzzles import Puzzle
    from .read.load import load_puzzle, load_puzzles, load_words
    from .search.solution import Solution
    from .search.solver import Solver, solve
    from .tasks.batch import solve_files, summarize
    from .tasks.bench import bench
    from .tasks.check import check
    from .tasks.generate import generate
    from .tasks.sweep import sweep
    from .words.builtin import english_words

__version__ = "0.4.0"

# Names load on first use, so that the command can set itself up before numpy is imported.
_HOMES = {
    "Direction": "model.directions",
    "InputError": "model.errors",
    "Match": "model.matches",
    "Matches": "model.matches",
    "Puzzle": "model.puzzles",
    "Solution": "search.solution",
    "Solver": "search.solver",
    "bench": "tasks.bench",
    "check": "tasks.check",
    "english_words": "words.builtin",
    "generate": "tasks.generate",
    "load_puzzle": "read.load",
    "load_puzzles": "read.load",
    "load_words": "read.load",
    "solve": "search.solver",
    "solve_files": "tasks.batch",
    "summarize": "tasks.batch",
    "sweep": "tasks.sweep",
}
__all__ = [
    "Direction", "InputError", "Match", "Matches", "Puzzle", "Solution", "Solver", "bench", "check",
    "english_words", "generate", "load_puzzle", "load_puzzles", "load_words", "solve",
    "solve_files", "summarize", "sweep",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
