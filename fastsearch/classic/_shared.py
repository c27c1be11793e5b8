"""What the classic programs have in common."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ..alphabet.words import entries_of
from ..errors import InputError, Log, warn
from ..model.matches import Match
from ..read.decode import decode, tidy
from ..read.load import Path
from ..read.raw import blaming, read_file
from ..solver.solver import Solver
from ..write.escapes import visible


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


def run(main: Callable[[], None]) -> None:
    try:
        main()
        sys.stdout.flush()
    except InputError as error:
        print(visible(str(error)), file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        os._exit(0)  # An orderly exit would flush again, and complain.
    except KeyboardInterrupt:
        sys.exit(130)
