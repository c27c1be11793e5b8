"""The pictures and shapes of a Word document: those that hold a grid, and those behind the text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ....model.errors import InputError
from ...pictures.child import draft_in
from ...pictures.draft import Draft
from .parts import Package

_UNITS = 12_700  # to a point
_SMALLEST = 90 * 90  # square points, of a picture that may hold a grid
_WHOLE = 100_000  # of a side, where it is cropped
_FRAMES = ("inline", "anchor", "shape", "rect", "roundrect", "oval")


def drafts_in(drawing: Element, package: Package) -> Iterator[Draft | InputError]:
    """The grid of each large picture that has one, or why it cannot be looked at."""
    for frame in (each for each in drawing.iter() if each.tag in _FRAMES):
        width, height = _size(frame)
        picture = next((each for each in frame.iter() if each.tag in ("blip", "imagedata")), None)
        if picture is None or width * height < _SMALLEST or frame.find(".//t") is not None:
            continue
        crop = next(frame.iter("srcRect"), Element(""))
        shares = tuple(max(_number(crop.get(side)), 0) / _WHOLE for side in "ltrb")
        try:
            data = package.picture(picture.get("embed") or picture.get("id", ""))
            if draft := data and draft_in(data, shares):
                yield draft
        except InputError as error:
            yield error


def backdrop_of(element: Element) -> float:
    """How many points below an element's top some shape behind the text reaches."""
    behind = (
        each
        for each in element.iter()
        if each.tag in _FRAMES
        and (each.get("behindDoc") in ("1", "true") or "z-index:-" in each.get("style", ""))
    )
    return max(
        (
            _size(each)[1] + _number(each.findtext("positionV/posOffset")) / _UNITS
            for each in behind
        ),
        default=0,
    )


def _size(frame: Element) -> list[float]:
    """Its width and height, in points."""
    if (extent := frame.find("extent")) is not None:
        return [_number(extent.get(side)) / _UNITS for side in ("cx", "cy")]
    sides = (
        re.search(rf"\b{side}:([\d.]+)(in)?", frame.get("style", ""))
        for side in ("width", "height")
    )
    return [_number(side[1]) * (72 if side[2] else 1) if side else 0 for side in sides]


def _number(text: str | None) -> float:
    return float(text) if text and re.fullmatch(r"-?\d{1,12}(\.\d+)?", text) else 0
