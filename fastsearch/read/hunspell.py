"""A Hunspell dictionary: a .dic of stems, and the .aff beside it that says how to read them."""

import os
import re

from ..inputs import ReadOptions
from ..inputs.raw import blaming, read_file
from ..model.errors import InputError
from ..model.log import Log
from .decode import decode

_FLAGS = re.compile(r"(.+?)(?<!\\)/(\S+)")


def dictionary_text(data: bytes, path: str, options: ReadOptions, log: Log) -> str:
    """The .dic, less its comments and forbidden words."""
    beside = re.sub(r"(?i)\.dic(\.gz)?$", ".AFF" if path.endswith(".DIC") else ".aff", path)
    has_affixes = os.path.isfile(os.path.join(options.home, beside))
    with blaming(beside):
        affixes = read_file(os.path.join(options.home, beside)) if has_affixes else b""
        encoding = options.encoding or _encoding(affixes)
    text = decode(data, path, encoding, log)
    if not has_affixes and not (re.match(r"\s*\d+\s*\n", text) and "/" in text):
        return text
    log.note(
        "stems",
        "only the stems of a Hunspell dictionary are sought, without their endings; "
        f"to list every form, run: unmunch {path} {beside}",
        path,
    )
    lines = [line for line in text.splitlines() if not line.startswith("\t")]
    # Its comments are often in another encoding than the one that it declares.
    forbidden = _forbidden(lines, decode(affixes, beside, encoding or "latin-1", log, "replace"))
    return "\n".join(line for line in lines if line.partition("/")[0] not in forbidden)


def _encoding(affixes: bytes) -> str | None:
    names = _settings("SET", affixes.decode("latin-1").removeprefix("\xef\xbb\xbf"))
    if not names:
        return None
    name = names[0].lower().removeprefix("microsoft-").removesuffix("-2533")
    try:
        return ReadOptions.of(encoding=name).encoding
    except InputError:
        raise InputError(f"SET names the unknown encoding {names[0]}; give --encoding") from None


def _forbidden(lines: list[str], affixes: str) -> set[str]:
    marks = _settings("FORBIDDENWORD", affixes)
    if not marks:
        return set()
    kinds = _settings("FLAG", affixes)
    flag = re.compile(".." if "long" in kinds else r"\d+" if "num" in kinds else ".")
    # With AF, a number stands for a set of flags. The first AF line is their count.
    aliases = {str(number): flags for number, flags in enumerate(_settings("AF", affixes))}
    flagged = (found.groups() for found in map(_FLAGS.match, lines) if found)
    return {word for word, flags in flagged if marks[0] in flag.findall(aliases.get(flags, flags))}


def _settings(name: str, affixes: str) -> list[str]:
    return re.findall(rf"(?m)^{name}[ \t]+(\S+)", affixes)
