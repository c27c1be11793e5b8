"""The options that overrule what readers would guess."""

import re
from typing import NamedTuple

from ..model.errors import InputError, one_of, whole_number

LAYOUTS = ("auto", "grid")
READ_OPTIONS = ("layout", "shape", "encoding", "split_words", "whole_lines", "column", "glob")


class ReadOptions(NamedTuple):
    layout: str = "auto"
    shape: tuple[int, int] | None = None
    encoding: str | None = None
    split_words: bool = False
    glob: str | None = None
    whole_lines: bool = False
    column: str | int | None = None  # its name in small letters, or its number from 1
    home: str = ""  # what relative paths start from, for a worker in another folder

    @classmethod
    def of(
        cls,
        *,
        layout: str = "auto",
        shape: str | tuple[int, int] | None = None,
        encoding: str | None = None,
        split_words: bool = False,
        whole_lines: bool = False,
        column: str | int | None = None,
        glob: str | None = None,
    ) -> "ReadOptions":
        """From the options as users give them."""
        if encoding is not None:
            try:
                "".encode(encoding)
            except (LookupError, TypeError, ValueError):
                raise InputError(
                    f"unknown encoding {encoding!r}; give a name such as utf-8, utf-16-le or cp1251"
                ) from None
        size = None if shape is None else parse_size("shape", shape)
        if whole_lines and (split_words or column is not None):
            raise InputError("--whole-lines cuts no line, so leave out --split-words and --column")
        if isinstance(column, str) and not column.isdecimal():
            column = column.strip().lower()
        elif column is not None:
            column = whole_number("column", int(column) if isinstance(column, str) else column, 1)
        layout = one_of("layout", layout, LAYOUTS)
        return cls(layout, size, encoding, bool(split_words), glob, bool(whole_lines), column)


def parse_size(name: str, size: object) -> tuple[int, int]:
    """(rows, columns) from `15`, `"10x20"` or `(10, 20)`."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    sides = re.fullmatch(r"\s*0*([1-9]\d{0,11})\s*(?:[xX×]\s*0*([1-9]\d{0,11})\s*)?", text)
    if not sides:
        raise InputError(f"{name} must be ROWSxCOLUMNS, such as 10x20, or one number; not {size!r}")
    return int(sides[1]), int(sides[2] or sides[1])
