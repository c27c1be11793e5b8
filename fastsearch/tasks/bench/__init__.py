"""Races the engines on the same puzzles, after proving that their answers are equal."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

from ...draw.escapes import visible
from ...inputs import Path
from ...model.errors import InputError
from ...model.lists import optional_list
from ...model.log import Log, Note, warn
from ...model.puzzles import Puzzle, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...run.calls import new_run
from ...run.run import Run
from ...run.task import Task
from ...search.engines import DEFAULT_ENGINE, engine_named
from ...words.builtin import english
from ..generate import new_composer
from ..solve import FindMatches
from .against import FEWEST_WORDS, FunctionRacer
from .decoys import decoy_jobs
from .entrants import Against, Entry, entries_of
from .host import FunctionFailed, Host
from .racers import EngineRacer, Racer, extended, some_words, spread, witness_of
from .scaling import Course, Point, crossings

_ENGINES = ("naive", "pyahocorasick", "numba")
_REPEATS = 5
_GENERATED = 1000
_TELLING_WORDS = 1000
TIMEOUT = 10
_LONGEST_TIMEOUT = 86_400


class _Budget(NamedTuple):
    run_seconds: float  # A racer that would take longer for one run gets a sample of the puzzles.
    racer_seconds: float  # A racer's runs stop early after this long.
    cells: int  # The most that are held in memory for the race.
    work: int  # Cells times words that naive may be given in one grid. Larger grids are cropped.


_BUDGET = _Budget(0.8, 30, 5_000_000, 400_000_000)
# The race leaves most of its minute to the curves.
_BUDGET_WITH_SCALING = _Budget(0.25, 3, 500_000, 40_000_000)


class _Trial(NamedTuple):
    """What a racer is proved and timed on."""

    racer: Racer
    puzzles: Puzzles
    stretch: float = 1  # From its time to that for the whole list, if it has only a part.


class _Collect(Task[Puzzles]):
    def __init__(self, words: Texts | None, rules: Rules) -> None:
        self.bend, self._walk = rules.bend, FindMatches(words, rules, DEFAULT_ENGINE, False)

    def work(self, group: Puzzles, log: Log) -> Iterator[Puzzles]:
        if self.bend:  # A grid with too many paths is to fail now, and alone.
            deque(self._walk.work(group, Log()), maxlen=0)
        yield group


def bench(
    paths: Path | Iterable[Path] = (),
    words: Iterable[str] | None = None,
    *,
    scaling: bool = False,
    against: Against | Iterable[Against] | None = None,
    timeout: float = TIMEOUT,
    **options: Any,
) -> dict[str, Any]:
    """Race the engines on these puzzles, or on generated ones. Gives what `--json` writes.

    `scaling` also times lists and grids of several sizes. `against` enters a function of your own,
    or "FILE.py:FUNCTION", or a list of them, and each has `timeout` seconds for its smallest job.
    One of a list that fails is left out with a warning, and one given alone raises. Takes the
    options of `solve_files`, but `threads` defaults to 1.
    """
    run, rules, _ = new_run(paths, **{"threads": 1, **options})
    given: Any = () if against is None else against
    is_alone = callable(given) or isinstance(given, str) or not isinstance(given, Iterable)

    def on_failure(error: FunctionFailed) -> None:
        if is_alone:
            if error.details:
                error.add_note("\n".join(map(visible, error.details)))
            raise error from error.raised()

    entries, engine = entries_of([given] if is_alone else given), options.get("engine", "auto")
    report = race(run, optional_list(words), rules, engine, scaling, entries, timeout, on_failure)
    warn(Note("left out", visible(why)) for why in report["left_out"].values())
    return report


def race(
    run: Run,
    words: Texts | None,
    rules: Rules,
    engine: str,
    scaling: bool,
    entries: Sequence[Entry],
    timeout: float,
    on_failure: Callable[[FunctionFailed], None],
    on_step: Callable[[str], None] = lambda step: None,
) -> dict[str, Any]:
    _check_timeout(timeout)
    budget = _BUDGET_WITH_SCALING if scaling else _BUDGET
    engine_named(engine, rules)
    able = [name for name in _ENGINES if not (rules.bend and name == "pyahocorasick")]
    names = [name for name in able if engine in ("auto", name) or name == "naive"]
    on_step("reading" if run.paths else "generating puzzles")
    entrants, total, are_users = _entrants(run, words, rules, budget)
    if words is None and not (are_users and all(puzzle.words for puzzle in entrants)):
        words = english(rules.min_length)
    count = len(words) if words else max(1, *(len(puzzle.words) for puzzle in entrants))
    side = max(15, int((budget.work / count) ** 0.5))
    cropped = any(puzzle.grid.size > side * side for puzzle in entrants)
    entrants = [_cropped(puzzle, side) for puzzle in entrants]

    on_step("setting up the engines")
    engines = {
        name: EngineRacer(name, words, rules, run.threads)
        for name in dict.fromkeys([*names, witness_of(rules)])
    }
    witness = engines[witness_of(rules)]
    course = Course(witness, entrants) if scaling else None
    decoys = decoy_jobs(entrants, words, rules) if entries else []
    results: dict[str, dict[str, Any]] = {}
    points: list[Point] = []

    def proved(racer: Racer) -> tuple[Racer, _Trial, int]:
        on_step(f"proving that {racer.name} agrees")
        if isinstance(racer, FunctionRacer):
            racer.do_smallest_job(entrants)
            racer.check(decoys)
        trial = _trial(racer, entrants, budget)
        return racer, trial, trial.racer.prove(trial.puzzles, witness)

    def enter(racer: Racer, trial: _Trial, matches: int) -> None:
        on_step(f"timing {racer.name}")
        given = len(trial.racer.words or ()) or count
        result = {
            "puzzles": len(trial.puzzles),
            "words": given,
            "sampled": cropped or len(trial.puzzles) < total or given < count,
            "matches": matches,
            **_timed(trial, budget),
        }
        points.extend(course.points(racer, on_step) if course else ())
        results[racer.name] = result

    trials, left_out = [proved(engines[name]) for name in names], {}
    # One function at a time has a process, so none can slow another.
    for entry in entries:
        host = Host(entry, float(timeout))
        try:
            enter(*proved(FunctionRacer(host, words, rules)))
        except FunctionFailed as error:
            left_out[entry.name] = str(error)
            on_failure(error)
        finally:
            host.stop()
    for each in trials:
        enter(*each)

    report: dict[str, Any] = {
        "puzzles": total,
        "words": count,
        "threads": run.threads,
        "repeats": _REPEATS,
        "cropped_to": side if cropped else None,
        "engines": {
            name: results[name] | _compared(results[name], results["naive"])
            for name in dict.fromkeys([*names, *results])
        },
        "left_out": left_out,
    }
    if scaling:
        points.sort(key=lambda point: point["engine"] not in names)
        report |= {"scaling": points, "crossings": crossings(points)}
    return report


def _check_timeout(timeout: Any) -> None:
    is_number = isinstance(timeout, Real) and not isinstance(timeout, bool)
    if not (is_number and 0 < timeout <= _LONGEST_TIMEOUT):
        raise InputError(
            f"the timeout must be a number of seconds above 0 and up to {_LONGEST_TIMEOUT:,}, "
            f"not {timeout!r}"
        )


def _entrants(
    run: Run, words: Texts | None, rules: Rules, budget: _Budget
) -> tuple[list[Puzzle], int, bool]:
    """The puzzles that race, how many there are in all, and whether they are the user's."""
    if not run.paths and run.in_memory is None:
        made = chain(*new_composer(15, None, None, Rules(), None).groups(_GENERATED, 0))
        named = [replace(each, name=f"generated puzzle {n}") for n, each in enumerate(made, 1)]
        return named, _GENERATED, False
    entrants: list[Puzzle] = []
    cells = 0
    for group in run.output(_Collect(words, rules)):
        if cells < budget.cells:
            entrants += group
            cells += len(group.grids.cells) + len(group)
    if not entrants:
        raise InputError("no puzzle could be read, so there is nothing to race on")
    return entrants, run.total.puzzles, True


