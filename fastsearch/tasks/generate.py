"""Writing folders of new puzzles."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..inputs.options import parse_size
from ..inputs.paths import Path, paths_of
from ..model.errors import InputError, check_cells, whole_number
from ..model.lists import optional_list
from ..model.puzzles import Puzzle
from ..model.rules import Rules
from ..model.texts import Texts
from ..search.tiles import TILE_CELLS
from ..words.builtin import english
from ..write.files import output_folder
from ..write.puzzles import as_file
from .compose.composer import Composer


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

    Options: `directions`, `min_length`, `max_length`, `exact`, `ignore_accents` and `wrap`. No file
    is overwritten.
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
) -> Composer:
    rows, cols = parse_size("size", size)
    check_cells(rows * cols)
    count = None if per_puzzle is None else whole_number("per_puzzle", per_puzzle, 1)
    return Composer(
        (rows, cols), words or english(rules.min_length), block, rules, count, allow_rude
    )


def composed(composer: Composer, count: int, seed: int) -> Iterator[Puzzle]:
    """In groups that start small, so that an impossible request fails soon."""
    most = max(1, TILE_CELLS // (composer.size[0] * composer.size[1] + 1))
    first = 0
    while first < count:
        stop = min(count, first + min(most, 7 * first + 1))
        yield from composer.compose([f"{seed}/{number}" for number in range(first, stop)])
        first = stop


def write_puzzles(
    folder: str,
    composer: Composer,
    count: int,
    seed: int,
    on_progress: Callable[[int], None] | None = None,
) -> list[str]:
    """All of the files, or none."""
    digits = max(4, len(str(whole_number("count", count, 1))))
    paths: list[str] = []
    with output_folder(folder):
        for name in sorted(os.listdir(folder)):
            stem = name.partition(".")[0]
            if len(stem) == digits and stem.isdecimal() and 0 < int(stem) <= count:
                cause = "exists already, and generate never overwrites; choose a new folder"
                raise InputError(cause, os.path.join(folder, name))
        try:
            for number, puzzle in enumerate(composed(composer, count, seed), 1):
                ending, content = as_file(puzzle)
                path = os.path.join(folder, f"{number:0{digits}}{ending}")
                with open(path, "xb") as file:
                    paths.append(path)
                    file.write(content)
                if on_progress:
                    on_progress(number)
        except BaseException:
            with suppress(OSError):
                for path in paths:
                    os.remove(path)
            raise
    return paths
