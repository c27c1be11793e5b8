"""Text from files, made harmless for where it goes."""

import re
from json.encoder import encode_basestring

from ..model.texts import as_unicode

FORMULA_STARTS = "=+-@\t\r"
# Control characters, and those that turn the direction of the text after them.
_INVISIBLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """For a terminal: nothing in it can move the cursor or change a colour."""
    if text.isprintable():
        return text
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], as_unicode(text))


def spreadsheet_field(text: str, separator: str) -> str:
    """Quoted as CSV if need be, and never a formula."""
    text = as_unicode(text)
    if text and text[0] in FORMULA_STARTS:
        text = "'" + text
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def json_content(text: str) -> str:
    """A JSON string, less its quotes."""
    content = encode_basestring(as_unicode(text))[1:-1]
    if content.isprintable():
        return content
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", content)
