"""Finds the entries of a list that repeat an earlier one, perhaps in another case."""

import numpy as np

from ..kernels.texts import find_equal, new_hash_table
from ..model.arrays import I32, I64
from ..model.letters import composed
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import case_forms


def first_equal(keys: Texts, banks: I64) -> I32:
    """For each key, the first in its bank that equals it. With no bounds, all are one bank."""
    bounds = banks if len(banks) else np.array([0, len(keys)])
    first = np.empty(len(keys), np.int32)
    find_equal(keys, bounds, new_hash_table(int(np.diff(bounds).max(initial=0))), first)
    return first


def distinct_texts(texts: Texts) -> tuple[Texts, I32]:
    """(each that equals none before it, the index among those of every one)."""
    first = first_equal(texts, np.empty(0, np.int64))
    kept = np.flatnonzero(first == np.arange(len(texts), dtype=np.int32))
    ranks = np.empty(len(texts), np.int32)
    ranks[kept] = np.arange(len(kept))
    return texts.take(kept), ranks.take(first)


def first_entries(words: Texts, kinds: I32, rules: Rules) -> I32:
    """For each entry, the first that is the same word: mostly itself.

    Entries that fold alike have the same number in `kinds`, and only those can be the same word.
    """
    first = np.arange(len(words), dtype=np.int32)
    if np.array_equal(kinds, first) or (counts := np.bincount(kinds)).max() < 2:
        return first
    suspects = np.flatnonzero(counts[kinds] > 1)
    spelled: dict[tuple[int, str], int] = {}
    formed: dict[tuple[int, str], int] = {}
    for entry, kind, word in zip(
        suspects.tolist(),
        kinds[suspects].tolist(),
        map(composed, words.take(suspects)),
        strict=True,
    ):
        spellings = [(kind, word), (kind, word if rules.exact else word.lower())]
        forms = [(kind, form) for form in case_forms(word, rules)]
        earlier = [spelled.get(key, entry) for key in forms]
        earlier += [formed.get(key, entry) for key in spellings]
        first[entry] = origin = min(earlier)
        if origin == entry:
            spelled.update(dict.fromkeys(spellings, entry))
            formed.update(dict.fromkeys(forms, entry))
    return first
