"""A word list made ready for matching: folded, coded and cleared of repeats."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..errors import MAX_LETTERS, InputError, too_long
from ..model.arrays import I64, U8, U32, bounds_of, distinct, owners
from ..model.directions import opposite
from ..model.patterns import Patterns
from ..model.puzzles import HOLES, Clusters, Puzzles, letter_at
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import fold
from .letters import letters_of
from .repeats import first_entries

# A cell such as ß or ﬁ folds to several letters: these are their codes.
Ligature = tuple[int, ...]
_MAX_SPELLINGS = 4096
_SAMPLE = 1000


class Lexicon:
    """With `banks`, entries `banks[i]:banks[i + 1]` are the list of puzzle i."""

    def __init__(self, words: Texts, rules: Rules, banks: I64 | None = None) -> None:
        self.words, self.rules, self.banks = words, rules, banks
        letters, self._codes = _encode(fold(words.lines(), rules))
        self._cells: dict[str, Ligature] = {}
        self._ascii = self._table(list(range(128)), ())[0]

        ends = np.flatnonzero(letters == 0)
        lengths = np.diff(ends, prepend=-1) - 1
        if lengths.max(initial=0) > MAX_LETTERS:
            raise too_long(words[int(lengths.argmax())])
        bank = None if banks is None else owners(banks)
        self.first = first_entries(words, letters, ends, bank, rules)
        self.sought = (self.first == np.arange(len(words))) & (lengths >= (rules.min_length or 1))
        word = np.flatnonzero(self.sought)
        width = len(self._codes) + 1
        self.patterns = self._patterns(letters, (ends - lengths)[word], lengths[word], word, width)

    def codes(self, puzzles: Puzzles) -> tuple[U32, tuple[Ligature, ...]]:
        """A table from the puzzles' points to codes, and the ligatures among their cells."""
        cells = puzzles.grids.cells
        if cells.max(initial=0) < 128:
            return self._ascii, ()
        return self._table(distinct(cells), tuple(puzzles.clusters))

    @cached_property
    def letters(self) -> list[str]:
        """The folded letter of each code."""
        return ["", *self._codes]

    @cached_property
    def phrases(self) -> I64:
        """The entries that are sought and hold a space."""
        spaces = np.flatnonzero(self.words.data == ord(" "))
        spaced = np.zeros(len(self.words), bool)
        spaced[np.searchsorted(self.words.bounds, spaces, "right") - 1] = True
        return np.flatnonzero(spaced & self.sought)

    def patterns_with(self, ligatures: tuple[Ligature, ...]) -> Patterns:
        """The patterns, and each other way to spell them with these ligatures."""
        plain = self.patterns
        if not ligatures:
            return plain
        words, spellings = [], []
        for pattern in self._holding(ligatures):
            start, word = plain.start[pattern], int(plain.word[pattern])
            codes = tuple(plain.letters[start : start + plain.length[pattern]].tolist())
            others = _spellings(codes, ligatures, plain.width, self.words[word])
            words += [word] * len(others)
            spellings += others
        added = np.array([code for spelling in spellings for code in spelling], np.uint32)
        bounds = bounds_of([len(spelling) for spelling in spellings]) + len(plain.letters)
        entry = np.concatenate([plain.word, np.array(words, np.int64)])
        order = np.argsort(entry, kind="stable")
        start = np.concatenate([plain.start, bounds[:-1]])[order]
        length = np.concatenate([plain.length, np.diff(bounds)])[order]
        letters = np.concatenate([plain.letters, added])
        return self._patterns(letters, start, length, entry[order], plain.width + len(ligatures))

    def _holding(self, ligatures: tuple[Ligature, ...]) -> Iterator[int]:
        """The patterns that may hold one of the ligatures."""
        letters, start = self.patterns.letters, self.patterns.start
        pairs = [(letters[:-1] == one) & (letters[1:] == two) for one, two, *_ in ligatures]
        holders = np.searchsorted(start, np.flatnonzero(np.any(pairs, axis=0)), "right") - 1
        return iter(sorted(set(holders.tolist()) - {-1}))

    def _table(
        self, points: list[int], clusters: tuple[str, ...]
    ) -> tuple[U32, tuple[Ligature, ...]]:
        cells = [self._cell(letter_at(point, clusters)) for point in points]
        ligatures = tuple(sorted({cell for cell in cells if len(cell) > 1}))
        numbers = {cell: len(self._codes) + 1 + i for i, cell in enumerate(ligatures)}
        table = np.zeros(points[-1] + 1, np.uint32)
        table[points] = [numbers.get(cell, cell[0]) for cell in cells]
        return table, ligatures

    def _cell(self, letter: str) -> Ligature:
        """The codes that a cell stands for: nearly always one, and 0 if no word holds it."""
        if letter not in self._cells:
            folded = "" if letter in HOLES else letters_of(fold(letter, self.rules))
            codes = tuple(self._codes.get(each, 0) for each in folded)
            self._cells[letter] = codes if codes and all(codes) else (0,)
        return self._cells[letter]

    def _patterns(self, letters: U32, start: I64, length: I64, word: I64, width: int) -> Patterns:
        directions = _directions(letters, start, length, self.rules)
        # One bank is as good as a shared list, whose automaton is built only once.
        shared = self.banks is None or len(self.banks) == 2
        banks = np.searchsorted(word, [] if shared else self.banks).astype(np.int64)  # type: ignore[arg-type]
        return Patterns(
            letters, start, length.astype(np.int16), word.astype(np.int32), directions, banks, width
        )


