"""Counts the matches of several word lists in one pass, with one automaton for their union."""

import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..kernels.tally import (
    FIELDS,
    MATCHES,
    PUZZLES,
    Holders,
    count_for_lists,
    new_list_tally,
    new_tally,
)
from ..model.arrays import I32, I64, bounds_of
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..words.repeats import first_entries
from ..words.union import union_of
from .findings import tallied
from .search import Search


class Listed(NamedTuple):
    """The distinct words that are sought of one list."""

    words: Texts  # the whole list
    entries: I32
    places: I32  # of each among all the words of the census
    lengths: I64


class Counts(NamedTuple):
    """Of one group of puzzles. The last four are zeros unless they were asked for."""

    total: int  # a match counts once for each list that holds its word
    found: I64  # the places of the words that have a match
    word_matches: I32
    word_puzzles: I32
    matches: I64  # by [puzzle, list]
    words: I64
    longest: I64  # the place of the first longest match's word, or -1
    by_direction: I64  # by [direction, list]


class _Pass:
    """Some lists that are sought together. `offset` is the place of their union's first word."""

    def __init__(self, lists: list[Texts], rules: Rules, engine: str, offset: int) -> None:
        union, places = union_of(lists, rules)
        self.search, self.offset = Search(Banks.shared(union), rules, engine), offset
        sought = self.search.dictionary.sought
        self.entries = [
            np.flatnonzero(
                sought[place] & (first_entries(words, place, rules) == np.arange(len(words)))
            ).astype(np.int32)
            for words, place in zip(lists, places, strict=True)
        ]
        self.places = [place[entries] for place, entries in zip(places, self.entries, strict=True)]
        self.weights = np.zeros(len(union), np.int64)  # how many entries each place stands for
        for place in self.places:
            self.weights += np.bincount(place, minlength=len(union))
        self._holders: Holders | None = None

    @property
    def holders(self) -> Holders:
        if self._holders is None:
            bounds = bounds_of(self.weights).astype(np.int32)
            lists, free = np.empty(bounds[-1], np.int32), bounds[:-1].copy()
            for number, places in enumerate(self.places):
                counts = np.bincount(places, minlength=len(free))
                for copy in range(counts.max(initial=0)):  # `its` and `it's` share a place.
                    lists[free[counts > copy] + copy] = number
                free += counts
            self._holders = Holders(bounds, lists)
        return self._holders


class Census:
    """Safe to share between threads. It is prepared when first used, and pickled as its lists."""

    def __init__(self, lists: Mapping[str, Texts], rules: Rules, engine: str) -> None:
        self.names, self.rules, self.engine = list(lists), rules, engine
        self._lists, self._lock = list(lists.values()), threading.Lock()
        self._passes: list[_Pass] = []
        self._entry_at: list[I32] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Census, (dict(zip(self.names, self._lists, strict=True)), self.rules, self.engine)

    def searches(self) -> list[Search]:
        return [each.search for each in self._ready()]

    def prepare(self) -> None:
        for search in self.searches():
            search.prepare()

    @property
    def size(self) -> int:
        """The number of places."""
        return sum(len(each.search.words) for each in self._ready())

    def lists(self) -> Iterator[Listed]:
        words = iter(self._lists)
        for each in self._ready():
            for entries, places in zip(each.entries, each.places, strict=True):
                lengths = each.search.dictionary.lengths[places]
                yield Listed(next(words), entries, places + each.offset, lengths)

    def count(self, group: Puzzles, by_list: bool) -> Counts:
        parts = [self._count(each, group, by_list) for each in self._ready()]
        totals, *arrays = zip(*parts, strict=True)
        return Counts(sum(totals), *(np.concatenate(each, axis=-1) for each in arrays))

    def longest_words(self, counts: Counts) -> Texts:
        """Each puzzle's longest word as each list spells it, in order of puzzle and then list."""
        known = self._entry_at = self._entry_at or list(map(_entries_by_place, self.lists()))
        columns = []
        for words, entry_at, longest in zip(self._lists, known, counts.longest.T, strict=True):
            spelled = iter(words.take(entry_at[longest[longest >= 0]]))
            columns.append([next(spelled) if place >= 0 else "" for place in longest.tolist()])
        return Texts.of([word for row in zip(*columns, strict=True) for word in row])

    def _ready(self) -> list[_Pass]:
        with self._lock:
            if not self._passes:
                # With --longest, a word of one list must not hide a shorter word of another.
                together = [[each] for each in self._lists] if self.rules.longest else [self._lists]
                passes: list[_Pass] = []
                for lists in together:
                    offset = sum(len(each.search.words) for each in passes)
                    passes.append(_Pass(lists, self.rules, self.engine, offset))
                self._passes = passes
            return self._passes

    @staticmethod
    def _count(each: _Pass, group: Puzzles, by_list: bool) -> Counts:
        lists = len(each.places)
        tally, lists_tally = (
            new_tally(len(each.search.words), len(group)),
            new_list_tally(lists, len(group)),
        )
        for batch in each.search.batches(group):
            is_first = tallied(tally, batch)
            if by_list:
                count_for_lists(batch, is_first, each.holders, lists_tally)
        found = np.flatnonzero(tally.by_word[MATCHES::FIELDS] != 0)
        matches, puzzles = (tally.by_word[FIELDS * found + field] for field in (MATCHES, PUZZLES))
        longest = np.where(lists_tally.matches, lists_tally.longest_word + each.offset, -1)
        by_lists = lists_tally.matches, lists_tally.words, longest, lists_tally.by_direction
        total = int((matches * each.weights[found]).sum())
        return Counts(
            total, found + each.offset, matches, puzzles, *(a.reshape(-1, lists) for a in by_lists)
        )


def _entries_by_place(listed: Listed) -> I32:
    entry_at = np.full(listed.places.max(initial=0) + 1, len(listed.words), np.int32)
    np.minimum.at(entry_at, listed.places, listed.entries)  # Of twins, the first.
    return entry_at
