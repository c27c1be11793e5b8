"""Keeps a user's function in a process of its own, and gives each call a time limit."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...model.errors import InputError, counted
from ...system.children import Child, ChildFailed
from .entrants import Entry, InFile
from .guest import Answer, Failure, serve
from .jobs import Job

# A larger job may take this many times as long as its size leads one to expect,
_SLACK = 4
# but never more than this many times the timeout.
_MOST_TIMEOUTS = 10


class FunctionFailed(InputError, RuntimeError):
    """A user's function is out of the race. `details` are lines such as its traceback."""

    details: Sequence[str] = ()
    pickled: bytes | None = None

    def raised(self) -> BaseException | None:
        """A copy of the function's own exception or, if none can be made, a stand-in."""
        if self.pickled is None:
            return None
        error: BaseException = RuntimeError(self.details[-1])
        with suppress(Exception):
            error = pickle.loads(self.pickled)
        return error


class Host:
    """The process starts with the first call, and again with the first after each `stop`."""

    def __init__(self, entry: Entry, timeout: float) -> None:
        self.name, self._source, self.timeout = entry.name, entry.source, timeout
        self._child: Child | None = None
        self._largest: tuple[Job, float] | None = None  # that it has done, and in what time

    def answers(self, jobs: Sequence[Job], wants_words: bool) -> Iterator[Answer]:
        """All the jobs are sent at once, so the function runs on without waiting for us."""
        child = self._child or self._start()
        child.send(([(job.rows, job.words) for job in jobs], wants_words))
        for job in jobs:
            place = f"on {job.name} with {counted(len(job.words), 'word')}"
            answer = self._reply(child, self._limit(job), place, job.shown)
            if self._largest is None or job.size >= self._largest[0].size:
                self._largest = job, answer.seconds
            yield answer

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()

    def failed(self, fault: str, remedy: str, details: Sequence[str] = ()) -> FunctionFailed:
        error = FunctionFailed(f"{self.name} is left out: it {fault}; {remedy}")
        error.details = details
        return error

    def _start(self) -> Child:
        source = self._source
        try:
            self._child = Child(partial(serve, source=source), not isinstance(source, InFile))
        except ChildFailed as error:
            raise InputError(
                f"the process for {self.name} {error.args[0]}; leave out --against"
            ) from None
        place = f"on importing {source.path}" if isinstance(source, InFile) else "at its start"
        self._reply(self._child, self.timeout, place)
        return self._child

    def _limit(self, job: Job) -> float:
        if self._largest is None:
            return self.timeout
        done, seconds = self._largest
        growth = max(1, job.cells / done.cells) * max(1, len(job.words) / max(1, len(done.words)))
        return min(max(self.timeout, _SLACK * seconds * growth), _MOST_TIMEOUTS * self.timeout)

    def _reply(self, child: Child, limit: float, place: str, shown: Sequence[str] = ()) -> Any:
        try:
            reply = child.receive(limit)
        except TimeoutError:
            remedy = "look for a loop that never ends, or raise --timeout"
            reply = Failure(f"was stopped after {limit:.3g} s", remedy)
        except EOFError:
            reply = Failure("ended its process", "look for an exit, a crash or a lack of memory")
        if isinstance(reply, Failure):
            error = self.failed(f"{reply.what} {place}", reply.remedy, [*shown, *reply.trace])
            error.pickled = reply.error
            raise error
        return reply
