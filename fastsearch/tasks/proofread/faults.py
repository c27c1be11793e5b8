"""Every kind of fault, for a group of puzzles with their own words."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from ...engines import Choice
from ...model.answers import Fault
from ...model.arrays import I32, I64, owners_of
from ...model.matches import Matches
from ...model.patterns import Columns
from ...model.puzzles import Puzzles, letter_at
from ...model.rules import Rules
from ...model.texts import Texts
from ...solver.search import Search
from .inside import Cover
from .keys import key_faults
from .misprints import find_misprints

# Each fault with the index of its puzzle.
Found = Iterable[tuple[int, Fault]]


def block_rules(rules: Rules) -> Rules:
    """A blocked word counts in every direction and at any length."""
    return Rules(exact=rules.exact, ignore_accents=rules.ignore_accents)


class Proofreading:
    def __init__(self, group: Puzzles, rules: Rules, choice: Choice, origin: int = 0) -> None:
        self._group, self._rules, self._origin = group, rules, origin
        # Every direction, the allowed ones first, so that a palindrome is found in one of those.
        directions = tuple(dict.fromkeys([*rules.directions, *range(8)]))
        self.search = Search.own(group, rules._replace(directions=directions, twice=False), choice)
        listed = Columns.join(self.search.batches(group))
        self._listed = listed.take(np.argsort(listed.word, kind="stable"))
        self._cover = Cover(group.grids, self._listed)
        self._alone = ~self._cover.holds(self._listed, longer=True)
        self._count = self._per_word(self._listed.word)
        self._count_alone = self._per_word(self._listed.word[self._alone])
        self.matches = listed.size

    def faults(self, block: Search | None) -> list[list[Fault]]:
        """For each puzzle, its faults by kind, and then in list order or by place."""
        faults: list[list[Fault]] = [[] for _ in range(len(self._group))]
        for index, fault in chain(
            self._missing(),
            self._duplicate(),
            self._nested(),
            self._repeated(),
            self._direction(),
            self._blocked(block) if block else (),
            key_faults(self._group, self._rules, self.search.choice),
        ):
            faults[index].append(fault)
        return faults

    def _missing(self) -> Found:
        missing = np.flatnonzero(self.search.lexicon.sought & (self._count == 0))
        near = find_misprints(self.search, self._group, missing, self._rules.directions)
        places = Matches(near.places, None, self.search.words)
        fields = (array.tolist() for array in (near.places.word, *near[1:]))
        misprints = {word: rest for word, *rest in zip(*fields, places, strict=True)}
        for index, entry, word in zip(
            self._owners(missing), missing.tolist(), self.search.words.take(missing), strict=True
        ):
            if entry not in misprints:
                yield index, Fault("missing", word, "not in the grid")
                continue
            offset, code, others, place = misprints[entry]
            row, col = place.cells[offset]
            has = letter_at(int(self._group.grids.grid(index)[row, col]), self._group.clusters)
            needs = self.search.lexicon.letters[code]
            needs = needs if self._rules.exact or has.islower() else needs.upper()
            detail = (
                f"row {row + self._origin}, col {col + self._origin} has {has} and needs {needs}"
            )
            yield (
                index,
                Fault(
                    "missing",
                    word,
                    detail + " (one of several such places)" * bool(others),
                    place,
                    (row, col),
                ),
            )

    def _duplicate(self) -> Found:
        matches = self._listed.take(self._alone & (self._count_alone[self._listed.word] > 1))
        details = (
            f"one of {count:,} occurrences" for count in self._count_alone[matches.word].tolist()
        )
        return _placed("duplicate", matches, self.search.words, details)

    def _nested(self) -> Found:
        matches = _firsts(self._listed.take(self._count_alone[self._listed.word] == 0))
        return _placed(
            "nested", matches, self.search.words, repeat("only inside a longer listed word")
        )

    def _repeated(self) -> Found:
        times = self._per_word(self.search.lexicon.first)
        entries = np.flatnonzero(times > 1)
        for index, entry in zip(self._owners(entries), entries.tolist(), strict=True):
            yield index, Fault("repeated", self.search.words[entry], f"listed {times[entry]} times")

    def _direction(self) -> Found:
        # Where a word stands on its own, that it also lies inside another does not excuse it.
        matches = self._listed.take(self._alone | (self._count_alone[self._listed.word] == 0))
        allowed = np.array([direction in self._rules.directions for direction in range(8)])
        proper = self._per_word(matches.word[allowed[matches.direction]])
        matches = _firsts(matches.take(proper[matches.word] == 0))
        return _placed(
            "direction", matches, self.search.words, repeat("this direction is not allowed")
        )

    def _blocked(self, block: Search) -> Found:
        for batch in block.batches(self._group):
            matches = batch.take(~self._cover.holds(batch))
            yield from _placed("blocked", matches, block.words, repeat("on the block list"))

    def _per_word(self, words: I32) -> I64:
        return np.bincount(words, minlength=len(self.search.words))

    def _owners(self, entries: I64) -> list[int]:
        return owners_of(self._group.banks.bounds, entries).tolist()


def _firsts(matches: Columns) -> Columns:
    return matches.take(np.flatnonzero(np.diff(matches.word, prepend=-1)))


def _placed(kind: str, matches: Columns, words: Texts, details: Iterator[str]) -> Found:
    for index, place, detail in zip(
        matches.puzzle.tolist(), Matches(matches, None, words), details, strict=False
    ):
        yield index, Fault(kind, place.word, detail, place)
