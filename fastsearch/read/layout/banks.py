"""The entries of a puzzle's own bank, and of its answer key."""

import re
from collections.abc import Sequence

from ...model.directions import DIRECTIONS
from ...model.errors import MAX_LETTERS, InputError
from ...model.lists import entries_of
from ...model.puzzles import KeyEntry
from ..wordlists import entries
from .cues import Kind
from .lines import Page

BULLETS = "•◦▪▫‣⁃∙●○■□☐☑☒✓✔◆◇►▶➢➤\uf0b7"
_LIST_SIGNS = frozenset(",;|、،" + BULLETS)
# As word-search-generator writes them: `CAT SE @ (3, 5)`, with a star before a secret word.
_KEY_ENTRY = r"\b([NS][EW]?|[EW])\s+@\s+\((\d{1,9}),\s*(\d{1,9})\)"


def kind_of_entries(text: str) -> Kind:
    if text.isalpha():
        return Kind.WORDS
    if not _LIST_SIGNS.isdisjoint(text):
        return Kind.LIST
    if not text[0].isalpha() and re.match(r"([-*]|[0-9]+[.)]) ", text):
        return Kind.LIST
    return Kind.COLUMNS if "\t" in text or "  " in text else Kind.WORDS


def words_of(page: Page, at: int, texts: list[str], count: int | None) -> list[str]:
    """The entries of a bank that starts at this line. A count tells phrases from words."""
    if "".join(texts).isalpha() and max(map(len, texts)) <= MAX_LETTERS:
        return entries_of(texts)
    parted = [_with_columns_parted(text) for text in texts]
    try:
        words = entries(parted, page.options.split_words, lambda text: page.note("list", at, text))
        ways = [words, " ".join(words).split(), entries_of(texts)]
    except InputError as error:
        raise page.error(at + (error.line or 1) - 1, error.cause) from None
    return next((way for way in ways if len(way) == count), words)


def _with_columns_parted(text: str) -> str:
    """A wider gap parts entries, unless it follows a number in the list."""
    if "  " in text or "\t" in text:
        text = re.sub(r"(?<!\S)(\d+[.)])\s+", r"\1 ", text)
        text = re.sub(r" {2,}", "\t", text)
    return text


def key_of(texts: list[str], bank: Sequence[str]) -> list[KeyEntry]:
    text, key, searched = " ".join(texts), [], 0
    for entry in re.finditer(_KEY_ENTRY, text):
        word = text[searched : entry.start()].rpartition(",")[2].strip(' "*')
        key.append(KeyEntry(word, int(entry[2]), int(entry[3]), DIRECTIONS.index(entry[1])))
        searched = entry.end()
    # To spoil nothing at a glance, a key may print its words backwards.
    listed = {word.replace(" ", "").upper() for word in bank}
    forwards = sum(entry.word.upper() in listed for entry in key)
    if sum(entry.word[::-1].upper() in listed for entry in key) > forwards:
        return [entry._replace(word=entry.word[::-1]) for entry in key]
    return key
