"""Runs tasks on threads and gives their results in order, in bounded memory."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..model.errors import whole_number

# A task is a generator of results. It may yield a Fork, which stands for the results of others.
Task = Iterator[Any]
# A task that is ahead of its turn stops after this many results, until they are taken.
_RESULTS_AHEAD = 8


class Fork(NamedTuple):
    tasks: list[Task]


def thread_count(threads: int | None) -> int:
    """The option, checked; by default the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(tasks: list[Task]) -> Task:
    """One task for several. A lone one stays on this thread, where its data is still in cache."""
    return tasks[0] if len(tasks) == 1 else iter([Fork(tasks)])


def in_turn(tasks: Iterable[Task]) -> Iterator[Any]:
    """The results, worked out on this thread."""
    for task in tasks:
        for result in task:
            if isinstance(result, Fork):
                yield from in_turn(result.tasks)
            else:
                yield result


def in_parallel(tasks: Iterable[Task], threads: int) -> Generator[Any, None, None]:
    """The same results, worked out on other threads."""
    from concurrent.futures import Future, ThreadPoolExecutor

    waiting, window = iter(tasks), 2 * threads
    queue: deque[Any] = deque()  # in order; a task is replaced by its future when it starts
    pool = ThreadPoolExecutor(threads, "fastsearch")
    results: list[Any] = []
    try:
        while True:
            for place in range(window):
                if place == len(queue):
                    queue.extend(islice(waiting, 1))
                if place == len(queue):
                    break
                if not isinstance(queue[place], Future):
                    queue[place] = pool.submit(_advance, queue[place])
            yield from results
            if not queue:
                return
            results, unfinished = queue.popleft().result()
            queue.extendleft(reversed(unfinished))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _advance(task: Task) -> tuple[list[Any], list[Task]]:
    """Some more results of a task, and the tasks that go on from there."""
    results: list[Any] = []
    for result in task:
        if isinstance(result, Fork):
            return results, [*result.tasks, task]
        results.append(result)
        if len(results) == _RESULTS_AHEAD:
            return results, [task]
    return results, []
