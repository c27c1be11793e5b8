"""The options that decide what counts as a match."""

from collections.abc import Iterable
from typing import NamedTuple

from .directions import parse_directions
from .errors import MAX_LETTERS, InputError, one_of, whole_number

PALINDROMES = ("once", "twice")


class Rules(NamedTuple):
    directions: tuple[int, ...] = tuple(range(8))  # a palindrome is reported in the earlier one
    min_length: int | None = None  # None: 3 for the built-in list, else 1
    max_length: int | None = None
    twice: bool = False
    exact: bool = False
    ignore_accents: bool = False
    longest: bool = False
    wrap: bool = False
    bend: bool = False
    qu: bool = False
    every_path: bool = False  # of a word that bends, and not only the first

    @classmethod
    def of(
        cls,
        *,
        directions: str | Iterable[str] = "all",
        min_length: int | None = None,
        max_length: int | None = None,
        palindromes: str = "once",
        exact: bool = False,
        ignore_accents: bool = False,
        longest: bool = False,
        wrap: bool = False,
        bend: bool = False,
        qu: bool = False,
    ) -> "Rules":
        """From the options as users give them."""
        least = None if min_length is None else whole_number("min_length", min_length, 0)
        most = None if max_length is None else whole_number("max_length", max_length, 1)
        if least and most and most < least:
            raise InputError(
                f"no word can have at least {least} letters and at most {most}; "
                "correct the minimum or the maximum length"
            )
        if bend and (wrap or longest):
            raise InputError("--bend does not go with --wrap or --longest; leave one out")
        return cls(
            parse_directions(directions),
            least,
            most,
            one_of("palindromes", palindromes, PALINDROMES) == "twice",
            bool(exact),
            bool(ignore_accents),
            bool(longest),
            bool(wrap),
            bool(bend),
            bool(qu),
        )

    @property
    def lengths(self) -> range:
        """The lengths of the words that are sought, in letters."""
        return range(self.min_length or 1, (self.max_length or MAX_LETTERS) + 1)

    def spelling_only(self) -> "Rules":
        """For words that count in every direction and at any length, such as blocked ones."""
        ways = self.directions if self.bend else Rules().directions  # They say which cells touch.
        return self._replace(
            directions=ways, min_length=None, max_length=None, twice=False, longest=False
        )

    def in_all_places(self) -> "Rules":
        """With every place at which a word could be said to lie."""
        return self._replace(twice=True, longest=False, every_path=self.bend)
