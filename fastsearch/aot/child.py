"""The process that compiles a package's kernels into a cache folder.

The cache file is its only channel, so nothing that it prints can be taken for code.
"""

import gc
import marshal
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module

from . import cache, declare
from .loader import COMPILE_SECONDS, cache_key


def main(package: str, folder: str, is_private: bool, is_awaited: bool) -> None:
    """A private folder serves only the parent, so then the child and the folder end with it."""
    (timer := threading.Timer(COMPILE_SECONDS, _stop)).daemon = True
    timer.start()
    if not is_awaited and hasattr(os, "nice"):
        os.nice(10)
    gc.disable()
    # numba would optimise every helper twice over. One pass over each whole kernel is enough.
    os.environ.update(NUMBA_OPT="0", OPENBLAS_NUM_THREADS="1")
    from . import compiler, linker

    key, names = cache_key(package), compiler.kernels_in(package)
    # The larger first, so that the workers finish together.
    names.sort(key=lambda name: -os.path.getsize(declare.KERNELS[name].__code__.co_filename))
    watcher = threading.Thread(target=_end_with_parent, args=(folder,), daemon=True)
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        compiling = pool.map(partial(compiler.object_code, package), names)
        if is_private:  # Only now: on Windows, a thread that waits for input can hang an import.
            watcher.start()
        objects = list(compiling)
    declare.runner_of = linker.Linked(objects).runner_of
    import_module(f"{package}.proof").prove()
    cache.store(folder, key, marshal.dumps(objects))
    if is_private:
        watcher.join()


def _end_with_parent(folder: str) -> None:
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    _stop()


def _stop() -> None:
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)  # Our group holds only this process and its workers.
    os._exit(1)
