"""What runs in a function's own process: it loads the function, calls it and times it."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import perf_counter
from types import ModuleType
from typing import Any, NamedTuple

from .entrants import Function, InFile

_MODULE = "_fastsearch_against"
_SHOWN_LINES, _SHOWN_WIDTH = 30, 200  # of a traceback


class Answer(NamedTuple):
    seconds: float
    words: list[str]


class Failure(NamedTuple):
    what: str
    remedy: str
    trace: tuple[str, ...] = ()
    error: bytes | None = None  # what was raised, pickled; empty if it cannot be


def serve(
    receive: Callable[[], Any], send: Callable[[Any], None], source: Function | InFile
) -> None:
    """Sends None once the function is loaded, and then an Answer for each call, or a Failure."""
    try:
        function = _loaded(source) if isinstance(source, InFile) else source
    except BaseException as error:
        remedy = 'mend the file, and put its own program under `if __name__ == "__main__":`'
        function = _raised(error, remedy)
    if isinstance(function, Failure):
        send(function)
        return
    send(None)
    while True:
        calls, wants_words = receive()
        for rows, words in calls:
            try:
                reply = _call(function, list(rows), list(words), wants_words)
            except BaseException as error:
                reply = _raised(error, "mend the function")
            send(reply)


def _loaded(source: InFile) -> Function | Failure:
    try:
        with open(source.path, "rb") as file:
            code = file.read()
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        return Failure(f"met a file that cannot be read ({reason})", "check the path in --against")
    module = sys.modules[_MODULE] = ModuleType(_MODULE)  # Dataclasses look their module up.
    module.__file__ = os.path.abspath(source.path)
    sys.path.insert(0, os.path.dirname(module.__file__))
    sys.dont_write_bytecode = True  # The folders of a class stay as they were handed in.
    exec(compile(code, module.__file__, "exec"), vars(module))
    if callable(function := getattr(module, source.name, None)):
        return function
    return Failure(f"found no function named {source.name}", "check the name in --against")


def _call(
    function: Function, rows: list[str], words: list[str], wants_words: bool
) -> Answer | Failure:
    start = perf_counter()
    answer: object = function(rows, words)
    if isinstance(answer, Iterable) and not isinstance(answer, str | bytes):
        answer = list(answer)  # A generator does its work only now.
    seconds = perf_counter() - start
    if not isinstance(answer, list):
        return _misshapen("None" if answer is None else f"one {type(answer).__name__}")
    found = set()
    for item in answer if wants_words else ():
        is_placed = isinstance(item, tuple | list) and len(item) > 0
        if not isinstance(word := item[0] if is_placed else item, str):
            kind = type(word).__name__
            return _misshapen(f"{'a tuple that starts with ' * is_placed}an item of type {kind}")
        found.add(str(word))
    return Answer(seconds, list(found))


def _misshapen(what: str) -> Failure:
    remedy = "it must return the words that it found, bare or each first in a tuple"
    return Failure(f"returned {what}", remedy)


def _raised(error: BaseException, remedy: str) -> Failure:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
    lines = "".join(report.format()).rstrip("\n").split("\n")[-_SHOWN_LINES:]
    pickled = b""
    with suppress(Exception):
        pickled = pickle.dumps(error)
    trace = tuple(line[:_SHOWN_WIDTH] for line in lines)
    return Failure(f"raised {type(error).__name__}", remedy, trace, pickled)
