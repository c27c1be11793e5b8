"""What the kernels know of each character, and pages of text made fit for them."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from ...kernels import characters as traits
from ...kernels.characters import JOIN, Text, survey_pages
from ...model.arrays import I64, U8
from ...model.letters import PLAIN, letters_of
from ...words.spellings import characters_in

BULLETS = "•◦▪▫‣⁃∙●○■□❏❑☐☑☒✓✔◆◇►▶➢➤\uf0b7"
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
    text = text.replace("：", ": ")
    if not isinstance(letters := letters_of(text), str):
        join = chr(JOIN).join
        text = "".join([x if len(x) == 1 or x[0].isspace() else join(x) for x in letters])
    if not text.isascii():
        learn(text)
    return text.encode("utf-8", "surrogatepass")


learn(map(chr, range(128)))
