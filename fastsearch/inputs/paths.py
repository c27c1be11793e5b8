"""What can be told from a path alone: its ending, its word list and its place in order."""

import os
import re
from collections.abc import Iterable

from ..model.errors import InputError

Path = str | os.PathLike[str]
SIDECAR = ".words"
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
LINES_ENDINGS = (".jsonl", ".ndjson")
ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_DIGITS = re.compile(r"([0-9]+)")
_ZEROS = str.maketrans("123456789", "0" * 9)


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
    """The indexes of the paths that have one. Mostly none has, which is quick to tell."""
    joined = "".join(paths).lower()
    if not any(ending in joined for ending in endings):
        return []
    return [index for index, path in enumerate(paths) if has_ending(path, endings)]


def sidecar_of(path: str) -> str:
    """Where the puzzle's word list would be."""
    plain = path[:-3] if is_gzip_name(path) else path
    stem, _, ending = plain.rpartition(".")  # os.path.splitext is slow for a folder's worth.
    return (stem if stem and "/" not in ending and os.sep not in ending else plain) + SIDECAR


def natural_order(names: list[str]) -> list[str]:
    """`p2` before `p10`, without regard to case. The files of a folder stay together."""
    if names and "".join(names).translate(_ZEROS) == names[0].translate(_ZEROS) * len(names):
        return sorted(names)  # They differ only in digits, at the same places.
    if any("/" in name for name in names):
        return sorted(names, key=lambda name: list(map(_natural_key, name.split("/"))))
    return sorted(names, key=_natural_key)


def _natural_key(name: str) -> tuple[list[str | float], str]:
    parts: list[str | float] = list(_DIGITS.split(name.casefold()[:1000]))
    parts[1::2] = map(int, parts[1::2])
    return parts, name
