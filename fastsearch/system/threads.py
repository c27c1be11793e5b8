"""Works out streams of results on threads, ahead of their turn and in bounded memory."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from ..model.errors import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Future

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


class Threads:
    """A context manager. With a count of 1 there are no threads, and nothing is done ahead."""

    def __init__(self, count: int) -> None:
        self.count, self._pool = count, None
        if count > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(count, "fastsearch")

    def __enter__(self) -> "Threads":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def start(self, stream: Iterator[Item]) -> Iterator[Item]:
        """The same results, which a thread starts on now."""
        return self._results(self._submit(stream), stream) if self._pool else stream

    def ahead(self, items: Iterable[Item], per_thread: int = 2) -> Iterator[Item]:
        """The items, each taken from `items` some turns early. Taking one starts its work."""
        waiting = iter(items)
        window = deque(islice(waiting, per_thread * self.count if self._pool else 0))
        for item in waiting:
            window.append(item)
            yield window.popleft()
        while window:
            yield window.popleft()

    def chain(self, streams: Iterable[Iterator[Item]]) -> Iterator[Item]:
        """The results of all the streams, in order."""
        for stream in self.ahead(map(self.start, streams)):
            yield from stream

    def _submit(self, stream: Iterator[Item]) -> "Future[list[Item]]":
        assert self._pool
        return self._pool.submit(list, islice(stream, _RESULTS_AHEAD))

    def _results(self, future: "Future[list[Item]]", stream: Iterator[Item]) -> Iterator[Item]:
        while len(results := future.result()) == _RESULTS_AHEAD:
            future = self._submit(stream)
            yield from results
        yield from results
