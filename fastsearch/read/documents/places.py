"""The places that a printed answer key gives after its words, as in `OTTER (3, 4) SE`."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from ...model.puzzles import KeyEntry
from ..entries.places import AT_CELL, places_in
from .tokens import Token, alike, lines_of

# A place in a key, after the last word of the entry that it follows.
Place = tuple[Token, KeyEntry]


def without_places(words: Sequence[Token]) -> tuple[list[Token], list[Place]]:
    """The words less those that tell places, so that a key's list reads as any bank does."""
    places: list[Place] = []
    told: set[Token] = set()
    if any(word.text.startswith("(") or word.text == "missing" for word in words):
        for line in lines_of(words):
            starts = [0, *accumulate(len(word.text) + 1 for word in line)]
            for found, entry in places_in("".join(f"{word.text} " for word in line)):
                first, stop = (bisect_left(starts, at) for at in found.span())
                if AT_CELL not in found[0]:  # The layout reader takes a key of that form whole.
                    told.update(line[first:stop])
                    places.append((line[first - 1], entry))
            # Our own key says this in smaller type, of a word that has no place.
            told.update(
                b
                for a, b in pairwise(line)
                if b.text == "missing" and b.size < a.size and not alike(a.size, b.size)
            )
    return [word for word in words if word not in told], places
