"""What each word of a list is worth."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

import numpy as np

from ..model.arrays import I64, bounds_of, ranges
from ..model.errors import InputError
from ..model.lists import entries_of
from ..model.rules import Rules
from ..model.texts import Texts
from .dictionary import Dictionary
from .folding import fold, without_accents

SCORE_RULES = ("words", "letters", "boggle", "scrabble")
_BOGGLE = np.array([0, 0, 0, 1, 1, 2, 3, 5, 11])  # by length
_TILES = {"aeilnorstu": 1, "dg": 2, "bcmp": 3, "fhvwy": 4, "k": 5, "jx": 8, "qz": 10}
_MOST_POINTS = 1 << 62  # of a whole list

Weights = dict[str, Decimal]  # by folded word


class Score(NamedTuple):
    """A rule, or weights for each list.

    Points are whole numbers of 10 ** -decimals, so that a sum does not depend on its order.
    """

    rule: str = ""
    weights: Sequence[Weights] = ()
    decimals: int = 0

    @classmethod
    def of_weights(cls, weights: Sequence[Weights]) -> "Score":
        exponents = (x.normalize().as_tuple().exponent for each in weights for x in each.values())
        decimals = max(0, -min(map(int, exponents), default=0))
        most = max(sum(map(abs, each.values()), Decimal()) for each in weights)
        if most >= _MOST_POINTS:
            raise InputError(f"the weights add up to over {_MOST_POINTS:.1e}; scale them down")
        return cls("", weights, min(decimals, (_MOST_POINTS / most).adjusted() if most else 0))

    def points(self, dictionary: Dictionary, list_number: int, words: Any) -> I64:
        """For these `words`, which are indexes into the dictionary."""
        lengths = dictionary.lengths[words].astype(np.int64)
        if self.weights:
            own, folded = (
                self.weights[list_number],
                _folded(dictionary.words.take(words), dictionary.rules),
            )
            scaled = (own.get(word, Decimal()).scaleb(self.decimals) for word in folded)
            return np.fromiter(map(round, scaled), np.int64, len(words))
        if self.rule == "scrabble":
            tiles = {letter: worth for letters, worth in _TILES.items() for letter in letters}
            by_code = [tiles.get(without_accents(each).lower(), 0) for each in dictionary.letters]
            patterns = dictionary.patterns
            starts = patterns.start[patterns.word.searchsorted(words)]
            sums = bounds_of(np.take(by_code, patterns.letters[ranges(starts, lengths)]))
            return np.diff(sums[bounds_of(lengths)])
        if self.rule == "boggle":
            return _BOGGLE.take(lengths, mode="clip")
        return lengths if self.rule == "letters" else np.ones_like(lengths)

    @property
    def kind(self) -> type:
        """Of a column of scores."""
        return float if self.decimals else int

    def shown(self, points: Any) -> Any:
        """An array of points, as a column of scores."""
        if not self.decimals:
            return points if points.dtype == np.int64 else points.tolist()
        return [each / 10**self.decimals for each in points.tolist()]


def weights_of(pairs: Iterable[tuple[str, Any]], rules: Rules) -> Weights:
    """From words and their numbers. Words that fold alike get the highest."""
    words, values = [*zip(*pairs, strict=True)] or [(), ()]
    weights: Weights = {}
    for word, folded, value in zip(
        words, _folded(Texts.of(entries_of(words)), rules), values, strict=True
    ):
        try:
            weight = Decimal(str(value))
        except InvalidOperation:
            weight = Decimal("NaN")
        if not weight.is_finite() or abs(weight.adjusted()) > 400:
            raise InputError(f"the weight of {word!r} is {str(value)[:40]!r}; give it a number")
        weights[folded] = max(weight, weights.get(folded, weight))
    return weights


def check_weighed(words: Texts, weights: Weights, rules: Rules) -> None:
    for word, folded in zip(words, _folded(words, rules), strict=True):
        if folded and folded not in weights:
            raise InputError(f"{word!r} has no weight; give each word a row of its own")


def score_of(given: Any, lists: int, rules: Rules) -> Score | None:
    """From the option as Python callers give it."""
    if isinstance(given, Mapping):
        return Score.of_weights([weights_of(given.items(), rules)] * lists)
    if given is not None and (not isinstance(given, str) or given not in SCORE_RULES):
        raise InputError(
            f"score must be one of {', '.join(SCORE_RULES)}, or map words to points; not {given!r}"
        )
    return Score(given) if given else None


def _folded(words: Texts, rules: Rules) -> list[str]:
    return fold(words.lines(), rules).split("\n")[:-1]
