"""What the classic programs have in common."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from ..draw.escapes import visible
from ..inputs import Path
from ..inputs.raw import blaming, read_file
from ..model.errors import InputError
from ..model.lists import entries_of
from ..model.log import Log, warn
from ..model.matches import Match
from ..read.text.decode import decode, tidy
from ..search.solver import Solver
from ..write.files import writing


def read_text(path: Path) -> str:
    name, log = os.fspath(path), Log()
    with blaming(name):
        text = tidy(decode(read_file(name), name, None, log))
    warn(log.notes.values())
    return text


def matches(grid: Any, words: Iterable[str], **options: Any) -> list[Match]:
    """These programs find nothing with no words, where a Solver would refuse."""
    entries = entries_of(words)
    return list(Solver(entries, **options).solve(grid)) if any(map(str.strip, entries)) else []


def run(main: Callable[[], None], about: str | None) -> None:
    """As a program: UTF-8 out, errors and notes as plain lines, and `about` for --help."""
    warnings.formatwarning = lambda message, *_, **__: f"note: {visible(str(message))}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    status = 0
    try:
        with writing("standard output"):
            if {"-h", "--help"} & set(sys.argv[1:]):
                print(about, end="")
            else:
                main()
            print(end="", flush=True)
    except InputError as error:
        print(visible(str(error)), file=sys.stderr, flush=True)
        status = 2
    except BrokenPipeError:
        pass
    except KeyboardInterrupt:
        status = 130
    os._exit(status)  # An orderly exit would try again to flush, and complain.
