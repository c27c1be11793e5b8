"""Word lists that come as data: from Python or JSON."""

import re
from collections.abc import Iterable
from itertools import islice
from os import PathLike
from typing import Any

from .errors import MAX_LETTERS, MAX_WORDS, InputError, check_words, too_long
from .letters import composed, letters_of
from .texts import Texts


def entries_of(words: Any) -> list[str]:
    """The entries, checked to be strings within the limits. There may be none."""
    if isinstance(words, str | bytes | PathLike):
        raise InputError(
            f"the words must be a list, not the one string {str(words)[:40]!r}; "
            "to read a file, use load_words"
        )
    if not isinstance(words, Iterable) or hasattr(words, "columns"):  # A DataFrame.
        raise InputError(f"the words must be a list of strings, not {type(words).__name__}")
    entries = list(islice(words, MAX_WORDS + 1))
    check_words(len(entries))
    if set(map(type, entries)) - {str}:
        for number, entry in enumerate(entries):
            if not isinstance(entry, str):
                raise InputError(
                    f"word {number} is {repr(entry)[:40]}; every word must be a string"
                )
        entries = list(map(str.__str__, entries))  # Plain strings, and not numpy's.
    if max(map(len, entries), default=0) > MAX_LETTERS:
        for entry in entries:
            if len(letters_of(composed(re.sub(r"[\s\-'.,]", "", entry)))) > MAX_LETTERS:
                raise too_long(entry)
    return entries


def word_list(words: Any) -> list[str]:
    """The entries of a list that is to be searched for, and so must hold a word."""
    entries = entries_of(words)
    if not any(map(str.strip, entries)):
        raise InputError("the word list is empty; give at least one word")
    return entries


def optional_list(words: Any) -> Texts | None:
    """A `word_list` for an argument that may be left out."""
    return None if words is None else Texts.of(word_list(words))
