"""Word lists as files: text, JSON, a workbook or a Hunspell dictionary."""

import os
import re

from ...inputs import ReadOptions
from ...inputs.paths import has_ending
from ...inputs.raw import blaming, read_file, unpacked
from ...model.errors import InputError, check_words
from ...model.log import Log
from ...model.texts import Texts
from ..formats import TABLE_ENDINGS, is_archive, is_json, is_workbook
from ..text.decode import decode
from .text import as_it_is, listed, tidied


def read_words(path: str, options: ReadOptions, log: Log) -> Texts:
    """A word list. It holds at least one word."""
    with blaming(path):
        data = read_file(path if path == "-" else os.path.join(options.home, path))
        return words_of(data, path, options, log)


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
        sheets = [listed(tidied(text), path, options, log, True) for text in texts]
        return Texts.join([Texts.of([]), *sheets])
    if is_archive(data, path) or data.startswith(b"%PDF-"):
        raise InputError("a word list is text, JSON or a workbook; save the words as text")
    may_be_stems = has_ending(path, ".dic") or re.match(rb"(?:\xef\xbb\xbf)?\s*\d+\s*\n", data)
    if may_be_stems and not options.whole_lines:
        from .hunspell import dictionary_words

        if (words := dictionary_words(data, path, options, log)) is not None:
            return words
    text = as_it_is(data) if options.encoding is None else None
    text = text or tidied(decode(data, path, options.encoding, log))
    return listed(text, path, options, log, has_ending(path, TABLE_ENDINGS))
