"""The lists that come with the package."""

import os
from functools import cache

from ..model.texts import Texts

# Shorter words turn up by chance all over any grid.
SHORTEST_SOUGHT = 3


def english_words() -> list[str]:
    """The built-in English list: lower-case words of a to z, from SCOWL."""
    return _text("english.txt").split()


@cache
def english(min_length: int | None) -> Texts:
    """The English list as it is sought: without its shortest words, unless a minimum was given."""
    least = SHORTEST_SOUGHT if min_length is None else 0
    return Texts.of([word for word in english_words() if len(word) >= least])


@cache
def rude() -> Texts:
    """Slurs and obscenities. The list is model-labelled."""
    lines = _text("rude.txt").splitlines()
    return Texts.of([word for line in lines if not line.startswith("#") for word in line.split()])


def _text(name: str) -> str:
    path = os.path.join(os.path.dirname(__file__), os.pardir, "data", name)
    with open(path, encoding="ascii") as file:
        return file.read()
