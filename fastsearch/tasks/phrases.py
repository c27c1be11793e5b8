"""Notices a line of a word list that was read as a phrase, and was probably several words."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..model.log import Log
from ..model.puzzles import Banks, Puzzles
from ..solver.answers import tally_of
from ..solver.search import Search

# A shared list is tried against a few puzzles of each group, or the doubt would cost too much.
_SHARED_PUZZLES = 4
_SHARED_PHRASES = 200


def note_split_phrases(search: Search, group: Puzzles, log: Log) -> None:
    """Note the first missing phrase whose parts are all in its grid."""
    words, banks = search.words, search.lexicon.banks
    spaced = search.lexicon.phrases
    if not len(spaced):
        return
    if banks is None:
        group = group.part(0, min(len(group), _SHARED_PUZZLES))
        phrases = [list(words.take(spaced[:_SHARED_PHRASES]))] * len(group)
    else:
        texts, cuts = list(words.take(spaced)), np.searchsorted(spaced, banks).tolist()
        phrases = [texts[first:stop] for first, stop in pairwise(cuts)]
    lists = [[entry for phrase in bank for entry in (phrase, *phrase.split())] for bank in phrases]
    group = replace(group, banks=Banks.of(lists))
    trial = Search.own(group, search.lexicon.rules._replace(min_length=1), search.choice)
    counts = tally_of(trial, group, trial.batches(group)).word_matches
    found = iter((counts[trial.lexicon.first] > 0).tolist())
    for name, bank in zip(group.names, phrases, strict=True):
        for phrase in bank:
            whole, *parts = [next(found) for _ in range(len(phrase.split()) + 1)]
            if not whole and len(parts) > 1 and all(parts):
                log.note(
                    "phrase",
                    f"{phrase!r} is missing as a phrase, but its parts are in the "
                    "grid; if spaces part the words of this list, give --split-words",
                    name,
                )
                return
