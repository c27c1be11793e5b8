"""What can be wrong with input, and the limits on its size."""

from collections.abc import Iterable
from importlib import import_module
from operator import index
from typing import Any, SupportsIndex

MAX_CELLS = 100_000_000
MAX_WORDS = 5_000_000
MAX_LETTERS = 1_000
MAX_BYTES = 1 << 30
MAX_LINES = 2 * MAX_WORDS
# A search for words that bend has this many steps in hand. It gets more with each cell that it
# starts from, but never has more in hand than at first.
MAX_STEPS, STEPS_PER_CELL = 30_000_000, 10_000


class InputError(ValueError):
    """Input that cannot be used. Prints as `PATH:LINE: cause`, less what is not known.

    In a file of several puzzles, `puzzle` is the name that the bad one would have had. A bad
    record also has its `id`, and its `kept` fields as a table of one row.
    """

    id = ""
    kept: Any = None

    def __init__(
        self,
        cause: str,
        path: str | None = None,
        line: int | None = None,
        puzzle: str | None = None,
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line, self.puzzle = cause, path, line, puzzle

    def __str__(self) -> str:
        if self.path is None:
            return f"line {self.line}: {self.cause}" if self.line else self.cause
        return (
            f"{self.path}:{self.line}: {self.cause}" if self.line else f"{self.path}: {self.cause}"
        )

    def name_and_cause(self) -> tuple[str, str]:
        """For a report's row: the puzzle, and the error less what that name tells."""
        name = self.puzzle or self.path or ""
        if not name.startswith(self.path or ""):  # It may lie in the puzzle's word list.
            return name, str(self)
        return name, f"line {self.line}: {self.cause}" if self.line else self.cause

    def at(self, path: str, line: int | None = None) -> "InputError":
        """The same error, with whichever parts of its place it lacked."""
        kind = Unread if isinstance(self, Unread) else InputError
        return kind(self.cause, self.path or path, self.line or line, self.puzzle)


class Unread(InputError):
    """A document or a picture in which no grid is found, or whose extra is missing."""


class NotWalked(InputError):
    """One puzzle, whose name is the `path`, cannot be searched for words that bend."""


def too_many_paths(name: str) -> InputError:
    return NotWalked(
        f"this grid has too many paths to walk, over the limit of {MAX_STEPS:,} steps; "
        "give --max-length or fewer --directions, or leave out long words of few different letters",
        name or None,
    )


class MissingExtra(ImportError):
    """An optional library is needed and not installed."""


class BuildError(RuntimeError):
    """The kernels are not built from the present source, or cannot be."""


def require(module: str, extra: str, package: str = "") -> Any:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        package = package or module.partition(".")[0]
        raise MissingExtra(
            f"this needs {package}, from the extra fastsearch[{extra}]. Install it with: "
            f'pip install ".[{extra}]" in a clone of fastsearch, or: pip install {package}'
        ) from error


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"the grid is over the limit of {MAX_CELLS:,} cells; cut it into parts")


def check_words(count: int) -> None:
    if count > MAX_WORDS:
        raise InputError(f"the list is over the limit of {MAX_WORDS:,} words; cut it into parts")


class TooLong(InputError):
    """A word is over the limit."""


def too_long(word: str) -> InputError:
    return TooLong(
        f"the word {word[:20]!r}... is over the limit of {MAX_LETTERS:,} letters; "
        "put one word on each line"
    )


def whole_number(name: str, value: object, least: int) -> int:
    """An option's value, checked."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex) or index(value) < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}")
    return index(value)


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    """An option's value, checked."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 word`, `2,000 words`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
