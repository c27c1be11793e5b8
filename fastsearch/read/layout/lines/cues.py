"""The wording that gives labels, footers and flags away.

The rules are tried on shapes, in which a number is 9, 99 or 9999, and a word is q, qq or qqqq
unless it stands in one of the rules. So write every word out in full, with no optional letters.
"""

import re
from functools import cache

from .flags import (
    ASIDE,
    BANK_LABEL,
    FOOTER,
    GRID_LABEL,
    HEADING,
    KEY_LABEL,
    MARKER,
    PROSE,
    TITLE_LINE,
    WRAP,
)


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_BANK = _any_of(
    """words wordlist wordbank wordbox vocabulary palabras palavras mots wörter woerter suchwörter
    woorden parole słowa slova szavak sanat kelimeler cuvinte слова λέξεις מילים كلمات
    単語 词语 단어"""
)
_GRID = _any_of(
    "grid board matrix puzzle letters grille gitter cuadrícula tablero tabuleiro griglia сетка"
)
_KEY = _any_of(
    """answers solution solutions key lösung solución soluzione solução respuestas respostas
    réponses ответы"""
)
_TITLE = _any_of("title theme topic título titre titel tema thème тема")
_FACT = _any_of(
    """name date class teacher score author size rows columns cols width height dimensions level
    difficulty source seed hint note directions instructions nombre nome fecha nom naam datum"""
)
_ORDER = _any_of(
    "find circle locate highlight look search encuentra busca trouve trouvez finde trova"
)
_NAMES_BANK = rf"\b(?:{_BANK}|word (?:list|bank|box))\b"
_BARE_BANK = (
    r"(?:(?:the|hidden|search|your|key|spelling|list of|lista de|liste (?:de|des)|banco de|\d+) )?"
    rf"{_NAMES_BANK}"
    r"(?: (?:list|chave|clave|to (?:find|search|look)(?: for)?|(?:\w|da|para) \w+))?"
    r"(?:\W*\d+(?: words)?)?"
)
_KEY_LABEL = rf"\W*(?:answer key\b.*|(?:puzzle\W*\d+\W*)?{_KEY}(?:\W*\d+)?\W*)"
_GRID_LABEL = rf"\W*(?:(?:the|puzzle|letter) )?{_GRID}\W*"
_HEADING = r"\W*(?:(?:puzzle|case|test|sheet|worksheet)\W*(?:no\W*)?)\d+(?:\W.*)?|(?:no\W*|#)\d+\W*"

_PAGE = r"(?:page|página|seite)\s*\d+(?:[ ]?(?:of|/)[ ]?\d+)?\W*"
_ADDRESS = r"(?:www\.|(?:http|https):)\S"

# What is spelled like no entry, wherever it stands.
_ASIDES = rf"""(?x) \W*{_FACT}(?:\ *:\W*___.* | \W*___.*\b{_FACT}\b.*) | \W*©.* | \W*{_PAGE}
    | <all\ secret\ words> | no[_ -]?wrap | nowrap | sep=.? | \W*{_ADDRESS}\S*
    | \W*(?:the\ )?words\ (?:can|may|are|go|run|read|appear)\ \S+\ .*
    | (?![*-]\ \w+$|\*+\w+\*+$)[#\[<=*/-]+\ *(?:start|begin|end)\W* | -\ \d+\ - | \d\d?/\d\d?/\d+
    | \W*copyright\W+(?:\d|\w\)).* | .*\ rights\ reserved\b.*
"""
# (flags, the rule for a whole line). The first that fits decides. Case is ignored.
_LINE_RULES = (
    (WRAP, "wrap"),
    (MARKER, "end|eof"),
    (KEY_LABEL, _KEY_LABEL),
    (GRID_LABEL, _GRID_LABEL),
    (BANK_LABEL | ASIDE, rf"[\[<=-]+ *{_BARE_BANK} *[\]>=-]+"),
    (BANK_LABEL, rf"\W*(?:{_BARE_BANK}|\w+ to find)\W*"),
    (BANK_LABEL, r"word(?:(?: *[,;|\t]|  ) *[^,;|\t]+){1,3}"),  # the head of a table
    (BANK_LABEL, rf"\W*(?:(?:can you )?{_ORDER}|there are \d+) [^,\t]*{_NAMES_BANK}[^,\t]*"),
    (HEADING, _HEADING),
    (FOOTER, rf"\W*{_FACT}\W*(?:___|=).*|.*©.*|.*\W{_PAGE}|.*\W{_ADDRESS}.*"),
    (FOOTER, r"[\w-]+\.(?:com|org|net)(?:/\S*)?"),
    (FOOTER, r"\W*(?:created|generated|made|printed) (?:by|with|using|at|on) [^,\t]*"),
    (FOOTER, r"(?:good luck|have fun)\b[^,\t]*[.!]|\w+ (?:job|done|hunting|spaß|chance|suerte) ?!"),
    (PROSE, rf"{_ORDER} .*\b(?:diagonal|diagonally|backward|backwards|vertical|vertically)\b.*\."),
    (PROSE, rf"{_ORDER}(?: \w+){{3,}}"),
)
# The same, for what stands before a colon.
_LABEL_RULES = (
    (KEY_LABEL, _KEY_LABEL),
    (BANK_LABEL, rf".*{_NAMES_BANK}.*|\W*find\b.*"),
    (GRID_LABEL, _GRID_LABEL),
    (TITLE_LINE, rf"\W*{_TITLE}\W*"),
    (FOOTER, rf"\W*{_FACT}\W*"),
    (HEADING, _HEADING),
)
# A label that is parted from its entries by something other than a colon.
LEADING_LABEL = (
    r"(?i)(?:words|word ?(?:list|bank)|find(?= \w+, .* and ))( [-–—] | ?= ?|\t+|(?<=find) )"
)

_NO_WORDS = dict.fromkeys(map(ord, "QqXx9 ,"))
_SOURCE = " ".join([_ASIDES, *(rule for _, rule in (*_LINE_RULES, *_LABEL_RULES))])
_WORDS = {word for word in re.split(r"\\.|[\W\d_]", _SOURCE) if len(word) > 1}
# The words that shapes show as they are. The last few are for `wording` and `verdicts`.
LEXICON = _WORDS | {"and", "true", "false", "x", ":", "©"}


def is_aside(shape: str) -> bool:
    may_be = _has_known_word(shape) or "9" in shape or "©" in shape
    return may_be and bool(re.fullmatch(_ASIDES, shape, re.IGNORECASE))


def cue_of_line(shape: str) -> int:
    return ASIDE if is_aside(shape) else _first_fit(_LINE_RULES, shape)


def cue_of_label(shape: str) -> int:
    return _first_fit(_LABEL_RULES, shape)


def _first_fit(rules: tuple[tuple[int, str], ...], shape: str) -> int:
    if not _has_known_word(shape) and "#" not in shape and "©" not in shape:
        return 0  # This spares compiling the rules.
    fit = _any_rule(rules).fullmatch(shape)
    return rules[(fit.lastindex or 0) - 1][0] if fit else 0


@cache
def _any_rule(rules: tuple[tuple[int, str], ...]) -> re.Pattern[str]:
    """No rule has a group of its own, so the group that matched tells the rule."""
    return re.compile("|".join(f"({rule})" for _, rule in rules), re.IGNORECASE)


def _has_known_word(shape: str) -> bool:
    return any(map(str.isalpha, shape.translate(_NO_WORDS)))
