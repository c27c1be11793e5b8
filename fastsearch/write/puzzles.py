"""Puzzles themselves, in forms that read back the same."""

import json
from contextlib import suppress

from ..inputs.options import ReadOptions
from ..model.errors import InputError
from ..model.log import Log
from ..model.puzzles import Puzzle
from ..read.layout import read_text


def as_file(puzzle: Puzzle) -> tuple[str, bytes]:
    """(ending, content): as text if that reads back the same without a guess, and else as JSON."""
    rows = puzzle.grid.tolist()
    text = "\n".join([*map(" ".join, rows), "", *puzzle.words, ""])
    with suppress(InputError, UnicodeError):
        read = read_text(text, "", ReadOptions(), log := Log())
        if [(each.grid.tolist(), each.words) for each in read] == [
            (rows, puzzle.words)
        ] and not log.notes:
            return ".txt", text.encode()
    return ".json", json.dumps({"grid": rows, "words": puzzle.words}).encode() + b"\n"
