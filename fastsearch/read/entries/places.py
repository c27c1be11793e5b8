"""The places in a printed answer key: `CAT SE @ (3, 5)`, or `CAT (3, 5) SE`."""

import re
from collections.abc import Iterator, Sequence

from ...model.directions import DIRECTIONS
from ...model.puzzles import KeyEntry
from .partings import marker_end

AT_CELL = " @ ("
_CELL, _DIRECTION = r"\( ?(\d{1,9}),\s*(\d{1,9}) ?\)", r"([NS][EW]?|[EW])"
_PLACE = (
    rf"\b{_DIRECTION}\s+@\s+{_CELL}"
    rf"|(?<=\s){_CELL},? {_DIRECTION}\b(?:, wraps to \(\d+, ?\d+\))?[,;]?"
)


def places_in(text: str) -> Iterator[tuple[re.Match[str], KeyEntry]]:
    """Each place, and its entry. The word is all that stands between it and the place before."""
    searched = 0
    for place in re.finditer(_PLACE, text):
        numbers = [int(each) for each in place.groups("") if each.isdecimal()]
        direction = DIRECTIONS.index(place[1] or place[6])
        word = key_word(re.split("[,:]", text[searched : place.start()].rstrip(": "))[-1])
        yield place, KeyEntry(word, numbers[0], numbers[1], direction)
        searched = place.end()


def key_word(text: str) -> str:
    """Less its marker, and the star of a secret word."""
    text = text.strip(' "*:')
    is_initial = re.match(r"\w[.-]", text) and not re.match(r"\d\.", text)
    return text if is_initial else text[marker_end(text) :]


def key_in(text: str, bank: Sequence[str]) -> list[KeyEntry]:
    """To give nothing away at a glance, a key may print its words backwards."""
    key = [entry for _, entry in places_in(text)]
    listed = {word.replace(" ", "").upper() for word in bank}
    forwards = sum(entry.word.upper() in listed for entry in key)
    if sum(entry.word[::-1].upper() in listed for entry in key) > forwards:
        return [entry._replace(word=entry.word[::-1]) for entry in key]
    return key
