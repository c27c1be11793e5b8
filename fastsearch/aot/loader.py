"""Brings in a package's kernels as machine code: from the cache, or else from a child process.

numba does not promise that its code can run without it. If the child fails, the kernels can still
be compiled in memory, in numba's ordinary way.
"""

import marshal
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache as remembered
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..system.children import start_child
from ..system.files import try_lock
from . import cache, declare

# A child that has not finished by then is stopped.
COMPILE_SECONDS = 300
# To compile in memory holds the job up, so only a job that has run this long does so unasked.
_PATIENCE_SECONDS = 20
_POLL_SECONDS = 0.05
_LOG = "compiler.log"


class Loader:
    """The package needs a module `proof`, whose `prove()` raises if the code answers wrongly."""

    def __init__(self, package: str) -> None:
        self.is_loaded = False
        self.tell: Callable[[str, bool], None] = _log  # The flag marks mere progress.
        self._package = package
        self._first_asked = self._next_look = 0.0
        self._forget()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def request(self) -> bool:
        """Load the kernels if they are ready, and else have them compiled. It does not wait."""
        with self._lock:
            now = time.monotonic()
            if not self.is_loaded and now >= self._next_look:
                self._first_asked = self._first_asked or now
                self._next_look = now + _POLL_SECONDS
                self._advance(is_awaited=False)
                if self._failure and now > self._first_asked + _PATIENCE_SECONDS:
                    self._compile_in_memory()
        return self.is_loaded

    def load(self) -> None:
        """Load the kernels, and wait for the compiler if need be."""
        with self._lock:
            started, told = time.monotonic(), False
            while not (self.is_loaded or self._advance(is_awaited=True)):
                if self._failure or time.monotonic() > started + COMPILE_SECONDS:
                    self._compile_in_memory()
                    return
                if not told:
                    self.tell("compiling the kernels, which takes up to a minute", True)
                    told = True
                time.sleep(_POLL_SECONDS)

    def cached_in(self) -> str | None:
        """The folder in which later runs will find the kernels, if there is one."""
        folder = cache.cache_folder()
        return folder if folder and cache.load(folder, cache_key(self._package)) else None

    def _forget(self) -> None:
        """A forked process can use neither its parent's lock nor its child."""
        self._lock = threading.Lock()
        self._child: Any = None
        self._folder: str | None = None
        self._failure = ""

    def _advance(self, is_awaited: bool) -> bool:
        if _is_set("NUMBA_DISABLE_JIT"):
            self.is_loaded = True
        elif _is_set("FASTSEARCH_PLAIN_NUMBA") or _is_set("NUMBA_BOUNDSCHECK"):
            self._compile_in_memory()
        elif not self._failure:
            try:
                self._link_or_compile(is_awaited)
            except (OSError, RuntimeError) as error:
                self._failure = str(error)
        return self.is_loaded

    def _link_or_compile(self, is_awaited: bool) -> None:
        has_ended = self._child is not None and self._child.poll() is not None
        folder = self._folder or cache.cache_folder()
        if folder and (code := cache.load(folder, cache_key(self._package))):
            from .linker import Linked

            declare.runner_of = Linked(marshal.loads(code)).runner_of
            self.is_loaded = True
            if self._child and self._child.stdin:
                self._child.stdin.close()
        elif folder and has_ended:
            raise RuntimeError(f"see {os.path.join(folder, _LOG)}")
        elif self._child is None:
            self._start_child(folder, is_awaited)

    def _start_child(self, folder: str | None, is_awaited: bool) -> None:
        from subprocess import DEVNULL, PIPE
        from tempfile import mkdtemp

        is_private = not (folder and _is_writable(folder))
        if folder and is_private:
            self.tell(
                f"cannot write to {folder}, so the compiled kernels will not be kept; "
                "set FASTSEARCH_CACHE to a folder that can hold them",
                False,
            )
        if is_private or not folder:
            folder = self._folder = mkdtemp(prefix="fastsearch-")
        # The child inherits the log and so its lock, which tells other runs to wait for this one.
        with open(os.path.join(folder, _LOG), "ab") as log:
            if try_lock(log.fileno()) is not False:
                log.truncate(0)
                arguments = self._package, folder, is_private, is_awaited
                streams = {"stdin": PIPE if is_private else DEVNULL, "stderr": log, "cwd": folder}
                self._child = start_child(f"{__package__}.child", "main", *arguments, **streams)

    def _compile_in_memory(self) -> None:
        if self._failure:
            text = f"the kernels cannot be saved here ({self._failure}), so this run compiles them"
            self.tell(text, False)
        from .compiler import jitted

        declare.runner_of, self.is_loaded = jitted, True


@remembered
def cache_key(package: str) -> bytes:
    """All that the machine code depends on."""
    import llvmlite
    import numpy

    from .linker import processor

    key = repr((llvmlite.__version__, numpy.__version__, sys.version, processor())).encode()
    paths = []
    if (numba := find_spec("numba")) and numba.origin:  # To import it for its version is too slow.
        paths.append(os.path.join(os.path.dirname(numba.origin), "_version.py"))
    for name in __package__, package, *import_module(package).DEPENDS_ON:
        [folder] = import_module(name).__path__
        paths += sorted(os.path.join(folder, f) for f in os.listdir(folder) if f.endswith(".py"))
    for path in paths:
        with suppress(FileNotFoundError), open(path, "rb") as file:
            key += file.read()
    return key


def _is_writable(folder: str) -> bool:
    try:
        os.makedirs(folder, exist_ok=True)
        open(os.path.join(folder, _LOG), "ab").close()
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")


def _log(message: str, is_progress: bool) -> None:
    import logging

    logging.getLogger("fastsearch").warning("fastsearch: %s", message)
