"""Reads pictures in child processes. In threads, their many small steps would wait for the GIL."""

from ...model.arrays import U8
from ...model.errors import InputError, MissingExtra, require
from ...system.pool import Pool, answer_requests
from .draft import Draft

_POOL = Pool(__name__, "a picture")
_NO_MEMORY = "there is not enough memory for the picture, or it is damaged; scale it down"


def draft_in(picture: bytes | U8) -> Draft | None:
    """Of a file's bytes, or of pixels. None if it has no grid."""
    try:
        [answer] = _POOL.answers(picture, _require_extra)
    except MissingExtra as error:
        raise InputError(str(error)) from None
    except EOFError:
        raise InputError(_NO_MEMORY) from None
    if isinstance(answer, InputError):
        raise answer
    return answer


def _require_extra() -> None:
    require("PIL", "pictures", "pillow")
    require("cc3d", "pictures", "connected-components-3d")


def serve() -> None:
    answer_requests(lambda picture: [_answer(picture)])


def _answer(picture: bytes | U8) -> Draft | InputError | None:
    from .load import pixels_of
    from .reading import draft_of

    try:
        return draft_of(pixels_of(picture) if isinstance(picture, bytes) else picture)
    except InputError as error:
        return error
