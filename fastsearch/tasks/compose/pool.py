"""The words that puzzles are made from, and the choice of some for one puzzle."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ...kernels.texts import gathered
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
        entries = _sought(words, rules)
        blocked = set(fold(block.lines(), rules).split("\n")) if block else set()
        lines = _spelled(entries, rules).split("\n"), fold(entries.lines(), rules).split("\n")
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


def filler_of(words: Texts, rules: Rules) -> Sequence[str]:
    """Each letter as often as the list has it."""
    spelled = _spelled(_sought(words, rules), rules)
    spelled = re.sub("(?i)(?<=q)u", "", spelled) if rules.qu else spelled
    if spelled.isascii() and (letters := spelled.replace("\n", "")).isalpha():
        return letters
    return _filler([cell for cell in letters_of(spelled) if cell.strip() and cell not in HOLES])


def _sought(words: Texts, rules: Rules) -> Texts:
    dictionary = Dictionary(Banks.shared(words), rules)
    if not dictionary.sought.any():
        raise InputError(
            "no word of the list has a length that is allowed; change --min-length or "
            "--max-length. The built-in list starts at 3 letters unless you give --min-length"
        )
    return gathered(dictionary.words, dictionary.patterns.word)


def _spelled(entries: Texts, rules: Rules) -> str:
    """As a grid spells them, each on a line."""
    spelled = entries.lines() if rules.exact else without_punctuation(entries.lines()).upper()
    return composed(without_accents(spelled) if rules.ignore_accents else spelled)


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
