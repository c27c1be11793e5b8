"""Disposable files that speed up the next run. Any failure here is only a cache miss."""

import os
import zlib
from contextlib import suppress

# Enough for several versions and machines that share one home folder.
MAX_FILES = 16
_ENDING = ".kernels"


def folder() -> str | None:
    """Where the cache lives, or None if it is turned off."""
    if chosen := os.environ.get("FASTSEARCH_CACHE"):
        return None if chosen.lower() in ("off", "0") else chosen
    if numba_folder := os.environ.get("NUMBA_CACHE_DIR"):
        return os.path.join(numba_folder, "fastsearch")
    import platformdirs

    return platformdirs.user_cache_dir("fastsearch", appauthor=False)


def load(key: bytes) -> bytes | None:
    """What was stored under exactly this key, if it is whole and the user's own."""
    home = folder()
    if home is None:
        return None
    try:
        with open(_path(home, key), "rb") as file:
            # The content is machine code, so another user's file is never trusted.
            if hasattr(os, "geteuid") and os.fstat(file.fileno()).st_uid not in (0, os.geteuid()):
                return None
            checksum, body = file.read(4), file.read()
    except OSError:
        return None
    return body[len(key) :] if checksum == _checksum(body) and body.startswith(key) else None


def store(key: bytes, content: bytes) -> bool:
    """Store by renaming, so that a reader or a second writer never meets half a file."""
    home = folder()
    if home is None:
        return False
    scratch = os.path.join(home, f"{os.urandom(8).hex()}{_ENDING}")
    try:
        os.makedirs(home, exist_ok=True)
        with open(scratch, "wb") as file:
            file.write(_checksum(key + content) + key + content)
        os.replace(scratch, _path(home, key))
    except OSError:
        with suppress(OSError):
            os.remove(scratch)
        return False
    with suppress(OSError):
        ours = [os.path.join(home, name) for name in os.listdir(home) if name.endswith(_ENDING)]
        for path in sorted(ours, key=os.path.getmtime)[:-MAX_FILES]:
            os.remove(path)
    return True


def _path(home: str, key: bytes) -> str:
    return os.path.join(home, _checksum(key).hex() + _ENDING)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