def _encode(text: str) -> tuple[U32, dict[str, int]]:
    """Number the letters of a text from 1, and its line feeds 0.

    Common letters come first, so that most of a state's lookups fall in one line of the cache.
    """
    clusters, data = Clusters(), text.encode() if text.isascii() else None
    if data is None:
        points = clusters.points(letters_of(text))
        present = distinct(points)
    else:  # Bytes have quicker ways to do the same.
        points = np.frombuffer(data, np.uint8)
        present = [point for point in range(128) if point in data]
    counts = Counter(points[:: len(points) // _SAMPLE + 1].tolist())
    present = sorted(set(present) - {ord("\n")}, key=lambda point: (-counts[point], point))
    codes = np.zeros(max([255, *present]) + 1, np.uint32)
    codes[present] = np.arange(1, len(present) + 1)
    if data is None:
        letters = codes[points]
    else:
        letters = np.frombuffer(data.translate(bytes(codes.tolist())), np.uint8).astype(np.uint32)
    return letters, {letter_at(p, clusters.letters): code for code, p in enumerate(present, 1)}


def _directions(letters: U32, start: I64, length: I64, rules: Rules) -> U8:
    """Where each pattern is reported, so that no scan need know of palindromes."""
    allowed = rules.directions
    masks = np.full(len(start), sum(1 << direction for direction in allowed), np.uint8)
    if not rules.twice:
        once = [d for i, d in enumerate(allowed) if opposite(d) not in allowed[:i]]
        masks[_palindromes(letters, start, length)] = sum(1 << direction for direction in once)
    masks[length == 1] = 1 << allowed[0]
    return masks


def _palindromes(letters: U32, start: I64, length: I64) -> I64:
    """Compare from both ends inwards, with ever fewer patterns left."""
    found = [np.empty(0, np.int64)]
    pattern, low, high = np.arange(len(start)), start, start + length - 1
    while len(pattern):
        same = np.flatnonzero(letters[low] == letters[high])
        pattern, low, high = pattern[same], low[same] + 1, high[same] - 1
        found.append(pattern[low >= high])
        pattern, low, high = (array[low < high] for array in (pattern, low, high))
    return np.concatenate(found)


def _spellings(
    codes: tuple[int, ...], ligatures: tuple[Ligature, ...], first_code: int, word: str
) -> list[tuple[int, ...]]:
    """Every way to write `codes` with one ligature or more."""
    prefixes: list[list[tuple[int, ...]]] = [[()]]
    for stop in range(1, len(codes) + 1):
        ways = [(*way, codes[stop - 1]) for way in prefixes[-1]]
        for code, ligature in enumerate(ligatures, first_code):
            if codes[:stop][-len(ligature) :] == ligature:
                ways += [(*way, code) for way in prefixes[stop - len(ligature)]]
        if len(ways) > _MAX_SPELLINGS:
            raise InputError(
                f"{word[:40]!r} can be spelled in over {_MAX_SPELLINGS:,} ways with cells such "
                "as ß; remove the word, or use --exact"
            )
        prefixes.append(ways)
    return prefixes[-1][1:]
