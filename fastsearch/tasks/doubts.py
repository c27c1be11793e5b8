"""Notes about a word list that was probably not meant as it was taken."""

import numpy as np

from ..model.arrays import bounds_of, owners_of
from ..model.log import Log
from ..model.puzzles import Banks, Puzzles
from ..model.texts import Texts
from ..search.search import Search

# A shared list is tried against a few puzzles of each group, or the doubt would cost too much.
_SHARED_PUZZLES = 4
_SHARED_PHRASES = 200


def note_if_nothing_sought(search: Search, log: Log) -> None:
    dictionary = search.dictionary
    if not len(dictionary.patterns.word) and dictionary.lengths.any():
        text = "no word of the list has a length that is allowed, so nothing was sought"
        log.note("lengths", text + "; change --min-length or --max-length")


class PhraseDoubt:
    """Notes a missing phrase whose parts are all in its grid: it was probably several words."""

    def __init__(self, is_open: bool) -> None:
        self._is_open = is_open

    def consider(self, search: Search, group: Puzzles, log: Log) -> None:
        if (
            not self._is_open
            or "phrase" in log.notes
            or not len(phrases := search.dictionary.phrases)
        ):
            return
        from ..search.findings import word_counts

        if search.banks.is_shared:
            group = group.part(0, min(len(group), _SHARED_PUZZLES))
            cuts = np.arange(len(group) + 1) * len(phrases := phrases[:_SHARED_PHRASES])
            phrases = np.tile(phrases, len(group))
        else:
            cuts = phrases.searchsorted(search.banks.bounds)
        texts = list(search.words.take(phrases))
        trials = [[phrase, *phrase.split()] for phrase in texts]
        bounds = bounds_of(list(map(len, trials)))
        banks = Banks(Texts.of([entry for trial in trials for entry in trial]), bounds[cuts])
        rules = search.rules._replace(min_length=1, max_length=None, longest=False)
        trial = Search(banks, rules, search.engine_name)
        found = word_counts(trial, group, trial.batches(group))[trial.dictionary.first] > 0
        parts = np.diff(bounds) - 1
        is_split = ~found[bounds[:-1]] & (np.add.reduceat(found, bounds[:-1], dtype=int) == parts)
        for phrase in np.flatnonzero(is_split & (parts > 1))[:1]:
            text = (
                f"{texts[phrase]!r} is missing as a phrase, but its parts are in the grid; "
                "if spaces part the words of this list, give --split-words"
            )
            log.note("phrase", text, group.names[int(owners_of(cuts, phrase))])
