"""Maps a function over a Dask cluster, in order.

The scheduler sees only bytes and functions of the standard library, so only the workers need
fastsearch. Dask may call the function twice for one item.
"""

import logging
import operator
import os
import pickle
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from itertools import islice
from time import monotonic
from typing import Any, Generic, TypeVar

from .. import __version__
from ..inputs.paths import is_descriptor
from ..model.errors import InputError, require
from ..model.log import Note
from .local import local_cluster

Item = TypeVar("Item")
Result = TypeVar("Result")
_CONNECT_SECONDS = 5
_LOOK_SECONDS = 1.0
_PROBED_PATHS = 100
# Sent as source, since bytecode works in only one version of Python, and fastsearch may be missing.
_PROBE = """
import os, sys

def complaint(python, version, paths):
    if (theirs := "%d.%d" % sys.version_info[:2]) != python:
        return f"runs Python {theirs}, and this is Python {python}; Dask needs the same on both"
    try:
        import fastsearch, fastsearch.run.steps
    except ImportError as error:
        return f"cannot import fastsearch ({error}); install it on every worker"
    if fastsearch.__version__ != version:
        return f"has fastsearch {fastsearch.__version__}; install {version} on every worker"
    for path in paths:
        if not os.path.exists(path):
            return f"cannot see {path}; mount it at the same path on every worker"
"""


class _Remote(Generic[Item, Result]):
    """The function as a worker holds it, so that what it prepares is prepared once."""

    def __init__(self, function: Callable[[Item], Result]) -> None:
        self._function = function

    def __call__(self, item: bytes) -> bytes:
        try:
            return pickle.dumps(self._function(pickle.loads(item)))
        except InputError as error:
            return pickle.dumps(error)


class Cluster:
    """Workers may come and go. An adaptive cluster has none until tasks are waiting."""

    def __init__(
        self, client: Any, address: str, paths: Sequence[str], tell: Callable[[Note], None]
    ) -> None:
        self._client, self._address, self._tell = client, address, tell
        self._paths = [os.path.abspath(p) for p in paths[:_PROBED_PATHS] if _is_read_by_workers(p)]
        self._probed: set[str] = set()
        self._threads, self._looked, self._manned = 0, 0.0, monotonic()
        self._patience, self._has_told = _worker_wait(), False

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        client, waiting, flying = self._client, iter(items), deque[Any]()
        with self._blaming(), warnings.catch_warnings(action="ignore"):  # Of a large graph.
            self._look()
            remote = client.submit(pickle.loads, pickle.dumps(_Remote(function)), pure=False)
        while True:
            for item in islice(waiting, max(0, 2 * self._threads + 2 - len(flying))):
                with self._blaming():
                    flying.append(
                        client.submit(operator.call, remote, pickle.dumps(item), pure=False)
                    )
            if not flying:
                return
            with self._blaming():
                result = pickle.loads(self._result(flying.popleft()))
            if isinstance(result, InputError):
                raise result
            yield result

    def _result(self, future: Any) -> bytes:
        """Dask's own timeout would cut a slow transfer off, so a thread waits without one."""
        arrival: Future[bytes] = Future()

        def fetch() -> None:
            try:
                arrival.set_result(future.result())
            except BaseException as error:
                arrival.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([arrival], _LOOK_SECONDS).done:
            self._look()
        if arrival.exception() or not self._threads or monotonic() > self._looked + _LOOK_SECONDS:
            self._look()  # A new worker that is unfit says why, which its task's failure would not.
        return arrival.result()

    def _look(self) -> None:
        """Count the workers, and probe the new ones."""
        if self._client.status != "running":
            raise ConnectionError("the scheduler is gone")
        workers, self._looked = self._client.nthreads(), monotonic()
        self._threads = sum(workers.values())
        if new := sorted(set(workers) - self._probed):
            self._probe(new)
        if workers:
            self._manned = self._looked
        elif self._looked > self._manned + self._patience:
            raise InputError(
                f"the scheduler has had no workers for {self._patience:g} s; start some with "
                f"`dask worker {self._address}`, or set FASTSEARCH_WORKER_WAIT to more seconds"
            )
        elif self._looked > self._manned + _CONNECT_SECONDS and not self._has_told:
            self._tell(Note("workers", f"waiting up to {self._patience:g} s for Dask workers"))
            self._has_told = True

    def _probe(self, workers: list[str]) -> None:
        given = "{}.{}".format(*sys.version_info), __version__, self._paths
        code = f"exec({_PROBE!r}, scope := {{}}) or scope['complaint'](*{given!a})"
        answers = self._client.run(eval, code, {}, workers=workers, on_error="ignore")
        self._probed.update(answers)
        for worker, complaint in answers.items():
            if complaint:
                raise InputError(f"the worker at {worker} {complaint}")

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (Exception, CancelledError) as error:
            reason = " ".join(str(error).split())[:300]
            raise InputError(
                f"the cluster at {self._address} failed ({type(error).__name__}: {reason}); "
                "see the logs of its scheduler and workers, and run again"
            ) from None


@contextmanager
def connected(
    address: str, workers: int, paths: Sequence[str], tell: Callable[[Note], None]
) -> Iterator[Cluster]:
    """The cluster at an address, or for `local` a new one with that many workers."""
    distributed = require("distributed", "dask")
    with ExitStack() as stack:
        # They log with tracebacks what reaches us as exceptions too.
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        target = stack.enter_context(local_cluster(workers)) if address == "local" else address
        try:
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}); start one with "
                "`dask scheduler` and give its address, or give --scheduler local"
            ) from None
        stack.callback(client.close, timeout=2)
        yield Cluster(client, address, paths, tell)


def _is_read_by_workers(path: str) -> bool:
    return not is_descriptor(path) and (os.path.isfile(path) or os.path.isdir(path))


def _worker_wait() -> float:
    given = os.environ.get("FASTSEARCH_WORKER_WAIT") or "60"
    if not given.replace(".", "", 1).isdecimal():
        raise InputError(f"FASTSEARCH_WORKER_WAIT must be a number of seconds, not {given!r}")
    return float(given)
