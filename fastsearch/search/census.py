"""Counts the matches of several word lists in one pass, with one automaton for their union."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from ..kernels.scan.tally import (
    FIELDS,
    MATCHES,
    Holders,
    Tally,
    count_for_lists,
    drain,
    new_list_tally,
    new_tally,
)
from ..model.arrays import I16, I32, I64, bounds_of
from ..model.errors import MAX_LETTERS
from ..model.matches import Matches
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..system.threads import Lock
from ..words.union import union_of
from .findings import tallied
from .search import Search


class Listed(NamedTuple):
    """The distinct words that are sought of one list."""

    words: Texts  # the whole list
    entries: I32
    places: I32  # of each among all the words of the census
    lengths: I16


class Counts(NamedTuple):
    """Of one group of puzzles. The last four are zeros unless they were asked for."""

    total: int  # a match counts once for each list that holds its word
    found: I64  # the places of the words that occur
    word_matches: I64
    word_puzzles: I64
    matches: I64  # by [puzzle, list]
    words: I64
    longest: I64  # the place of the first longest match's word, or -1
    by_direction: I64  # by [direction, list]


class _Pass:
    """Some lists that are sought together. `offset` is the place of their union's first word."""

    def __init__(self, lists: list[Texts], rules: Rules, engine: str, offset: int) -> None:
        union, members = union_of(lists, rules)
        self.search, self.offset = Search(union.banks, rules, engine, union), offset
        self.entries = [member.entries for member in members]
        self.places = [member.places for member in members]
        # How many entries each place stands for.
        self.weights = np.bincount(np.concatenate(self.places), minlength=len(union.words)).astype(
            np.int32
        )
        self._holders: Holders | None = None
        self.drained: SimpleQueue[Tally] = SimpleQueue()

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


class _Tallies:
    def __init__(self, each: _Pass, puzzles: int, by_list: bool) -> None:
        try:
            drained = each.drained.get_nowait()
        except Empty:
            drained = None
        self.tally, self._pass = new_tally(len(each.search.words), puzzles, drained), each
        self.lists = new_list_tally(len(each.places), puzzles)
        self._holders = each.holders if by_list else None

    def add(self, batch: Matches) -> Matches:
        is_first = tallied(self.tally, batch)
        if self._holders:
            count_for_lists(batch, is_first, self._holders, self.lists)
        return batch

    def drain(self) -> I64:
        """Three rows: the places of the words found, their matches, and their puzzles."""
        counts = np.empty((3, self.tally.found[0]), np.int64)
        drain(self.tally, *counts)
        self._pass.drained.put(self.tally)
        return counts


class Census:
    """Safe to share between threads. It is prepared when first used, and pickled as its lists."""

    def __init__(self, lists: Mapping[str, Texts], rules: Rules, engine: str) -> None:
        self.names, self.rules, self.engine = list(lists), rules, engine
        self._lists, self._lock = list(lists.values()), Lock()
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

    @cached_property
    def shortest(self) -> int:
        """The letters of the shortest word that is sought."""
        lengths = (search.dictionary.patterns.length for search in self.searches())
        return min(int(each.min(initial=MAX_LETTERS)) for each in lengths)

    def let_go(self) -> None:
        """Of the room for counting, once all is counted."""
        for each in self._ready():
            each.drained = SimpleQueue()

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
        search, lists = each.search, len(each.places)
        seen = reported = _Tallies(each, len(group), by_list)
        batches = search.reported(map(seen.add, search.occurrences(group)), group)
        if search.rules.longest:
            reported = _Tallies(each, len(group), by_list)
            batches = map(reported.add, batches)
        deque(batches, maxlen=0)
        found, matches, puzzles = seen.drain()
        if search.rules.longest:
            matches = reported.tally.by_word[FIELDS * found + MATCHES].astype(np.int64)
            reported.drain()
        listed = reported.lists
        longest = np.where(listed.matches, listed.longest_word + each.offset, -1)
        by_lists = listed.matches, seen.lists.words, longest, listed.by_direction
        total = int((matches * each.weights.take(found)).sum())
        return Counts(
            total, found + each.offset, matches, puzzles, *(a.reshape(-1, lists) for a in by_lists)
        )


def _entries_by_place(listed: Listed) -> I32:
    entry_at = np.full(listed.places.max(initial=0) + 1, len(listed.words), np.int32)
    places, first = np.unique(listed.places, return_index=True)  # Of twins, the first.
    entry_at[places] = listed.entries[first]
    return entry_at
