"""Compiles a package's kernels, links them, and keeps the result if it answers a known case."""

import gc
import marshal
import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

from ..model.errors import BuildError
from ..system.children import command_for
from ..system.files import replacing
from . import declare
from .loader import LIBRARY, OBJECTS, Core, runners_in

_MOST_WORKERS = 4
_SETTINGS = {
    "NUMBA_CPU_NAME": "generic",  # numba would otherwise mark functions as for this processor.
    "NUMBA_OPT": "0",  # It would optimise every helper twice. One pass over each kernel is enough.
    "OPENBLAS_NUM_THREADS": "1",
}


def build(core: Core, proof: str, folder: str) -> str:
    """Write the built file into a folder, in place of those from other source. Returns its path.

    `proof` names a module whose `prove()` raises if the kernels answer wrongly.

    It takes a process of its own, since numba reads its settings once and wrong code may crash.
    """
    environment = {name: os.environ[name] for name in os.environ if not name.startswith("NUMBA_")}
    environment |= _SETTINGS
    checksum = core.checksum()
    with tempfile.TemporaryDirectory() as scratch:
        stem = f"{scratch}/{checksum}"
        command = command_for(__name__, "_compile_and_prove", core.package, proof, stem)
        done = subprocess.run(command, env=environment, capture_output=True, errors="replace")
        if done.returncode:
            raise BuildError(
                f"the kernels could not be built (status {done.returncode}); if their source is "
                f"unchanged, please report this with your version of numba:\n{done.stderr.strip()}"
            )
        if core.checksum() != checksum:
            raise BuildError("the source changed while the kernels were built; build them again")
        [proved] = Path(scratch).iterdir()
        return _keep(proved, Path(folder), checksum)


def _keep(proved: Path, folder: Path, checksum: str) -> str:
    path, twins = folder / proved.name, {checksum + LIBRARY, checksum + OBJECTS}
    try:
        folder.mkdir(exist_ok=True)
        with replacing(str(path)) as file:
            file.write(proved.read_bytes())
        for other in set(folder.glob("[!.]*")) - {path}:
            if other.name in twins or not other.name.startswith(checksum):
                other.unlink(missing_ok=True)
    except OSError as error:
        raise BuildError(
            f"the kernels cannot be written to {folder} ({error.strerror}); "
            "run this as the user who owns that folder"
        ) from None
    return str(path)


def _compile_and_prove(package: str, proof: str, stem: str) -> None:
    from . import compiler, linker

    gc.disable()
    for_library, names = linker.can_make_library(), compiler.kernels_in(package)
    # The larger first, so that the workers finish together.
    names.sort(key=lambda name: -os.path.getsize(declare.KERNELS[name].__code__.co_filename))
    with ProcessPoolExecutor(min(_MOST_WORKERS, os.cpu_count() or 1)) as pool:
        objects = list(pool.map(partial(compiler.object_code, package, for_library), names))
    path = Path(stem + (LIBRARY if for_library else OBJECTS))
    path.write_bytes(linker.library_of(objects) if for_library else marshal.dumps(objects))
    declare.runner_of = runners_in(str(path))
    import_module(proof).prove()
