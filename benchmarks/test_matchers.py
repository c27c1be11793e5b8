"""Building and scanning in memory, on one thread.

The libraries get each grid's lines ready-made and give only offsets. Our engines start from the
grids, and give rows, columns and directions in order.
"""

from collections import Counter

import ahocorasick_rs
import daachorse
import pytest

import fastsearch
from plain_script import find_each, joined_lines, new_automaton
from workloads import as_rows, random_grids


class Find:
    """Each matcher is built from the words. `found` turns what `scan` gave into words."""

    def __init__(self, words):
        self.words, self.keys = words, [word.upper() for word in words]

    def given(self, grids):
        return [joined_lines(as_rows(grid)) for grid in grids]

    def scan(self, texts):
        return (list(find_each(self.keys, text)) for text in texts)

    def found(self, hits):
        return (word.lower() for _, word in hits)


class Pyahocorasick(Find):
    def __init__(self, words):
        self.automaton = new_automaton(words)

    def scan(self, texts):
        return (list(self.automaton.iter(text)) for text in texts)


class Daachorse(Find):
    def __init__(self, words):
        self.words = words
        self.matcher = daachorse.DoubleArrayAhoCorasick([word.upper().encode() for word in words])

    def given(self, grids):
        return [text.encode() for text in super().given(grids)]

    def scan(self, texts):
        return map(self.matcher.find_overlapping, texts)

    def found(self, hits):
        return (self.words[index] for _, _, index in hits)


class AhocorasickRs(Daachorse):
    def __init__(self, words):
        self.words, keys = words, [word.upper().encode() for word in words]
        self.matcher = ahocorasick_rs.BytesAhoCorasick(
            keys, ahocorasick_rs.MatchKind.Standard, ahocorasick_rs.Implementation.DFA
        )

    def scan(self, texts):
        return (self.matcher.find_matches_as_indexes(text, overlapping=True) for text in texts)

    def found(self, hits):
        return (self.words[index] for index, _, _ in hits)


class Ours:
    def __init__(self, words, engine):
        self.solver = fastsearch.Solver(words, engine=engine, palindromes="twice", threads=1)
        self.solver.solve(["x"])  # The first solve builds the engine.

    def given(self, grids):
        return grids

    def scan(self, grids):
        return [self.solver.solve_many(grids)]

    def found(self, matches):
        return map(self.solver.words.__getitem__, matches.word_index.tolist())


MATCHERS = {
    "fastsearch numba": lambda words: Ours(words, "numba"),
    "fastsearch pyahocorasick": lambda words: Ours(words, "pyahocorasick"),
    "daachorse": Daachorse,
    "ahocorasick-rs": AhocorasickRs,
    "pyahocorasick": Pyahocorasick,
    "fastsearch naive": lambda words: Ours(words, "naive"),
    "naive find()": Find,
}


def counts(matcher, grids):
    return Counter(
        word for hits in matcher.scan(matcher.given(grids)) for word in matcher.found(hits)
    )


@pytest.mark.parametrize("name", MATCHERS)
def test_build(name, benchmark, words):
    benchmark.group = "build"
    matcher = benchmark.pedantic(MATCHERS[name], [words], rounds=3)
    grids = random_grids(words, 1)
    assert counts(matcher, grids) == counts(Find(words), grids)


@pytest.mark.parametrize("name", MATCHERS)
def test_scan(name, benchmark, words, sized):
    count = sized(10 if "naive" in name else 10_000)
    benchmark.group, benchmark.extra_info["puzzles"] = f"scan {count:,} grids", count
    matcher, grids = MATCHERS[name](words), random_grids(words, count)
    given = matcher.given(grids)
    total = benchmark.pedantic(lambda: sum(map(len, matcher.scan(given))), rounds=5)
    expected = counts(Pyahocorasick(words), grids)
    assert counts(matcher, grids) == expected and total == expected.total()
