"""Finds the machine code that was built from a package's source, and opens it.

A built file is named by a checksum of that source, so code from any other is never found.
"""

import ctypes
import marshal
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from typing import NamedTuple, NoReturn

from ..model.errors import BuildError
from .calls import runner_at
from .declare import Runner, interpreted, name_of

# The endings of a shared library, and of the objects that stand in where there was no linker.
# Both name the platform and the version of Python, so that environments can share a checkout.
LIBRARY = EXTENSION_SUFFIXES[0]
OBJECTS = LIBRARY + ".objects"


class Core(NamedTuple):
    """A package of kernels."""

    package: str
    depends_on: Sequence[str] = ()  # the other packages whose source goes into the machine code

    @property
    def folder(self) -> str:
        return os.path.join(_folder_of(self.package), "built")

    def checksum(self) -> str:
        checksum = 0
        for folder in map(_folder_of, (__package__, self.package, *self.depends_on)):
            for path in _modules_in(folder):
                with open(path, "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.read(), checksum)
        return f"{checksum:08x}"

    def is_ready(self) -> bool:
        try:
            return bool(self._open())
        except BuildError:
            return False

    def runners(self) -> Callable[[Runner], Runner]:
        """How the kernels are to run. If they cannot, that is an error only once one is called."""
        if _is_set("NUMBA_DISABLE_JIT"):
            return interpreted
        if _is_set("NUMBA_BOUNDSCHECK"):
            from .compiler import jitted

            return partial(jitted, self.package)
        try:
            return self._open()
        except BuildError as error:
            return partial(_refuse, str(error))

    def _open(self) -> Callable[[Runner], Runner]:
        stem = os.path.join(self.folder, self.checksum())
        cause = "are not built from the source that is there now"
        for path in filter(os.path.exists, (stem + LIBRARY, stem + OBJECTS)):
            try:
                return runners_in(path)
            except (OSError, EOFError, ValueError) as error:
                cause = f"cannot be loaded ({error})"
        raise BuildError(
            f"the kernels in {_folder_of(self.package)} {cause}; "
            f"run: {sys.executable} -m fastsearch compile"
        )


def runners_in(path: str) -> Callable[[Runner], Runner]:
    address_of = _open_library(path) if path.endswith(LIBRARY) else _open_objects(path)
    return cache(lambda function: runner_at(function, address_of(name_of(function))))


def _open_library(path: str) -> Callable[[str], int]:
    library = ctypes.CDLL(path)
    return lambda name: ctypes.cast(library[name], ctypes.c_void_p).value or 0


def _open_objects(path: str) -> Callable[[str], int]:
    from .linker import link_in_memory

    with open(path, "rb") as file:
        return link_in_memory(marshal.load(file))


def _refuse(message: str, _: Runner) -> NoReturn:
    raise BuildError(message)


def _modules_in(folder: str) -> Iterator[str]:
    """At any depth. Editors leave such as `.#scan.py` about."""
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith(".py") and name[:-3].isidentifier():
            yield path
        elif os.path.isfile(os.path.join(path, "__init__.py")):
            yield from _modules_in(path)


def _folder_of(package: str) -> str:
    return import_module(package).__path__[0]


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")
