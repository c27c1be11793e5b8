"""The lists on which every function is proved: a few real words, among decoys of every kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from ...model.errors import InputError
from ...model.puzzles import Puzzle, Puzzles, grid_of
from ...model.rules import Rules
from ...model.texts import Texts
from .jobs import HOLE, Job, Referee, rows_of, sought
from .racers import some_words, spread
from .trails import Trail, trails

_PUZZLES = 4  # spread through them all, besides those of unusual shape
_SIDE = 40  # Of a larger grid they get a corner, so that a slow function can still be proved.
_LISTED = 20  # real words in each list


def decoy_jobs(entrants: Sequence[Puzzle], words: Texts | None, rules: Rules) -> list[Job]:
    """The grids keep the shapes, and the words the lengths, that the user's have.

    So a function is not failed for what it could not meet, such as a grid that is not square.
    """
    if not rules.wrap and (wrapping := [puzzle.name for puzzle in entrants if puzzle._wraps]):
        cause = (
            "this puzzle says WRAP, which your function cannot be told; give --wrap for them all"
        )
        raise InputError(cause, wrapping[0])
    listed = sought(words or [word for puzzle in entrants for word in puzzle.words], rules)
    sizes = [len(word) for word in listed if len(word) in rules.lengths] or [rules.lengths.start]
    lengths, chance = range(min(sizes), max(sizes) + 1), Random(0)
    others = list(some_words(Texts.of(listed), _LISTED))
    jobs, tried, told = [], dict[str, tuple[Puzzle, Trail]](), set[str]()
    for puzzle in _chosen(entrants):
        rows = rows_of(puzzle, rules)
        ways = list(trails(rows, lengths, rules.wrap, chance))
        ways = [trail for trail in ways if len(trail.cells) in rules.lengths]
        tried |= {trail.how: (puzzle, trail) for trail in ways}
        telling = {(way.how, way.variant): way for way in _telling(puzzle, rows, ways, rules)}
        told |= {trail.how for trail in telling.values()}
        origins = {_spelt(rows, trail): _origin(trail) for trail in telling.values()}
        origins = _misprints(list(origins), rows, chance) | origins
        own = [] if words else sought(puzzle.words, rules)[:_LISTED]
        jobs.append(_job(puzzle, [*own, *others], origins, rules))
    # In a grid of few letters, nearly every trail is also spelt somewhere else.
    untold = [place for how, place in tried.items() if how not in told]
    return jobs + [_planted(puzzle, trail, rules) for puzzle, trail in untold]


def _chosen(entrants: Sequence[Puzzle]) -> list[Puzzle]:
    """With the widest, the tallest and the one with the most holes."""
    if not (puzzles := [_corner(puzzle) for puzzle in entrants if puzzle.grid.size]):
        return []
    chosen = [puzzles[place] for place in spread(len(puzzles), min(_PUZZLES, len(puzzles)))]
    chosen += [
        max(puzzles, key=lambda puzzle: puzzle.grid.shape[1] / puzzle.grid.shape[0]),
        max(puzzles, key=lambda puzzle: puzzle.grid.shape[0] / puzzle.grid.shape[1]),
        max(puzzles, key=lambda puzzle: (puzzle.grid == "").sum()),
    ]
    return list(dict.fromkeys(chosen))


def _corner(puzzle: Puzzle) -> Puzzle:
    """It is square, wide or tall if the whole is."""
    height, width = puzzle.grid.shape
    if max(height, width) <= _SIDE:
        return puzzle
    grid = puzzle.grid[: _SIDE - (height < width), : _SIDE - (width < height)]
    name = "the top left {}x{} of {}".format(*grid.shape, puzzle.name)
    return replace(puzzle, name=name, grid=grid)


def _telling(puzzle: Puzzle, rows: list[str], ways: list[Trail], rules: Rules) -> Iterator[Trail]:
    """Those whose letters no other match spells, so that an answer shows how a function looks."""
    rules = rules._replace(longest=False, twice=True)
    words = [_spelt(rows, trail) for trail in ways]
    [found] = Referee(words, rules).found(Puzzles.of([puzzle]), rules)
    for trail, word in zip(ways, words, strict=True):
        if found.get(word, set()) <= {trail.direction}:
            yield trail


def _misprints(words: list[str], rows: list[str], chance: Random) -> dict[str, str]:
    """For a function that does not compare every letter."""
    letters, misprints = sorted(set("".join(rows)) - {HOLE}), {}
    for word in chance.sample(words, min(len(words), _LISTED)):
        place = chance.choice([0, len(word) // 2, len(word) - 1])
        misprint = word[:place] + chance.choice(letters) + word[place + 1 :]
        misprints[misprint] = "made up for the proof"
    return misprints


def _planted(puzzle: Puzzle, trail: Trail, rules: Rules) -> Job:
    """A grid of the same shape, all of one letter but for the trail."""
    rows = rows_of(puzzle, rules)
    letters = [*sorted(set("".join(rows)) - {HOLE}), *ascii_lowercase]
    filler, first, rest, *_ = dict.fromkeys(letters)
    cells = [[cell if cell == HOLE else filler for cell in row] for row in rows]
    for row, col in trail.cells:
        cells[row][col] = rest
    cells[trail.cells[0][0]][trail.cells[0][1]] = first
    rows = list(map("".join, cells))
    made = Puzzle(f"this grid, shaped like {puzzle.name}", grid_of(rows))
    return replace(_job(made, [], {_spelt(rows, trail): _origin(trail)}, rules), shown=rows)


def _job(puzzle: Puzzle, listed: list[str], origins: dict[str, str], rules: Rules) -> Job:
    """The list is sorted, so that a word's place in it gives nothing away."""
    words = sorted(sought([*listed, *origins], rules))
    [right] = Referee(words, rules).answers(Puzzles.of([puzzle]))
    return Job(puzzle.name, rows_of(puzzle, rules), words, right, origins)


def _spelt(rows: list[str], trail: Trail) -> str:
    return "".join(rows[row][col] for row, col in trail.cells)


def _origin(trail: Trail) -> str:
    row, col = trail.cells[0]
    return f"spelt from row {row}, column {col} by {trail.how}"
