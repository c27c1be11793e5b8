"""Remembers how pages were read, so that a kernel can read all that are like them.

The reader never holds a plain number about a page. It holds Amounts, and each sum and comparison
of those is written on a Tape, as is each question that it asks. Any page for which the comparisons
come out alike would be read by the same steps, so a remembered reading is never a guess.
"""

import operator
from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any, NoReturn, Union

import numpy as np

from ....kernels.read import replay as steps
from ....kernels.read.replay import (
    ARGUMENTS,
    CARRIED,
    FIRST_ARGUMENT,
    IF_NOT,
    IF_ZERO,
    NEXT,
    UNKNOWN,
)
from ....model.arrays import I64
from ....model.errors import counted

Number = Union["Amount", int]
Step = tuple[int, ...]  # an operation and its arguments

MOST_VALUES = 1 << 13  # A puzzle that took more is too odd to be met again.
_ROOM = 1 << 20  # numbers, for all the steps. When it is full, all is forgotten.
_PYTHON: dict[int, Callable[[int, int], int]] = {
    steps.ADD: operator.add,
    steps.SUBTRACT: operator.sub,
    steps.MULTIPLY: operator.mul,
    steps.DIVIDE: operator.floordiv,
    steps.LEAST: min,
    steps.MOST: max,
    steps.LESS: operator.lt,
    steps.MORE: operator.gt,
    steps.EQUAL: operator.eq,
    steps.BOTH: operator.and_,
}


class Tape:
    """The steps taken for one puzzle, each with the way that it went if it was a comparison."""

    def __init__(self) -> None:
        self.steps: list[tuple[Step, bool | None]] = []
        self.values = CARRIED
        self.results: dict[Step, Any] = {}  # of the steps that need not be taken twice

    def write(self, step: Step, value: int) -> "Amount":
        if len(self.steps) > MOST_VALUES:  # It will not be remembered, so it need not be kept.
            self.steps.clear()
            self.results.clear()
        self.steps.append((step, None))
        return self.next_value(value)

    def next_value(self, value: int) -> "Amount":
        self.values += 1
        return Amount(self, value, 2 * self.values - 1)

    def compute(self, operation: int, a: "Amount", b: Number) -> "Amount":
        code, value = (b.code, b._value) if isinstance(b, Amount) else (2 * b, b)
        if (step := (operation, a.code, code)) not in self.results:
            self.results[step] = self.write(step, _PYTHON[operation](a._value, value))
        return self.results[step]

    def test(self, operation: int, a: "Amount", b: Number) -> bool:
        code, value = (b.code, b._value) if isinstance(b, Amount) else (2 * b, b)
        if (step := (operation, a.code, code)) not in self.results:
            self.results[step] = way = bool(_PYTHON[operation](a._value, value))
            self.steps.append((step, way))
            self.values += 1
        return self.results[step]


class Amount:
    """A line's number, a count or a set of flags, which may be another on the next page."""

    __slots__ = ("_value", "code", "tape")

    def __init__(self, tape: Tape, value: int, code: int) -> None:
        self.tape, self._value, self.code = tape, value, code

    def __add__(self, other: Number) -> "Amount":
        return self.tape.compute(steps.ADD, self, other)

    def __sub__(self, other: Number) -> "Amount":
        return self.tape.compute(steps.SUBTRACT, self, other)

    def __mul__(self, other: Number) -> "Amount":
        return self.tape.compute(steps.MULTIPLY, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def divided_by(self, other: Number) -> "Amount":
        """Rounded down. The other is positive."""
        return self.tape.compute(steps.DIVIDE, self, other)

    def at_most(self, other: Number) -> "Amount":
        """As `min`, but without a comparison, which would tell pages apart for nothing."""
        return self.tape.compute(steps.LEAST, self, other)

    def at_least(self, other: Number) -> "Amount":
        return self.tape.compute(steps.MOST, self, other)

    def has(self, mask: int) -> bool:
        return self.tape.test(steps.BOTH, self, mask)

    def __lt__(self, other: Number) -> bool:
        return self.tape.test(steps.LESS, self, other)

    def __gt__(self, other: Number) -> bool:
        return self.tape.test(steps.MORE, self, other)

    def __le__(self, other: Number) -> bool:
        return not self > other

    def __ge__(self, other: Number) -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        return self.tape.test(steps.EQUAL, self, other)

    def __bool__(self) -> bool:
        return self != 0

    def __format__(self, spec: str) -> str:
        return format(self._value, spec)

    def counted(self, noun: str) -> "Said":
        return Said(counted(self._value, noun))


class Said:
    """Text about this page. It can go into a message, and nothing can be decided by it."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __format__(self, spec: str) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        raise TypeError("a rule that decides by text would misread the pages that are replayed")

    def __eq__(self, other: object) -> NoReturn:
        self.__bool__()


def peek(number: Number) -> int:
    """The value on this page. It is not for the rules, which would then misread others."""
    return number._value if isinstance(number, Amount) else number


def step_of(operation: int, arguments: Iterable[Number]) -> Step:
    return operation, *[each.code if isinstance(each, Amount) else 2 * each for each in arguments]


class Tapes:
    """The tapes so far, as one tree. Threads share it: a step never changes once it is known."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._forget()

    def steps(self) -> I64:
        """For `kernels.read.replay`. Steps that are added later lie past its end."""
        with self._lock:
            return self._table[: self._size]

    def add(self, tape: Tape) -> None:
        if tape.values > MOST_VALUES:
            return
        with self._lock:
            if self._size + (FIRST_ARGUMENT + ARGUMENTS) * len(tape.steps) > _ROOM:
                self._forget()
            self._add(tape.steps)

    def _forget(self) -> None:
        self._table, self._size = np.empty(_ROOM, np.int64), 0
        self._steps: dict[int, Step] = {}  # by where they start

    def _add(self, taken: list[tuple[Step, bool | None]]) -> None:
        table, at, link, done = self._table.data, 0, None, 0
        for step, way in taken:
            if at >= self._size:
                break
            assert self._steps[at] == step, "the reader decided by something not on its tape"
            link = at + (IF_NOT if way else IF_ZERO)
            at, done = table[link] or at + FIRST_ARGUMENT + len(step) - 1, done + 1
        numbers: list[int] = []
        after = self._size
        for step, way in taken[done:]:
            self._steps[after] = step
            after += FIRST_ARGUMENT + len(step) - 1
            ways = UNKNOWN if way else NEXT, UNKNOWN if way is False else NEXT
            numbers += step[0], *ways, len(step) - 1, *step[1:]
        self._table[self._size : after] = numbers
        if numbers and link is not None:
            table[link] = self._size
        self._size = after
