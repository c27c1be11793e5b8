"""The words that puzzles are made from, and the letters that fill the rest."""

import re
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from ...kernels.texts import gathered
from ...kernels.words.compose import Stock
from ...model.arrays import U32, bounds_of, distinct
from ...model.errors import InputError, counted
from ...model.letters import composed, letters_of
from ...model.puzzles import HOLES, Banks, Clusters, is_hole, letter_at
from ...model.rules import Rules
from ...model.texts import Texts
from ...words.dictionary import Dictionary
from ...words.folding import fold, fold_letters, without_accents, without_punctuation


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
        blocked |= {word[::-1] for word in blocked}
        spelled = list(map(letters_of, _spelled(entries, rules).split("\n")[:-1]))
        folded = fold(entries.lines(), rules).split("\n")[:-1]
        refusals = list(map(_unusable, spelled, folded, repeat(longest), repeat(blocked)))
        usable = [index for index, why in enumerate(refusals) if not why]
        self.count = max(1, min(20, len(entries))) if count is None else count
        if len(usable) < self.count:
            refusal = next(
                (f" ({w!r} {why})" for w, why in zip(entries, refusals, strict=True) if why), ""
            )
            raise InputError(
                f"{counted(self.count, 'word')} cannot fit: only {len(usable):,} of the list's "
                f"{len(entries):,} can be used{refusal}; give a larger --size, more words, "
                "or a lower --per-puzzle"
            )
        avoided = set(avoid or ())
        others = [index for index in usable if folded[index].lower() not in avoided]
        usable = others if len(others) >= self.count else usable
        usable.sort(key=lambda index: len(spelled[index]))
        self.words, self.clusters = gathered(entries, np.array(usable, np.int32)), Clusters()
        self.stock = _stock([spelled[index] for index in usable], self.clusters, rules)
        # Each word's place in the order in which a puzzle lists them.
        keys = [f"{word.casefold()}\0{word}" for word in self.words]
        self.ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def _stock(words: list[Sequence[str]], clusters: Clusters, rules: Rules) -> Stock:
    are_plain = all(isinstance(word, str) for word in words)
    points = clusters.points("".join(words) if are_plain else chain(*words)).copy()  # type: ignore[arg-type]
    letters = {point: letter_at(point, clusters.letters) for point in distinct(points)}
    codes, folded = np.zeros(max(letters) + 1, np.uint32), Clusters()
    codes[list(letters)] = [folded[fold_letters(letter, rules)] for letter in letters.values()]
    lengths = np.fromiter(map(len, words), np.int64)
    filler = _filler(points, clusters)
    return Stock(
        points, codes.take(points), bounds_of(lengths), np.bincount(lengths).cumsum(), filler
    )


def filler_of(words: Texts, rules: Rules, clusters: Clusters) -> U32:
    """The point of each letter, as often as the list has it."""
    spelled = _spelled(_sought(words, rules), rules)
    spelled = re.sub("(?i)(?<=q)u", "", spelled) if rules.qu else spelled
    points = clusters.points(letters_of(spelled))
    return _filler(points[~is_hole(points) & (points != ord("\n"))], clusters)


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


def _filler(points: U32, clusters: Clusters) -> U32:
    """The letters of the words, or their digits if they are mostly digits. Never a stray sign."""
    firsts = {point: letter_at(point, clusters.letters)[0] for point in distinct(points)}
    letters, digits = (
        points[np.isin(points, [point for point, first in firsts.items() if test(first)])]
        for test in (str.isalpha, str.isdigit)
    )
    if not len(points):
        raise InputError("the words hold no letters to fill a grid with; give another list")
    return max(letters, digits, key=len) if len(letters) or len(digits) else points


def _unusable(cells: Sequence[str], folded: str, longest: int, blocked: set[str]) -> str:
    if len(cells) > longest:
        return f"has {len(cells)} letters, and the longest line {longest}"
    if folded in blocked:
        return "is on the block list"
    if not folded.isalnum() and any(cell in HOLES or not cell.strip() for cell in cells):
        return "holds a space or a sign for a hole"
    return ""
