"""Solving files."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..batch.calls import Call
from ..batch.job import Dictionary, Job
from ..batch.report import Report
from ..data import english
from ..engines import Choice
from ..inputs import Path
from ..model.errors import InputError
from ..model.lists import optional_list
from ..model.matches import Matches
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..solver.search import Search
from ..system.threads import Task
from .forms import Form, Scanning, as_blocks
from .phrases import note_split_phrases


class Solve(Job):
    """Seeks `words`; else each puzzle's own; else the built-in list.

    `form` makes the results. `doubt_phrases` is for words that were read from a file.
    """

    def __init__(
        self, words: Texts | None, rules: Rules, choice: Choice, form: Form, doubt_phrases: bool
    ) -> None:
        self.choice, self._rules, self._form = choice, rules, form
        self._shared = None if words is None else Dictionary(words, rules, choice)
        self.dictionaries = [self._shared] if self._shared else []
        self._english: Dictionary | None = None
        self._doubt_phrases = doubt_phrases

    def work(self, group: Puzzles, report: Report) -> Task:
        for run in [group] if self._shared else _alike(group):
            with report.phase("prepare"):
                search = self._search(run, report)
                scans = search.scans(run)
                if self._doubt_phrases:
                    note_split_phrases(search, run, report)
            yield from self._form(Scanning(search, run, scans, report))

    def _search(self, run: Puzzles, report: Report) -> Search:
        if self._shared:
            return self._shared.search()
        if len(run.banks.words) or not len(run.grids.cells):
            return Search.own(run, self._rules, self.choice)
        report.note("english", "no words of its own, so the built-in English list was used; "
                    "-w FILE gives another", run.names[0])  # fmt: skip
        if self._english is None:
            self._english = Dictionary(english(self._rules.min_length), self._rules, self.choice)
        return self._english.search()


def _alike(group: Puzzles) -> list[Puzzles]:
    """Runs of puzzles that all have words of their own (or no cells), or that all have none."""
    own = (np.diff(group.banks.bounds) > 0) | (group.grids.rows == 0)
    cuts = [0, *(np.flatnonzero(np.diff(own)) + 1).tolist(), len(group)]
    return [group.part(first, stop) for first, stop in pairwise(cuts)]


class Batch:
    """The matches of some files, a chunk at a time. Each loop over it is a new run."""

    def __init__(self, call: Call, job: Solve) -> None:
        self._call, self._job, self._run = call, job, call.run()

    def __iter__(self) -> Iterator[Matches]:
        self._run = self._call.run()
        return self._run.results(self._job)

    @property
    def errors(self) -> list[InputError]:
        """What could not be read so far."""
        return self._run.total.errors

    @property
    def timings(self) -> dict[str, Any]:
        """What `--timings` writes."""
        return self._run.timings


def solve_files(
    paths: Path | Iterable[Path],
    words: Iterable[str] | None = None,
    *,
    on_error: str = "raise",
    **options: Any,
) -> Batch:
    """Solve files and folders as the command does. With `on_error="skip"`, see `errors` after.

    Takes the options of `Solver` and of `load_puzzles`, and `scheduler`.
    """
    call = Call.of(paths, on_error=on_error, **options)
    shared = optional_list(words)
    return Batch(call, Solve(shared, call.rules, call.choice, as_blocks, words is None))
