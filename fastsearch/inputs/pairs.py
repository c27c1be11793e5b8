"""The rules by which a grid's name gives that of its word list: --pair, NAME.words, and a guess.

Names are relative to the root of a walk, with / between their parts.
"""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from ..model.errors import InputError
from .paths import ARCHIVE_ENDINGS, ZEROS, has_ending, stem_of

OWN_ENDING = ".words"
_LIST_ENDINGS = (".txt", ".csv", ".tsv", ".json", ".xlsx", ".in", ".dic", ".lst", ".list")
# The words by which a path says what its file is.
_LIST_CUE = (
    r"word[_ -]?lists?|(?<!cross)words(?!earch)"
    r"|(?<![a-z])word(?![a-z]|[_ -](?:search|puzzle|grid|board|find))"
)
_CUES = rf"(?i)((?:[_ -]?(?:{_LIST_CUE}|(?:grid|puzzle|board|table)s?))+[_ -]?)"
# Between digits, a joining sign is what tells 1_12 from 11_2.
_JOINS = r"(?<!\d)[_ -]+|[_ -]+(?!\d)"
_ZEROED_ARCHIVES = tuple(ending.translate(ZEROS) for ending in ARCHIVE_ENDINGS)
_NO_DIGITS = bytes(set(range(1, 256)) - set(b"0123456789"))


class Pair:
    """The two patterns of --pair."""

    def __init__(self, grids: str, lists: str) -> None:
        self.patterns = grids, lists = grids.removeprefix("./"), lists.removeprefix("./")
        if grids == lists or not grids or not lists or _stars(lists) > _stars(grids):
            raise InputError(
                "--pair takes two patterns that differ, the first with as many * as the second; "
                "give them in quotes, as in --pair 'P*.txt' 'W*.txt'"
            )
        folder = "()" if "/" in grids + lists else "((?:[^/\0]*+/)*+)"
        self._grid = re.compile(f"\0({folder}{_regex(grids)})(?=\0)")
        self._list = re.compile(folder + _regex(lists))
        self._template = "%s" + re.sub(r"\*+", "%s", lists.replace("%", "%%"))

    def __str__(self) -> str:
        return "--pair '{}' '{}'".format(*self.patterns)

    def lists_of(self, names: Collection[str]) -> dict[str, str]:
        """For each of the names that is a grid's, that of its list, which may not be there."""
        texts, template = _stars(self.patterns[1]) + 2, self._template
        own = _fitting(names, self.patterns[0])
        if len(self.patterns[1].replace("*", "")) > len(self.patterns[0].replace("*", "")):
            # A name that fits both patterns is what the longer one says.
            both = set(filter(self.is_list, _fitting(own, self.patterns[1])))
            own = list(filterfalse(both.__contains__, own))
        grids = self._grid.findall("\0".join(["", *own, ""]))  # One call is far quicker than many.
        return {grid[0]: template % grid[1:texts] for grid in grids}

    def is_list(self, name: str) -> bool:
        return bool(self._list.fullmatch(name))

    def list_of_path(self, path: str) -> str | None:
        """From whichever folder a walk would have to start at to take this file."""
        parts = path.split("/")
        for depth in reversed(range(len(parts))):
            for words in self.lists_of(["/".join(parts[depth:])]).values():
                return "/".join([*parts[:depth], words])
        return None


def _fitting(names: Collection[str], pattern: str) -> list[str]:
    """Those that end as the pattern does, which is far quicker to tell than a match."""
    end = pattern.rpartition("*")[2]
    return [name for name in names if name.endswith(end)]


def _stars(pattern: str) -> int:
    return len(re.findall(r"\*+", pattern))


def _regex(pattern: str) -> str:
    parts = re.split(r"(\*+)", pattern)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = ["([^/\0]*)" if stars == "*" else "([^\0]*)" for stars in parts[1::2]]
    return "".join(parts)


def own_list(name: str) -> str:
    """NAME.words, for a puzzle NAME.*."""
    return stem_of(name) + OWN_ENDING


def is_guess(words: str, pair: Pair | None) -> bool:
    """Whether a list was paired by a guess. A puzzle's own words then come before it."""
    return pair is None and not words.endswith(OWN_ENDING)


def guessed_lists(grids: Collection[str], files: Collection[str]) -> dict[str, str]:
    """The lists among `files` whose names are those of some `grids`, but for their cues."""
    if "word" not in "".join(files).lower():
        return {}
    by_key: dict[tuple[str, bytes], list[tuple[str, _Form]]] = {}
    for name, form, digits in _with_forms(files):
        if form.cues and form.may_be_list:
            by_key.setdefault((form.key, digits[: form.digits]), []).append((name, form))
    lists = {}
    for grid, form, digits in _with_forms(grids) if by_key else ():
        alike = by_key.get((form.key, digits[: form.digits]), ())
        found = [each for each in alike if each[1].cues > form.cues]
        if len(found) > 1:
            found = [each for each in found if _ending(each[0]) == _ending(grid)]
        if len(found) == 1 and not form.is_archive:
            lists[grid] = found[0][0]
    return lists


class _Form(NamedTuple):
    """What is the same for all names that differ only in their digits."""

    key: str
    digits: int  # in the key, where they are zeros
    cues: int
    may_be_list: bool
    is_archive: bool


def _with_forms(names: Collection[str]) -> Iterator[tuple[str, _Form, bytes]]:
    """Each with its form and its digits. A large folder has few forms."""
    text = "\0".join([*names, ""])
    zeroed = text.translate(ZEROS).split("\0")[:-1]
    distinct = list(set(zeroed))
    forms = {
        name: _Form(
            key,
            key.count("0"),
            _list_cues(name),
            _may_be_list(name),
            has_ending(name, _ZEROED_ARCHIVES),
        )
        for name, key in zip(distinct, _keys(distinct), strict=False)
    }
    digits = os.fsencode(text).translate(None, _NO_DIGITS).split(b"\0")
    return zip(names, map(forms.__getitem__, zeroed), digits, strict=False)


def as_pair(grid: str, words: str) -> Pair:
    """The --pair that would join these two, and others that are named like them."""
    if os.path.dirname(grid) == os.path.dirname(words):
        grid, words = os.path.basename(grid), os.path.basename(words)
    with suppress(InputError):
        pair = Pair(_pattern(grid), _pattern(words))
        if pair.lists_of([grid]) == {grid: words}:
            return pair
    return Pair(grid, words)


def _pattern(name: str) -> str:
    stem = stem_of(name)
    parts = re.split(_CUES, stem)
    parts[::2] = [re.sub("[^/]+", "*", part) for part in parts[::2]]
    return "".join(parts) + name[len(stem) :]


def is_list_name(name: str) -> bool:
    return "word" in name.lower() and _list_cues(name) > 0


def has_cue(name: str) -> bool:
    return bool(re.search(_CUES, name))


def _list_cues(name: str) -> int:
    return len(_list_cue().findall(name))


@cache
def _list_cue() -> re.Pattern[str]:
    return re.compile(_LIST_CUE, re.IGNORECASE)


def _may_be_list(name: str) -> bool:
    return has_ending(name, _LIST_ENDINGS) or not _ending(name)


def _ending(name: str) -> str:
    return name[len(stem_of(name)) :].lower()


def _keys(names: Collection[str]) -> list[str]:
    """What is left of each name without its ending, its cues and its joining signs."""
    text = re.sub(_CUES, "_", "\0".join(["", *map(stem_of, names), ""]).lower())
    text = re.sub("//+", "/", re.sub(_JOINS, "", text))
    return text.replace("\0/", "\0").replace("/\0", "\0").split("\0")[1:-1]