def _cropped(puzzle: Puzzle, side: int) -> Puzzle:
    is_large = puzzle.grid.size > side * side
    return replace(puzzle, grid=puzzle.grid[:side, :side]) if is_large else puzzle


def _trial(racer: Racer, entrants: list[Puzzle], budget: _Budget) -> _Trial:
    """As many puzzles as the racer solves in a run, spread evenly through them all."""
    sample = Puzzles.of(entrants[:1])
    if isinstance(racer, FunctionRacer) and (trial := _with_fewer_words(racer, sample, budget)):
        return trial
    while (count := len(sample)) < len(entrants):
        affordable = int(count * budget.run_seconds / max(racer.seconds(sample), 1e-9))
        if affordable < 2 * count and affordable < len(entrants):
            break
        places = spread(len(entrants), min(len(entrants), affordable, 16 * count))
        sample = Puzzles.of([entrants[place] for place in places])
    return _Trial(racer, sample)


def _with_fewer_words(racer: FunctionRacer, puzzle: Puzzles, budget: _Budget) -> _Trial | None:
    """A trial on part of the list, if the whole would take too long even for one puzzle."""
    whole, limit = racer.words, min(budget.racer_seconds / _REPEATS, racer.host.timeout)
    timed: list[tuple[int, float]] = []
    size = FEWEST_WORDS
    while whole and size < len(whole):
        part = racer.with_words(some_words(whole, size))
        timed.append((size, part.seconds(puzzle)))
        size = min(10 * size, len(whole))
        if len(timed) > 1:
            expected, last = extended(timed, len(whole)), timed[-1][1]
            # Over a few words, a line through two points is mostly noise.
            if expected <= max(limit, 2 * last) and timed[-1][0] >= _TELLING_WORDS:
                break
            if extended(timed, size) > max(limit, 2 * last):
                return _Trial(part, puzzle, expected / last)
    return None


def _timed(trial: _Trial, budget: _Budget) -> dict[str, Any]:
    times: list[float] = []
    while not times or (len(times) < _REPEATS and sum(times) < budget.racer_seconds):
        trial.racer.forget(trial.puzzles)
        times.append(trial.racer.seconds(trial.puzzles))
    return {
        "runs": len(times),
        "setup_seconds": trial.racer.setup_seconds,
        "seconds": trial.stretch * statistics.median(times),
        "min_seconds": trial.stretch * min(times),
        "max_seconds": trial.stretch * max(times),
    }


def _compared(result: dict[str, Any], naive: dict[str, Any]) -> dict[str, Any]:
    """naive never beats itself, so it has no break-even."""
    each, naive_each = (racer["seconds"] / racer["puzzles"] for racer in (result, naive))
    break_even = None
    if each < naive_each:
        debt = max(0, result["setup_seconds"] - naive["setup_seconds"])
        break_even = math.floor(debt / (naive_each - each)) + 1
    return {"speedup": naive_each / each, "break_even": break_even}
