"""Draws puzzles as text in random layouts, and reads files on both of the reader's paths."""

import random
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from fastsearch import InputError
from fastsearch.inputs import ReadOptions
from fastsearch.model.log import Log
from fastsearch.read.layout import read_files, read_text
from support import lines_of


class Read(NamedTuple):
    grid: list[str]
    words: list[str]
    title: str | None = None


def summary(puzzle):
    return Read(lines_of(puzzle), list(puzzle.words), puzzle.title)


def slowly(text, **options):
    """(the puzzles or the error, the notes) on the uncompiled path."""
    log = Log()
    try:
        puzzles = read_text(text.removeprefix("\ufeff"), "p", ReadOptions(**options), log)
    except InputError as error:
        return error, []
    return list(map(summary, puzzles)), list(map(str, log.notes.values()))


def quickly(files, **options):
    """For each file its puzzles on the compiled path: none if it was declined."""
    files = [file if isinstance(file, bytes) else file.encode() for file in files]
    data = np.frombuffer(b"\n".join([*files, b"\n" * 4]), np.uint8)
    bounds = np.cumsum([0, *(len(file) + 1 for file in files)])
    puzzles, index = read_files(["p"] * len(files), data, bounds, ReadOptions(**options), Log())
    found = [[] for _ in files]
    for puzzle, file in zip(puzzles, index, strict=True):
        found[file].append(summary(puzzle))
    return found


ALPHABETS = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ"] * 3 + [
    "abcdefghijklmnop",
    "АБВГДЕЖЗИКЛМН",
    "AÄEÉÑOÖRSTU",
]
TITLES = ["River life", "Otters, herons & voles", "Week 3: the pond", "What a day!", "Puzzle 12"]
FORMS = ["Name: ________", "Name: ______   Date: ____", "Words can go in any direction."]
LABELS = ["Words:", "Word Bank:", "WORDS", "Find these words", "[words]", "Palabras:", "Sanasto:"]
FOOTERS = ["Page 3", "© 2026 Example Press", "Good luck!", "www.example.org", "- 7 -"]


def _columns(words, count, gap=None):
    width = max(map(len, words)) + 3
    lines = (words[at : at + count] for at in range(0, len(words), count))
    return [gap.join(line) if gap else "".join(w.ljust(width) for w in line) for line in lines]


BANKS = [
    lambda words: words,
    lambda words: words,
    lambda words: [", ".join(words)],
    lambda words: [f"- {word}" for word in words],
    lambda words: [f"  • {word}" for word in words],
    lambda words: [f"{n}. {word}" for n, word in enumerate(words, 1)],
    lambda words: _columns(words, 3),
    lambda words: _columns(words, 2, "\t"),
    lambda words: _columns([f"☐ {word}" for word in words], 2),
]


def _ruled(grid):
    rule = "+---" * len(grid[0]) + "+"
    return [rule, *(line for row in grid for line in (f"| {' | '.join(row)} |", rule))]


def _parted(by, before=""):
    return lambda grid: [before + by.join(row) for row in grid]


SPACED = [_parted(" "), _parted(" ", "   "), _parted("  ")]
PARTED = [*SPACED, _parted(","), _parted("\t"), _parted("; "), _parted("|"), _ruled]


def _puzzle(chance, letters):
    """A grid that holds nearly all of its words, one to a row."""
    height, width = chance.randint(6, 16), chance.randint(8, 16)
    grid = [chance.choices(letters, k=width) for _ in range(height)]
    if chance.random() < 0.2:
        grid[chance.randrange(height)][-1] = "."
    words = []
    for row in chance.sample(grid, chance.randint(5, height)):
        word = "".join(row[: chance.randint(3, 7)])[:: chance.choice([1, -1])]
        words.append(f"{word[:3]} {word[3:]}" if len(word) > 5 and chance.random() < 0.3 else word)
    if chance.random() < 0.3:
        words.insert(chance.randint(0, len(words)), "".join(chance.choices(letters, k=5)))
    return list(map("".join, grid)), words


def drawn(seed):
    """(a file's text, what it holds)."""
    chance = random.Random(seed)
    letters, side = chance.choice(ALPHABETS), chance.choice(["below"] * 3 + ["above", "beside"])
    rows = chance.choice(SPACED if side == "beside" else [*PARTED, _parted(""), _parted("")])
    bank = chance.choice(BANKS[:2] + BANKS[3:6] if side == "beside" else BANKS)
    label, form, footer = (
        chance.choice([[], [chance.choice(a)]]) for a in (LABELS, FORMS, FOOTERS)
    )
    size = chance.choice(["", "", "{} {}", "{}x{}", "{} {} {}"])
    titled, counted = chance.random() < 0.6, not label and chance.random() < 0.2
    lines, puzzles = [], []
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        grid, words = _puzzle(chance, letters)
        title = chance.choice(TITLES) if titled else None
        header = [size.format(len(grid), len(grid[0]), len(words))] if size else []
        listed = label + bank(words)
        lines += [*form, *([title, ""] if title else [])]
        if side == "above":
            lines += [*listed, "", *header, *rows(grid)]
        elif side == "below":
            lines += [*header, *rows(grid), "", *[str(len(words))] * counted, *listed]
        else:
            width = len(rows(grid)[0]) + 4
            pairs = zip_longest(rows(grid), listed, fillvalue="")
            lines += [*header, *(row.ljust(width) + word for row, word in pairs)]
        lines += ["", *footer, ""]
        puzzles.append(Read(grid, words, title))
    return chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines), puzzles
