"""Several word lists as one, so that a single pass finds the words of them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kernels.texts import gathered, ranked
from ..model.arrays import I32, bounds_of
from ..model.puzzles import Banks
from ..model.rules import Rules
from ..model.texts import Texts
from .dictionary import Dictionary
from .repeats import repeats_in
from .spellings import first_equal, spellings_of


class Member(NamedTuple):
    """The distinct words that are sought of one list, in its order."""

    entries: I32  # that spell them
    places: I32  # in the union


def union_of(lists: Sequence[Texts], rules: Rules) -> tuple[Dictionary, list[I32]]:
    """(one of each set of entries that fold alike, the place there of each list's entries)."""
    words = Texts.join(lists) if len(lists) > 1 else lists[0]
    coded = spellings_of(words, rules)
    kept, places = ranked(first_equal(coded.spellings, np.empty(0, np.int64)))
    coded = coded.take(kept)  # One at a time, so that each long array is let go of soon.
    words = gathered(words, kept)
    del kept
    union = Dictionary(Banks.shared(words), rules, coded)
    return union, np.split(places, bounds_of([*map(len, lists)])[1:-1])


def member_of(union: Dictionary, words: Texts, places: I32) -> Member:
    first, spelled = repeats_in(Banks.shared(words), places, union.rules)
    is_sought = union.sought.take(places) & (first == np.arange(len(words), dtype=np.int32))
    return Member(spelled[is_sought], places[is_sought])
