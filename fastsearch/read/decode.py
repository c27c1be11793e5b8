"""Bytes to text."""

import codecs
import re

from ..model.errors import MAX_LINES, InputError
from ..model.letters import composed
from ..model.log import Log

# UTF-32 first: its little-endian mark starts with that of UTF-16.
WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_ASCII_TEXT = bytes(range(32, 127)) + b"\t\n"


def decode(data: bytes, path: str, encoding: str | None, log: Log) -> str:
    marked = (name for mark, name in WIDE_MARKS.items() if data.startswith(mark))
    chosen = encoding or next(marked, "utf-8" if data.startswith(codecs.BOM_UTF8) else None)
    for attempt in [chosen] if chosen else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt)
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            continue
        if attempt == "cp1252" and not chosen and "\0" not in text:
            log.note("encoding", "not UTF-8, so read as Windows-1252; --encoding overrules", path)
        return text.removeprefix("\ufeff")
    raise InputError(
        f"this is not {chosen or 'UTF-8 or Windows-1252'} text; "
        "if it is text at all, name its encoding with --encoding",
        line=line,
    )


def tidy(text: str) -> str:
    """Text in NFC, with plain spaces and line feeds. Control characters are refused."""
    if "\r" in text:  # A file converted twice has two returns to a line feed.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file is over the limit of {MAX_LINES:,} lines; cut it into parts")
    if text.isascii() and not text.encode().translate(None, _ASCII_TEXT):
        return text
    text = re.sub("[\f\v\xa0\u2000-\u200a\u202f\u205f]", " ", text.removesuffix("\x1a"))
    text = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", re.sub("[\x85\u2028\u2029]", "\n", text))
    if control := _CONTROL.search(text):
        raise InputError(
            f"holds the control character U+{ord(control[0]):04X}, so it is not plain text; "
            "if it is UTF-16 with no byte-order mark, give --encoding utf-16-le",
            line=text.count("\n", 0, control.start()) + 1,
        )
    return composed(text)
