"""Tells whether a word list is a table, and which of its columns holds the words."""

import re
from collections.abc import Callable
from itertools import islice, zip_longest
from typing import NamedTuple

from ...model.errors import InputError
from ..entries.partings import CLUE_DASH, marker_end
from .quotes import shown

_COMMA = r"(?<! \d)(?<! \d\d)(?<! \d{3}),|,(?!\d{3}\b)"  # but not that of `cat 1,200`
# What may part the fields, likeliest first. The last two part only a word from its clue or count.
_SEPARATORS = "\t", ";", r"\|", _COMMA, "  +", CLUE_DASH, ": +"
_CLUE_SEPARATORS = _SEPARATORS[-2:]
_SAMPLE = 200  # rows
_MOST_TITLES = 5
_MOST_DISTINCT = 2 / 3  # of the values of a column that only sorts its rows into kinds
_NUMBER = re.compile(r"(?i)[-+#$]?\d[\d.,]*(?:e[-+]?\d+|%|\))?|true|false")
_COUNT = re.compile(r"[0-9]{1,18}")
_NARROW = 3  # columns. In a wider row, `word` is as likely one word among others.
WORD_HEADERS = """word words term terms answer entry lemma token vocabulary palabra mot wort
    parola woord słowo слово""".split()  # noqa: SIM905
_OTHER_HEADERS = frozenset(
    """clue clues hint definition meaning description example sentence note notes count frequency
    freq rank score length id no # index category type pos level theme topic group difficulty
    """.split()  # noqa: SIM905
)
_HEADERS = _OTHER_HEADERS.union(
    WORD_HEADERS,
    """name title translation singular plural english french spanish german italian portuguese dutch
    latin chinese japanese""".split(),  # noqa: SIM905
)
_WORDS, _EMPTY, _NUMBERS, _PROSE, _KINDS = range(5)


class WordTable(NamedTuple):
    separator: str
    start: int  # the index of its first line, which may be a header
    has_header: bool
    column: int
    is_guess: bool
    is_header_guessed: bool = False

    def is_total(self, lines: list[str]) -> bool:
        """Whether the last of these rows adds up a column of the others."""
        if len(lines) < 3 or self.word_of(lines[-1]).lower().rstrip(":s") not in ("total", "sum"):
            return False
        columns = zip(*(_fields(line, self.separator) for line in lines), strict=False)
        counts = [list(map(int, each)) for each in columns if all(map(_COUNT.fullmatch, each))]
        return any(sum(each[:-1]) == each[-1] for each in counts)

    def word_of(self, line: str) -> str:
        fields = _fields(line, self.separator)
        return fields[self.column] if self.column < len(fields) else ""


def is_like_a_title(text: str) -> bool:
    """As Gone with the Wind is."""
    words = text.split()
    capitalised = sum(not word[0].islower() for word in words)
    is_framed = not words[0][0].islower() and not words[-1][0].islower()
    return text not in (text.upper(), text.lower()) and (is_framed or 2 * capitalised > len(words))


def find_table(
    lines: list[str], bare_words: int, column: str | int | None, note: Callable[[str], None]
) -> WordTable | None:
    """Of lines that are not empty. The list also has so many `bare_words`, which are not shown."""
    for separator in *_SEPARATORS, *[" +"] * (column is not None):
        rows = [_fields(line, separator) for line in lines[:_SAMPLE]]
        start = next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))
        start = next(
            (n for n, row in enumerate(rows[: _MOST_TITLES + 1]) if _is_header(row)), start
        )
        if start > _MOST_TITLES or start == len(rows):
            continue
        if len(lines) == 1 and ", " in lines[0] and column is None:
            return None
        if column is not None:
            table = _chosen(rows, start, separator, column)
        else:
            table = _guessed(rows[start:], start, separator)
        if table and (column is not None or _fits(table, lines, bare_words)):
            if table.start:
                title = shown(lines[0])[:40].strip(" \t,;|")
                note(f"{title!r} was passed over, as it stands above a table; if it is a word, ")
            return table
    return None


def _fields(line: str, separator: str) -> list[str]:
    line = line.strip(" ").removeprefix("|") if separator == r"\|" else line.strip(" ")
    parts = re.split(separator, line, maxsplit=separator in _CLUE_SEPARATORS)
    return [part.strip() for part in parts]


