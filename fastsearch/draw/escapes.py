"""Text from files, made harmless to show."""

import re

from ..model.texts import as_unicode

# Control characters, and those that turn the direction of the text after them.
INVISIBLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def visible(text: str) -> str:
    """Nothing in the result can move a terminal's cursor or change its colour."""
    if text.isprintable():
        return text
    return re.sub(INVISIBLE, lambda found: ascii(found[0])[1:-1], as_unicode(text))
