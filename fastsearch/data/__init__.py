"""The built-in English list."""

import os
from functools import cache

from ..model.texts import Texts

# Shorter words turn up by chance all over any grid.
_DEFAULT_MIN_LENGTH = 3


def english_words() -> list[str]:
    """The built-in English list: lower-case words of a to z, from SCOWL."""
    with open(os.path.join(os.path.dirname(__file__), "english.txt"), encoding="ascii") as file:
        return file.read().split()


@cache
def english(min_length: int | None) -> Texts:
    """The list as it is searched for when `min_length` may not have been given."""
    least = _DEFAULT_MIN_LENGTH if min_length is None else 0
    return Texts.of([word for word in english_words() if len(word) >= least])
