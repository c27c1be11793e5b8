"""The directions in which each pattern is reported, so that no scan need know of palindromes."""

import numpy as np

from ..model.arrays import I64, U8, U32
from ..model.directions import mask_of, opposite
from ..model.rules import Rules


def direction_masks(length: I64, palindromes: I64, rules: Rules) -> U8:
    allowed = rules.directions
    masks = np.full(len(length), mask_of(allowed), np.uint8)
    if not rules.twice:
        once = [d for i, d in enumerate(allowed) if opposite(d) not in allowed[:i]]
        masks[palindromes] = mask_of(once)
    masks[length == 1] = 1 << allowed[0]
    return masks


def find_palindromes(letters: U32, start: I64, length: I64) -> I64:
    """Compare from both ends inwards, with ever fewer patterns left."""
    found = [np.empty(0, np.int64)]
    pattern, low, high = np.arange(len(start)), start, start + length - 1
    while len(pattern):
        same = np.flatnonzero(letters[low] == letters[high])
        pattern, low, high = pattern[same], low[same] + 1, high[same] - 1
        found.append(pattern[low >= high])
        pattern, low, high = (array[low < high] for array in (pattern, low, high))
    return np.concatenate(found)
