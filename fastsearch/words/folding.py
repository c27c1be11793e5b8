"""Folding: the differences between a word and a grid's letters that do not count."""

import re
import unicodedata

import numpy as np

from ..model.letters import composed
from ..model.rules import Rules
from ..model.texts import Texts

_ASCII_IGNORED = " \t\r\f\v-'`."
# The patterns are compiled when first used, which for ASCII is never.
_IGNORED = (
    f"[{re.escape(_ASCII_IGNORED)}"
    "\xa0\u2000-\u200b\u202f\u205f\u3000"  # spaces
    "\xad\u2010-\u2015\u2212"  # hyphens and dashes
    "\xb4\u02bb\u02bc\u2018\u2019"  # apostrophes
    "\u200c\ufe0e\ufe0f\ufeff]"  # invisible
)
# The marks of Latin, Greek, Cyrillic, Hebrew and Arabic. In other scripts a mark is often the
# vowel itself, and stays.
_ACCENTS = (
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]"
)
_FULL_WIDTH = "[０-９Ａ-Ｚａ-ｚ]"
_STROKES = str.maketrans("øłđħØŁĐĦ", "oldhOLDH")


def fold(text: str, rules: Rules) -> str:
    """Fold any number of lines at once. Line feeds stay."""
    if "\r" in text:
        text = text.replace("\r", " ")  # With a line feed it would be one letter.
    if not rules.exact:
        text = _without_case(without_punctuation(text))
    if rules.ignore_accents and not text.isascii():
        text = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text)).translate(_STROKES)
    return composed(text)


def keys_of(words: Texts, rules: Rules) -> Texts:
    """The words folded. Most long lists are in small letters already, and are their own keys."""
    if np.count_nonzero(words.data - ord("a") > 25) == len(words):
        return words
    return Texts.from_lines(fold(words.lines(), rules).encode("utf-8", "surrogatepass"))


def without_punctuation(text: str) -> str:
    """Less the spaces, hyphens, apostrophes and full stops."""
    if not text.isascii():
        return re.sub(_IGNORED, "", text)
    for ignored in _ASCII_IGNORED:
        if ignored in text:  # To look is several times as quick as to replace nothing.
            text = text.replace(ignored, "")
    return text


def _without_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = re.sub(_FULL_WIDTH, lambda letter: chr(ord(letter[0]) - 0xFEE0), text)
    for final, ordinary in zip("ךםןףץ", "כמנפצ", strict=True):  # Hebrew
        text = text.replace(final, ordinary)
    # Turkish pairs i with İ and ı with I. With no language to go by, all four are one letter.
    return composed(text).casefold().replace("i\u0307", "i").replace("ı", "i")


def case_forms(word: str, rules: Rules) -> set[str]:
    """Two entries are one word if a form of the one is the plain spelling of the other.

    So Fuß and FUSS are one word, while Maße and Masse, though they fold alike, are two.
    """
    word = composed(word)
    if rules.exact:
        return {word}
    return {word.lower(), word.upper(), word.replace("i", "İ").upper()}
