"""Counts the matches of several word lists in one pass, with one automaton for their union."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from queue import SimpleQueue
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
from ..system.threads import Lock, reused
from ..words.scores import Score
from ..words.union import Member, member_of, union_of
from .findings import tallied
from .search import Search

_NO_HOLDERS = Holders(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.int64))


class Listed(NamedTuple):
    """The distinct words that are sought of one list."""

    words: Texts  # the whole list
    entries: I32
    places: I32  # of each among all the words of the census
    lengths: I16
    points: I64  # if they are scored. Of those that share a place, the first has the points.


class Counts(NamedTuple):
    """Of one group of puzzles. The last five are zeros unless they were asked for."""

    total: int  # a match counts once for each list that holds its word
    found: I64  # the places of the words that occur
    word_matches: I64
    word_puzzles: I64
    puzzles: I64  # for each list, those with a match
    matches: I64  # by [puzzle, list]
    words: I64
    scores: I64
    longest: I64  # the place of the first longest match's word, or -1
    by_direction: I64  # by [direction, list]


class _Pass:
    """Some lists that are sought together. `offset` is the place of their union's first word."""

    def __init__(self, lists: list[Texts], rules: Rules, engine: str, offset: int) -> None:
        union, self._all_places = union_of(lists, rules)
        self.search, self.offset = Search(union.banks, rules, engine, union), offset
        self._union, self._lists, self._lock = union, lists, Lock()
        self._members: list[Member] = []
        self.points = [np.empty(0, np.int64)] * len(lists)
        self._holders: Holders | None = None
        self.drained: SimpleQueue[Tally] = SimpleQueue()

    def share_out(self) -> None:
        """This is done apart from the union, so that its automaton can be built meanwhile."""
        with self._lock:
            if self._members:
                return
            members = list(map(partial(member_of, self._union), self._lists, self._all_places))
            places = np.concatenate([member.places for member in members])
            self._weights = np.bincount(places, minlength=len(self._union.words)).astype(np.int32)
            self._members, self._all_places = members, []

    @property
    def members(self) -> list[Member]:
        self.share_out()
        return self._members

    @property
    def places(self) -> list[I32]:
        return [member.places for member in self.members]

    @property
    def weights(self) -> I32:
        """How many entries each place stands for."""
        self.share_out()
        return self._weights

    def score(self, score: Score, first_list: int) -> None:
        for number, places in enumerate(self.places):
            first = np.empty(len(self.weights), np.int32)
            first[places[::-1]] = np.arange(len(places))[::-1]
            points = score.points(self.search.dictionary, first_list + number, places)
            self.points[number] = points * (first[places] == np.arange(len(places)))

    @property
    def holders(self) -> Holders:
        if self._holders is None:
            bounds = bounds_of(self.weights).astype(np.int32)
            lists, free = np.empty(bounds[-1], np.int32), bounds[:-1].copy()
            points = np.zeros(len(lists) * any(map(len, self.points)), np.int64)
            for number, places in enumerate(self.places):
                if len(points):
                    np.add.at(points, free[places], self.points[number])
                counts = np.bincount(places, minlength=len(free))
                for copy in range(counts.max(initial=0)):  # `its` and `it's` share a place.
                    lists[free[counts > copy] + copy] = number
                free += counts
            self._holders = Holders(bounds, lists, points)
        return self._holders


class _Tallies:
    def __init__(self, each: _Pass, puzzles: int, by_list: bool, has_ligatures: bool) -> None:
        drained = reused(each.drained)
        self.tally, self._pass = new_tally(len(each.search.words), puzzles, drained), each
        self.lists = new_list_tally(len(each.places), puzzles * by_list)
        self.holders = each.holders if by_list else _NO_HOLDERS
        self._lengths = each.search.dictionary.lengths if has_ligatures else None

    def add(self, batch: Matches) -> Matches:
        is_first = tallied(self.tally, batch)
        if self.holders is not _NO_HOLDERS:
            # The longest word is that of most letters, and not of most cells.
            lengths = batch.length if self._lengths is None else self._lengths[batch.word_index]
            count_for_lists(replace(batch, length=lengths), is_first, self.holders, self.lists)
        return batch

    def drain(self) -> I64:
        """Three rows: the places of the words found, their matches, and their puzzles."""
        counts = np.empty((3, self.tally.found[0]), np.int64)
        drain(self.tally, *counts)
        self._pass.drained.put(self.tally)
        return counts


