"""Puzzles themselves, in forms that read back the same."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from ..inputs.options import ReadOptions
from ..inputs.own import is_result
from ..model.directions import DIRECTIONS
from ..model.errors import InputError
from ..model.kept import as_json
from ..model.letters import composed, letters_of
from ..model.log import Log
from ..model.puzzles import KeyEntry, Puzzle, UnreadKey
from ..model.table import extended
from ..model.texts import as_unicode
from ..read.chunks import read_puzzles
from ..read.formats import is_archive
from ..read.runs import runs
from ..system.files import scratch
from .files import output_folder
from .sink import Sink

_LONGEST_STEM = 40


class PuzzleLines(Sink[list[Puzzle], bytes]):
    """JSON Lines."""

    def encode(self, item: list[Puzzle]) -> bytes:
        return b"".join(map(as_record, item))

    def write(self, blocks: Iterable[bytes], file: IO[bytes], total: Log) -> None:
        for block in blocks:
            file.write(block)


class PuzzleFiles(Sink[list[Puzzle], list[tuple[str, bytes]]]):
    """A file for each puzzle. Its name starts with a number, for the order and to be unique."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def encode(self, item: list[Puzzle]) -> list[tuple[str, bytes]]:
        files = zip(item, map(as_file, item), strict=True)
        return [(_stem(puzzle.name) + ending, content) for puzzle, (ending, content) in files]

    def write(self, blocks: Iterable[list[tuple[str, bytes]]], file: IO[bytes], total: Log) -> None:
        files = (each for block in blocks for each in block)
        for number, (name, content) in enumerate(files, 1):
            with open(os.path.join(self._folder, f"{number:04}-{name}"), "xb") as out:
                out.write(content)


@contextmanager
def puzzle_folder(folder: str) -> Iterator[PuzzleFiles]:
    """The files are written in hiding, and appear only if the block ends without an exception."""
    path = os.path.realpath(folder)
    is_new = not os.path.exists(path)
    home = os.path.dirname(path) if is_new else path
    with output_folder(home if is_new else folder), scratch(home, path, is_folder=True) as staging:
        _must_be_empty(folder)
        yield PuzzleFiles(staging)
        _must_be_empty(folder)
        if is_new:
            os.rename(staging, path)
            return
        # The folder stays, as it may be someone's working directory or have rights of its own.
        with ExitStack() as undo:
            for name in os.listdir(staging):
                os.rename(os.path.join(staging, name), moved := os.path.join(path, name))
                undo.callback(os.remove, moved)
            undo.pop_all()


def as_file(puzzle: Puzzle) -> tuple[str, bytes]:
    """(ending, content): as text if that reads back the same without a guess, and else as JSON."""
    rows = [" ".join(cell or "." for cell in row) for row in puzzle.grid.tolist()]
    lines = [*([puzzle.title, ""] if puzzle.title else []), *rows, "", *puzzle.words, ""]
    text = "\n".join(lines).encode(errors="replace")
    if not puzzle._key and not puzzle._kept and _reads_back(text, "puzzle.txt", puzzle):
        return ".txt", text
    return ".json", as_record(puzzle)


def as_record(puzzle: Puzzle) -> bytes:
    """One line of JSON."""
    cells = puzzle.grid.tolist()
    rows = ["".join([cell or "." for cell in row]) for row in cells]
    record = {
        "id": as_unicode(puzzle.name) or None,
        "title": puzzle.title,
        "grid": rows if _is_plain(puzzle) else cells,
        "words": list(puzzle.words),
        "key": _key(puzzle) or None,
        "wrap": puzzle._wraps or None,
    }
    fields = {name: value for name, value in record.items() if value is not None}
    if puzzle._kept:
        kept = list(extended(dict.fromkeys(record), puzzle._kept.schema))[len(record) :]
        fields |= {name: as_json(value) for name, value in zip(kept, puzzle._kept[0], strict=True)}
    # A lone surrogate comes out as the escape that JSON has for it.
    return json.dumps(fields, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def vet_for_saving(puzzle: Puzzle, log: Log) -> None:
    """An array or a sheet may hold cells that JSON would refuse, or would read as others."""
    if not _is_plain(puzzle):
        bare = Puzzle("", puzzle.grid)
        if not _reads_back(as_record(bare), "puzzle.json", bare):
            cause = "this grid would not read back the same; give each of its cells one letter"
            raise InputError(cause, puzzle.name)


def _is_plain(puzzle: Puzzle) -> bool:
    """Whether each cell is a hole or one letter that keeps apart from its neighbours."""
    text = "".join([cell or "0" for cell in puzzle.grid.ravel().tolist()])
    return text.isalnum() and len(text) == puzzle.grid.size and letters_of(composed(text)) == text


def _key(puzzle: Puzzle) -> Any:
    """As word-search-generator writes it, unless a word has several entries."""
    if isinstance(puzzle._key, UnreadKey):
        return as_json(puzzle._key.value)
    places = [(entry.word, _place(entry)) for entry in puzzle._key]
    by_word = dict(places)
    return by_word if len(by_word) == len(places) else [{"word": w, **at} for w, at in places]


def _place(entry: KeyEntry) -> dict[str, Any]:
    place: dict[str, Any] = {"start_row": entry.first, "start_col": entry.second}
    if entry.direction is not None:
        place["direction"] = DIRECTIONS[entry.direction]
    return place | dict(zip(("end_row", "end_col"), entry.end or (), strict=False))


def _reads_back(data: bytes, name: str, puzzle: Puzzle) -> bool:
    def content(each: object) -> object:
        if isinstance(each, Puzzle):
            return each.grid.tolist(), list(each.words), each.title, list(each._key), each._wraps
        return None

    with suppress(InputError):
        found = runs(read_puzzles(data, name, ReadOptions(), log := Log()))
        read = [
            content(each)
            for run in found
            for each in ([run] if isinstance(run, InputError) else run)
        ]
        is_mistaken = is_result(data, name) or is_archive(data, name)
        return read == [content(puzzle)] and not log.notes and not is_mistaken
    return False


def _stem(name: str) -> str:
    """`book-12` for `in/book.pdf:12`: short, and safe in any file system."""
    bare = re.sub(r"(\.[A-Za-z]\w{1,4})+(?=:|$)", "", re.split(r"[/\\]", name)[-1])
    return "-".join(re.findall(r"\w+", bare))[:_LONGEST_STEM] or "puzzle"


def _must_be_empty(folder: str) -> None:
    names = os.listdir(folder) if os.path.exists(folder) else []
    if taken := min((name for name in names if not name.startswith(".")), default=None):
        raise InputError(f"already holds {taken}; choose a new or empty folder", folder)
