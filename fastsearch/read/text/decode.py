"""Bytes to text."""

import re

from ...model.errors import MAX_LINES, InputError
from ...model.letters import composed
from ...model.log import Log

CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f]")
_PLAIN_FORMS = {
    "[\f\v\xa0\u2000-\u200a\u202f\u205f]": " ",
    "[\x85\u2028\u2029]": "\n",
    "[\u200b\u200e\u200f\u2060\ufeff]": "",
}
_WINDOWS = "windows-1252"
_ASCII_TEXT = bytes(range(32, 127)) + b"\t\n"


def decode(data: bytes, path: str, encoding: str | None, log: Log, errors: str = "strict") -> str:
    """By `encoding`; else by a byte-order mark, or as UTF-8, or as Windows-1252 with a note."""
    if encoding or data.isascii():
        return _decoded(data, encoding or "ascii", errors).removeprefix("\ufeff")
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # What it would log is our error.
    found = UnicodeDammit(data, user_encodings=["utf-8", _WINDOWS])
    text = found.unicode_markup or ""
    first = found.tried_encodings[0][0]  # that of the mark, if there is one
    if found.original_encoding == _WINDOWS and found.markup == data:
        if "\0" not in text:
            log.note("encoding", "not UTF-8, so read as Windows-1252; --encoding overrules", path)
    elif found.original_encoding != first or found.contains_replacement_characters:
        return _decoded(found.markup, first, errors)  # It is damaged, and this finds the place.
    return text.removeprefix("\ufeff")


def is_utf8_named(encoding: str | None) -> bool:
    """Whether text that is valid UTF-8 is to be read as that."""
    return encoding in (None, "utf-8", "utf8")


def _decoded(data: bytes, encoding: str, errors: str) -> str:
    try:
        return data.decode(encoding, errors)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(encoding, "replace")
        raise InputError(
            f"this is not {encoding.replace('_', '-')} text; "
            "if it is text at all, name its encoding with --encoding",
            line=_with_line_feeds(before).count("\n") + 1,
        ) from None


def tidy(text: str, characters: str = "") -> str:
    """Text in NFC, with plain spaces and line feeds. Control characters are refused.

    It is quicker if given all the distinct `characters` of the text.
    """
    text = _with_line_feeds(text)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file is over the limit of {MAX_LINES:,} lines; cut it into parts")
    if text.isascii() and not text.encode().translate(None, _ASCII_TEXT):
        return text
    text = text.removesuffix("\x1a")
    for odd, plain in _PLAIN_FORMS.items():
        text = re.sub(odd, plain, text) if re.search(odd, characters or text) else text
    if CONTROL.search(characters or text) and (control := CONTROL.search(text)):
        remedy = "if it is UTF-16 with no byte-order mark, give --encoding utf-16-le"
        raise InputError(
            f"holds the control character U+{ord(control[0]):04X}, so it is not plain text; "
            + ("remove the codes for colours" if control[0] == "\x1b" else remedy),
            line=text.count("\n", 0, control.start()) + 1,
        )
    return composed(text)


def _with_line_feeds(text: str) -> str:
    if "\r" not in text:
        return text
    # A file converted twice has two returns to a line feed.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
