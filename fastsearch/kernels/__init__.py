"""The compiled core: bare loops over flat arrays.

A kernel is a plain Python function marked `@kernel`, in any module here. It neither allocates nor
raises, and has no bounds checks: its caller passes every buffer, from a function beside it that
says why the size is enough. Until machine code is loaded, a kernel runs as Python.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..aot.loader import Loader

# Kernels take their constants and records from here too, so a change to it compiles them again.
DEPENDS_ON = ("fastsearch.model",)

_loader = Loader(__name__)
load, request, cached_in = _loader.load, _loader.request, _loader.cached_in


def are_loaded() -> bool:
    return _loader.is_loaded


@contextmanager
def telling(tell: Callable[[str, bool], None]) -> Iterator[None]:
    """Send messages about compiling here and not to the log, with whether each is mere progress."""
    before, _loader.tell = _loader.tell, tell
    try:
        yield
    finally:
        _loader.tell = before
