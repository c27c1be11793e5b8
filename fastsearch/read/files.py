"""The general reader: a whole file's bytes to puzzles or words, whatever its format."""

import io
import os
from collections.abc import Iterator
from functools import partial

from ..model.errors import MAX_LETTERS, InputError, check_words
from ..model.log import Log
from ..model.puzzles import Draft
from ..model.texts import Texts
from . import arrays, records, sheets
from .decode import decode, tidy
from .options import Reading
from .raw import blaming, read_file
from .wordlists import entries


def ending_of(path: str) -> str:
    """In lower case, and less any `.gz`."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def has_ending(paths: list[str], endings: tuple[str, ...]) -> bool:
    """Whether any of them does, in one pass over all."""
    joined = "\0".join([*paths, ""]).lower().replace(".gz\0", "\0")
    return any(ending + "\0" in joined for ending in endings)


def read_puzzles(data: bytes, path: str, reading: Reading, log: Log) -> Iterator[Draft]:
    """Raises if the file is bad. If only some of its puzzles are, those errors are logged."""
    ending = ending_of(path)
    if data.startswith(arrays.MAGIC):
        file = io.BytesIO(data)
        stack = arrays.read_header(file)
        puzzles = arrays.read_slice(stack, file.read(), path, 1, stack.puzzles)
        return map(puzzles.draft, range(len(puzzles)))
    if data.startswith(sheets.MAGIC):
        return _read_sheets(data, path, reading, log)
    if data and ending in (".npy", ".xlsx"):
        raise InputError(
            f"the content is not that of an {ending} file; save it again, or rename it"
        )
    text = decode(data, path, reading.encoding, log)
    if text and not text.isspace():
        text = text if "\n" in text else text.replace("\r", "\n")
        if ending in records.LINES_ENDINGS and not text.startswith("["):
            return records.read_lines(text, path, log)
        if ending in records.ENDINGS or records.looks_like_json(text):
            first, _, rest = text.lstrip().partition("\n")
            by_line = rest.strip() and records.is_record(first)
            return (records.read_lines if by_line else records.read_json)(text, path, log)
    return iter(_read_text(text, path, reading, log))


def _read_text(
    text: str, name: str, reading: Reading, log: Log, sheet: bool = False
) -> list[Draft]:
    from .layouts import Page, read_page  # A run of clean files never needs them.

    drafts = read_page(Page(tidy(text), name, reading, log, sheet))
    if len(drafts) == 1:
        return [drafts[0]._replace(name=name)]
    return [draft._replace(name=f"{name}:{number}") for number, draft in enumerate(drafts, 1)]


def _read_sheets(data: bytes, path: str, reading: Reading, log: Log) -> Iterator[Draft]:
    texts = sheets.sheet_texts(data) or [("", "")]
    for title, text in texts:
        name = f"{path}:{title}" if len(texts) > 1 else path
        try:
            yield from _read_text(text, name, reading, log, sheet=True)
        except InputError as error:
            log.errors.append(InputError(f"sheet {title!r}: {error.cause}", path, error.line))


def read_words(path: str, reading: Reading, log: Log) -> Texts:
    """A word list. It holds at least one word."""
    with blaming(path):
        data = read_file(path if path == "-" else os.path.join(reading.home, path))
        if data.startswith(sheets.MAGIC):
            text, ending = "\n".join(text for _, text in sheets.sheet_texts(data)), ".tsv"
        else:
            text, ending = decode(data, path, reading.encoding, log), ending_of(path)
        if records.looks_like_json(text):
            words = Texts.of(records.read_word_list(text))
        else:
            text = tidy(text)
            note = partial(log.note, "list", path=path)
            words = _clean_list(text) or Texts.of(
                entries(text.split("\n"), reading.split_words, note, ending)
            )
        if not len(words):
            raise InputError("the word list is empty; put one word on each line")
        return words


def _clean_list(text: str) -> Texts | None:
    """A list of nothing but one word a line, taken as it is: most long lists are."""
    data = text.strip("\n").encode("utf-8", "surrogatepass") + b"\n"
    letters = data.translate(None, b"\n'")
    if b"\n\n" in data or not (letters.isalpha() or letters.decode(errors="replace").isalpha()):
        return None
    words = Texts.from_lines(data)
    check_words(len(words))
    too_long = (words.bounds[1:] - words.bounds[:-1]).max() > MAX_LETTERS
    return None if too_long or words[0].lower() in ("word", "words") else words
