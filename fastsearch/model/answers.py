"""Someone's answers to some puzzles, which `check` can mark."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import I64
from .texts import Texts

UNREAD = -(1 << 40)  # in place of a number or a direction that is none


class Answers(NamedTuple):
    """Those for the puzzle that they number i are the rows bounds[i]:bounds[i + 1]."""

    path: str | None
    puzzles: dict[str, int]  # a number for each name or id that they give
    bounds: I64
    words: Texts
    rows: I64  # as they are written
    cols: I64
    directions: I64

    def claims(self, names: Sequence[str], ids: Sequence[str]) -> tuple[I64, I64]:
        """(an index among these puzzles, its number here), for each name or id that is given.

        CSV may have put an apostrophe before it, so that it is no formula.
        """
        claims = [
            (index, self.puzzles[called])
            for index, labels in enumerate(zip(names, ids or names, strict=True))
            for label in dict.fromkeys(labels)
            for called in (label, "'" + label)
            if called in self.puzzles
        ]
        indexes, numbers = np.array(claims, np.int64).reshape(-1, 2).T
        return indexes, numbers
