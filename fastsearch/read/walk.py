"""Lists the puzzle files under a folder, in natural order."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from typing import NamedTuple

from ..model.errors import InputError
from .raw import explained
from .results import is_result_file

ENDINGS = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ipuz", ".in", ".pzl", ".npy", ".xlsx")
SIDECAR = ".words"
_TAKEN = (*ENDINGS, *(ending + ".gz" for ending in ENDINGS))
# Also Excel's lock files, which only Windows hides, and the mark of a finished folder of parts.
_HIDDEN = (".", "~$", "_SUCCESS")
_DIGITS = re.compile(r"([0-9]+)")
_ZEROS = str.maketrans("123456789", "0" * 9)


class Listing(NamedTuple):
    """Neighbouring files of one folder."""

    folder: str  # with its closing slash
    names: list[str]
    sidecars: set[str]  # the names of the folder's `.words` files


class OwnFiles:
    """The files of the run itself: its word lists, and what it will write."""

    def __init__(self, lists: Iterable[str] = (), outputs: Iterable[str] = ()) -> None:
        self._lists, self._outputs = _identities(lists), _identities(outputs)
        self._streams = _identities([1, 2])
        self.inodes = {inode for _, inode in self._lists | self._outputs | self._streams}
        self.names = {os.path.basename(os.path.realpath(path)) for path in (*lists, *outputs)}
        for path in lists:
            self.protect(path)

    def protect(self, path: str) -> None:
        """Refuse to run if this input is also an output."""
        if self._outputs and _identities([0 if path == "-" else path]) & self._outputs:
            raise InputError(
                "this input would be overwritten by the output; write to another file", path
            )

    def claims(self, path: str) -> bool:
        """Whether a file met in a walk is no puzzle, being one of these."""
        identity = _identities([path])
        if identity & self._outputs and not is_result_file(path):
            self.protect(path)
        return bool(identity & (self._lists | self._outputs | self._streams))


class Walk:
    def __init__(self, glob: str | None, own: OwnFiles) -> None:
        self._glob, self._own = glob, own
        self.others = 0
        self.first_other = ""

    def listings(self, root: str) -> Iterator[Listing | InputError]:
        top = os.path.join(root, "")
        waiting: list[str | Listing] = [top]  # A stack, as folders may be deeper than recursion.
        while waiting:
            item = waiting.pop()
            if isinstance(item, Listing):
                yield item
                continue
            try:
                waiting += reversed(self._contents(item, item[len(top) :]))
            except OSError as error:
                yield explained(error, item.rstrip(os.sep) or item)

    def _contents(self, folder: str, relative: str) -> list[str | Listing]:
        names: list[str] = []
        folders, sidecars = set(), set()
        usual = ENDINGS if self._glob is None else ()
        own_names, own_inodes = self._own.names, self._own.inodes
        with os.scandir(folder) as entries:
            for entry in entries:
                name = entry.name
                if name.startswith(_HIDDEN):
                    continue
                if (  # The common case, which has to be quick.
                    name.endswith(usual)
                    and entry.is_file(follow_symlinks=False)
                    and name not in own_names
                    and entry.inode() not in own_inodes
                ):
                    names.append(name)
                elif entry.is_dir(follow_symlinks=False):
                    folders.add(name)
                    names.append(name)
                elif name.endswith(SIDECAR) and is_sidecar(entry.path):
                    self._own.protect(entry.path)
                    sidecars.add(name)
                elif self._takes(entry, relative):
                    names.append(name)
        names = natural_order(names)
        if not folders:
            return [Listing(folder, names, sidecars)] if names else []
        contents: list[str | Listing] = []
        for name in names:
            if name in folders:
                contents.append(os.path.join(folder, name, ""))
            elif contents and isinstance(contents[-1], Listing):
                contents[-1].names.append(name)
            else:
                contents.append(Listing(folder, [name], sidecars))
        return contents

    def _takes(self, entry: os.DirEntry[str], relative: str) -> bool:
        name, link = entry.name, entry.is_symlink()
        if self._glob is None:
            wanted = name.lower().endswith(_TAKEN)
        else:
            pattern = self._glob if "/" in self._glob else "**/" + self._glob
            wanted = _matches(
                (relative + name).split(os.sep), pattern.removeprefix("./").split("/")
            )
        if link or name in self._own.names or entry.inode() in self._own.inodes:
            if not wanted and name in self._own.names:
                return False
            if wanted and os.path.isfile(entry.path) and self._own.claims(entry.path):
                return False
        if wanted and (_is_file(entry.path) if link else entry.is_file()):
            return True
        self.others += 1
        self.first_other = min(self.first_other or entry.path, entry.path)
        return False


def _matches(path: list[str], pattern: list[str]) -> bool:
    """As a shell's glob, in which `**` is any number of folders."""
    if pattern[:1] == ["**"] and path:
        return _matches(path, pattern[1:]) or _matches(path[1:], pattern)
    if not path or not pattern:
        return not path and pattern in ([], ["**"])
    return fnmatch(path[0], pattern[0]) and _matches(path[1:], pattern[1:])


def is_sidecar(path: str) -> bool:
    return os.path.lexists(path) and _is_file(path)


def _is_file(path: str) -> bool:
    """A broken link counts, to be reported. A pipe does not: opening it might never return."""
    return os.path.isfile(path) or not os.path.exists(path)


def sidecar_of(name: str) -> str:
    stem = name[:-3] if name.lower().endswith(".gz") else name
    return os.path.splitext(stem)[0] + SIDECAR


def natural_order(names: list[str]) -> list[str]:
    """`p2` before `p10`, without regard to case."""
    if names and "".join(names).translate(_ZEROS) == names[0].translate(_ZEROS) * len(names):
        return sorted(names)  # They differ only in digits, at the same places.

    def key(name: str) -> tuple[list[str | int], str]:
        parts: list[str | int] = list(_DIGITS.split(name.casefold()))
        parts[1::2] = map(int, parts[1::2])
        return parts, name

    return sorted(names, key=key)


def _identities(files: Iterable[str | int]) -> set[tuple[int, int]]:
    """(device, inode) of those that are regular files."""
    identities = set()
    for file in files:
        with suppress(OSError):
            if os.path.isfile(file):
                status = os.stat(file)
                identities.add((status.st_dev, status.st_ino))
    return identities
