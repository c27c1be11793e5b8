"""Child processes that are kept between jobs, since to start one takes longer than most jobs."""

import atexit
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any

from ..model.errors import InputError
from .children import send_pickled, start_child


class Pool:
    """Each child runs `serve` of a module, which calls `answer_requests`.

    There are as many children as threads that ask at once.
    """

    def __init__(self, module: str, what: str) -> None:
        self._module, self._what = module, what
        self._idle: list[Popen[bytes]] = []
        atexit.register(self._stop_idle)
        if hasattr(os, "register_at_fork"):  # Two processes must not share one child.
            os.register_at_fork(after_in_child=self._idle.clear)

    def answers(self, request: object, check: Callable[[], object]) -> Iterator[Any]:
        """`check` runs while the child starts. Raises EOFError if the child ends."""
        child: Any = self._free_child()
        try:
            check()
            send_pickled(child.stdin, request)
            while (answer := pickle.load(child.stdout)) is not StopIteration:
                yield answer
        except BaseException as error:
            _stop(child)
            if isinstance(error, OSError | pickle.UnpicklingError):
                raise EOFError from None
            raise
        self._idle.append(child)

    def _free_child(self) -> Popen[bytes]:
        with suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                _stop(child)
            return child
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Its threads' buffers are large.
        try:
            return start_child(self._module, "serve", stdin=PIPE, stdout=PIPE, env=env)
        except OSError as error:
            cause = f"{self._what} is read in a second process, which failed: {error}"
            raise InputError(cause) from None

    def _stop_idle(self) -> None:
        while self._idle:
            _stop(self._idle.pop())


def answer_requests(answers_to: Callable[[Any], Iterable[Any]]) -> None:
    """A child's whole life. It runs ahead of its parent by as much as the pipe holds."""
    with suppress(EOFError):
        while True:
            for answer in answers_to(pickle.load(sys.stdin.buffer)):
                send_pickled(sys.stdout.buffer, answer)
            send_pickled(sys.stdout.buffer, StopIteration)


def _stop(child: Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()
