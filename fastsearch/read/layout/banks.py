"""The entries of a puzzle's own bank. Most of the rules are those of any word list."""

import re

from ...model.errors import MAX_LETTERS, InputError
from ...model.lists import BULLETS, entries_of
from .cues import Kind
from .lines import Page

_LIST_SIGNS = frozenset(",;|、،" + BULLETS)
_WORD = r"(?:\W*\d+\W+|[-*•] )?([^\W\d_][^\d:(\t]{0,99}?)"
_PLACED = _WORD + r"[\s:(@]+(?:\d+\s+)?\(?\d+, ?\d+\b"  # CAT (3, 5) down
_CLUED = _WORD + r"(?:(?::| [-–—=]) \S| \([^()]+\)$)"  # CAT: it purrs


def kind_of_entries(text: str) -> Kind:
    if text.isalpha():
        return Kind.WORDS
    if not _LIST_SIGNS.isdisjoint(text):
        return Kind.LIST
    if not text[0].isalpha() and re.match(r"([-*]|[0-9]+[.)]) ", text):
        return Kind.LIST
    return Kind.COLUMNS if "\t" in text or "  " in text else Kind.WORDS


def placed_words(texts: list[str]) -> list[str]:
    """The words of a table that gives each one's place, or none if this is no such table."""
    return _heads(_PLACED, texts) if "," in texts[0] else []


def clued_words(texts: list[str]) -> list[str]:
    """The words of a list that has a clue after each, or none."""
    return _heads(_CLUED, [text.replace("**", "") for text in texts]) if " " in texts[0] else []


def _heads(pattern: str, texts: list[str]) -> list[str]:
    heads = []
    for text in texts if len(texts) > 1 else ():
        if not (head := re.match(pattern, text[:200])):
            return []
        heads.append(head[1].strip())
    return heads


def words_of(page: Page, at: int, texts: list[str], count: int | None) -> list[str]:
    """The entries of a bank that starts at this line. A count tells phrases from words."""
    if "".join(texts).isalpha() and max(map(len, texts)) <= MAX_LETTERS:
        return entries_of(texts)
    from ..wordlists import entries  # Its patterns are slow to compile, and plain banks need none.

    parted = [text if text.isalpha() else _parted(text) for text in texts]
    try:
        words = entries(parted, page.options.split_words, lambda text: page.note("list", at, text))
        if count is None or count == len(words):
            return words
        ways = [" ".join(words).split(), entries_of(texts)]
    except InputError as error:
        raise page.error(at + (error.line or 1) - 1, error.cause) from None
    return next((way for way in ways if len(way) == count), words)


def _parted(text: str) -> str:
    """With a tab wherever a bank parts its entries in a way that a word list does not."""
    if text[0] == "[" and text.count(quote := '"' if '"' in text else "'") > 3:  # ['CAT', 'DOG']
        return "\t".join(text.split(quote)[1::2])
    text = text.removesuffix(" [ ]")
    if text[-1] == "." and "," in text:  # cat, dog, hen and pig.
        first, _, last = text.rpartition(",")
        last = last if last.count(".") > 1 else last[:-1]
        text = first + "," + last.replace(" and ", "\t")
    if "**" in text or "`" in text:  # Markdown
        text = re.sub(r"(\*\*|`)([^*`]+)\1", r"\2", text)
    for sign in " / ", " - ", " · ":
        text = text.replace(sign, "\t") if text.count(sign) > 1 else text
    if "  " in text or "\t" in text or "__" in text:
        text = re.sub(r"(?<!\S)(\d+[.)])\s+", r"\1 ", text)
        text = re.sub(r" {2,}|_{2,}", "\t", text)
    return text
