"""Finds the entries of a list that repeat an earlier one, perhaps in another case."""

import numpy as np

from ..model.arrays import I32, I64, U32
from ..model.letters import composed
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import case_forms


def first_entries(words: Texts, letters: U32, ends: I64, bank: I64 | None, rules: Rules) -> I32:
    """For each entry, the first in its bank that is the same word: mostly itself.

    `letters` holds the folded entries, each closed by a separator at `ends`.
    """
    first = np.arange(len(words), dtype=np.int32)
    spelled: dict[tuple[int, str], int] = {}
    formed: dict[tuple[int, str], int] = {}
    for entry in _suspects(letters, ends, bank).tolist():
        word, owner = composed(words[entry]), 0 if bank is None else int(bank[entry])
        spellings = [(owner, word), (owner, word if rules.exact else word.lower())]
        forms = [(owner, form) for form in case_forms(word, rules)]
        earlier = [spelled.get(key, entry) for key in forms]
        earlier += [formed.get(key, entry) for key in spellings]
        first[entry] = origin = min(earlier)
        if origin == entry:
            spelled.update(dict.fromkeys(spellings, entry))
            formed.update(dict.fromkeys(forms, entry))
    return first


def _suspects(letters: U32, ends: I64, bank: I64 | None) -> I64:
    """The entries that share a hash. It is Fletcher's, which two running sums give for all."""
    sums = letters + np.uint32(0x9E3779B9)
    for _ in range(2):
        sums *= sums | np.uint32(1)
        sums ^= sums >> np.uint32(15)
    once = np.cumsum(sums, out=sums)[ends]
    twice = np.cumsum(sums, out=sums)[ends]
    zero = np.zeros(1, np.uint32)
    sizes = np.diff(ends, prepend=-1).astype(np.uint32)
    hashes = np.diff(twice, prepend=zero) - sizes * np.concatenate([zero, once[:-1]])
    if bank is not None:
        hashes += bank.astype(np.uint32) * np.uint32(0x85EBCA6B)
    ordered = np.sort(hashes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(shared):
        return np.empty(0, np.int64)
    return np.flatnonzero(shared.take(np.searchsorted(shared, hashes), mode="clip") == hashes)
