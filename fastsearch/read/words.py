"""Word lists as files: text, JSON, a workbook or a Hunspell dictionary."""

import codecs
import os
import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from ..inputs import ReadOptions
from ..inputs.chunks import Span
from ..inputs.paths import has_ending
from ..inputs.raw import FAILURES, blaming, explained, read_file, unpacked
from ..model.errors import MAX_LETTERS, MAX_WORDS, InputError, check_words
from ..model.log import Log
from ..model.texts import Texts
from .decode import decode, tidy
from .formats import is_archive, is_json, is_workbook

LF, CR = b"\n\r"
_IN_WORDS = b"\n'-.0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_MARKED = re.compile(rb"\n(\d+(\.(?!\d)|-\n)|[-.]+\n)")  # as in `1.cat`, or `---`
_BLOCK = 1 << 16
_lock = threading.Lock()


def read_words(path: str, options: ReadOptions, log: Log) -> Texts:
    """A word list. It holds at least one word."""
    with blaming(path):
        data = read_file(path if path == "-" else os.path.join(options.home, path))
        return words_of(data, path, options, log)


def stream_words(sidecar: Span, options: ReadOptions, log: Log) -> Texts | InputError:
    """The list beside a stream: the same object for all of its chunks. It raises if it changed."""
    with _lock:
        words, notes = _remembered(sidecar, options)
    for note in notes.notes.values():
        log.note(*note)
    return words


@lru_cache(maxsize=4)
def _remembered(sidecar: Span, options: ReadOptions) -> tuple[Texts | InputError, Log]:
    data, log = sidecar.read(options.home), Log()
    try:
        return words_of(data, sidecar.path, options, log), log
    except FAILURES as error:
        return explained(error, sidecar.path), log


def words_of(data: bytes, path: str, options: ReadOptions, log: Log) -> Texts:
    """A word list from its bytes."""
    data = unpacked(data)
    bare = data.removeprefix(codecs.BOM_UTF8)
    is_plain = bare.isascii() and options.encoding is None and not has_ending(path, ".dic")
    words = (is_plain and _one_word_a_line(bare)) or Texts.of(_entries(data, path, options, log))
    if not len(words):
        raise InputError("the word list is empty; put one word on each line")
    return words


def short_list(data: bytes, options: ReadOptions) -> list[str] | None:
    """A few plain words, one a line, as most `.words` files hold. Arrays would be slow for them."""
    plain = len(data) <= MAX_LETTERS and data.translate(None, b"\r\n").isalpha()
    return data.decode().split() if plain and options.encoding is None else None


def _entries(data: bytes, path: str, options: ReadOptions, log: Log) -> Sequence[str]:
    is_table = has_ending(path, (".csv", ".tsv"))
    if is_json(data):
        from .records import read_word_list

        return read_word_list(decode(data, path, options.encoding, log))
    if is_workbook(data, path):
        text, is_table = _workbook_text(data, path, log), True
    elif is_archive(data, path) or data.startswith(b"%PDF-"):
        raise InputError("a word list is text, JSON or a workbook; save the words as text")
    elif has_ending(path, ".dic"):
        from .hunspell import dictionary_text

        text = dictionary_text(data, path, options, log)
    else:
        text = decode(data, path, options.encoding, log)
    if plain := _one_word_a_line(text.encode("utf-8", "surrogatepass")):
        return plain
    from .wordlists import entries, hide_quoted

    note = partial(log.note, "list", path=path)
    ending = ".csv" if is_table else ".dic" * has_ending(path, ".dic")
    lines = hide_quoted(tidy(text), options.split_words).split("\n")
    return entries(lines, options.split_words, note, ending)


def _workbook_text(data: bytes, path: str, log: Log) -> str:
    from .sheets import read_sheets

    sheets = read_sheets(data, path, log)
    for title, _, fault in sheets:
        if fault:
            raise InputError(f"sheet {title!r}: {fault.cause}", line=fault.line)
    return "\n".join("\t".join(row).rstrip("\t") + "\t" for sheet in sheets for row in sheet.rows)


def _one_word_a_line(data: bytes) -> Texts | None:
    """A list to which none of the rules applies, taken as it is. Most long lists are such."""
    if b"\r" in data:
        array = np.frombuffer(data, np.uint8)
        data = data.translate(None, b"\r")
        if len(array) - len(data) > np.count_nonzero((array[:-1] == CR) & (array[1:] == LF)):
            return None
    if not data.endswith(b"\n") or data.startswith(b"\n") or data.endswith(b"\n\n"):
        data = data.strip(b"\n") + b"\n"
    if re.match(rb"(?i)(words?|\d*)\n", data):  # It may be a header or a count.
        return None
    array = np.frombuffer(data, np.uint8)
    bounds = np.zeros(min(len(data) // 2, MAX_WORDS + _BLOCK) + 1, np.int64)
    count, only_letters = 0, True
    for start in range(0, len(data), _BLOCK):  # Fresh memory for the whole would be slower.
        block = array[start : start + _BLOCK]
        ends = np.flatnonzero(block == LF) + (start + 1)
        sizes = np.diff(ends, prepend=bounds[count])
        if not len(ends) or sizes.min() < 2 or sizes.max() > MAX_LETTERS:
            return None
        only_letters &= bool(np.count_nonzero((block | 0x20) - ord("a") > 25) == len(ends))
        bounds[count + 1 : count + 1 + len(ends)] = ends
        if (count := count + len(ends)) > MAX_WORDS:
            break
    bounds = bounds[: count + 1]
    if not only_letters:
        others = data.translate(None, _IN_WORDS).decode("utf-8", "replace")
        if others and not (others.isalpha() and unicodedata.is_normalized("NFC", others)):
            return None
        if array[bounds[:-1]].min() <= ord("9") and _MARKED.search(b"\n" + data):
            return None
    check_words(count)
    return Texts(array, bounds)
