"""The places that a printed answer key gives after its words, as in `OTTER (3, 4) SE`."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...model.directions import DIRECTIONS
from .tokens import Token, alike, lines_of

_CELL = r"\( ?(\d{1,9}), ?(\d{1,9}) ?\)"
_PLACE = re.compile(rf"(?<= ){_CELL},? ([NS][EW]?|[EW])(?:, wraps to {_CELL})?[,;]?(?= )")


class Place(NamedTuple):
    """A place in a key, and the last word of the entry that it follows."""

    after: Token
    first: int
    second: int
    direction: int


def without_places(words: Sequence[Token]) -> tuple[list[Token], list[Place]]:
    """The words less those that tell places, so that a key's list reads as any bank does."""
    places: list[Place] = []
    told: set[Token] = set()
    if any(word.text.startswith("(") or word.text == "missing" for word in words):
        for line in lines_of(words):
            starts = [0, *accumulate(len(word.text) + 1 for word in line)]
            for found in _PLACE.finditer("".join(f"{word.text} " for word in line)):
                first, stop = (bisect_left(starts, at) for at in found.span())
                if line[first - 1].text != "@":  # The layout reader knows that kind of key.
                    told.update(line[first:stop])
                    cell = int(found[1]), int(found[2])
                    places.append(Place(line[first - 1], *cell, DIRECTIONS.index(found[3])))
            # Our own key says this in smaller type, of a word that has no place.
            told.update(
                b
                for a, b in pairwise(line)
                if b.text == "missing" and b.size < a.size and not alike(a.size, b.size)
            )
    return [word for word in words if word not in told], places
