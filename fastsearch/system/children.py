"""Runs one of our functions in a Python process of its own."""

import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen


def start_child(module: str, function: str, *arguments: object, **streams: Any) -> "Popen[bytes]":
    """The child has none of our streams, and Ctrl-C does not reach it. `streams` are for Popen.

    Unlike multiprocessing, this never imports the caller's main script again.
    """
    from subprocess import DEVNULL, Popen

    streams = {"stdin": DEVNULL, "stdout": DEVNULL, "stderr": DEVNULL, **streams}
    return Popen(command_for(module, function, *arguments), process_group=0, **streams)


def command_for(module: str, function: str, *arguments: object) -> list[str]:
    """It sets the path itself, as pip's build environment would undo a PYTHONPATH."""
    path = [os.path.abspath(entry) for entry in sys.path]
    code = (
        f"import sys; sys.path[:] = {path!a}; import {module}; {module}.{function}(*{arguments!a})"
    )
    return [_python(), "-c", code]


def _python() -> str:
    """In a frozen program or an application server, `sys.executable` is that program itself."""
    beside = os.path.join(sys.exec_prefix, "bin", "python{}.{}".format(*sys.version_info))
    for path in () if getattr(sys, "frozen", False) else (sys.executable or "", beside):
        if os.path.basename(path).lower().startswith("python") and os.access(path, os.X_OK):
            return path
    raise OSError("this program has no Python to start")
