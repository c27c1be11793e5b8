"""A column of numbers in a word list that is a table."""

import re
from collections.abc import Iterator
from typing import Any

from ...inputs import ReadOptions
from ...inputs.raw import read_file, unpacked
from ...model.errors import InputError
from ...model.log import Log
from ..formats import is_json, is_workbook
from ..text.decode import decode, tidy
from .entries import is_aside
from .quotes import hide_quoted, shown
from .tables import WORD_HEADERS, find_table

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def read_weights(path: str, name: str, options: ReadOptions) -> Iterator[tuple[str, Any]]:
    """Each word with what the column holds for it. Reading the words has told any notes."""
    data, log, column = unpacked(read_file(path)), Log(), ReadOptions.of(column=name).column
    if is_json(data):
        yield from _of_objects(decode(data, path, options.encoding, log), name)
        return
    if is_workbook(data, path):
        from .sheets import sheet_texts

        texts = list(sheet_texts(data, path, options, log))
    else:
        texts = [decode(data, path, options.encoding, log)]
    for text in filter(str.strip, texts):
        lines = [line for line in hide_quoted(tidy(text)).split("\n") if not is_aside(line)]
        try:
            weights = find_table(lines, 0, column, lambda _: None)
        except InputError as error:
            raise InputError(error.cause.replace("--column", "--score")) from None
        words = find_table(lines, 0, options.column, lambda _: None)
        if not weights or not words:
            yield from _spaced(lines, column, name)
            continue
        rows = lines[max(each.start + each.has_header for each in (weights, words)) :]
        rows = [row for row in rows[: len(rows) - words.is_total(rows)] if words.word_of(row)]
        numbers = _with_points([shown(weights.word_of(row)) for row in rows], weights.separator)
        yield from zip((shown(words.word_of(row)) for row in rows), numbers, strict=True)


def _spaced(lines: list[str], column: str | int | None, name: str) -> Iterator[tuple[str, Any]]:
    """Of lines such as `ice cream 50` or `50 ice cream`."""
    rows = [shown(line).split() for line in lines]
    head = [cell.lower() for cell in rows[0]] if rows else []
    has_header = len(head) == 2 and not any(map(str.isdigit, "".join(head)))
    place = head.index(column) + 1 if has_header and column in head else column
    if place not in (1, 2) or min(map(len, rows), default=0) < 2:
        raise no_column(name)
    rows = rows[has_header:]
    numbers = _with_points([row.pop(0 if place == 1 else -1) for row in rows], " ")
    return zip(map(" ".join, rows), numbers, strict=True)


def no_column(name: str) -> InputError:
    return InputError(
        f"this list shows no column {name!r}; --score takes words, letters, boggle, scrabble, "
        "or the name of a column of numbers"
    )


def _with_points(numbers: list[str], separator: str) -> list[str]:
    """A comma parts thousands if it could everywhere, unless semicolons part the fields."""
    are_thousands = all(_THOUSANDS.fullmatch(each) for each in numbers if "," in each)
    comma = "" if are_thousands and separator != ";" else "."
    return [each.replace(",", comma) for each in numbers]


def _of_objects(text: str, name: str) -> Iterator[tuple[str, Any]]:
    from ..records.json import parse_json
    from ..records.roles import Roles, first_of, lowered

    value = parse_json(text)
    value = first_of(lowered(value), Roles().words) if isinstance(value, dict) else value
    for item in value if isinstance(value, list) else [None]:
        if not isinstance(item, dict) or name.lower() not in (record := lowered(item)):
            raise no_column(name)
        yield first_of(record, (*WORD_HEADERS, "text")), record[name.lower()]
