"""The options that decide what counts as a match."""

from collections.abc import Iterable
from typing import NamedTuple

from .directions import parse_directions
from .errors import one_of, whole_number

PALINDROMES = ("once", "twice")


class Rules(NamedTuple):
    directions: tuple[int, ...] = tuple(range(8))  # a palindrome is reported in the earlier one
    min_length: int | None = None  # None: 3 for the built-in list, else 1
    twice: bool = False
    exact: bool = False
    ignore_accents: bool = False

    @classmethod
    def of(
        cls,
        *,
        directions: str | Iterable[str] = "all",
        min_length: int | None = None,
        palindromes: str = "once",
        exact: bool = False,
        ignore_accents: bool = False,
    ) -> "Rules":
        """From the options as users give them."""
        return cls(
            parse_directions(directions),
            None if min_length is None else whole_number("min_length", min_length, 0),
            one_of("palindromes", palindromes, PALINDROMES) == "twice",
            bool(exact),
            bool(ignore_accents),
        )
