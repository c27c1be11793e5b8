"""Paths, folders, archives and streams in; chunks of named bytes out.

`plan` cuts the input into `chunks`. It has `walk` choose the files of a folder, `archives` those
of a zip or tar, and `streams` cut up what is too long to read at once.
"""

from .chunks import Chunk
from .options import LAYOUTS, READ_OPTIONS, ReadOptions, parse_size
from .own import OwnFiles
from .paths import Path, is_descriptor, paths_of

__all__ = [
    "LAYOUTS",
    "READ_OPTIONS",
    "Chunk",
    "OwnFiles",
    "Path",
    "ReadOptions",
    "is_descriptor",
    "parse_size",
    "paths_of",
]
