"""Writing new puzzles, into a folder or into one file."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from ..inputs.options import parse_size
from ..inputs.paths import Path, has_ending, paths_of
from ..model.errors import InputError, check_cells, whole_number
from ..model.lists import optional_list
from ..model.puzzles import Puzzles
from ..model.rules import Rules
from ..model.texts import Texts
from ..read.formats import LINES_ENDINGS
from ..search.engines import DEFAULT_ENGINE
from ..words.builtin import english
from ..write.files import output_file, output_folder
from ..write.puzzles import as_files, as_records, write_stack
from .check import block_searches
from .compose.composer import Composer
from .compose.scatter import Scatterer

# A folder or an unpacked file of such a name would fool whatever opened it.
_NOT_WRITTEN = (".gz", ".zip", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".npz")


def generate(
    folder: Path,
    count: int,
    *,
    size: int | str | tuple[int, int] = 15,
    seed: int | None = None,
    words: Iterable[str] | None = None,
    per_puzzle: int | None = None,
    block: Iterable[str] | None = None,
    allow_rude: bool = False,
    **options: Any,
) -> list[str]:
    """Write `count` puzzles that pass `check` with the same options, and return their paths.

    `folder` may also be one .jsonl or .npy file. With `per_puzzle=0` the grids are random letters.
    Options: `directions`, `min_length`, `max_length`, `exact`, `ignore_accents`, `wrap` and `bend`.
    No file is overwritten.
    """
    listed, blocked = optional_list(words), optional_list(block)
    composer = new_composer(size, listed, blocked, Rules.of(**options), per_puzzle, allow_rude)
    return write_puzzles(
        paths_of([folder])[0], composer, count, new_seed() if seed is None else seed
    )


def new_seed() -> int:
    return int.from_bytes(os.urandom(4))


def new_composer(
    size: object,
    words: Texts | None,
    block: Texts | None,
    rules: Rules,
    per_puzzle: int | None,
    allow_rude: bool = False,
) -> Composer | Scatterer:
    rows, cols = parse_size("size", size)
    check_cells(rows * cols)
    count = None if per_puzzle is None else whole_number("per_puzzle", per_puzzle, 0)
    words = words or english(rules.min_length)
    if count == 0:
        blocks = block_searches(block, not allow_rude, rules, DEFAULT_ENGINE, every_path=False)
        return Scatterer((rows, cols), words, rules, blocks)
    if rules.qu:
        raise InputError("words are hidden a letter to a cell, so --qu needs --per-puzzle 0")
    return Composer((rows, cols), words, block, rules, count, allow_rude)


def write_puzzles(
    target: str,
    composer: Composer | Scatterer,
    count: int,
    seed: int,
    on_progress: Callable[[int], None] = lambda done: None,
) -> list[str]:
    """All of the files, or none."""

    def groups() -> Iterator[Puzzles]:
        done = 0
        for group in composer.groups(count, seed):
            yield group
            on_progress(done := done + len(group))

    count = whole_number("count", count, 1)
    if not os.path.isdir(target) and target.lower().endswith(_NOT_WRITTEN):
        raise InputError("this kind of file is not written; name a folder, .jsonl or .npy", target)
    if os.path.isdir(target) or not has_ending(target, (".npy", *LINES_ENDINGS)):
        return _write_folder(target, groups(), count)
    is_array = has_ending(target, ".npy")
    if is_array and not isinstance(composer, Scatterer):
        raise InputError("a .npy file holds no words; give --per-puzzle 0, or write .jsonl", target)
    _must_be_new(target)
    with output_file(target) as file:
        if isinstance(composer, Scatterer) and is_array:
            write_stack(file, groups(), (count, *composer.size), composer.dtype)
        else:
            file.writelines(map(as_records, groups()))
        _must_be_new(target)
    return [target]


def _must_be_new(path: str) -> None:
    if os.path.lexists(path):
        raise InputError("exists already, and generate never overwrites; choose a new name", path)


def _write_folder(folder: str, groups: Iterable[Puzzles], count: int) -> list[str]:
    digits = max(4, len(str(count)))
    paths: list[str] = []
    with output_folder(folder):
        for name in sorted(os.listdir(folder)):
            stem = name.partition(".")[0]
            if len(stem) == digits and stem.isdecimal() and 0 < int(stem) <= count:
                _must_be_new(os.path.join(folder, name))
        try:
            files = chain.from_iterable(map(as_files, groups))
            for number, (ending, content) in enumerate(files, 1):
                path = os.path.join(folder, f"{number:0{digits}}{ending}")
                with open(path, "xb") as file:
                    paths.append(path)
                    file.write(content)
        except BaseException:
            with suppress(OSError):
                for path in paths:
                    os.remove(path)
            raise
    return paths
