"""Folding: the differences between a word and a grid's letters that do not count."""

import re
import unicodedata

from ..model.letters import composed
from ..model.rules import Rules

# A word's ending is ignored if it is these marks, or a remark in brackets.
ENDING_SIGNS = "!?！？؟)]）"
_TRAILING = "!?！？؟ \t\r\xa0\u3000.,'’。…-"
_BRACKETS = {")": "(", "]": "[", "）": "（"}
_ASCII_IGNORED = " \t\r\f\v-'`.,"
# The patterns are compiled when first used, which for ASCII is never.
_IGNORED = (
    f"[{re.escape(_ASCII_IGNORED)}"
    "\xa0\u2000-\u200b\u202f\u205f\u3000・"  # spaces, and what stands for one in katakana
    "\xad\u2010-\u2015\u2212"  # hyphens and dashes
    "\xb4\u02bb\u02bc\u2018\u2019"  # apostrophes
    "，、،。．…¡¿"  # commas, full stops, and the partners of the closing marks
    "\u200c\ufe0e\ufe0f\ufeff]"  # invisible
)
# The marks of Latin, Greek, Cyrillic, Hebrew and Arabic. In other scripts a mark is often the
# vowel itself, and stays.
_ACCENTS = (
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]"
)
# Letters that may be compatibility forms. Those of Thai, Lao and Hangul would join other letters.
_OTHER_FORMS = "(?:[^\\W\0-\x7f\u0e00-\u0eff\u3131-\u318e]|[Ⓐ-ⓩ])+"
_STROKES = str.maketrans("øłđħØŁĐĦ", "oldhOLDH")
_KATAKANA_SHIFT = ord("ァ") - ord("ぁ")
_SAME_LETTERS = str.maketrans("ךםןףץ", "כמנפצ") | {
    point: point - _KATAKANA_SHIFT
    for point in (*range(ord("ァ"), ord("ヶ") + 1), *map(ord, "ヽヾ"))
}


def fold(text: str, rules: Rules) -> str:
    """Fold any number of words at once, each on a line."""
    return fold_letters(text if rules.exact else without_punctuation(text), rules)


def fold_letters(text: str, rules: Rules) -> str:
    """Fold a cell, or a part of a word."""
    if not rules.exact:
        if not unicodedata.is_normalized("NFKC", text):
            text = re.sub(_OTHER_FORMS, lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = without_case(_without_signs(text))
        text = text if text.isascii() else text.translate(_SAME_LETTERS)
    return without_accents(text) if rules.ignore_accents else composed(text)


def without_punctuation(text: str) -> str:
    """Words, each on a line, less the signs that are ignored."""
    if any(sign in text for sign in ENDING_SIGNS):
        text = "\n".join(map(without_ending, text.split("\n")))
    return _without_signs(text)


def without_ending(word: str) -> str:
    """Less any closing marks, and a remark in brackets."""
    bare = word.rstrip(_TRAILING)
    if bare.endswith(tuple(_BRACKETS)):
        bare = bare.rpartition(_BRACKETS[bare[-1]])[0].rstrip(_TRAILING) or bare
    return bare


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return composed(re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text)).translate(_STROKES))


def without_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Turkish pairs i with İ and ı with I. With no language to go by, all four are one letter.
    return composed(composed(text).casefold().replace("i\u0307", "i").replace("ı", "i"))


def in_small_letters(text: str) -> str:
    """Unlike `without_case`, this keeps ß apart from ss, and ı from i."""
    return composed(composed(text).lower().replace("i\u0307", "i").replace("ς", "σ"))


def _without_signs(text: str) -> str:
    if not text.isascii():
        return re.sub(_IGNORED, "", text)
    for ignored in _ASCII_IGNORED:
        if ignored in text:  # To look is several times as quick as to replace nothing.
            text = text.replace(ignored, "")
    return text
