"""The directions in which each pattern is reported, so that no scan need know of palindromes."""

import numpy as np

from ..kernels.words.spellings import mark_palindromes
from ..model.arrays import I16, I64, U8, U32
from ..model.directions import mask_of, opposite
from ..model.rules import Rules


def direction_masks(length: I16, palindromes: I64, rules: Rules) -> U8:
    allowed = rules.directions
    masks = np.full(len(length), mask_of(allowed), np.uint8)
    if not rules.twice:
        once = [d for i, d in enumerate(allowed) if opposite(d) not in allowed[:i]]
        masks[palindromes] = mask_of(once)
    masks[palindromes[length[palindromes] == 1]] = 1 << allowed[0]
    return masks


def find_palindromes(letters: U32, start: I64, length: I16) -> I64:
    """A single letter is one too."""
    mark_palindromes(letters, start, length, marks := np.empty(len(start), np.uint8))
    return np.flatnonzero(marks)
