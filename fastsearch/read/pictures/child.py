"""Reads pictures in child processes. In threads, their many small steps would wait for the GIL."""

from collections.abc import Iterator

from ...model.arrays import U8
from ...model.errors import InputError, MissingExtra, Unread, require
from ...system.children import answers_of
from .draft import Draft

_MOST_SECONDS = 600
_NO_MEMORY = "there is not enough memory for the picture, or it is damaged; scale it down"
# The shares of a picture that are cut off at its left, top, right and bottom.
Crop = tuple[float, ...]


def draft_in(picture: bytes | U8, crop: Crop = (0, 0, 0, 0)) -> Draft | None:
    """Of a file's bytes, or of pixels. None if it has no grid."""
    try:
        [answer] = answers_of(_answer, picture, crop, seconds=_MOST_SECONDS)
    except EOFError:
        raise InputError(_NO_MEMORY) from None
    if isinstance(answer, InputError):
        raise answer
    return answer


def _answer(picture: bytes | U8, crop: Crop) -> Iterator[Draft | InputError | None]:
    try:
        require("PIL", "pictures", "pillow")
        require("cc3d", "pictures", "connected-components-3d")
        from .load import pixels_of
        from .reading import draft_of

        pixels = pixels_of(picture) if isinstance(picture, bytes) else picture
        height, width = pixels.shape[:2]
        left, top, right, bottom = (
            round(a * b) for a, b in zip(crop, (width, height) * 2, strict=True)
        )
        pixels = pixels[top : height - bottom, left : width - right]
        yield draft_of(pixels) if pixels.size else None
    except MissingExtra as error:
        yield Unread(str(error))
    except InputError as error:
        yield error
