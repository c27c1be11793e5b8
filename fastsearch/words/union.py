"""Several word lists as one, so that a single pass finds the words of them all."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrays import I32, bounds_of
from ..model.rules import Rules
from ..model.texts import Texts
from .folding import keys_of
from .repeats import first_equal

# Lists are taken in about this many entries at a time, which bounds the memory for their keys.
_ENTRIES_AT_ONCE = 1 << 20


def union_of(lists: Sequence[Texts], rules: Rules) -> tuple[Texts, list[I32]]:
    """One of each set of entries that fold alike, and where each list's entries are among those."""
    words = keys = Texts.of([])
    places: list[I32] = []
    for some in _batches(lists):
        keys = Texts.join([keys, *(keys_of(each, rules) for each in some)])
        first = first_equal(keys, np.empty(0, np.int64))
        is_new = first == np.arange(len(keys), dtype=np.int32)
        place = (np.cumsum(is_new, dtype=np.int32) - 1)[first]
        places += np.split(place, bounds_of([len(words), *map(len, some)])[1:-1])[1:]
        kept = np.flatnonzero(is_new)
        words = Texts.join([words, *some]).take(kept)
        keys = keys.take(kept) if len(places) < len(lists) else keys
    return words, places


def _batches(lists: Sequence[Texts]) -> Iterator[list[Texts]]:
    batch: list[Texts] = []
    for words in lists:
        if batch and sum(map(len, batch)) + len(words) > _ENTRIES_AT_ONCE:
            yield batch
            batch = []
        batch.append(words)
    yield batch
