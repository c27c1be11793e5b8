"""Every kind of fault, for a group of puzzles with their own words."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from ...kernels.scan.tally import new_tally
from ...model.arrays import I32, I64, owners_of
from ...model.faults import Fault
from ...model.matches import Matches
from ...model.puzzles import Puzzles, letter_at
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.answer_keys import key_faults
from ...search.findings import tallied
from ...search.inside import cover_of, outermost
from ...search.search import Search
from .misprints import Misprint, find_misprints

# Each fault with the index of its puzzle.
Faults = Iterable[tuple[int, Fault]]


class Proofreading:
    def __init__(self, group: Puzzles, rules: Rules, engine: str, origin: int = 0) -> None:
        self._group, self._rules, self._origin = group, rules, origin
        self._search(engine)

    def _search(self, engine: str) -> None:
        group, rules = self._group, self._rules
        self._is_allowed = np.isin(np.arange(8), rules.directions)
        # Every direction, the allowed ones first, so that a palindrome is found in one of those.
        directions = tuple(dict.fromkeys([*rules.directions, *range(8)]))
        every_way = rules._replace(directions=directions, twice=False, longest=False)
        self.search = search = Search(group.banks, every_way, engine)
        self.matches = 0
        self._runs_allowed = np.zeros(len(search.words), bool)
        tally, firsts = new_tally(len(search.words), len(group)), []

        def noted(batch: Matches) -> Matches:
            firsts.append(batch.take(tallied(tally, batch).view(bool)))
            self._runs_allowed[batch.word_index[self._is_allowed[batch.direction_index]]] = True
            self.matches += len(batch)
            return batch

        batches = map(noted, search.batches(group))
        # Only these are kept: the matches inside no longer one, and each word's first.
        self._alone = _by_word(outermost(batches, group.grids, search.dictionary.longest))
        self._first = _by_word(firsts)
        self._times_alone = self._per_word(self._alone.word_index)

    def faults(self, blocks: list[Search]) -> list[list[Fault]]:
        """For each puzzle, its faults by kind, and then in list order or by place."""
        faults: list[list[Fault]] = [[] for _ in range(len(self._group))]
        for index, fault in chain(
            self._of_words(),
            *map(self._blocked, blocks),
            key_faults(self._group, self._rules, self.search.engine_name),
        ):
            faults[index].append(fault)
        return faults

    def _of_words(self) -> Faults:
        return chain(
            self._missing(),
            self._duplicate(),
            self._placed("nested", self._nested(), repeat("only inside a longer listed word")),
            self._repeated(),
            self._direction(),
        )

    def _missing_entries(self) -> I64:
        are_absent = self._per_word(self._first.word_index) == 0
        return np.flatnonzero(self.search.dictionary.sought & are_absent)

    def _missing(self) -> Faults:
        missing = self._missing_entries()
        misprints = find_misprints(self.search, self._group, missing, self._rules.directions)
        words = self.search.words.take(missing)
        for index, entry, word in zip(self._owners(missing), missing.tolist(), words, strict=True):
            if misprint := misprints.get(entry):
                detail = self._misprint_text(index, misprint)
                yield index, Fault("missing", word, detail, misprint.place, misprint.cell)
            else:
                yield index, Fault("missing", word, "not in the grid")

    def _misprint_text(self, index: int, misprint: Misprint) -> str:
        has = letter_at(int(self._group.grids.grid(index)[misprint.cell]), self._group.clusters)
        needs = misprint.needs if self._rules.exact or has.islower() else misprint.needs.upper()
        row, col = (at + self._origin for at in misprint.cell)
        several = " (one of several such places)" * misprint.several
        return f"row {row}, col {col} has {has} and needs {needs}{several}"

    def _duplicate(self) -> Faults:
        matches = self._alone.take(self._times_alone[self._alone.word_index] > 1)
        times = self._times_alone[matches.word_index].tolist()
        return self._placed("duplicate", matches, (f"one of {n:,} occurrences" for n in times))

    def _nested(self) -> Matches:
        return self._first.take(self._times_alone[self._first.word_index] == 0)

    def _repeated(self) -> Faults:
        times = self._per_word(self.search.dictionary.first)
        entries = np.flatnonzero(times > 1)
        for index, entry in zip(self._owners(entries), entries.tolist(), strict=True):
            yield index, Fault("repeated", self.search.words[entry], f"listed {times[entry]} times")

    def _direction(self) -> Faults:
        # Where a word stands on its own, that it also lies inside another does not excuse it.
        alone, nested = self._alone, self._nested()
        proper = self._per_word(alone.word_index[self._is_allowed[alone.direction_index]])
        is_first = np.diff(alone.word_index, prepend=-1) != 0
        wrong = [
            alone.take(is_first & (proper[alone.word_index] == 0)),
            nested.take(~self._runs_allowed[nested.word_index]),
        ]
        return self._placed("direction", _by_word(wrong), repeat("this direction is not allowed"))

    def _blocked(self, block: Search) -> Faults:
        cover = cover_of(self._group.grids, self._alone)
        for batch in block.batches(self._group):
            matches = batch.take(~cover.holds(batch))
            yield from self._placed("blocked", matches, repeat("on the block list"), block.words)

    def _placed(
        self, kind: str, matches: Matches, details: Iterator[str], words: Texts | None = None
    ) -> Faults:
        places = matches.named(None, words or self.search.words)
        for index, place, detail in zip(
            matches.puzzle_index.tolist(), places, details, strict=False
        ):
            yield index, Fault(kind, place.word, detail, place)

    def _per_word(self, words: I32) -> I64:
        return np.bincount(words, minlength=len(self.search.words))

    def _owners(self, entries: I64) -> list[int]:
        return owners_of(self._group.banks.bounds, entries).tolist()


def _by_word(batches: Iterable[Matches]) -> Matches:
    matches = Matches.join(batches)
    return matches.take(np.argsort(matches.word_index, kind="stable"))
