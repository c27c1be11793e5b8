"""Reading from Python. Errors are raised, and notes are warnings."""

import os
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..inputs import OwnFiles, Path, ReadOptions, paths_of
from ..inputs.walk import others_note
from ..model.errors import InputError, one_of
from ..model.log import Log, warn
from ..model.puzzles import Puzzle
from .lists import read_words
from .named import inputs_of, read_input


def load_puzzles(path: Path, *, on_error: str = "raise", **options: Any) -> Iterator[Puzzle]:
    """Lazily, every puzzle of a file, folder or archive.

    With `on_error="skip"`, what cannot be read is a warning. The other options are `layout`,
    `shape`, `encoding`, `split_words`, `whole_lines`, `column`, `glob`, `pair` and `fields`.
    """
    skip = one_of("on_error", on_error, ("raise", "skip")) == "skip"
    return _puzzles(paths_of(path), ReadOptions.of(**options), skip)


def load_puzzle(path: Path, **options: Any) -> Puzzle:
    """The one puzzle of a file. Takes the options of `load_puzzles`."""
    puzzles = list(islice(load_puzzles(path, **options), 2))
    if len(puzzles) != 1:
        count = "several puzzles; use load_puzzles" if puzzles else "no puzzle"
        raise InputError(f"holds {count}", os.fspath(path))
    return puzzles[0]


def load_words(
    path: Path,
    *,
    encoding: str | None = None,
    split_words: bool = False,
    whole_lines: bool = False,
    column: str | int | None = None,
) -> list[str]:
    """The entries of a word list, in order and as it spells them."""
    log = Log()
    options = ReadOptions.of(
        encoding=encoding, split_words=split_words, whole_lines=whole_lines, column=column
    )
    words = read_words(paths_of([path])[0], options, log)
    warn(log.notes.values())
    return list(words)


def _puzzles(paths: list[str], options: ReadOptions, skip: bool) -> Iterator[Puzzle]:
    log, told = Log(), 0
    for chunk in inputs_of(paths, options, OwnFiles(), log):
        for item in read_input(chunk, options, log):
            warn(list(log.notes.values())[told:])
            told = len(log.notes)
            if not isinstance(item, InputError):
                yield from item
            elif skip:
                warnings.warn(f"skipped {item}", stacklevel=2)
            else:
                raise item
    log.add(others_note(log, options))
    warn(list(log.notes.values())[told:])
