"""Text from files, kept as text in the row formats."""

import re

import numpy as np

from ..draw.escapes import INVISIBLE
from ..kernels.write.rows import count_marked
from ..model.texts import Texts, as_unicode

_FORMULA_STARTS = "=+-@\t\r"
# Bytes that are never escaped. Those left out start surrogates and invisible characters.
_PLAIN = bytes(set(range(32, 256)) - set(b'",\\\x7f\xc2\xe2\xed'))
_IS_SPECIAL = np.array([byte not in _PLAIN for byte in range(256)], np.uint8)


def need_no_escape(texts: Texts) -> bool:
    """Whether tsv, csv and jsonl can write all of them as they are. It is quick to tell."""
    starts = texts.data[texts.bounds[:-1]].tobytes()
    if any(start in starts for start in _FORMULA_STARTS.encode()):
        return False
    return count_marked(texts.data, _IS_SPECIAL) == len(texts)  # the line feed that closes each


def spreadsheet_field(text: str, separator: str) -> str:
    """Quoted as CSV if need be, and never a formula."""
    text = as_unicode(text)
    if text and text[0] in _FORMULA_STARTS:
        text = "'" + text
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def json_content(text: str) -> str:
    """A JSON string, less its quotes."""
    from json.encoder import encode_basestring

    return without_invisible(encode_basestring(as_unicode(text))[1:-1])


def without_invisible(content: str) -> str:
    """JSON, with escapes for the characters that would not show."""
    if content.isprintable():
        return content
    return re.sub(INVISIBLE, lambda found: f"\\u{ord(found[0]):04x}", content)
