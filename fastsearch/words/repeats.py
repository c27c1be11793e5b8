"""Finds the entries of a list that repeat an earlier one, perhaps in another case."""

from typing import NamedTuple

import numpy as np

from ..kernels.keys import HAS_CAPITAL, HAS_SMALL
from ..kernels.texts import gathered
from ..model.arrays import I32
from ..model.letters import composed
from ..model.puzzles import Banks
from ..model.rules import Rules
from .folding import in_small_letters, without_case
from .keys import first_equal, keys_of


class Repeats(NamedTuple):
    """For each entry of a list. Mostly both are the entry itself."""

    first: I32  # the first entry that is the same word
    spelled: I32  # for such a first entry: the first in small letters, if there is one


def repeats_in(banks: Banks, kinds: I32, rules: Rules) -> Repeats:
    """Entries that fold alike have the same number in `kinds`. Only those can be the same word.

    Fuß and FUSS are one word, while Maße and Masse, though they fold alike, are two.
    """
    first = np.arange(len(kinds), dtype=np.int32)
    if np.array_equal(kinds, first):
        return Repeats(first, first)
    suspects = np.flatnonzero((np.bincount(kinds) > 1).take(kinds))
    if not len(suspects):
        return Repeats(first, first)
    words, bounds = gathered(banks.words, suspects), suspects.searchsorted(banks.bounds)
    keys = keys_of(words, rules, _lowered).keys
    same, spelled = first_equal(keys, bounds), first.copy()
    if not rules.exact:
        is_capitals = keys.traits & HAS_SMALL == 0
        caseless = first_equal(keys_of(words, rules, _caseless).keys, bounds)
        same = np.where(is_capitals | is_capitals[caseless], caseless, same)
        same = same[same]
        small = np.flatnonzero(keys.traits & HAS_CAPITAL == 0)
        owners, earliest = np.unique(same[small], return_index=True)
        spelled[suspects[owners]] = suspects[small[earliest]]
    first[suspects] = suspects[same]
    return Repeats(first, spelled)


def _lowered(text: str, rules: Rules) -> str:
    return composed(text) if rules.exact else in_small_letters(text)


def _caseless(text: str, _: Rules) -> str:
    return without_case(text)
