"""Proofreading puzzles before they are printed."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..batch.calls import Call
from ..batch.job import Dictionary, Job
from ..batch.report import Report
from ..engines import Choice
from ..model.answers import Proof
from ..model.errors import InputError
from ..model.grids import draft_of
from ..model.lists import entries_of, optional_list
from ..model.log import Note, warn
from ..model.puzzles import Banks, Puzzles
from ..model.rules import Rules
from ..model.table import Table
from ..model.texts import Texts
from ..system.threads import Task
from .phrases import note_split_phrases
from .proofread.faults import Proofreading, block_rules

SCHEMA = {
    "puzzle": str, "fault": str, "word": str, "row": int, "col": int, "direction": str,
    "detail": str,
}  # fmt: skip
# A shared list is copied for each puzzle, so this bounds how many are checked at once.
_MOST_WORDS = 1 << 17


class Check(Job):
    """Its results are lists of the faulty puzzles' Proofs, or what `encode` makes of them."""

    def __init__(
        self, words: Texts | None, block: Texts | None, rules: Rules, choice: Choice
    ) -> None:
        self.choice, self._words, self._rules = choice, words, rules
        self._block = None if block is None else Dictionary(block, block_rules(rules), choice)
        self.origin = 0
        self.with_grids = False
        self.doubt_phrases = words is None
        self.encode: Callable[[list[Proof]], Any] | None = None

    def work(self, group: Puzzles, report: Report) -> Task:
        if self._words is None and self._block is None:
            for index in np.flatnonzero(np.diff(group.banks.bounds) == 0).tolist():
                report.puzzles -= 1
                cause = "no words to check; list them below the grid, or give -w or --block"
                report.errors.append(InputError(cause, group.names[index] or None))
        for part in self._with_words(group):
            with report.phase("prepare"):
                block = self._block.search() if self._block else None
            with report.phase("check"):
                reading = Proofreading(part, self._rules, self.choice, self.origin)
                faults = reading.faults(block)
                if self.doubt_phrases:
                    note_split_phrases(reading.search, part, report)
            proofs = [
                Proof(part.names[index], found, part[index] if self.with_grids else None)
                for index, found in enumerate(faults)
                if found
            ]
            report.matches += reading.matches
            report.faults += sum(map(len, faults))
            report.faulty += len(proofs)
            if proofs:
                with report.phase("format"):
                    result = self.encode(proofs) if self.encode else proofs
                yield result

    def _with_words(self, group: Puzzles) -> Iterator[Puzzles]:
        if self._words is None:
            yield group
            return
        step = max(1, _MOST_WORDS // len(self._words))
        for first in range(0, len(group), step):
            part = group.part(first, min(first + step, len(group)))
            bounds = np.arange(len(part) + 1) * len(self._words)
            yield replace(part, banks=Banks(Texts.join([self._words] * len(part)), bounds))


def fault_table(proofs: list[Proof], origin: int = 0) -> Table:
    rows = [
        (proof.name, kind, word, at.row + origin, at.col + origin, at.direction, detail)
        if at
        else (proof.name, kind, word, None, None, None, detail)
        for proof in proofs
        for kind, word, detail, at, _ in proof.faults
    ]
    return Table(SCHEMA, map(list, zip(*rows, strict=True)) if rows else None)


def check(
    puzzle: Any,
    words: Iterable[str] | None = None,
    *,
    block: Iterable[str] | None = None,
    **options: Any,
) -> Table:
    """The faults of a Puzzle, of a grid and its words, or of the puzzles at a path.

    Gives the command's rows, none if all is well. Takes the options of `solve_files`.
    """
    is_path = isinstance(puzzle, os.PathLike) or (isinstance(puzzle, str) and "\n" not in puzzle)
    call = Call.of(puzzle if is_path else [], **options)
    listed, blocked = optional_list(words), optional_list(block)
    job, run = Check(listed, blocked, call.rules, call.choice), call.run()
    if is_path:
        results = list(run.results(job))
    else:
        draft, report = draft_of(puzzle), Report()
        results = list(
            job.work(Puzzles.of([draft._replace(words=entries_of(draft.words))]), report)
        )
        run.add(report)
    warn(Note("skipped", str(error)) for error in run.total.errors)
    return fault_table([proof for proofs in results for proof in proofs])
