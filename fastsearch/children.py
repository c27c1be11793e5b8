"""Runs one of our functions in a Python process of its own."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen


def start_child(function: Callable[[str], None], argument: str) -> "Popen[bytes]":
    """The child answers on its standard output, and should end when its standard input does.

    Unlike multiprocessing, this never imports the caller's main script again.
    """
    from subprocess import DEVNULL, PIPE, Popen

    if getattr(sys, "frozen", False):
        raise RuntimeError("this program has no Python to start")
    code = (
        f"import sys; sys.path[:] = sys.argv[2:]; import {function.__module__} as module;"
        f"module.{function.__name__}(sys.argv[1])"
    )
    command = [sys.executable, "-c", code, argument, *map(str, sys.path)]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
