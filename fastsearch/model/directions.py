"""The eight directions. A direction's index is its place in `DIRECTIONS`."""

from collections.abc import Iterable
from enum import StrEnum
from math import lcm

import numpy as np

from .errors import InputError


class Direction(StrEnum):
    E = "E"
    SE = "SE"
    S = "S"
    SW = "SW"
    W = "W"
    NW = "NW"
    N = "N"
    NE = "NE"


DIRECTIONS = tuple(Direction)
# (rows, columns) of one step. Opposite directions are four apart.
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
ROW_STEPS, COL_STEPS = np.array(STEPS, np.int32).T

_NAMES = {
    **{direction.value: (index,) for index, direction in enumerate(DIRECTIONS)},
    "ALL": tuple(range(8)),
    "FORWARD": (0, 1, 2, 7),
    "HORIZONTAL": (0, 4),
    "VERTICAL": (2, 6),
    "DIAGONAL": (1, 3, 5, 7),
}


# In the order of DIRECTIONS, and without joining signs.
_OTHER_NAMES = (
    "e east right across", "se southeast downright rightdown", "s south down",
    "sw southwest downleft leftdown", "w west left", "nw northwest upleft leftup", "n north up",
    "ne northeast upright rightup",
)  # fmt: skip


def direction_named(name: str) -> int | None:
    """The index of `SE`, `south-east` or `Down Right`, as answers and keys spell them."""
    bare = "".join(filter(str.isalpha, name)).lower()
    return next((n for n, names in enumerate(_OTHER_NAMES) if bare in names.split()), None)


def opposite(direction: int) -> int:
    return direction ^ 4


def longest_line(rows: int, cols: int, direction: int, wrap: bool) -> int:
    sides = [side for side, step in zip((rows, cols), STEPS[direction], strict=True) if step]
    return lcm(*sides) if wrap else min(sides)


def mask_of(directions: Iterable[int]) -> int:
    """A bit for each direction."""
    return sum(1 << direction for direction in directions)


def parse_directions(directions: str | Iterable[str]) -> tuple[int, ...]:
    """The indexes, in order, of a comma list or a collection of names and groups."""
    given = directions if isinstance(directions, Iterable) else [directions]
    text = given if isinstance(given, str) else ",".join(map(str, given))
    chosen: set[int] = set()
    for name in text.replace(",", " ").split() or [""]:
        if name.upper() not in _NAMES:
            raise InputError(
                f"unknown direction {name!r}; use a comma list of {', '.join(DIRECTIONS)}, "
                "or all, forward, horizontal, vertical or diagonal"
            )
        chosen.update(_NAMES[name.upper()])
    return tuple(sorted(chosen))
