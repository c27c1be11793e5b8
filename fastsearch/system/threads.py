"""Works out streams of results on threads, ahead of their turn and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from typing import Any, TypeVar

from ..model.errors import whole_number

Item = TypeVar("Item")
# A stream that is ahead of its turn stops after this many results, until they are taken.
_RESULTS_AHEAD = 8


def thread_count(threads: int | None) -> int:
    """The option, checked; by default the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def after_fork(action: Callable[[], object]) -> None:
    """Do this in each fork of the process, which has lost all the threads but one."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=action)


def reused(rooms: SimpleQueue[Item]) -> Item | None:
    """One that a thread is done with and has put back, if there is any."""
    try:
        return rooms.get_nowait()
    except Empty:
        return None


class Lock:
    """A thread may take it twice. In a fork it is free, as whoever held it is not there."""

    def __init__(self) -> None:
        self._by_process: dict[int, RLock] = {}

    def __enter__(self) -> None:
        self._by_process.setdefault(os.getpid(), RLock()).acquire()

    def __exit__(self, *_: object) -> None:
        self._by_process[os.getpid()].release()


class Threads:
    """A context manager. With a count of 1 there are no threads, and nothing is done ahead.

    It does without concurrent.futures, whose import would add a twentieth to the shortest runs.
    """

    def __init__(self, count: int) -> None:
        self.count, self._is_closed = count, False
        self._jobs: SimpleQueue[tuple[Iterator[Any], SimpleQueue[Any]] | None] = SimpleQueue()

    def __enter__(self) -> "Threads":
        try:
            for _ in range(self.count if self.count > 1 else 0):
                Thread(target=self._serve, name="fastsearch", daemon=True).start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        for _thread in range(self.count):
            self._jobs.put(None)

    def start(self, stream: Iterator[Item]) -> Iterator[Item]:
        """The same results, which a thread starts on now."""
        if self.count == 1:
            return stream
        self._jobs.put(job := (stream, SimpleQueue[Any]()))
        return self._results(*job)

    def ahead(self, items: Iterable[Item], per_thread: int = 2) -> Iterator[Item]:
        """The items, each taken from `items` some turns early. Taking one starts its work."""
        waiting = iter(items)
        window = deque(islice(waiting, per_thread * self.count if self.count > 1 else 0))
        for item in waiting:
            window.append(item)
            yield window.popleft()
        while window:
            yield window.popleft()

    def chain(self, streams: Iterable[Iterator[Item]]) -> Iterator[Item]:
        """The results of all the streams, in order."""
        for stream in self.ahead(map(self.start, streams)):
            yield from stream

    def _results(self, stream: Iterator[Item], done: SimpleQueue[Any]) -> Iterator[Item]:
        is_over = False
        while not is_over:
            if isinstance(results := done.get(), BaseException):
                raise results
            if not (is_over := len(results) < _RESULTS_AHEAD):
                self._jobs.put((stream, done))
            yield from results

    def _serve(self) -> None:
        while (job := self._jobs.get()) and not self._is_closed:
            try:
                job[1].put(list(islice(job[0], _RESULTS_AHEAD)))
            except BaseException as error:
                job[1].put(error)
            del job
