"""The functions that a user enters in a race, each under a name of its own."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...model.errors import InputError
from ...search.engines import ENGINES

Function = Callable[[list[str], list[str]], Iterable[Any]]
Against = Function | str


class InFile(NamedTuple):
    path: str
    name: str


class Entry(NamedTuple):
    name: str
    source: Function | InFile


def entries_of(against: Iterable[Against]) -> list[Entry]:
    """One that is given twice is entered once."""
    sources: dict[object, Function | InFile] = {}
    for each in against:
        source = each if callable(each) else _in_file(each)
        key = (
            (os.path.abspath(source.path), source.name) if isinstance(source, InFile) else id(each)
        )
        sources.setdefault(key, source)
    entries = [Entry(_name(source), source) for source in sources.values()]
    entries = [_with_file(entry, entries) for entry in entries]
    counts, seen = Counter(entry.name for entry in entries), Counter[str]()
    for place, (name, source) in enumerate(entries):
        seen[name] += 1
        if counts[name] > 1:
            entries[place] = Entry(f"{name} ({seen[name]})", source)
        elif name in ENGINES:
            entries[place] = Entry(f"{name} (yours)", source)
    return entries


def _in_file(against: object) -> InFile:
    path, _, name = str(against).rpartition(":")
    if not path or not name.isidentifier():
        raise InputError(
            f"--against takes a file and a function in it, such as mine.py:solve, not {against!r}"
        )
    return InFile(path, name)


def _name(source: Function | InFile) -> str:
    if isinstance(source, InFile):
        return source.name
    return str(getattr(source, "__name__", type(source).__name__))


def _with_file(entry: Entry, entries: list[Entry]) -> Entry:
    """Namesakes are told apart by their paths, less the folder that they share."""
    name, source = entry
    paths = [
        os.path.abspath(other.source.path)
        for other in entries
        if other.name == name and isinstance(other.source, InFile)
    ]
    if not isinstance(source, InFile) or len(paths) < 2:
        return entry
    shared = os.path.commonpath([os.path.dirname(path) for path in paths])
    return Entry(f"{os.path.relpath(source.path, shared)}:{name}", source)
