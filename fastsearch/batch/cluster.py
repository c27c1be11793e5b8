"""Maps the chunk function over a Dask cluster.

The scheduler sees only bytes and functions of the standard library, so only the workers need
fastsearch. A task has no effect but its result or its part file, so Dask may run it twice.
"""

import logging
import operator
import os
import pickle
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from time import monotonic
from typing import Any

from .. import __version__, kernels
from ..inputs import Chunk, is_descriptor
from ..model.errors import InputError, require
from ..model.log import Log
from ..system.threads import in_turn
from .job import ChunkWork
from .local import local_cluster

_CONNECT_SECONDS = 5
# Long enough for a lost worker to be started again.
_NO_WORKER_SECONDS = 20
_PROBED_PATHS = 100


class _Remote:
    """The chunk function as a worker holds it, its dictionaries prepared once."""

    def __init__(self, work: ChunkWork) -> None:
        self._work = work

    def __call__(self, number: int, chunk: bytes) -> bytes:
        try:
            return pickle.dumps(list(in_turn([self._work.task(number, pickle.loads(chunk))])))
        except InputError as error:
            return pickle.dumps(error)


def on_cluster(
    work: ChunkWork, chunks: Iterable[Chunk | Log], address: str, threads: int, paths: Sequence[str]
) -> Generator[Any, None, None]:
    """The results of all chunks, in order."""
    work = work._replace(reading=work.reading._replace(home=os.getcwd()))
    needed = [path for path in paths[:_PROBED_PATHS] if _is_read_by_workers(path)]
    needed += [work.parts.staging] if work.parts else []
    with _connected(address, threads) as client:
        if address == "local" and work.job.choice.may_compile:
            kernels.load()  # Once and with its message, rather than silently by every worker.
        with _blaming(address):
            _probe(client, address, list(map(os.path.abspath, needed)))
            window = 2 * sum(client.nthreads().values()) + 2
            with warnings.catch_warnings(action="ignore"):  # Of a large graph: it is sent once.
                remote = client.submit(pickle.loads, pickle.dumps(_Remote(work)), pure=False)
        waiting, flying = enumerate(chunks), deque[Any]()
        while True:
            for number, chunk in islice(waiting, window - len(flying)):
                if not isinstance(chunk, Log):
                    chunk = chunk.for_worker()
                with _blaming(address):
                    flying.append(
                        client.submit(
                            operator.call, remote, number, pickle.dumps(chunk), pure=False
                        )
                    )
            if not flying:
                return
            with _blaming(address):
                results = pickle.loads(_result(client, flying.popleft(), address))
            if isinstance(results, InputError):
                raise results
            yield from results


def _is_read_by_workers(path: str) -> bool:
    return not is_descriptor(path) and (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def _connected(address: str, workers: int) -> Iterator[Any]:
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
        yield client


@contextmanager
def _blaming(address: str) -> Iterator[None]:
    from concurrent.futures import CancelledError

    try:
        yield
    except InputError:
        raise
    except (Exception, CancelledError) as error:
        reason = " ".join(str(error).split())[:300]
        raise InputError(
            f"the cluster at {address} failed ({type(error).__name__}: {reason}); "
            "see the logs of its scheduler and workers, and run again"
        ) from None


def _probe(client: Any, address: str, paths: list[str]) -> None:
    # Nested, so that it is sent as code and runs where fastsearch is missing.
    def complaint(version: str, paths: list[str]) -> str:
        import os

        try:
            import fastsearch
            import fastsearch.batch.job
        except ImportError as error:
            return f"cannot import fastsearch ({error}); install it on every worker"
        if fastsearch.__version__ != version:
            return f"has fastsearch {fastsearch.__version__}; install {version} on every worker"
        unseen = [path for path in paths if not os.path.exists(path)]
        return (
            f"cannot see {unseen[0]}; mount it at the same path on every worker" if unseen else ""
        )

    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        raise _no_workers(address) from None
    for worker, text in client.run(complaint, __version__, paths).items():
        if text:
            raise InputError(f"the worker at {worker} {text}")


def _result(client: Any, future: Any, address: str) -> bytes:
    manned = monotonic()
    while True:
        try:
            return future.result(timeout=1)
        except TimeoutError:
            if client.status != "running":
                raise ConnectionError("the scheduler is gone") from None
            if client.nthreads():
                manned = monotonic()
            elif monotonic() - manned > _NO_WORKER_SECONDS:
                raise _no_workers(address) from None


def _no_workers(address: str) -> InputError:
    return InputError(f"the scheduler has no workers; start some with `dask worker {address}`")
