"""A file's bytes as pixels, the right way up."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from math import ceil

import numpy as np
from PIL import ExifTags, Image, features

from ...model.arrays import U8
from ...model.errors import InputError

MAX_PIXELS = 100_000_000
_STDERR = 2
_MOST_USED = 5_000_000  # pixels. A larger picture is scaled down.
# How a file starts, by the name of Pillow's plugin for it.
_STARTS = {
    "Png": rb"\x89PNG",
    "Jpeg": rb"\xff\xd8",
    "WebP": rb"RIFF",
    "Tiff": rb"II|MM",
    "Gif": rb"GIF8",
    "Bmp": rb"BM",
    "Avif": rb"....ftyp(....){0,12}?avi[fs]",
}
_HEIC = rb"(?s)....ftyp(he[iv][cxms]|m[is]f1)"
# What sets a picture upright, by its camera's mark.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGED = (
    "the picture is damaged, or is no PNG, JPEG, WebP, TIFF, GIF, BMP or AVIF; "
    "save it again as one of those"
)
_TOO_LARGE = f"the picture is over the limit of {MAX_PIXELS:,} pixels; scale it down"


def pixels_of(data: bytes) -> U8:
    """Shaped (rows, columns, 3)."""
    try:
        with _quiet(), _opened(data) as image:
            _check(image)
            shrink = _shrink(image)
            image.draft(None, (image.width // shrink, image.height // shrink))
            return _flattened(_upright(image))
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except Exception:  # Each decoder has errors of its own.
        raise InputError(_DAMAGED) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Pillow warns of odd tags, and libtiff prints its errors itself. No user can act on those.

    It silences the whole process, which is a child that does nothing else meanwhile.
    """
    with open(os.devnull, "wb") as nowhere, warnings.catch_warnings(action="ignore"):
        kept = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(kept, _STDERR)
            os.close(kept)


def _opened(data: bytes) -> Image.Image:
    """Image.open would try every format that Pillow knows, and some of those run programs."""
    kind = next((kind for kind, start in _STARTS.items() if re.match(start, data, re.DOTALL)), None)
    if kind is None:
        is_heic = re.match(_HEIC, data)
        raise InputError("a HEIC picture is not read; save it as JPEG" if is_heic else _DAMAGED)
    if kind == "Avif" and not features.check("avif"):
        raise InputError("this build of Pillow cannot read AVIF; upgrade it, or save as JPEG")
    opener = getattr(import_module(f"PIL.{kind}ImagePlugin"), f"{kind}ImageFile")
    image: Image.Image = opener(io.BytesIO(data))
    return image


def _check(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    if getattr(image, "is_animated", False):
        if image.format == "TIFF":
            raise InputError("the TIFF has several pages; save each as a picture, or all as a PDF")
        raise InputError("the picture is an animation; save the frame with the grid")


def _upright(image: Image.Image) -> Image.Image:
    """ImageOps.exif_transpose would write all tags back, and fail on any that is oddly typed."""
    image.load()  # This turns a TIFF, and drops its mark.
    try:
        turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # The tags are damaged. If it does lie on its side, it will be refused.
        turn = None
    return image if turn is None else image.transpose(turn)


def _shrink(image: Image.Image) -> int:
    return ceil((image.width * image.height / _MOST_USED) ** 0.5)


def _flattened(image: Image.Image) -> U8:
    """On white paper, or on black if all that is drawn is light."""
    if image.mode.startswith("I"):  # It has 16 bits.
        image = image.convert("I").point(lambda value: value / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = (image if image.mode == mode else image.convert(mode)).reduce(_shrink(image))
    if mode == "RGB":
        return np.asarray(image)
    drawn = np.asarray(image)[::2, ::2]
    is_light = drawn[drawn[..., 3] > 127, :3].min(initial=255) > 127
    paper = Image.new("RGB", image.size, "black" if is_light else "white")
    paper.paste(image, mask=image)
    return np.asarray(paper)
