"""A Hunspell dictionary: a .dic of stems, and the .aff beside it that gives their forms."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice

from ...inputs import ReadOptions
from ...inputs.paths import has_ending
from ...inputs.raw import blaming, read_file
from ...kernels.texts import distinct_texts
from ...model.errors import MAX_WORDS, InputError
from ...model.log import Log
from ...model.texts import Texts
from ..text.decode import decode
from .affixes import Affixes, Flags, settings

# The fields that describe a stem, and comments.
_REMARKS = r"(?m)(?:\t| \w\w:| #|^#).*"
_ENTRY = r"(?m)^ *((?:\\/|[^/\n])*[^/\s])(?:/(\S*))?"
_FEWEST_FLAGGED = 1 / 3  # of the lines, in a file that has neither the ending nor an .aff
_SAMPLE_STEP = 100  # One stem in so many shows if the forms are far too many.
_MOST_MADE = 2 * MAX_WORDS  # forms, of which some may be repeats
_AT_ONCE = 1 << 16

Stem = tuple[str, Flags]


def dictionary_words(data: bytes, path: str, options: ReadOptions, log: Log) -> Texts | None:
    """None if this is no such dictionary."""
    is_named = has_ending(path, ".dic")
    beside = re.sub(r"(?i)\.dic(\.gz)?$", ".AFF" if path.endswith(".DIC") else ".aff", path)
    has_affixes = is_named and os.path.isfile(os.path.join(options.home, beside))
    with blaming(beside):
        rules = read_file(os.path.join(options.home, beside)) if has_affixes else b""
        encoding = options.encoding or _encoding(rules)
    text = decode(data, path, encoding, log).replace("\r\n", "\n").replace("\r", "\n")
    count = re.match(r"\s*(\d+)[ \t]*(?:\t.*|#.*)?\n", text)
    text = text[count.end() if count else 0 :]
    lines = text.rstrip().count("\n") + 1
    is_near = bool(count) and lines / 2 <= float(count[1] if count else 0) <= 2 * lines
    is_flagged = text.count("/") >= lines * (_FEWEST_FLAGGED if is_near else 1 / 2)
    if not (has_affixes or (count and (is_named or is_flagged))):
        return None
    # Its comments are often in another encoding than the one that it declares.
    affixes = Affixes(
        decode(rules, beside, encoding or "latin-1", log, "replace").replace("\r", "\n")
    )
    entries = re.findall(_ENTRY, re.sub(_REMARKS, "", text))
    stems = [(stem.replace("\\/", "/"), affixes.flags_of(flags)) for stem, flags in entries]
    forbidden = {stem for stem, flags in stems if flags & affixes.forbidden}
    if has_affixes and (words := _all_forms(stems, affixes, forbidden)) is not None:
        return words
    if has_affixes:
        cause = f"its forms are over the limit of {MAX_WORDS:,} words"
    else:
        cause = f"{beside} is not there" if is_named else "it has no .dic ending and .aff file"
    if has_affixes or "/" in text:
        log.note(
            "stems", f"only the stems of this Hunspell dictionary are sought, as {cause}", path
        )
    return _listed(
        (stem for stem, flags in stems if affixes.is_word(stem, flags)), affixes, forbidden
    )


def _all_forms(stems: list[Stem], affixes: Affixes, forbidden: set[str]) -> Texts | None:
    """None if they are too many."""

    def forms_of(some: list[Stem]) -> Iterator[str]:
        return chain.from_iterable(chain.from_iterable(affixes.forms(*stem) for stem in some))

    sample, most = stems[_SAMPLE_STEP::_SAMPLE_STEP], _MOST_MADE // _SAMPLE_STEP
    if len(sample) > _SAMPLE_STEP and next(islice(forms_of(sample), most, None), None):
        return None
    forms = forms_of(stems)
    words = _listed(islice(forms, _MOST_MADE), affixes, forbidden)
    return None if next(forms, None) or len(words) > MAX_WORDS else words


def _listed(words: Iterable[str], affixes: Affixes, forbidden: set[str]) -> Texts:
    allowed, parts = filterfalse(forbidden.__contains__, filter(None, words)), [Texts.of([])]
    while some := dict.fromkeys(islice(allowed, _AT_ONCE)):
        parts.append(Texts.of(affixes.as_written("\n".join(some)).split("\n")))
    return distinct_texts(Texts.join(parts))[0]


def _encoding(rules: bytes) -> str | None:
    names = settings("SET", rules.decode("latin-1").removeprefix("\xef\xbb\xbf"))
    if not names:
        return None
    name = names[0].lower().removeprefix("microsoft-").removesuffix("-2533")
    try:
        return ReadOptions.of(encoding=name).encoding
    except InputError:
        raise InputError(f"SET names the unknown encoding {names[0]}; give --encoding") from None
