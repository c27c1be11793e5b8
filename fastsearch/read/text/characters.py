"""What the kernels know of each character, and pages of text made fit for them."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from ...kernels import characters as traits
from ...kernels.characters import Text, survey_pages
from ...kernels.read import joins
from ...model.arrays import I64, U8
from ...model.letters import PLAIN, letters_of
from ...words.spellings import characters_in
from .contents import padded

BULLETS = "•◦▪▫‣⁃∙●○■□❏❑☐☑☒✓✔◆◇►▶➢➤\uf0b7"
WIDE_COLON = "："
HOLE_MARKS = ".#_-·•"
STROKES = "-=*~–—" + "".join(map(chr, range(0x2500, 0x2580)))
_SEPARATORS = {"\t": "\t", "|": "|│┃║｜", ",": ",，、،", ";": ";；"}
_TRAITS = {
    traits.SPACE: " \r\u3000",
    traits.QUOTE: '"',
    traits.END: "\n",
    traits.HOLE: HOLE_MARKS,
    traits.DASH: "-*",
    traits.BULLET: BULLETS,
    traits.MARK: STROKES + "_+.:#/·>[]()`",
    traits.EMPHASIS: "*_`",
}
# Signs that tidying leaves as they are, and that join no neighbour.
_PLAIN_SIGNS = (
    (9, 10), (13, 13), (0x20, 0x7E), (0xA1, 0xAC), (0xAE, 0xFF), (0x2010, 0x2027), (0x2500, 0x26FF),
)  # fmt: skip

# It is filled as characters are met. Memory that is never touched costs nothing.
TRAITS = np.zeros(0x110000, np.int32)
_answers = cache(joins.new_answers)
_LONGEST_LETTER = 200  # bytes. Of a longer one, only the end decides what joins it.


def traits_of(character: str) -> int:
    point = ord(character)
    folded = unicodedata.normalize("NFD", character.upper()[0].lower())[0]
    found = sum(trait for trait, characters in _TRAITS.items() if character in characters)
    for plain, separators in _SEPARATORS.items():
        if character in separators:
            folded, found = plain, traits.SEPARATOR
    if "0" <= character <= "9":
        found |= traits.DIGIT
    elif character.isalnum():
        found |= traits.LETTER | traits.CAPITAL * character.isupper()
        found |= traits.SMALL * character.islower()
    if found & traits.SPACE:
        folded = " "
    elif character.isdecimal():
        folded = str(int(character))
    elif not folded.isalpha() or point >= 0x3000:  # Kana and Hangul would lose too much.
        folded = folded if found & traits.SEPARATOR else character
    found |= traits.WIDE * (unicodedata.east_asian_width(character) in "WF")
    is_plain = any(first <= point <= last for first, last in (*_PLAIN_SIGNS, *PLAIN))
    return found | traits.PLAIN * is_plain | ord(folded) & traits.FOLDED


def learn(characters: Iterable[str]) -> None:
    for character in set(characters):
        if not TRAITS[ord(character)]:
            TRAITS[ord(character)] = traits_of(character)


def survey(data: U8, bounds: I64) -> tuple[I64, U8]:
    """Of pages of any bytes: (the lines of each, whether it needs decoding and tidying)."""
    lines, is_untidy = np.empty(len(bounds) - 1, np.int64), np.empty(len(bounds) - 1, np.uint8)
    survey_pages(text_for_kernels(data), bounds, lines, is_untidy)
    if is_untidy.any():  # Its characters may be plain, and only new to us.
        points = characters_in(data, int(bounds[-1]))[0]
        if len(new := points[TRAITS[points] == 0]):
            learn(map(chr, new.tolist()))
            survey_pages(text_for_kernels(data), bounds, lines, is_untidy)
    return lines, is_untidy


def text_for_kernels(data: U8) -> Text:
    return Text(data, TRAITS)


def page_of(text: str) -> bytes:
    """Tidy text as the kernels take it, with the code points of each letter joined."""
    data = text.replace(WIDE_COLON, ": ").encode("utf-8", "surrogatepass")
    if len(data) == len(text) and data.isascii():
        return data
    return with_joins(data, points_in(data))


def points_in(data: bytes) -> I64:
    """The distinct code points of some UTF-8."""
    return characters_in(padded(data), len(data))[0]


def with_joins(data: bytes, points: I64) -> bytes:
    """`page_of`, for text that is encoded already and has no wide colon."""
    learn(map(chr, points[TRAITS[points] == 0].tolist()))
    if (TRAITS[points] & traits.PLAIN).all():
        return data
    cursor, out = np.zeros(joins.CURSOR, np.int64), np.empty(2 * len(data), np.uint8)
    array, answers = padded(data), _answers()
    while stop := joins.join_letters(text_for_kernels(array), len(data), answers, cursor, out):
        start = max(cursor[joins.START], stop - _LONGEST_LETTER)
        asked = data[start:stop].decode(errors="ignore")
        is_one = len(letters_of(asked)) == 1 < len(asked) and not asked[0].isspace()
        answers[cursor[joins.SLOT]] = 2 * cursor[joins.ASKED] + is_one
    return out[: cursor[joins.SIZE]].tobytes()


learn(map(chr, range(128)))
