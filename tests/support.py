"""What the tests share: files, sample puzzles and the command as a process."""

import csv
import io
import os
import random
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import pytest

import oracle

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "fastsearch"]
ENGINES = ["numba", "pyahocorasick", "naive"]
GRID = ["PLUMXB", "QEZKGA", "JWAVIY", "LIMRFN"]
WORDS = ["PLUM", "PEAR", "FIG", "BAY"]
BANK = "\n".join(WORDS) + "\n"
PUZZLE = "\n".join(GRID) + "\n\n" + BANK
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files or signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(name)


def rows(separator="", before="", after="", end="\n", grid=GRID):
    return "".join(before + separator.join(row) + after + end for row in grid)


def as_tuples(matches):
    return [astuple(match) for match in matches]


def lines_of(puzzle):
    return ["".join(cell or "." for cell in row) for row in puzzle.grid.tolist()]


def parse_csv(text):
    """The rows below the header, with numbers as numbers."""
    table = list(csv.reader(io.StringIO(text, newline="")))[1:]
    return [tuple(int(field) if field.isdecimal() else field for field in row) for row in table]


def process(*arguments, env=None, **options):
    """Run the command as a process of its own."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=240,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def crowded(seed, count, letters="abc"):
    """Grids of mixed shapes over few letters, and words that overlap in them heavily."""
    chance = random.Random(seed)

    def text(length):
        return "".join(chance.choices(letters, k=length))

    words = list(dict.fromkeys(text(chance.randint(1, 6)) for _ in range(30)))
    shapes = [(chance.randint(2, 8), chance.randint(2, 8)) for _ in range(count)]
    return [[text(cols) for _ in range(height)] for height, cols in shapes], words


def write_crowded(seed, count):
    """The folder `in` and `words.txt`. Returns the rows that solving them should give."""
    grids, words = crowded(seed, count)
    write("words.txt", "\n".join(words) + "\n")
    expected = []
    for number, grid in enumerate(grids):
        name = write(os.path.join("in", f"{number}.txt"), rows(" ", grid=grid))
        expected += [(name, *match) for match in oracle.matches(grid, words)]
    return expected
