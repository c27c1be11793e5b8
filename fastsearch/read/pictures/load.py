"""A file's bytes as pixels, the right way up."""

import io
from collections.abc import Callable
from math import ceil

import numpy as np
from PIL import Image, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from ...model.arrays import U8
from ...model.errors import InputError

MAX_PIXELS = 100_000_000
_MOST_USED = 5_000_000  # pixels. A larger picture is scaled down.
# Image.open would have a limit of its own, and warn below it.
_OPENERS: dict[bytes, Callable[[io.BytesIO], Image.Image]] = {
    b"\x89P": PngImagePlugin.PngImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"RI": WebPImagePlugin.WebPImageFile,
}
_DAMAGED = "the picture is damaged, or is no PNG, JPEG or WebP; save it again as one of those"


def pixels_of(data: bytes) -> U8:
    """Shaped (rows, columns, 3)."""
    try:
        with _OPENERS[data[:2]](io.BytesIO(data)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(
                    f"the picture is over the limit of {MAX_PIXELS:,} pixels; scale it down"
                )
            if getattr(image, "n_frames", 1) > 1:
                raise InputError("the picture is an animation; save the frame with the grid")
            shrink = _shrink(image)
            image.draft(None, (image.width // shrink, image.height // shrink))
            ImageOps.exif_transpose(image, in_place=True)
            return _flattened(image)
    except (InputError, MemoryError):
        raise
    except Exception:  # Each decoder has errors of its own.
        raise InputError(_DAMAGED) from None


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
