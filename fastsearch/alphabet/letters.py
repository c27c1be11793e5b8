"""Cuts text into letters, a letter being what a reader sees as one: a grapheme cluster."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

# Letters that are in NFC and never join a neighbour, so that each code point is one letter.
PLAIN = (
    "AZ", "az", "ÀÖ", "Øö", "øɏ",  # Latin
    "ΆΆ", "ΈΊ", "ΌΌ", "ΎΡ", "Σώ", "Ѐҁ", "Ҋԯ",  # Greek and Cyrillic
    "\u05d0\u05ea", "\u0621\u064a",  # Hebrew and Arabic
    "ぁゖ", "ァヺ", "\u4e00\u9fa5", "가힣",  # kana, Chinese characters and Hangul
)  # fmt: skip


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def letters_of(text: str) -> Sequence[str]:
    """The letters: the text itself if each is one code point, which is quick to tell."""
    if text.isascii() or not _not_plain().search(text):
        return text
    import regex

    letters = regex.findall(r"\X", text)
    return text if len(letters) == len(text) else letters


@cache
def _not_plain() -> re.Pattern[str]:
    ranges = "".join(f"{first}-{last}" for first, last in PLAIN)
    return re.compile(f"[^\\0-\\x7f{ranges}]")


def width_of(text: str) -> int:
    """The columns that printable text takes in a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(1, int(wcswidth(text)))
