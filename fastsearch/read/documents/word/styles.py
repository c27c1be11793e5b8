"""How the text of a Word document looks, by its own formatting and by its styles."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

Look = dict[str, bool]  # only what is set, so that one look can be laid over another

_FLAGS = ("vanish", "caps", "pageBreakBefore")
_TOGGLES = ("vanish", "caps")  # Set by a paragraph's style and by a run's, these cancel out.
_NO_FILL = ("AUTO", "FFFFFF")
_BODY_LEVEL = "9"  # the outline level of what is no heading
_LONGEST_CHAIN = 50  # of styles based on one another, which may be a ring


def is_on(flag: Element | None) -> bool:
    return flag is not None and flag.get("val") not in ("0", "false", "off")


def value_of(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get("val", default)


def is_shaded(element: Element | None) -> bool:
    """Whether anything within it colours the paper."""
    return element is not None and any(
        each.get("fill", "auto").upper() not in _NO_FILL
        or each.get("val", "clear") not in ("clear", "nil")
        for each in element.iter("shd")
    )


class Styles:
    """Their ids are translated with Word's language, so only their definitions tell."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._own: dict[str, tuple[Look, str]] = {}  # with the style that each is based on
        self._whole: dict[str, Look] = {}
        self._defaults: Look = {}
        self._normal = ""
        for element in elements:
            if element.tag == "docDefaults":
                self._defaults = _look_of(element.iterfind("*/*"))
            elif element.tag == "style":
                key = element.get("styleId", "")
                look = _look_of(element) | _by_name(value_of(element, "name"))
                look |= {"shaded": True} if is_shaded(element) else {}
                self._own[key] = look, value_of(element, "basedOn")
                if element.get("type") == "paragraph" and element.get("default") in ("1", "true"):
                    self._normal = key

    def named(self, key: str) -> Look:
        if key not in self._whole:
            look, base = {} if key in self._own else _by_name(key), key
            for _ in range(_LONGEST_CHAIN):
                own, base = self._own.get(base, ({}, ""))
                look = own | look
            self._whole[key] = look
        return self._whole[key]

    def of_paragraph(self, paragraph: Element) -> Look:
        own = paragraph.find("pPr")
        if own is None:
            return self._defaults | self.named(self._normal)
        return self._defaults | self.named(value_of(own, "pStyle", self._normal)) | _look_of([own])

    def of_run(self, own: Element | None, around: Look) -> Look:
        """From a run's `rPr`, and the look of its paragraph."""
        if own is None:
            return around
        style = self.named(value_of(own, "rStyle"))
        toggled = {name: around.get(name, False) != style.get(name, False) for name in _TOGGLES}
        return around | style | toggled | _look_of([own])


def _by_name(name: str) -> Look:
    return {"heading": True} if name.lower().startswith(("title", "heading")) else {}


def _look_of(groups: Iterable[Element]) -> Look:
    look: Look = {}
    for setting in (each for group in groups if group.tag in ("pPr", "rPr") for each in group):
        if setting.tag in _FLAGS:
            look[setting.tag] = is_on(setting)
        elif setting.tag == "outlineLvl":
            look["heading"] = setting.get("val") != _BODY_LEVEL
        elif setting.tag == "color":
            look["white"] = setting.get("val", "").upper() == "FFFFFF"
        elif setting.tag in ("highlight", "textOutline", "outline", "shadow") or (
            setting.tag == "shd" and is_shaded(setting)
        ):
            look["shaded"] = True
    return look
