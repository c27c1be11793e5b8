"""A Dask cluster on loopback, in processes of its own that end when this one lets go of them.

Ctrl-C never reaches its process group, so there is no half-started worker to complain.
Its tasks leave nothing worth saving, so it is killed and not wound down.
"""

import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import PIPE

from ..model.errors import InputError
from ..system.children import start_child

# It tells the answer of the child from whatever else its Python may print.
_MARK = "fastsearch cluster: "


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """The address of its scheduler."""
    with start_child(__name__, "_serve", str(workers), stdin=PIPE, stdout=PIPE) as child:
        assert child.stdout is not None
        lines = (line.decode(errors="replace").strip() for line in child.stdout)
        said = next((line for line in lines if _MARK in line), "").rpartition(_MARK)[2]
        if not said.startswith("tcp://"):
            raise InputError(f"the local cluster did not start ({said}); leave out --scheduler")
        yield said


def _serve(workers: str) -> None:
    import multiprocessing

    scratch = tempfile.mkdtemp(prefix="fastsearch-")

    def end_with_parent() -> None:
        os.read(0, 1)
        for worker in multiprocessing.active_children():
            worker.kill()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)

    from distributed import LocalCluster

    # Only now: on Windows, a thread that waits for input can hang the import of numpy.
    (watcher := threading.Thread(target=end_with_parent)).start()
    try:
        cluster = LocalCluster(
            n_workers=int(workers),
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Else it takes port 8787.
            local_directory=scratch,
        )
        print(_MARK + cluster.scheduler_address, flush=True)
    except Exception as error:
        print(_MARK + repr(error), flush=True)
    watcher.join()
