"""What a run has to tell besides its results."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from .errors import InputError


class Note(NamedTuple):
    """A guess or an omission worth telling. A run tells the first of each kind."""

    kind: str
    text: str
    path: str | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.text}" if self.path else self.text


class Log:
    """The errors and notes met while reading."""

    def __init__(self, *errors: InputError) -> None:
        self.errors = list(errors)
        self.notes: dict[str, Note] = {}

    def note(self, kind: str, text: str, path: str | None = None) -> None:
        self.notes.setdefault(kind, Note(kind, text, path))

    def drain(self) -> "Log":
        """Move all so far to another log."""
        taken = Log()
        taken.errors, taken.notes, self.errors, self.notes = self.errors, self.notes, [], {}
        return taken


def warn(notes: Iterable[Note]) -> None:
    """Tell notes to a Python caller, two frames up."""
    for note in notes:
        warnings.warn(str(note), stacklevel=3)
