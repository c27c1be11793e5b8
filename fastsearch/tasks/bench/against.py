"""The user's own function as a racer."""

import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from time import perf_counter
from types import ModuleType

import numpy as np

from ...model.errors import InputError
from ...model.puzzles import Banks, Puzzle, Puzzles
from ...model.rules import Rules
from ...model.texts import Texts
from ...search.engines import ENGINES
from ...search.tiles import groups
from ...words.dictionary import Dictionary
from ...words.folding import fold
from .racers import EngineRacer, Racer

Function = Callable[[list[str], list[str]], Iterable[str]]
_MODULE = "_fastsearch_against"


class FunctionFailed(InputError, RuntimeError):
    """The user's function gave a wrong answer, or raised what is now this error's cause."""

    def trace(self) -> list[str]:
        """The lines of the function's own traceback, if it has one."""
        if self.__cause__ is None:
            return []
        report = traceback.TracebackException.from_exception(self.__cause__)
        report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
        return "".join(report.format()).rstrip("\n").split("\n")


def _is_ours(filename: str) -> bool:
    return filename in (__file__, contextmanager.__code__.co_filename)


class FunctionRacer(Racer):
    def __init__(self, name: str, function: Function, words: Texts | None, rules: Rules) -> None:
        self.name = f"{name} (yours)" if name in ENGINES else name
        self.words, self._function, self._rules = words, function, rules
        self._shared = None if words is None else self._sought(words)

    def with_words(self, words: Texts) -> "FunctionRacer":
        return FunctionRacer(self.name, self._function, words, self._rules)

    def seconds(self, puzzles: Puzzles) -> float:
        return sum(self._call(puzzle)[1] for puzzle in puzzles)

    def prove(self, puzzles: Puzzles, witness: EngineRacer) -> int:
        count = 0
        for group in groups(puzzles):
            search = witness.search(group)
            found: list[set[str]] = [set() for _ in range(len(group))]
            for batch in search.batches(group):
                pairs = zip(batch.puzzle_index.tolist(), batch.word_index.tolist(), strict=True)
                for number, word in set(pairs):
                    found[number].add(fold(search.words[word], self._rules))
            for puzzle, ours in zip(group, found, strict=True):
                self._compare(puzzle, ours)
                count += len(ours)
        return count

    def _compare(self, puzzle: Puzzle, ours: set[str]) -> None:
        theirs = {fold(word, self._rules) for word in self._call(puzzle)[0]}
        if differing := ours ^ theirs:
            listed = (word for word in self._words_of(puzzle) if word in differing)
            word = next(listed, min(differing))
            fault = (
                f"missed {word[:100]!r}, which fastsearch finds"
                if word in ours
                else f"returned {word[:100]!r}, which fastsearch does not find"
            )
            raise FunctionFailed(
                f"{self.name} {fault} in {puzzle.name}, so nothing was timed; mend the function, "
                "or give the options that describe it, such as --directions"
            )

    def _call(self, puzzle: Puzzle) -> tuple[list[str], float]:
        """Its answer, and the time it took. It gets lists of its own, which it may change."""
        rows, words = self._rows(puzzle), list(self._words_of(puzzle))
        with _users_code(f"{self.name} failed on {puzzle.name}"):
            start = perf_counter()
            answer: object = self._function(rows, words)
            if isinstance(answer, Iterable) and not isinstance(answer, str | bytes):
                answer = list(answer)  # A generator does its work only now.
            seconds = perf_counter() - start
        if isinstance(answer, list):
            odd = [word for word in answer if not isinstance(word, str)]
            if not odd:
                return answer, seconds
            what = f"an item of type {type(odd[0]).__name__}"
        else:
            what = "None" if answer is None else f"one {type(answer).__name__}"
        raise FunctionFailed(
            f"{self.name} returned {what} for {puzzle.name}; "
            "it must return the words that it found, as a list or a set of strings"
        )

    def _rows(self, puzzle: Puzzle) -> list[str]:
        rows = puzzle.grid.tolist()
        letters = {cell: fold(cell, self._rules) or "." for cell in set().union(*rows)}
        if wide := [cell for cell, letter in letters.items() if len(letter) > 1]:
            raise InputError(
                f"the cell {min(wide)!r} stands for several characters, so the rows cannot be "
                "given to your function as strings; race on other puzzles, or leave out --against",
                puzzle.name,
            )
        return ["".join(map(letters.__getitem__, row)) for row in rows]

    def _words_of(self, puzzle: Puzzle) -> list[str]:
        return self._sought(Texts.of(puzzle.words)) if self._shared is None else self._shared

    def _sought(self, words: Texts) -> list[str]:
        """The words that the engines look for, spelt as they would be in the rows."""
        sought = words.take(np.flatnonzero(Dictionary(Banks.shared(words), self._rules).sought))
        return list(dict.fromkeys(fold(sought.lines(), self._rules).split("\n")[:-1]))


@contextmanager
def _users_code(failure: str) -> Iterator[None]:
    """What it prints would spoil the report, and `sys.exit` must not end our process."""
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise FunctionFailed(
                f"{failure} with {type(error).__name__}, so nothing was timed"
            ) from error


def file_and_name(against: str) -> tuple[str, str]:
    path, _, name = against.rpartition(":")
    if not path or not name.isidentifier():
        raise InputError(
            f"--against takes a file and a function in it, such as mine.py:solve, not {against!r}"
        )
    return path, name


@contextmanager
def named_function(against: Function | str) -> Iterator[tuple[str, Function]]:
    """Within the block, a function from a file can import the modules beside it."""
    if callable(against):
        yield getattr(against, "__name__", type(against).__name__), against
        return
    path, name = file_and_name(str(against))
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise InputError(f"cannot be read: {reason}; check the path in --against", path) from None
    module = sys.modules[_MODULE] = ModuleType(_MODULE)  # Dataclasses look their module up.
    module.__file__ = os.path.abspath(path)
    sys.path.insert(0, folder := os.path.dirname(module.__file__))
    try:
        with _users_code(f"importing {path} failed"):
            exec(compile(source, module.__file__, "exec"), vars(module))
        if not callable(function := getattr(module, name, None)):
            raise InputError(f"has no function named {name}; check the name in --against", path)
        yield name, function
    finally:
        sys.modules.pop(_MODULE, None)
        with suppress(ValueError):
            sys.path.remove(folder)
