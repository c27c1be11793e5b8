"""The user's own function as a racer."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.puzzles import Puzzle, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...words.folding import fold
from .host import Host
from .jobs import Job, Referee, rows_of, sought
from .racers import EngineRacer, Racer, shifted, some_words

FEWEST_WORDS = 10
_SHOWN_LETTERS = 100
_LEAST_SETUP = 0.002  # seconds. Any first call is a little slower, for its cold caches.


class FunctionRacer(Racer):
    def __init__(self, host: Host, words: Texts | None, rules: Rules) -> None:
        self.name, self.words, self.host, self._rules = host.name, words, host, rules
        self._shared = None if words is None else sought(words, rules)
        self.setup_times = []

    def with_words(self, words: Texts) -> "FunctionRacer":
        return FunctionRacer(self.host, words, self._rules)

    def seconds(self, puzzles: Puzzles) -> float:
        jobs = list(map(self._job, puzzles))
        return sum(answer.seconds for answer in self.host.answers(jobs, wants_words=False))

    def forget(self, puzzles: Puzzles) -> None:
        """A new process, warmed up on another grid, has no answers to remember."""
        self.host.stop()
        first = self.seconds(shifted(puzzles, 1))
        # Its set-up is what the first call costs more. Noise only adds, so one run can show none.
        if all(self.setup_times):
            second = self.seconds(shifted(puzzles, 2))
            extra = first - second
            has_setup = extra > max(second, _LEAST_SETUP)
            self.setup_times = [*self.setup_times, extra] if has_setup else [0.0]

    def prove(self, puzzles: Puzzles, witness: EngineRacer) -> int:
        answers = Referee(self.words, self._rules).answers(puzzles)
        pairs = zip(puzzles, answers, strict=True)
        return self.check([replace(self._job(puzzle), right=right) for puzzle, right in pairs])

    def do_smallest_job(self, entrants: Sequence[Puzzle]) -> None:
        """Its time tells how long larger ones may take."""
        puzzle = min(entrants, key=lambda puzzle: puzzle.grid.size or float("inf"))
        words = some_words(self.words or Texts.of(puzzle.words), FEWEST_WORDS)
        self.with_words(words).seconds(Puzzles.of([puzzle]))

    def check(self, jobs: Sequence[Job]) -> int:
        """How many words it finds. Raises unless every answer is right."""
        count = 0
        for job, answer in zip(jobs, self.host.answers(jobs, wants_words=True), strict=True):
            theirs = {fold(word, self._rules) for word in answer.words}
            if theirs not in job.right:
                remedy = "mend it, or give the options that describe it, such as --directions"
                raise self.host.failed(_fault(job, theirs), remedy, job.shown)
            count += len(theirs)
        return count

    def _job(self, puzzle: Puzzle) -> Job:
        words = sought(puzzle.words, self._rules) if self._shared is None else self._shared
        return Job(puzzle.name, rows_of(puzzle, self._rules), words)


def _fault(job: Job, theirs: set[str]) -> str:
    """A word of the user's list is easier to look into than one of ours."""
    differing = job.right[0] ^ theirs
    listed = [word for word in job.words if word in differing]
    word = min(listed, key=job.origins.__contains__, default=min(differing))
    quoted = repr(word[:_SHOWN_LETTERS])
    if word in job.origins:
        quoted += f" ({job.origins[word]})"
    if word in job.right[0]:
        return f"missed {quoted}, which fastsearch finds in {job.name}"
    if not listed:
        return f"returned {quoted}, which is not in the list that it was given for {job.name}"
    return f"returned {quoted}, which fastsearch does not find in {job.name}"
