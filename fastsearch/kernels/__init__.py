"""The compiled core: bare loops over flat arrays.

A kernel is a plain Python function marked `@kernel`, in any module here. It neither allocates nor
raises, and has no bounds checks: its caller passes every buffer, from a function beside it that
says why the size is enough. The kernels are compiled when the package is built.
"""

from ..aot import declare
from ..aot.loader import Core

# Kernels take their constants and records from `model`, so a change to it outdates them too.
_CORE = Core(__name__, depends_on=["fastsearch.model"])
declare.runner_of = _CORE.runners()
prepared = declare.prepared


def are_built() -> bool:
    """Whether there is machine code from the present source, which loads."""
    return _CORE.is_ready()


def build(proof: str, folder: str | None = None) -> str:
    """Compile them for later processes, if they pass the module `proof`. Returns the path."""
    from ..aot.build import build

    return build(_CORE, proof, folder or _CORE.folder)
