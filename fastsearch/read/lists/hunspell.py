"""A Hunspell dictionary: a .dic of stems, and the .aff beside it that says how to read them."""

import os
import re

from ...inputs import ReadOptions
from ...inputs.paths import has_ending
from ...inputs.raw import blaming, read_file
from ...model.errors import InputError
from ...model.log import Log
from ..text.decode import decode

_FLAGGED = re.compile(r"(?m)^([^/\n]++(?:(?<=\\)/[^/\n]*+)*+)/(\S+).*")
# The flags, the fields that describe a stem, and comments.
_NO_STEM = re.compile(r"(?m)(?:/(?<!\\/)|\t| \w\w:| #|^#).*")
_FEWEST_FLAGGED = 1 / 3  # of the lines, in a file that has neither the ending nor an .aff


def stems_of(data: bytes, path: str, options: ReadOptions, log: Log) -> str | None:
    """Those that are words by themselves, one a line. None if this is no such dictionary."""
    is_named = has_ending(path, ".dic")
    beside = re.sub(r"(?i)\.dic(\.gz)?$", ".AFF" if path.endswith(".DIC") else ".aff", path)
    has_affixes = is_named and os.path.isfile(os.path.join(options.home, beside))
    with blaming(beside):
        affixes = read_file(os.path.join(options.home, beside)) if has_affixes else b""
        encoding = options.encoding or _encoding(affixes)
    text = decode(data, path, encoding, log).replace("\r\n", "\n").replace("\r", "\n")
    count = re.match(r"\s*(\d+)[ \t]*(?:\t.*|#.*)?\n", text)
    text = text[count.end() if count else 0 :]
    lines = text.rstrip().count("\n") + 1
    is_near = bool(count) and lines / 2 <= float(count[1] if count else 0) <= 2 * lines
    is_flagged = text.count("/") >= lines * (_FEWEST_FLAGGED if is_near else 1 / 2)
    if not (has_affixes or (count and (is_named or is_flagged))):
        return None
    if has_affixes or "/" in text:
        remedy = f"unmunch {path} {beside}" if is_named else "unmunch; else give --whole-lines"
        text_of_note = "only the stems of a Hunspell dictionary are sought, without their endings"
        log.note("stems", f"{text_of_note}; to list every form, run: {remedy}", path)
    # Its comments are often in another encoding than the one that it declares.
    text = _without_parts(text, decode(affixes, beside, encoding or "latin-1", log, "replace"))
    return _NO_STEM.sub("", text).replace("\\/", "/")


def _encoding(affixes: bytes) -> str | None:
    names = _settings("SET", affixes.decode("latin-1").removeprefix("\xef\xbb\xbf"))
    if not names:
        return None
    name = names[0].lower().removeprefix("microsoft-").removesuffix("-2533")
    try:
        return ReadOptions.of(encoding=name).encoding
    except InputError:
        raise InputError(f"SET names the unknown encoding {names[0]}; give --encoding") from None


def _without_parts(text: str, affixes: str) -> str:
    """Less forbidden words, and lines whose stem needs an ending or is only part of compounds."""
    banned = set(_settings("FORBIDDENWORD", affixes))
    partial = set(_settings("(?:NEEDAFFIX|PSEUDOROOT|ONLYINCOMPOUND)", affixes))
    if not banned and not partial:
        return text
    kinds = _settings("FLAG", affixes)
    flag = re.compile(".." if "long" in kinds else r"\d+" if "num" in kinds else ".")
    # With AF, a number stands for a set of flags. The first AF line is their count.
    aliases = {str(number): flags for number, flags in enumerate(_settings("AF", affixes))}
    forbidden = set()

    def unless_partial(line: re.Match[str]) -> str:
        flags = flag.findall(aliases.get(line[2], line[2]))
        if not banned.isdisjoint(flags):
            forbidden.add(line[1])
        return line[1] if partial.isdisjoint(flags) else ""

    stems = _FLAGGED.sub(unless_partial, text)
    return "\n".join(stem for stem in stems.split("\n") if stem not in forbidden)


def _settings(name: str, affixes: str) -> list[str]:
    return re.findall(rf"(?m)^{name}[ \t]+(\S+)", affixes)
