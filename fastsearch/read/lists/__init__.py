"""Word lists as files: text, JSON, a workbook or a Hunspell dictionary.

A kernel finds the lines, and a line that is one bare word is an entry. The rules in `entries` and
`tables` see only the others, so a long list costs Python nothing.
"""

import codecs
import os
import re
from typing import NamedTuple

import numpy as np

from ...inputs import ReadOptions
from ...inputs.paths import has_ending
from ...inputs.raw import blaming, read_file, unpacked
from ...kernels.characters import cut_list
from ...kernels.texts import gathered
from ...model.arrays import bounds_of, owners_of, ranges
from ...model.errors import MAX_LETTERS, MAX_LINES, InputError, check_words
from ...model.log import Log
from ...model.texts import Texts
from ..characters import survey, text_for_kernels
from ..contents import PADDING
from ..decode import decode, tidy
from ..formats import TABLE_ENDINGS, is_archive, is_json, is_workbook

_HEAD = 20  # The rules see these first lines in any case, for a title, a header or a count.
_HEADER = rb"(?i)(?:words?|terms?|vocabulary|\d+)\r?\n"
_STAND_IN = 0xEF  # the first byte of what `hide_quoted` puts for a sign


def read_words(path: str, options: ReadOptions, log: Log) -> Texts:
    """A word list. It holds at least one word."""
    with blaming(path):
        data = read_file(path if path == "-" else os.path.join(options.home, path))
        return words_of(data, path, options, log)


def words_in_text(text: str, name: str, options: ReadOptions, log: Log) -> Texts:
    """A word list that is a field of a record. It may be empty."""
    return _listed(_tidied(text), name, options, log)


def words_of(data: bytes, path: str, options: ReadOptions, log: Log) -> Texts:
    """A word list from its bytes."""
    words = _words(unpacked(data), path, options, log)
    check_words(len(words))
    if not len(words):
        raise InputError("the word list is empty; put one word on each line")
    return words


def _words(data: bytes, path: str, options: ReadOptions, log: Log) -> Texts:
    if is_json(data) and (not options.whole_lines or has_ending(path, ".json")):
        from ..records.json import read_word_list

        return Texts.of(
            read_word_list(decode(data, path, options.encoding, log), path, options, log)
        )
    if is_workbook(data, path):
        from .sheets import sheet_texts

        texts = sheet_texts(data, path, options, log)
        sheets = [_listed(_tidied(text), path, options, log, True) for text in texts]
        return Texts.join([Texts.of([]), *sheets])
    if is_archive(data, path) or data.startswith(b"%PDF-"):
        raise InputError("a word list is text, JSON or a workbook; save the words as text")
    may_be_stems = has_ending(path, ".dic") or re.match(rb"(?:\xef\xbb\xbf)?\s*\d+\s*\n", data)
    if may_be_stems and not options.whole_lines:
        from .hunspell import stems_of

        if (stems := stems_of(data, path, options, log)) is not None:
            return _listed(_tidied(stems), path, ReadOptions(whole_lines=True), log)
    text = _as_it_is(data) if options.encoding is None else None
    text = text or _tidied(decode(data, path, options.encoding, log))
    return _listed(text, path, options, log, has_ending(path, TABLE_ENDINGS))


class _Text(NamedTuple):
    """Tidy text that ends in a line feed, and then PADDING."""

    data: bytes
    lines: int


def _surveyed(data: bytes) -> tuple[_Text, bool]:
    """(the text, whether it is tidy). The kernels learn its characters."""
    data = b"".join([data, b"\n" * (not data.endswith(b"\n")), PADDING])
    lines, is_untidy = survey(
        np.frombuffer(data, np.uint8), np.array([0, len(data) - len(PADDING)])
    )
    return _Text(data, int(lines[0])), not is_untidy[0] and lines[0] <= MAX_LINES


def _as_it_is(data: bytes) -> _Text | None:
    """Less any byte-order mark and returns, if it needs no decoding."""
    text, is_tidy = _surveyed(data.removeprefix(codecs.BOM_UTF8))
    return text._replace(data=text.data.replace(b"\r", b"")) if is_tidy else None


def _tidied(text: str) -> _Text:
    return _surveyed(tidy(text).encode("utf-8", "surrogatepass"))[0]


def _listed(
    text: _Text, path: str, options: ReadOptions, log: Log, is_table: bool = False
) -> Texts:
    """`is_table` is whether a spreadsheet may have written it."""
    if has_quotes := b'"' in text.data and not options.whole_lines:
        from .quotes import hide_quoted

        text = _tidied(hide_quoted(text.data[: -len(PADDING)].decode("utf-8", "surrogatepass")))
    data, count = text
    array = np.frombuffer(data, np.uint8)[: -len(PADDING)]
    lines, is_marked = Texts(array, np.zeros(count + 1, np.int64)), np.empty(count, np.uint8)
    cut_list(text_for_kernels(array), MAX_LETTERS, lines.bounds, is_marked)
    if has_quotes:
        is_marked[owners_of(lines.bounds, np.flatnonzero(array == _STAND_IN))] = 1
    if not (is_marked.any() or options.column or re.match(_HEADER, data)):
        return lines
    from .entries import Listing

    is_marked[: count if options.column else _HEAD] = 1
    marked = np.flatnonzero(is_marked)
    listing = Listing(list(gathered(lines, marked)), count - len(marked), path, options, log)
    entries, counts = listing.entries(is_table, marked)
    if len(marked) == count:
        return Texts.of(entries)
    starts, sizes = np.arange(count), np.ones(count, np.int64)
    starts[marked], sizes[marked] = count + bounds_of(counts)[:-1], counts
    return gathered(Texts.join([lines, Texts.of(entries)]), ranges(starts, sizes))
