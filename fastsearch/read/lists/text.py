"""Word lists as text.

A kernel finds the lines, and a line that is one bare word is an entry. The rules in `entries` and
`tables` see only the others, so a long list costs Python nothing.
"""

import codecs
import re
from typing import NamedTuple

import numpy as np

from ...inputs import ReadOptions
from ...kernels.characters import cut_list
from ...kernels.texts import gathered
from ...model.arrays import bounds_of, owners_of, ranges
from ...model.errors import MAX_LETTERS, MAX_LINES
from ...model.log import Log
from ...model.texts import Texts
from ..text.characters import survey, text_for_kernels
from ..text.contents import PADDING
from ..text.decode import tidy

_HEAD = 20  # The rules see these first lines in any case, for a title, a header or a count.
_HEADER = rb"(?i)(?:words?|terms?|vocabulary|\d+)\r?\n"
_STAND_IN = 0xEF  # the first byte of what `hide_quoted` puts for a sign


class Tidy(NamedTuple):
    """Tidy text that ends in a line feed, and then PADDING."""

    data: bytes
    lines: int


def _surveyed(data: bytes) -> tuple[Tidy, bool]:
    """(the text, whether it is tidy). The kernels learn its characters."""
    data = b"".join([data, b"\n" * (not data.endswith(b"\n")), PADDING])
    lines, is_untidy = survey(
        np.frombuffer(data, np.uint8), np.array([0, len(data) - len(PADDING)])
    )
    return Tidy(data, int(lines[0])), not is_untidy[0] and lines[0] <= MAX_LINES


def as_it_is(data: bytes) -> Tidy | None:
    """Less any byte-order mark and returns, if it needs no decoding."""
    text, is_tidy = _surveyed(data.removeprefix(codecs.BOM_UTF8))
    return text._replace(data=text.data.replace(b"\r", b"")) if is_tidy else None


def tidied(text: str) -> Tidy:
    return _surveyed(tidy(text).encode("utf-8", "surrogatepass"))[0]


def listed(text: Tidy, path: str, options: ReadOptions, log: Log, is_table: bool = False) -> Texts:
    """`is_table` is whether a spreadsheet may have written it."""
    if has_quotes := b'"' in text.data and not options.whole_lines:
        from .quotes import hide_quoted

        text = tidied(hide_quoted(text.data[: -len(PADDING)].decode("utf-8", "surrogatepass")))
    data, count = text
    padded = np.frombuffer(data, np.uint8)
    array = padded[: -len(PADDING)]
    lines, is_marked = Texts(array, np.zeros(count + 1, np.int64)), np.empty(count, np.uint8)
    cut_list(text_for_kernels(padded), MAX_LETTERS, lines.bounds, is_marked)
    if has_quotes:
        is_marked[owners_of(lines.bounds, np.flatnonzero(array == _STAND_IN))] = 1
    if not (is_marked.any() or options.column or re.match(_HEADER, data)):
        return lines
    from .entries import ListLines

    is_marked[: count if options.column else _HEAD] = 1
    marked = np.flatnonzero(is_marked)
    rules = ListLines(list(gathered(lines, marked)), count - len(marked), path, options, log)
    entries, counts = rules.entries(is_table, marked)
    if len(marked) == count:
        return Texts.of(entries)
    starts, sizes = np.arange(count), np.ones(count, np.int64)
    starts[marked], sizes[marked] = count + bounds_of(counts)[:-1], counts
    return gathered(Texts.join([lines, Texts.of(entries)]), ranges(starts, sizes))
