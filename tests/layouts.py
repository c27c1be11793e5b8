"""Draws puzzles as text in random layouts, and reads files alone and together."""

import random
from itertools import zip_longest
from typing import NamedTuple

from fastsearch import InputError
from fastsearch.inputs import ReadOptions
from fastsearch.model.log import Log
from fastsearch.read.layout import read_files, read_text
from fastsearch.read.text.contents import Contents
from support import lines_of


class Read(NamedTuple):
    grid: list[str]
    words: list[str]
    title: str | None = None


def summary(puzzle):
    return Read(lines_of(puzzle), list(puzzle.words), puzzle.title)


def alone(text, **options):
    """(the puzzles or the error, the notes) of one file, with no step replayed."""
    log = Log()
    log.roles = []
    try:
        [puzzles] = read_text(_encoded(text), "p", ReadOptions(**options), log)
    except InputError as error:
        return error, []
    return list(map(summary, puzzles)), list(map(str, log.notes.values()))


def together(texts, **options):
    """The puzzles or the error of each file, when they are read as a folder is."""
    contents = Contents.of(["p"] * len(texts), list(map(_encoded, texts)))
    puzzles, files, errors = read_files(contents, ReadOptions(**options), Log())
    found = [[] for _ in texts]
    for puzzle, file in zip(puzzles, files, strict=True):
        found[file].append(summary(puzzle))
    return [errors.get(file, read) for file, read in enumerate(found)]


def _encoded(text):
    return text if isinstance(text, bytes) else text.encode()


ALPHABETS = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ"] * 3 + [
    "abcdefghijklmnop",
    "АБВГДЕЖЗИКЛМН",
    "AÄEÉÑOÖRSTU",
]
TITLES = ["River life", "Otters, herons & voles", "Week 3: the pond", "What a day!", "Puzzle 12"]
FORMS = ["Name: ________", "Name: ______   Date: ____", "Words can go in any direction."]
LABELS = [
    "Words:",
    "Word Bank:",
    "Words to find",
    "Find these words",
    "[words]",
    "Palabras:",
    "Sanasto:",
]
FOOTERS = ["Page 3", "© 2026 Example Press", "Well done!", "www.example.org", "- 7 -"]
DECEPTIVE = [
    "words", "word", "word list", "word bank", "grid", "board", "puzzle", "letters", "key",
    "answers", "answer key", "solution", "end", "end zone", "start", "wrap", "page", "page turner",
    "title", "theme", "name", "date", "class", "score", "level", "size", "note", "hint",
    "santa claus", "find the words", "good luck", "have fun", "made by hand", "copyright",
    "search party", "test", "case", "no way",
]  # fmt: skip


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
    lambda words: [f"{word} - a thing to seek" for word in words],
    lambda words: [f"{word}: a thing to seek" for word in words],
    lambda words: [",".join(f'"{word}"' for word in words)],
]


def _ruled(grid):
    rule = "+---" * len(grid[0]) + "+"
    return [rule, *(line for row in grid for line in (f"| {' | '.join(row)} |", rule))]


def _numbered(grid):
    head = "   " + " ".join(f"{n:2}" for n in range(1, len(grid[0]) + 1))
    return [head, *(f"{n:2}  " + "  ".join(row) for n, row in enumerate(grid, 1))]


def _quoted(grid):
    return [",".join(f'"{letter}"' for letter in row) for row in grid]


def _parted(by, before=""):
    return lambda grid: [before + by.join(row) for row in grid]


SPACED = [_parted(" "), _parted(" ", "   "), _parted("  ")]
PARTED = [*SPACED, _parted(","), _parted("\t"), _parted("; "), _parted("|"), _ruled, _quoted]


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


def _deceptive(chance):
    """The same, of words that look like labels and footers."""
    words = chance.sample(DECEPTIVE, chance.randint(5, 12))
    words = list(map(chance.choice([str.upper, str.lower, str.title]), words))
    grid = [chance.choices("BCDFGHJK", k=16) for _ in words]
    for row, word in zip(grid, words, strict=True):
        letters, start = word.replace(" ", "").upper(), chance.randrange(5)
        row[start : start + len(letters)] = letters
    return list(map("".join, grid)), words


def drawn(seed, is_deceptive=False):
    """(a file's text, what it holds)."""
    chance = random.Random(seed)
    letters = chance.choice(ALPHABETS)
    side = chance.choice(["below", "below", "below", "above", "right", "left"])
    is_beside = side in ("right", "left")
    rows = chance.choice(SPACED if is_beside else [*PARTED, _numbered, _parted(""), _parted("")])
    bank = chance.choice(BANKS[:2] + BANKS[3:6] if is_beside else BANKS)
    label, form, footer = (
        chance.choice([[], [chance.choice(a)]]) for a in (LABELS, FORMS, FOOTERS)
    )
    size = chance.choice(["", "", "{} {}", "{}x{}", "{} {} {}"]) * (rows != _numbered)
    titled, counted = chance.random() < 0.6, not label and chance.random() < 0.2
    lines, puzzles = [], []
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        grid, words = _deceptive(chance) if is_deceptive else _puzzle(chance, letters)
        title = chance.choice(TITLES) if titled else None
        header = [size.format(len(grid), len(grid[0]), len(words))] if size else []
        listed = label + bank(words)
        lines += [*form, *([title, ""] if title else [])]
        if side == "above":
            lines += [*listed, "", *header, *rows(grid)]
        elif side == "below":
            lines += [*header, *rows(grid), "", *[str(len(words))] * counted, *listed]
        else:
            left, right = (rows(grid), listed) if side == "right" else (listed, rows(grid))
            width = max(map(len, left)) + 4
            pairs = zip_longest(left, right, fillvalue="")
            lines += [*header, *(one.ljust(width) + other for one, other in pairs)]
        lines += ["", *footer, ""]
        puzzles.append(Read(grid, words, title))
    return chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines), puzzles
