"""Finds the entries of a list that repeat an earlier one, perhaps in another case."""

from typing import NamedTuple

import numpy as np

from ..kernels.texts import gathered
from ..kernels.words.spellings import HAS_CAPITAL, HAS_SMALL
from ..model.arrays import I32, I64
from ..model.letters import composed
from ..model.puzzles import Banks
from ..model.rules import Rules
from .folding import in_small_letters, without_case
from .spellings import first_equal, spellings_of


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
    spellings = spellings_of(words, rules, _lowered).spellings
    same, spelled = first_equal(spellings, bounds), first.copy()
    if not rules.exact:
        caseless = first_equal(spellings_of(words, rules, _caseless).spellings, bounds)
        # An entry in capitals goes with the first other one that it could stand for.
        others = np.flatnonzero(spellings.traits & HAS_SMALL)
        partner = _first_among(caseless, others)
        labels = np.where(spellings.traits & HAS_SMALL, _first_among(same, others), partner)
        same = _first_among(labels, np.arange(len(labels)))
        small = np.flatnonzero(spellings.traits & HAS_CAPITAL == 0)
        spelled[suspects[same]] = suspects[_first_among(same, small)]
    first[suspects] = suspects[same]
    return Repeats(first, spelled)


def _first_among(groups: I32, entries: I64) -> I32:
    """For each entry: the first of these that is in its group, or else the group's number."""
    first = np.arange(len(groups), dtype=np.int32)
    present, earliest = np.unique(groups[entries], return_index=True)
    first[present] = entries[earliest]
    return first[groups]


def _lowered(text: str, rules: Rules) -> str:
    return composed(text) if rules.exact else in_small_letters(text)


def _caseless(text: str, _: Rules) -> str:
    return without_case(text)
