"""The parts of a Word document's package, as XML with plain names for tags and attributes."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from posixpath import join, normpath, split
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from ....inputs.raw import check_size
from ....model.errors import InputError, require
from ..tokens import check_glyphs
from .styles import Styles

MAX_XML_BYTES = 256 << 20

_LARGEST_KEPT = 1 << 20  # bytes of styles
_MOST_KEPT = 4
_known_styles: dict[bytes, Styles] = {}  # by the bytes of their part
_USUAL_BODY = "word/document.xml"
_ELEMENTS_A_GLYPH = 4  # so that the limit on a page's characters bounds the tree as well


class Package:
    def __init__(self, data: bytes) -> None:
        self._xml = require("defusedxml.ElementTree", "documents")
        with _blaming_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._zip.namelist()}
        self._body = self._related("", "officeDocument") or _USUAL_BODY
        self._targets = {link.get("Id"): name for link, name in self._links(self._body)}

    def body(self) -> Iterator[Element]:
        """The paragraphs and tables, one at a time. The page's colour, if any, comes first."""
        return self._elements(self._body, 2)

    def styles(self) -> Styles:
        """They take most of a short document's time, and those of one template share them."""
        if not (name := self._related(self._body, "styles")):
            return Styles(())
        with _blaming_damage():
            if self._zip.getinfo(name).file_size > _LARGEST_KEPT:
                return Styles(self._elements(name, 1))
            part = self._zip.read(name)
        if (styles := _known_styles.get(part)) is None:
            if len(_known_styles) >= _MOST_KEPT:
                _known_styles.clear()
            styles = _known_styles[part] = Styles(self._elements(name, 1))
        return styles

    def headers(self) -> Iterator[Element]:
        for link, name in self._links(self._body):
            yield from self._elements(name, 1) if link.get("Type", "").endswith("/header") else ()

    def picture(self, link: str) -> bytes:
        with _blaming_damage():
            name = self._targets.get(link)
            check_size(self._zip.getinfo(name).file_size if name else 0)
            return self._zip.read(name) if name else b""

    def _related(self, source: str, kind: str) -> str | None:
        links = self._links(source)
        return next(
            (name for link, name in links if link.get("Type", "").endswith(f"/{kind}")), None
        )

    def _links(self, source: str) -> Iterator[tuple[Element, str]]:
        """Those from a part, or with "" from the package, each with the part that it leads to."""
        folder, name = split(source)
        links = self._names.get(join(folder, "_rels", f"{name}.rels").lower())
        for link in self._elements(links, 1) if links else ():
            target = normpath(join("/", folder, unquote(link.get("Target", ""))))
            if part := self._names.get(target.lstrip("/").lower()):
                yield link, part

    def _elements(self, name: str, depth: int) -> Iterator[Element]:
        """Those at one depth. Each is dropped once it is used, so a part may be large."""
        with _blaming_damage():
            if self._zip.getinfo(name).file_size > MAX_XML_BYTES:
                raise InputError(
                    f"the document's text unpacks to over the limit of {MAX_XML_BYTES >> 20} MiB; "
                    "cut it into parts"
                )
            path: list[Element] = []
            held = 0
            events = self._xml.iterparse(self._zip.open(name), ("start", "end"), forbid_dtd=True)
            for event, element in events:
                if event == "start":
                    path.append(element)
                    held += 1
                    check_glyphs(held // _ELEMENTS_A_GLYPH)
                    continue
                path.pop()
                element.tag = element.tag.rpartition("}")[2]
                element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
                if element.tag == "AlternateContent":
                    element[:] = _alternative(element)
                if len(path) == depth or (len(path) == 1 and element.tag == "background"):
                    yield element
                    path[-1].remove(element)
                    held = 0


def _alternative(alternatives: Element) -> list[Element]:
    """The fallback is meant for readers that know no extensions, but it may be only a picture."""
    with_text = [each for each in alternatives if each.find(".//t") is not None]
    fallbacks = [each for each in with_text if each.tag == "Fallback"]
    return list([*fallbacks, *with_text, *alternatives, alternatives][0])


@contextmanager
def _blaming_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged document fails in zip, in zlib or in XML.
        reason = str(error)[:80] or type(error).__name__
        raise InputError(f"not a readable .docx document ({reason}); save it again") from None
