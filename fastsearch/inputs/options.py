"""The options that overrule what readers would guess."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..model.errors import InputError, one_of, whole_number
from .pairs import Pair

LAYOUTS = ("auto", "grid", "lines")
ROLES = ("grid", "words", "key", "id", "title")  # of the fields of a record


class ReadOptions(NamedTuple):
    layout: str = "auto"
    shape: tuple[int, int] | None = None
    encoding: str | None = None
    split_words: bool = False
    glob: str | None = None
    whole_lines: bool = False
    column: str | int | None = None  # its name in small letters, or its number from 1
    pair: Pair | None = None
    fields: tuple[tuple[str, str], ...] = ()  # (role, name in small letters)
    keep: tuple[str, ...] = ()
    # What the task has a use for. No list is guessed, and no key of a record read, without one.
    needs_words: bool = True
    needs_keys: bool = True
    bend: bool | None = None  # whether words will be sought so; None if none will be sought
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
        pair: tuple[str, str] | None = None,
        fields: Mapping[str, str] | None = None,
        keep: str | Iterable[str] | None = None,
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
        lists = encoding, bool(split_words), glob, bool(whole_lines), column
        return cls(layout, size, *lists, _pair(pair), _fields(fields), _kept(keep))


READ_OPTIONS = tuple(ReadOptions.of.__kwdefaults__ or ())


def _pair(pair: object) -> Pair | None:
    match pair:
        case None:
            return None
        case [str(grids), str(lists)]:
            return Pair(grids, lists)
    raise InputError(f"pair must be two patterns, such as ('P*.txt', 'W*.txt'), not {pair!r}")


def _fields(fields: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(fields, Mapping | None) or not all(map(_is_name, (fields or {}).values())):
        raise InputError("a field is given as ROLE=NAME, such as grid=state or {'grid': 'state'}")
    return tuple(
        (one_of("the role of a field", role, ROLES), name.strip().lower())
        for role, name in (fields or {}).items()
    )


def _kept(keep: object) -> tuple[str, ...]:
    names = keep.split(",") if isinstance(keep, str) else () if keep is None else keep
    if not isinstance(names, Iterable) or not all(map(_is_name, names := list(names))):
        raise InputError(f"keep takes the names of fields, such as split,level; not {keep!r}")
    return tuple(dict.fromkeys(name.strip() for name in names))


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip())


def parse_size(name: str, size: object) -> tuple[int, int]:
    """(rows, columns) from `15`, `"10x20"` or `(10, 20)`."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    sides = re.fullmatch(r"\s*0*([1-9]\d{0,11})\s*(?:[xX×]\s*0*([1-9]\d{0,11})\s*)?", text)
    if not sides:
        raise InputError(f"{name} must be ROWSxCOLUMNS, such as 10x20, or one number; not {size!r}")
    return int(sides[1]), int(sides[2] or sides[1])
