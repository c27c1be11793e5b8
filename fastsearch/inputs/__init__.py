"""Paths, folders, archives and streams in; chunks of named bytes out.

`plan` cuts the input into `chunks`. It has `walk` choose among the `tree` of a folder or of one of
the `archives`, `pairing` find word lists, and `streams` cut up what is too long to read at once.
It knows no format, but is given the table of `formats`.
"""

from .chunks import Chunk
from .options import LAYOUTS, READ_OPTIONS, ROLES, ReadOptions, parse_size
from .own import OwnFiles
from .paths import Path, is_descriptor, paths_of

__all__ = [
    "LAYOUTS",
    "READ_OPTIONS",
    "ROLES",
    "Chunk",
    "OwnFiles",
    "Path",
    "ReadOptions",
    "is_descriptor",
    "parse_size",
    "paths_of",
]
