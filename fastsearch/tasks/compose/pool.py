"""The words that puzzles are made from, and the choice of some for one puzzle."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ...model.errors import InputError, counted
from ...model.letters import composed, letters_of
from ...model.puzzles import HOLES, Banks
from ...model.rules import Rules
from ...model.texts import Texts
from ...words.dictionary import Dictionary
from ...words.folding import fold, without_accents, without_punctuation

# The share of the cells that words drawn from a long list aim to fill.
_DENSITY = 0.6
_DRAWS = 200


class Word(NamedTuple):
    entry: str
    cells: Sequence[str]  # as the grid spells it
    folded: str


class Pool:
    def __init__(
        self,
        words: Texts,
        block: Texts | None,
        avoid: Texts | None,
        rules: Rules,
        longest: int,
        count: int | None,
    ) -> None:
        """`count` words go in each puzzle; by default 20, or all of a shorter list.

        Words to `avoid` are left out, unless the list is too short to do without them.
        """
        dictionary = Dictionary(Banks.shared(words), rules)
        entries = dictionary.words.take(np.flatnonzero(dictionary.sought))
        if not len(entries):
            raise InputError(
                "no word of the list has a length that is allowed; change --min-length or "
                "--max-length. The built-in list starts at 3 letters unless you give --min-length"
            )
        blocked = set(fold(block.lines(), rules).split("\n")) if block else set()
        spelled = entries.lines() if rules.exact else without_punctuation(entries.lines()).upper()
        spelled = without_accents(spelled) if rules.ignore_accents else spelled
        lines = (text.split("\n") for text in (composed(spelled), fold(entries.lines(), rules)))
        self.words: list[Word] = []
        refusal = ""
        for entry, spelling, folded in zip(entries, *lines, strict=False):
            word = Word(entry, letters_of(spelling), folded)
            if why := _unusable(word, longest, blocked):
                refusal = refusal or f" ({entry!r} {why})"
            else:
                self.words.append(word)
        self.count = max(1, min(20, len(entries))) if count is None else count
        if len(self.words) < self.count:
            raise InputError(
                f"{counted(self.count, 'word')} cannot fit: only {len(self.words):,} of the list's "
                f"{len(entries):,} can be used{refusal}; give a larger --size, more words, "
                "or a lower --per-puzzle"
            )
        avoided = set(avoid or ())
        if (
            len(others := [word for word in self.words if word.folded.lower() not in avoided])
            >= self.count
        ):
            self.words = others
        self.letters = _filler([letter for word in self.words for letter in word.cells])
        self._by_length = sorted(self.words, key=lambda word: len(word.cells))
        self.shortest = self._by_length[: self.count]

    def choose(self, random: Random, cells: int, attempt: int) -> list[Word]:
        """Words for one puzzle. Each further attempt takes shorter ones."""
        if len(self.words) == self.count:
            return random.sample(self.words, self.count)
        chosen: dict[str, Word] = {}
        spare: dict[str, Word] = {}
        room = cells * _DENSITY * 0.9**attempt
        for word in self._candidates(random, room / self.count):
            if word.entry in chosen:
                continue
            # A word within another, or the reverse of one, is a fault waiting to happen.
            if any(_overlap(word.folded, other.folded) for other in chosen.values()):
                spare[word.entry] = word
                continue
            chosen[word.entry] = word
            if len(chosen) == self.count:
                break
        return [*chosen.values(), *spare.values()][: self.count]

    def _candidates(self, random: Random, length: float) -> Iterator[Word]:
        """At random from the words of about this length at most, and then all, shortest first."""
        stop = bisect_right(self._by_length, 1.3 * length, key=lambda word: len(word.cells))
        stop = min(len(self.words), max(stop, 2 * self.count))
        for index in random.sample(range(stop), min(stop, _DRAWS + 2 * self.count)):
            yield self._by_length[index]
        yield from self._by_length[: 20 * self.count]


def _filler(cells: list[str]) -> list[str]:
    """The letters of the words, or their digits if they are mostly digits. Never a stray sign."""
    letters = [cell for cell in cells if cell[0].isalpha()]
    digits = [cell for cell in cells if cell[0].isdigit()]
    return max(letters, digits, key=len) or cells


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one or one[::-1] in other or other[::-1] in one


def _unusable(word: Word, longest: int, blocked: set[str]) -> str:
    if len(word.cells) > longest:
        return f"has {len(word.cells)} letters, and the longest line {longest}"
    if word.folded in blocked or word.folded[::-1] in blocked:
        return "is on the block list"
    if not word.folded.isalnum() and any(cell in HOLES or not cell.strip() for cell in word.cells):
        return "holds a space or a sign for a hole"
    return ""
