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


def union_of(lists: Sequence[Texts], rules: Rules) -> tuple[Dictionary, list[Member]]:
    """The union has one of each set of entries that fold alike."""
    words = Texts.join(lists) if len(lists) > 1 else lists[0]
    coded = spellings_of(words, rules)
    kept, places = ranked(first_equal(coded.spellings, np.empty(0, np.int64)))
    coded = coded.take(kept)  # One at a time, so that each long array is let go of soon.
    words = gathered(words, kept)
    del kept
    union = Dictionary(Banks.shared(words), rules, coded)
    members = []
    for each, place in zip(
        lists, np.split(places, bounds_of([*map(len, lists)])[1:]), strict=False
    ):
        first, spelled = repeats_in(Banks.shared(each), place, rules)
        is_sought = union.sought.take(place) & (first == np.arange(len(each), dtype=np.int32))
        members.append(Member(spelled[is_sought], place[is_sought]))
    return union, members