class Census:
    """Safe to share between threads. It is prepared when first used, and pickled as its lists."""

    def __init__(
        self, lists: Mapping[str, Texts], rules: Rules, engine: str, score: Score | None = None
    ) -> None:
        self.names, self.rules, self.engine, self.score = list(lists), rules, engine, score
        self._lists, self._lock = list(lists.values()), Lock()
        self._passes: list[_Pass] = []
        self._entry_at: list[I32] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Census, (
            dict(zip(self.names, self._lists, strict=True)),
            self.rules,
            self.engine,
            self.score,
        )

    def searches(self) -> list[Search]:
        return [each.search for each in self._ready()]

    def prepare(self) -> None:
        for search in self.searches():
            search.prepare()

    def share_out(self) -> None:
        """Find each list's words in the union. A second thread can do that beside `prepare`."""
        for each in self._ready():
            each.share_out()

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
            for (entries, places), points in zip(each.members, each.points, strict=True):
                lengths = each.search.dictionary.lengths[places]
                yield Listed(next(words), entries, places + each.offset, lengths, points)

    def count(self, group: Puzzles, by_list: bool = False, longest: bool = False) -> Counts:
        """Without `by_list`, `puzzles` is that of all lists. Only `longest` needs bent paths."""
        parts = [self._count(each, group, by_list, longest) for each in self._ready()]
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
                    if self.score:
                        passes[-1].score(self.score, len(passes) - 1)
                self._passes = passes
            return self._passes

    @staticmethod
    def _count(each: _Pass, group: Puzzles, by_list: bool, with_longest: bool) -> Counts:
        search, lists = each.search, len(each.places)
        has_ligatures = with_longest and bool(search.dictionary.codes(group)[1])
        seen = reported = _Tallies(each, len(group), by_list, has_ligatures)
        if search.rules.bend and not with_longest and not search.wraps(group):
            batches = search.walker().count(group, seen.tally, seen.holders, seen.lists)
        else:
            batches = search.occurrences(group)
        batches = search.reported(map(seen.add, batches), group)
        if search.rules.longest:
            reported = _Tallies(each, len(group), by_list, has_ligatures)
            batches = map(reported.add, batches)
        deque(batches, maxlen=0)
        found, matches, puzzles = seen.drain()
        if search.rules.longest:
            matches = reported.tally.by_word[FIELDS * found + MATCHES].astype(np.int64)
            reported.drain()
        listed = reported.lists
        longest = np.where(listed.matches, listed.longest_word + each.offset, -1)
        by_lists = listed.matches, seen.lists.words, seen.lists.scores, longest, listed.by_direction
        total = int((matches * each.weights.take(found)).sum())
        by_puzzle = (
            listed.matches.reshape(-1, lists) if by_list else reported.tally.matches[:, None]
        )
        with_match = np.broadcast_to(np.count_nonzero(by_puzzle, axis=0), lists)
        return Counts(
            total,
            found + each.offset,
            matches,
            puzzles,
            with_match,
            *(a.reshape(-1, lists) for a in by_lists),
        )


def _entries_by_place(listed: Listed) -> I32:
    entry_at = np.full(listed.places.max(initial=0) + 1, len(listed.words), np.int32)
    places, first = np.unique(listed.places, return_index=True)  # Of twins, the first.
    entry_at[places] = listed.entries[first]
    return entry_at
