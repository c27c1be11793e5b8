"""The answer to one puzzle, as Python callers get it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..model.answers import Answer
from ..model.errors import counted
from ..model.matches import Match


class Solution(Sequence[Match]):
    """The matches in one grid, in order. It prints as the grid, and draws itself in Jupyter."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer

    @cached_property
    def found(self) -> list[str]:
        """The distinct words with a match, in list order."""
        return list(self._answer.found)

    @cached_property
    def missing(self) -> list[str]:
        """The distinct words sought in vain, in list order."""
        return list(self._answer.missing)

    @cached_property
    def leftover(self) -> str:
        """The letters that no match covers, in reading order."""
        return self._answer.leftover

    @cached_property
    def _matches(self) -> list[Match]:
        return list(self._answer.matches)

    def __len__(self) -> int:
        return self._answer.total

    def __getitem__(self, index: Any) -> Any:
        return self._matches[index]

    def __iter__(self) -> Iterator[Match]:
        return iter(self._matches)

    def __repr__(self) -> str:
        matches = counted(len(self), "match", "matches")
        return f"<Solution: {matches}, {len(self._answer.missing):,} missing>"

    def __str__(self) -> str:
        from ..write.text import Style, answer_text

        return answer_text(self._answer, Style()).rstrip("\n")

    def _repr_html_(self) -> str:
        from ..write.html import answer_section, fragment

        return fragment(answer_section(self._answer, origin=0))
