"""Names the glyphs of one grid. They share a font, so they fall into at most 26 shapes.

The model proposes a letter for each. A letter stands only if its glyph is like all the others of
that letter and like no other, and the model is sure of their mean.
"""

from string import ascii_lowercase, ascii_uppercase

import numpy as np

from ...model.arrays import F32, F64, I64, Bools
from .draft import DOUBT
from .glyphs import Glyphs
from .model import LETTERS, chances_of

_ALIKE_IN_BOTH_CASES = "cjkopsuvwxyz"
_POSSIBLE, _LIKELY, _SURE, _CERTAIN = 0.05, 0.5, 0.8, 0.98  # chances
# Two glyphs differ by the most ink that one has and the other lacks, in any small spot.
_SAME_SHAPE, _MOST_WEAR = 0.3, 0.45
_WEAR = 2.4  # times the usual difference within a shape
_CLEARER = 1.15  # times as far from any other shape as from its own
_SHORTEST_CAPITAL, _TALLEST_CAPITAL = 0.8, 1.17
_LOPSIDED = 0.3
_DESCENDERS = "JQ"
_ROUNDS = 2


def letters_of(glyphs: Glyphs) -> list[str]:
    """DOUBT stands for each that is not sure."""
    chances = chances_of(glyphs.patches)
    is_upper = _is_upper_case(chances)
    alphabet, chances = (
        ascii_uppercase if is_upper else ascii_lowercase,
        _in_case(chances, is_upper),
    )
    soft, names = _softened(glyphs.patches), chances.argmax(axis=1)
    is_usable = (glyphs.heights > 0) & ~glyphs.is_crowded
    is_member = is_usable & (chances.max(axis=1) > _LIKELY)
    if not is_member.any():
        return [DOUBT] * len(names)
    for _ in range(_ROUNDS):
        distances = _distances(soft, names, is_member)
        is_certain = chances[np.arange(len(names)), names] > _CERTAIN
        limit = np.where(is_certain, _MOST_WEAR, _limit(distances, names, is_member))
        names = _renamed(distances, names, is_member, limit)
        is_member = is_usable & (distances[np.arange(len(names)), names] <= limit)
    distances = _distances(soft, names, is_member)
    is_sure = is_member & _stand_apart(distances, names, limit)
    is_sure &= _sure_shapes(glyphs.patches, chances, names, is_member, is_upper)[names]
    is_sure &= chances[np.arange(len(names)), names] > _POSSIBLE
    is_sure &= ~glyphs.is_dotted | np.isin(np.array(list(alphabet))[names], list("ij"))
    if is_upper:  # An accent makes a capital taller, however well it is hidden.
        # An I is the same upside down, and a 1 is not.
        is_sure &= (names != alphabet.index("I")) | (
            np.abs(soft - soft[:, ::-1]).max(axis=1) < _LOPSIDED
        )
        may_descend = np.isin(names, [alphabet.index(each) for each in _DESCENDERS])
        usual = np.median(glyphs.heights[is_member]) if is_member.any() else 1
        is_sure &= glyphs.heights > _SHORTEST_CAPITAL * usual
        is_sure &= may_descend | (glyphs.heights < _TALLEST_CAPITAL * usual)
    return [alphabet[name] if sure else DOUBT for name, sure in zip(names, is_sure, strict=True)]


def _is_upper_case(chances: F32) -> bool:
    telling = [n for n, x in enumerate(ascii_lowercase) if x not in _ALIKE_IN_BOTH_CASES + "il"]
    small, capital = (chances[:, np.add(telling, first)].sum() for first in (0, 26))
    return bool(capital + 1 > small)


def _in_case(chances: F32, is_upper: bool) -> F32:
    """The chances of the 26 letters. What is left of 1 is that of anything else."""
    own, other = (chances[:, 26:52], chances[:, :26])[:: 1 if is_upper else -1]
    own = own + other * [letter in _ALIKE_IN_BOTH_CASES for letter in ascii_lowercase]
    bar, its_double = "Il" if is_upper else "lI"
    own[:, ascii_lowercase.index(bar.lower())] += chances[:, LETTERS.index(its_double)]
    return own


def _softened(patches: F32) -> F32:
    """Blurred over a few pixels, so that a shift by a part of one makes no difference."""
    for axis in 1, 2, 1, 2:
        patches = np.roll(patches, 1, axis) + patches + patches + np.roll(patches, -1, axis)
    patches = patches.reshape(len(patches), -1)
    return patches / max(float(np.median(patches.max(axis=1))), 1e-6)


def _distances(soft: F32, names: I64, is_member: Bools) -> F64:
    """From each glyph to each letter's shape, which is the median of its members."""
    distances = np.full((len(soft), len(ascii_lowercase)), np.inf)
    for name in np.unique(names[is_member]):
        members = soft[is_member & (names == name)]
        # Of two, the median would be a blend that is near to both, however they differ.
        shape = np.median(members, axis=0) if len(members) > 2 else members[0]
        distances[:, name] = np.abs(soft - shape).max(axis=1)
    return distances


def _limit(distances: F64, names: I64, is_member: Bools) -> float:
    """The most that two glyphs of one letter may differ by in this picture."""
    own = distances[np.arange(len(names)), names]
    own = own[is_member & (np.bincount(names[is_member], minlength=26)[names] > 2)]
    return float(np.clip(_WEAR * np.median(own) if len(own) else 0, _SAME_SHAPE, _MOST_WEAR))


def _renamed(distances: F64, names: I64, is_member: Bools, limit: F64) -> I64:
    """A glyph that the model was unsure of, or put with unlike ones, takes the nearest shape."""
    is_settled = is_member & (distances[np.arange(len(names)), names] <= limit)
    return np.where(is_settled | (distances.min(axis=1) > limit), names, distances.argmin(axis=1))


def _stand_apart(distances: F64, names: I64, limit: F64) -> Bools:
    cells = np.arange(len(names))
    own, others = distances[cells, names], distances.copy()
    others[cells, names] = np.inf
    return (own <= limit) & (others.min(axis=1) > np.maximum(_CLEARER * own, _SAME_SHAPE / 2))


def _sure_shapes(patches: F32, chances: F32, names: I64, is_member: Bools, is_upper: bool) -> Bools:
    """For each letter."""
    is_sure = np.zeros(len(ascii_lowercase), bool)
    for name in np.unique(names[is_member]):
        members = is_member & (names == name)
        of_mean = _in_case(chances_of(patches[members].mean(axis=0, keepdims=True)), is_upper)[
            0, name
        ]
        least, most = sorted([of_mean, np.median(chances[members, name])])
        is_sure[name] = least > _LIKELY and most > _SURE
    return is_sure
