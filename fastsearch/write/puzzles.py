"""Puzzles themselves, in forms that read back the same."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from typing import IO, Any

import numpy as np

from ..inputs.options import ReadOptions
from ..inputs.own import is_result
from ..model.arrays import U32, text_of
from ..model.directions import DIRECTIONS
from ..model.errors import InputError
from ..model.kept import as_json
from ..model.letters import composed, letters_of
from ..model.log import Log
from ..model.puzzles import KeyEntry, Puzzle, Puzzles, UnreadKey, is_hole
from ..model.table import Table, extended
from ..model.texts import as_unicode
from ..read.chunks import not_default, read_puzzles
from ..read.formats import is_archive
from ..read.layout import read_files
from ..read.runs import runs
from ..read.text.contents import Contents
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
        files = zip(item, as_files(replace(Puzzles.of(item), kept=_kept(item))), strict=True)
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


def as_files(group: Puzzles) -> list[tuple[str, bytes]]:
    """(ending, content): as text if that reads back the same without a guess, and else as JSON."""
    pages = _pages(group)

    def files(first: int, stop: int) -> list[tuple[str, bytes]]:
        part = group.part(first, stop)
        if not (part.kept or any(part.keys) or any(part.wraps)) and _pages_read_back(
            pages[first:stop], part
        ):
            return [(".txt", page) for page in pages[first:stop]]
        if stop - first == 1 or part.kept:
            return [(".json", as_record(puzzle)) for puzzle in part]
        return files(first, middle := (first + stop) // 2) + files(middle, stop)

    return files(0, len(group))


def _pages(group: Puzzles) -> list[bytes]:
    banks, titles = group.banks.copied(len(group)), group.titles or [""] * len(group)
    words, bounds = banks.words.data.tobytes(), banks.words.bounds[banks.bounds].tolist()
    return [
        f"{title}\n\n{grid}\n"[0 if title else 2 :].encode(errors="replace") + words[start:stop]
        for title, grid, (start, stop) in zip(titles, _spaced(group), pairwise(bounds), strict=True)
    ]


def _spaced(group: Puzzles) -> list[str]:
    """Each grid with spaces between its cells, and a line feed after each row."""
    if group.clusters:
        cells = (puzzle.grid.tolist() for puzzle in group.without_words())
        return ["".join(" ".join(c or "." for c in row) + "\n" for row in grid) for grid in cells]
    grids = group.grids
    points = np.full((len(grids.cells), 2), ord(" "), np.uint32)
    points[:, 0] = _dotted(grids.cells)
    points[grids.cols.repeat(grids.rows).cumsum() - 1, 1] = ord("\n")
    text = text_of(points.ravel())
    return [text[start:stop] for start, stop in pairwise((2 * grids.bounds).tolist())]


def _dotted(cells: U32) -> U32:
    return np.where(is_hole(cells), np.uint32(ord(".")), cells)


def _pages_read_back(pages: list[bytes], group: Puzzles) -> bool:
    """Whether these files of text give just these puzzles."""
    if len(pages) == 1 and group.clusters:
        return _reads_back(pages[0], "puzzle.txt", group[0])

    def content(each: Puzzles) -> tuple[Any, ...]:
        banks, grids = each.banks.copied(len(each)), each.grids
        titles = each.titles or [""] * len(each)
        return (
            _dotted(grids.cells),
            grids.rows,
            grids.cols,
            banks.bounds,
            banks.words.data,
            banks.words.bounds,
            titles,
        )

    contents, options = Contents.of(["puzzle.txt"] * len(pages), pages), ReadOptions()
    if group.clusters or not_default(contents, np.ones(len(pages), bool), True, options):
        return False
    read, files, errors = read_files(contents, options, log := Log())
    if errors or log.notes or any(read.keys) or any(read.wraps):
        return False
    return all(map(np.array_equal, (files, *content(read)), (range(len(pages)), *content(group))))


def as_records(group: Puzzles) -> bytes:
    """JSON Lines, of puzzles of one shape that have no names. Bare ASCII grids are quick."""
    cells, (rows, cols) = group.grids.cells, group.grids.grid(0).shape
    if (
        len(group.banks.words)
        or cells.max() > 127
        or not cells.astype(np.uint8).tobytes().isalnum()
    ):
        return b"".join(map(as_record, group))
    blank = json.dumps({"grid": ["?" * cols] * rows, "words": []}) + "\n"
    lines = np.tile(np.frombuffer(blank.encode(), np.uint8), (len(group), 1))
    lines[:, lines[0] == ord("?")] = cells.reshape(len(group), -1)
    return lines.tobytes()


def write_stack(
    file: IO[bytes], groups: Iterable[Puzzles], shape: tuple[int, ...], dtype: np.dtype[Any]
) -> None:
    """Grids as one .npy array."""
    np.lib.format.write_array_header_1_0(
        file, {"descr": dtype.str, "fortran_order": False, "shape": shape}
    )
    for group in groups:
        if group.clusters:
            file.write(np.array([puzzle.grid for puzzle in group], dtype).tobytes())
        else:
            file.write(group.grids.cells.astype(f"u{dtype.itemsize}").tobytes())


def _kept(puzzles: list[Puzzle]) -> Table | None:
    return puzzles[0]._kept and Table.join({}, [each._kept for each in puzzles if each._kept])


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
