"""Fields that are quoted as in RFC 4180. Noncharacters stand in for the signs that they protect."""

import re

_QUOTED = re.compile(r'(?:^|(?<=[,;\t|])) *+"((?:[^"]|"")*+)"(?= *+(?:[,;\t|]|$))', re.MULTILINE)
_PROTECTED = ' ,;|"#:*_`，、；،'
_STAND_INS = "".join(chr(0xFDD0 + number) for number in range(len(_PROTECTED)))
_HIDE, _SHOW = str.maketrans(_PROTECTED, _STAND_INS), str.maketrans(_STAND_INS, _PROTECTED)


def hide_quoted(text: str) -> str:
    """A line break inside quotes becomes a space."""
    return _QUOTED.sub(
        lambda field: " ".join(field[1].replace('""', '"').split()).translate(_HIDE), text
    )


def hidden(cell: str) -> str:
    """With the separators that would part it protected."""
    return re.sub(
        r"(?<=[^\W\d])[,;|\t]|(?<= ) ",
        lambda sign: sign[0].replace("\t", " ").translate(_HIDE),
        cell,
    )


def shown(text: str) -> str:
    return text if text.isascii() else text.translate(_SHOW)
