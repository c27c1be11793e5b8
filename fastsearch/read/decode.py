"""Bytes to text."""

import re
from math import inf

from ..model.errors import MAX_LINES, InputError
from ..model.letters import composed
from ..model.log import Log

CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_ASCII_TEXT = bytes(range(32, 127)) + b"\t\n"


def decode(data: bytes, path: str, encoding: str | None, log: Log, errors: str = "strict") -> str:
    codec = encoding or ("ascii" if data.isascii() else _encoding_of(data))
    try:
        text = data.decode(codec or "utf-8", errors)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(codec or "utf-8", "replace")
        raise InputError(
            f"this is not {codec.replace('_', '-') if codec else 'UTF-8 or Windows-1252'} text; "
            "if it is text at all, name its encoding with --encoding",
            line=_with_line_feeds(before).count("\n") + 1,
        ) from None
    if codec == "cp1252" and not encoding and "\0" not in text:
        log.note("encoding", "not UTF-8, so read as Windows-1252; --encoding overrules", path)
    return text.removeprefix("\ufeff")


def _encoding_of(data: bytes) -> str | None:
    """That of a byte-order mark, even if what follows is damaged; else the first that fits."""
    from charset_normalizer import from_bytes, utils

    if marked := utils.identify_sig_or_bom(data)[0]:
        return marked
    # A grid is not language, so the library's tests of plausibility are turned off.
    best = from_bytes(
        data,
        cp_isolation=["utf_8", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=inf,
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best else None


def tidy(text: str) -> str:
    """Text in NFC, with plain spaces and line feeds. Control characters are refused."""
    text = _with_line_feeds(text)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file is over the limit of {MAX_LINES:,} lines; cut it into parts")
    if text.isascii() and not text.encode().translate(None, _ASCII_TEXT):
        return text
    text = re.sub("[\f\v\xa0\u2000-\u200a\u202f\u205f]", " ", text.removesuffix("\x1a"))
    text = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", re.sub("[\x85\u2028\u2029]", "\n", text))
    if control := CONTROL.search(text):
        raise InputError(
            f"holds the control character U+{ord(control[0]):04X}, so it is not plain text; "
            "if it is UTF-16 with no byte-order mark, give --encoding utf-16-le",
            line=text.count("\n", 0, control.start()) + 1,
        )
    return composed(text)


def _with_line_feeds(text: str) -> str:
    if "\r" not in text:
        return text
    # A file converted twice has two returns to a line feed.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
