"""The forms that the results of solving take, from every match down to the words found."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..batch.report import Report, reporting
from ..model.answers import Answer, Summary
from ..model.matches import Matches
from ..model.patterns import Columns
from ..model.puzzles import Puzzles
from ..model.texts import Texts
from ..solver.answers import answers, summaries, tally_of
from ..solver.search import Search
from ..system.threads import Task, spread


class Scanning(NamedTuple):
    """Puzzles, with their scans ready to run."""

    search: Search
    puzzles: Puzzles
    scans: list[Iterator[Columns]]
    report: Report

    def batches(self) -> Iterator[Columns]:
        return self.report.scanned(chain.from_iterable(self.scans))


# It must pickle: a function of this module, or a partial of one.
Form = Callable[[Scanning], Task]


def as_blocks(scanning: Scanning, encode: Callable[[Matches, bool], Any] | None = None) -> Task:
    """Matches, or what `encode` makes of them. The bands of a large grid spread over threads."""
    search, names = scanning.search, Texts.of(scanning.puzzles.names)

    def blocks(scan: Iterator[Columns], report: Report) -> Task:
        for batch in report.scanned(scan):
            with report.phase("format"):
                matches = Matches(batch, names, search.words)
                block = encode(matches, search.choice.compiled) if encode else matches
            yield block

    return spread([reporting(blocks, scan) for scan in scanning.scans])


def as_words(scanning: Scanning) -> Task:
    """A list of the words found."""
    with scanning.report.phase("format"):
        tally = tally_of(scanning.search, scanning.puzzles, scanning.batches())
        words = list(scanning.search.words.take(np.flatnonzero(tally.word_matches)))
    yield words


def as_pages(scanning: Scanning, draw: Callable[[Answer], str], keep: int) -> Task:
    """Each puzzle drawn, with at most `keep` of its matches."""
    with scanning.report.phase("format"):
        solved = answers(scanning.search, scanning.puzzles, scanning.batches(), keep)
        pages = "".join(map(draw, solved))
    yield pages


def as_summaries(scanning: Scanning, draw: Callable[[Answer], str], keep: int) -> Task:
    """(summaries, page). A puzzle that comes alone may be the run's only one, and so has a page."""
    search, puzzles = scanning.search, scanning.puzzles
    with scanning.report.phase("format"):
        if len(puzzles) > 1:
            result = summaries(search, puzzles, scanning.batches()), ""
        else:
            [answer] = answers(search, puzzles, scanning.batches(), keep)
            found, sought = len(answer.found), len(answer.found) + len(answer.missing)
            missing = [] if search.lexicon.banks is None else answer.missing[:]
            result = [Summary(puzzles.names[0], answer.total, found, sought, missing)], draw(answer)
    yield result