def _fits(table: WordTable, lines: list[str], bare_words: int) -> bool:
    """Under a header, rows may be ragged. Else all have as many fields."""
    if table.has_header:
        return not (bare_words and table.column)
    widths = {len(_fields(line, table.separator)) for line in islice(lines, table.start, None)}
    return not bare_words and len(widths) == 1 and table.start < len(lines) / 2


def _chosen(
    rows: list[list[str]], start: int, separator: str, column: str | int
) -> WordTable | None:
    if 2 * sum(len(row) > 1 for row in rows[start:]) <= len(rows) - start:
        return None
    if isinstance(column, int):
        if column > (width := max(map(len, rows))):
            raise InputError(f"the table has {width} columns, and not {column}; correct --column")
        has_header = _has_header(rows[start:])
        is_unknown = has_header and _HEADERS.isdisjoint(_names(rows[start]))
        return WordTable(separator, start, has_header, column - 1, False, is_unknown)
    for number, row in enumerate(rows[start : _MOST_TITLES + 1], start):
        if column in _names(row):
            return WordTable(separator, number, True, _names(row).index(column), False)
    if separator in (*_CLUE_SEPARATORS, " +"):
        return None
    names = ", ".join(repr(shown(name)[:20]) for name in rows[start][:10])
    raise InputError(f"no column is headed {column!r}, but {names}; correct --column")


def _guessed(rows: list[list[str]], start: int, separator: str) -> WordTable | None:
    if len(rows) == 1:
        return WordTable(separator, start, True, 0, False) if _is_header(rows[0]) else None
    has_header = _has_header(rows)
    names = _names(rows[0]) if has_header else []
    kinds = list(map(_kind, zip_longest(*rows[has_header:], fillvalue="")))
    if not has_header and set(kinds) <= {_WORDS, _EMPTY}:
        return None
    is_clued = (kinds[0] != _NUMBERS and kinds[1:] in ([_PROSE], [_NUMBERS])) or _is_header(rows[0])
    if separator in _CLUE_SEPARATORS and not is_clued:
        return None
    for n, name in enumerate(names[: len(kinds)]):
        kinds[n] = _PROSE if name in _OTHER_HEADERS and kinds[n] != _NUMBERS else kinds[n]
    headed = [names.index(name) for name in WORD_HEADERS if name in names]
    # With no plain column, phrases or words that repeat still count beside numbers.
    texts = [n for n, kind in enumerate(kinds) if kind in (_PROSE, _KINDS)]
    is_counted = _NUMBERS in kinds or has_header
    plain = [n for n, kind in enumerate(kinds) if kind == _WORDS]
    if not (choices := headed or plain or texts * is_counted):
        return None
    others = [kind for n, kind in enumerate(kinds) if n != choices[0]]
    is_guess = _WORDS in others if headed else not set(others) <= {_NUMBERS, _EMPTY}
    is_unknown = has_header and _HEADERS.isdisjoint(names)
    return WordTable(separator, start, has_header, choices[0], is_guess, is_unknown)


def _names(row: list[str]) -> list[str]:
    return [shown(field).strip("*").lower() for field in row]


def _is_header(row: list[str]) -> bool:
    """Whether it is plainly one, whatever stands round it."""
    names = set(_names(row))
    return "word" in names and len(names & _HEADERS) > max(1, len(names) / 2)


def _has_header(rows: list[list[str]]) -> bool:
    names, below = _names(rows[0]), rows[1:]
    if not below:
        return False
    if {"word", "words"}.intersection(names):
        has_room = {"word", "words"}.intersection(names[: len(below[0])]) and len(below[0]) > 1
        if has_room and len(names) <= _NARROW:
            return True
    if len(_HEADERS.intersection(names)) > 1 and _HEADERS.isdisjoint(_names(below[0])):
        return True
    if len(below) < 2 and _HEADERS.isdisjoint(names):
        return False
    columns = zip(names, zip_longest(*below, fillvalue=""), strict=False)
    return any(name and not _NUMBER.fullmatch(name) and _kind(x) == _NUMBERS for name, x in columns)


def _kind(column: tuple[str, ...]) -> int:
    values = [shown(value) for value in column if value]
    if not values:
        return _EMPTY
    if all(map(_NUMBER.fullmatch, values)):
        return _NUMBERS
    bodies = (value[marker_end(value) :] for value in values)
    if 2 * sum(body.count(" ") > 1 and not is_like_a_title(body) for body in bodies) > len(values):
        return _PROSE
    is_repeated = len(values) > 1 and len(set(values)) <= _MOST_DISTINCT * len(values)
    return _KINDS if is_repeated else _WORDS
