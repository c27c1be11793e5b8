"""Disposable files of object code. Any failure to read one is only a cache miss."""

import os
import zlib
from contextlib import suppress

from ..system.files import replacing

# Enough for several versions and machines that share one home folder.
MAX_FILES = 16
_ENDING = ".kernels"


def cache_folder() -> str | None:
    """Where the cache lives, or None if it is turned off."""
    if chosen := os.environ.get("FASTSEARCH_CACHE"):
        return None if chosen.lower() in ("off", "0") else os.path.abspath(chosen)
    if numba_folder := os.environ.get("NUMBA_CACHE_DIR"):
        return os.path.abspath(os.path.join(numba_folder, "fastsearch"))
    import platformdirs

    return platformdirs.user_cache_dir("fastsearch", appauthor=False)


def load(folder: str, key: bytes) -> bytes | None:
    """What was stored under exactly this key, if it is whole and the user's own."""
    try:
        with open(_path(folder, key), "rb") as file:
            # The content is machine code, so another user's file is never trusted.
            if hasattr(os, "geteuid") and os.fstat(file.fileno()).st_uid not in (0, os.geteuid()):
                return None
            checksum, body = file.read(4), file.read()
    except OSError:
        return None
    return body[len(key) :] if checksum == _checksum(body) and body.startswith(key) else None


def store(folder: str, key: bytes, content: bytes) -> None:
    """Store an entry, and drop the oldest if there are too many."""
    with replacing(_path(folder, key)) as file:
        file.write(_checksum(key + content) + key + content)
    with suppress(OSError):
        ours = [os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(_ENDING)]
        for path in sorted(ours, key=os.path.getmtime)[:-MAX_FILES]:
            os.remove(path)


def _path(folder: str, key: bytes) -> str:
    return os.path.join(folder, _checksum(key).hex() + _ENDING)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
