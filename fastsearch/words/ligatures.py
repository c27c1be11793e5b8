"""Cells that stand for several letters: ß and ﬁ, which fold to them, and QU.

A scan takes one code for each cell. So such a cell gets a code of its own, and each word that could
use it gets further patterns. This is done only for the ligatures that a grid really holds.
"""

import numpy as np

from ..model.arrays import bounds_of, owners_of
from ..model.errors import InputError
from ..model.patterns import Patterns
from ..model.rules import Rules
from ..model.texts import Texts
from .palindromes import direction_masks

# The codes of the letters that one cell folds to.
Ligature = tuple[int, ...]
_MAX_SPELLINGS = 4096


def with_ligatures(
    plain: Patterns, ligatures: tuple[Ligature, ...], words: Texts, rules: Rules
) -> Patterns:
    """The patterns, each followed by its other spellings. Ligature i has the code `width + i`."""
    sources: list[int] = []
    spellings: list[tuple[int, ...]] = []
    mirrored: list[bool] = []  # whether the same cells, read backwards, spell the word too
    for pattern in _holders(plain, ligatures):
        start = plain.start[pattern]
        codes = tuple(plain.letters[start : start + plain.length[pattern]].tolist())
        others = dict.fromkeys(
            _spellings(codes, ligatures, plain.width, words[plain.word[pattern]])
        )
        sources += [pattern] * len(others)
        spellings += others
        mirrored += [spelling[::-1] in others for spelling in others]
    letters = np.array([code for spelling in spellings for code in spelling], np.uint32)
    bounds = bounds_of([len(spelling) for spelling in spellings]) + len(plain.letters)
    source, length = np.array(sources, np.int64), np.diff(bounds)
    return Patterns(
        np.concatenate([plain.letters, letters]),
        np.insert(plain.start, source + 1, bounds[:-1]),
        np.insert(plain.length, source + 1, length),
        np.insert(plain.word, source + 1, plain.word[source]),
        np.insert(
            plain.directions, source + 1, direction_masks(length, np.flatnonzero(mirrored), rules)
        ),
        plain.banks + np.searchsorted(source, plain.banks),
        plain.width + len(ligatures),
    )


def _holders(patterns: Patterns, ligatures: tuple[Ligature, ...]) -> list[int]:
    """The patterns that may hold one of the ligatures."""
    letters = patterns.letters
    pairs = [(letters[:-1] == one) & (letters[1:] == two) for one, two, *_ in ligatures]
    holders = owners_of(patterns.start, np.flatnonzero(np.any(pairs, axis=0)))
    return sorted(set(holders.tolist()) - {-1})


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
                "as ß or QU; remove the word, or for ß give --exact"
            )
        prefixes.append(ways)
    return prefixes[-1][1:]
