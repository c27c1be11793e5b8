"""Cuts text into letters, a letter being what a reader sees as one: a grapheme cluster."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

# Letters that are in NFC and never join a neighbour, so that each code point is one letter.
PLAIN = (
    (0x41, 0x5A), (0x61, 0x7A), (0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0x24F),  # Latin
    (0x386, 0x386), (0x388, 0x38A), (0x38C, 0x38C), (0x38E, 0x3A1), (0x3A3, 0x3CE),  # Greek
    (0x400, 0x481), (0x48A, 0x52F),  # Cyrillic
    (0x5D0, 0x5EA), (0x621, 0x64A),  # Hebrew and Arabic
    (0x3041, 0x3096), (0x30A1, 0x30FA), (0x4E00, 0x9FA5), (0xAC00, 0xD7A3),  # East Asian
)  # fmt: skip


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def letters_of(text: str) -> Sequence[str]:
    """The letters: the text itself if each is one code point, which is quick to tell."""
    if len(text) == 1 or are_plain(text):
        return text
    import regex

    letters = regex.findall(r"\X", text)
    return text if len(letters) == len(text) else letters


def are_plain(text: str) -> bool:
    """Whether it is all ASCII and PLAIN letters."""
    return text.isascii() or not _not_plain().search(text)


def is_plain(character: str) -> bool:
    return any(first <= ord(character) <= last for first, last in PLAIN)


@cache
def _not_plain() -> re.Pattern[str]:
    ranges = "".join(f"{chr(first)}-{chr(last)}" for first, last in PLAIN)
    return re.compile(f"[^\\0-\\x7f{ranges}]")


def width_of(text: str) -> int:
    """The columns that printable text takes in a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(1, int(wcswidth(text)))
