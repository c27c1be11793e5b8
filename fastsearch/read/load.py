"""Reading from Python. Errors are raised, and notes are warnings."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..model.errors import InputError
from ..model.log import Log, warn
from ..model.puzzles import Puzzle
from .chunks import read_chunk
from .files import read_words
from .options import Reading
from .plan import Files, plan
from .walk import OwnFiles

Path = str | os.PathLike[str]


def load_puzzles(path: Path, **options: Any) -> Iterator[Puzzle]:
    """Lazily, every puzzle of a file or folder.

    Options: `layout`, `shape`, `encoding`, `split_words` and `glob`, as for the command.
    """
    return _puzzles(paths_of(path), Reading.of(**options))


def load_puzzle(path: Path, **options: Any) -> Puzzle:
    """The one puzzle of a file. Takes the options of `load_puzzles`."""
    puzzles = list(islice(load_puzzles(path, **options), 2))
    if len(puzzles) != 1:
        count = "several puzzles; use load_puzzles" if puzzles else "no puzzle"
        raise InputError(f"holds {count}", os.fspath(path))
    return puzzles[0]


def load_words(path: Path, *, encoding: str | None = None, split_words: bool = False) -> list[str]:
    """The entries of a word list, in order and as it spells them."""
    log = Log()
    words = read_words(
        paths_of([path])[0], Reading.of(encoding=encoding, split_words=split_words), log
    )
    warn(log.notes.values())
    return list(words)


def paths_of(paths: Path | Iterable[Path]) -> list[str]:
    """One path or several, as strings."""
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    try:
        names = [os.fsdecode(path) for path in (paths if several else [paths])]  # type: ignore[arg-type, union-attr]
    except TypeError as error:
        raise InputError(f"a path is needed: {error}") from None
    if any("\0" in name for name in names):
        raise InputError("a path cannot hold a NUL character")
    return names


def _puzzles(paths: list[str], reading: Reading) -> Iterator[Puzzle]:
    told: set[str] = set()

    def tell(log: Log) -> None:
        warn(note for kind, note in log.notes.items() if kind not in told)
        told.update(log.notes)
        if log.errors:
            raise log.errors[0]

    for chunk in plan(paths, reading, OwnFiles()):
        if isinstance(chunk, Log):
            tell(chunk)
            continue
        log = Log()
        # File by file, so that the puzzles before a bad one still come out.
        parts = (
            [chunk._replace(paths=[path]) for path in chunk.paths]
            if isinstance(chunk, Files)
            else [chunk]
        )
        for part in parts:
            for puzzles in read_chunk(part, reading, log, lambda cells: False):
                tell(log)
                yield from puzzles
            tell(log)
