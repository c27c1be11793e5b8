"""A Python loop that lists the matches of one puzzle at a time."""

import numpy as np
import pytest

import fastsearch
from plain_script import BACKWARD, find_each, joined_lines, layout, new_automaton
from workloads import random_grids, with_own_words


def by_hand(find, rows):
    places, found = layout(len(rows), len(rows[0]))[1], []
    for end, word in find(joined_lines(rows)):
        start, direction = places[end - len(word) + 1]
        if direction not in BACKWARD or word != word[::-1]:
            found.append((word, start, direction))
    return found


@pytest.fixture(scope="module")
def puzzles(words, sized):
    texts = with_own_words(random_grids(words, sized(2000)), words)
    parts = (text.replace(" ", "").split("\n\n") for text in texts)
    return [(grid.split(), bank.split()) for grid, bank in parts]


@pytest.mark.parametrize("program", ["fastsearch", "plain script"])
@pytest.mark.parametrize("work", ["own words", "one list"])
def test_loop(work, program, puzzles, benchmark, words):
    solver, automaton = fastsearch.Solver(words), new_automaton(words)
    ours, theirs = {
        "own words": (
            lambda rows, bank: list(fastsearch.solve(rows, bank)),
            lambda rows, bank: by_hand(lambda text: find_each(bank, text), rows),
        ),
        "one list": (
            lambda rows, _: list(solver.solve(rows)),
            lambda rows, _: by_hand(automaton.iter, rows),
        ),
    }[work]
    for puzzle in puzzles:
        found = [(m.word, f"{m.row}\t{m.col}", m.direction) for m in ours(*puzzle)]
        assert sorted(found) == sorted(theirs(*puzzle))
    solve = ours if program == "fastsearch" else theirs
    benchmark.group, benchmark.extra_info["puzzles"] = f"a loop with {work}", len(puzzles)
    benchmark.pedantic(lambda: sum(len(solve(*puzzle)) for puzzle in puzzles), rounds=5)


@pytest.mark.parametrize("option", ["longest", "wrap", "ignore_accents"])
def test_loop_with_an_option(option, puzzles, benchmark):
    def solve(**more):
        options = {option: True, **more}
        return [list(fastsearch.solve(rows, [*bank, "año"], **options)) for rows, bank in puzzles]

    benchmark.group, benchmark.extra_info["puzzles"] = "a loop with own words", len(puzzles)
    assert benchmark.pedantic(solve, rounds=5) == solve(engine="numba")


@pytest.mark.parametrize("call", ["count", "solve_many"])
def test_counting(call, benchmark, words, sized):
    grids, solver = random_grids(words, sized(10_000)), fastsearch.Solver(words, threads=1)
    listed = np.bincount(solver.solve_many(grids).word_index, minlength=len(words))
    assert np.array_equal(solver.count(grids), listed)
    benchmark.group, benchmark.extra_info["puzzles"] = "counting and listing", len(grids)
    benchmark.pedantic(lambda: getattr(solver, call)(grids), rounds=9)
