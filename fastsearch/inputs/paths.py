"""What can be told from a path alone: its ending and its place in order."""

import os
import re
from collections.abc import Iterable
from itertools import repeat

from ..model.errors import InputError

Path = str | os.PathLike[str]
ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_DIGITS = re.compile(r"([0-9]+)")
_WIDEST_NUMBER = 255  # digits, which is as long as a name on disk can be
ZEROS = str.maketrans("123456789", "0" * 9)


def paths_of(paths: Path | Iterable[Path]) -> list[str]:
    """One path or several, as strings."""
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    try:
        names = [os.fsdecode(path) for path in (paths if several else [paths])]  # type: ignore[arg-type, union-attr]
    except TypeError as error:
        raise InputError(f"a path is needed: {error}") from None
    if any("\0" in name for name in names):
        raise InputError("a path cannot hold a NUL character")
    return names


def is_descriptor(path: str) -> bool:
    """Whether a path names one of this process's open files, and means nothing to any other."""
    return path == "-" or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))


def is_gzip_name(path: str) -> bool:
    return path[-3:].lower() == ".gz"


def has_ending(path: str, endings: str | tuple[str, ...]) -> bool:
    """In any case, and with or without `.gz`."""
    return path.lower().removesuffix(".gz").endswith(endings)


def with_ending(paths: list[str], endings: tuple[str, ...]) -> list[int]:
    """The indexes of the paths that have one. Mostly all end alike, or none has one."""
    joined, last = "\0".join([*paths, ""]), "".join(paths[:1]).rpartition(".")[2]
    if paths and last.lower() != "gz" and joined.count(f".{last}\0") == len(paths):
        return list(range(len(paths))) if has_ending(paths[0], endings) else []
    joined = joined.lower()
    if not any(ending in joined for ending in endings):
        return []
    endings += tuple(ending + ".gz" for ending in endings if ".gz" in joined)
    return [index for index, path in enumerate(paths) if path.lower().endswith(endings)]


def stem_of(path: str) -> str:
    """Less its ending, and any `.gz`."""
    plain = path[:-3] if is_gzip_name(path) else path
    stem, _, ending = plain.rpartition(".")  # os.path.splitext is slow for a folder's worth.
    return stem if stem and "/" not in ending and os.sep not in ending else plain


def natural_order(names: list[str]) -> list[str]:
    """`p2` before `p10`, without regard to case. The files of a folder stay together."""
    if "/" in "".join(names):
        paths = {name: name.split("/") for name in names}
        parts = natural_order(list({part for path in paths.values() for part in path}))
        rank = {part: number for number, part in enumerate(parts)}.__getitem__
        return sorted(names, key=lambda name: list(map(rank, paths[name])))
    names = sorted(names)
    text = "\0".join([*names, ""])
    if not names or text.translate(ZEROS) == (names[0].translate(ZEROS) + "\0") * len(names):
        return names  # They differ only in digits, at the same places.
    # Numbers are made equally wide, and set off by a character that comes before any text.
    parts = _DIGITS.split(text.casefold())
    width = min(max(map(len, parts[1::2]), default=0), _WIDEST_NUMBER)
    parts[1::2] = map(str.zfill, parts[1::2], repeat(width))
    keys = "\1".join(parts).split("\0")
    return list(map(names.__getitem__, sorted(range(len(names)), key=keys.__getitem__)))
