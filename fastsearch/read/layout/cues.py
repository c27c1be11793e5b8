"""The kinds of block, and the wording that gives some of them away: labels, footers, flags."""

import re
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    # These are told by their shape.
    ROWS = auto()  # parted letters
    PACKED = auto()  # tokens of one width: a grid, or words that happen to be equally long
    RAGGED = auto()  # tokens mostly of one width: a damaged grid, or words
    WORDS = auto()  # a word or a phrase on each line
    LIST = auto()  # entries with commas, bullets or numbers
    COLUMNS = auto()  # entries parted by tabs or wide gaps
    NUMBERS = auto()  # a size or a count
    # These are told by their wording, and are one line each.
    BANK_LABEL = auto()  # Words:
    GRID_LABEL = auto()  # Grid:
    KEY_LABEL = auto()  # Answer key:
    TITLE_LABEL = auto()  # Title:
    LABEL = auto()  # anything else up to a colon
    HEADING = auto()  # Puzzle 2
    ASIDE = auto()  # a blank to fill in, an instruction, a marker, a footer
    PROSE = auto()
    FLAG = auto()  # WRAP


_BANK = """words wordlist wordbank wordbox vocabulary palabras palavras mots wörter woerter
    suchwörter woorden parole słowa slova szavak sanat kelimeler cuvinte слова
    λέξεις מילים كلمات 単語 词语 단어"""
_GRID = """grid board matrix puzzle letters grille gitter cuadrícula tablero tabuleiro griglia
    сетка"""
_KEY = """answers solution solutions key lösung solución soluzione solução respuestas respostas
    réponses ответы"""
_TITLE = "title theme topic título titre titel tema thème тема"
_FACTS = """name date class teacher score author size rows columns cols width height dimensions
    level difficulty source seed hint note directions instructions http https nombre nome fecha
    nom naam datum"""
_ORDERS = "find circle locate highlight look search encuentra busca trouve trouvez finde trova"
_HEADINGS = "puzzle case test sheet worksheet"
_FOOTERS = """page página seite copyright www created generated made printed rights luck fun job
    done hunting spaß chance suerte com org net"""


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# Each of these is a cue on a line by itself.
LONE_CUES = frozenset(f"{_BANK} {_GRID} {_KEY} wrap end eof".split())
# `_RULES` are tried only on a line that has one of these words or signs, or no word of three
# letters. That lets the compiled reader pass over most titles, so a new rule needs a word here.
CUE_WORDS = LONE_CUES | {*f"{_HEADINGS} {_FOOTERS} bank list box answer start begin find".split()}
CUE_SIGNS = "_#©="

_NAMES_BANK = rf"\b(?:{_any_of(_BANK)}|word (?:list|bank|box))\b"
_BARE_BANK = (
    r"(?:(?:the|hidden|search|your|key|spelling|list of|lista de|liste des?|banco de|\d+) )?"
    rf"{_NAMES_BANK}"
    r"(?: (?:list|chave|clave|to (?:find|search|look)(?: for)?|(?:[aà]|da|para) \w+))?"
    r"(?:\W*\d+(?: words)?)?"
)
# The first that matches the whole line decides. Case is ignored.
_RULES = {
    Kind.FLAG: r"(?:no[_ -]?)?wrap",
    Kind.ASIDE: rf"""(?x) [^:]*:.*___.* | \W*{_any_of(_FACTS)}\ *(?:___|=).* | .*©.*
        | <all\ secret\ words> | \W*(?:the\ )?words\ (?:can|may|are|go|run|read|appear)\b.*
        | [#\[<=*/-]+\ *(?:start|begin|end)\b.* | end | eof
        | (?:.*\W)?(?:page|página|seite)\s*\d+(?:\ ?(?:of|/)\ ?\d+)?\W* | -\ \d+\ -
        | \W*copyright\W+(?:\d|c\)).* | .*\ rights\ reserved\b.* | (?:.*\W)?www\.\S.*
        | [\w-]+\.(?:com|org|net)(?:/\S*)? | \d\d?/\d\d?/\d{{2,4}}
        | \W*(?:created|generated|made|printed)\ (?:by|with|using|at|on)\ .*
        | (?:good\ luck|have\ fun)\b.*[.!]
        | \w+\ (?:job|done|hunting|spaß|chance|suerte)\ ?!""",
    Kind.KEY_LABEL: rf"\W*(?:answer key\b.*|(?:puzzle\W*\d+\W*)?{_any_of(_KEY)}(?:\W*\d+)?\W*)",
    Kind.GRID_LABEL: rf"\W*(?:(?:the|puzzle|letter) )?{_any_of(_GRID)}\W*",
    Kind.BANK_LABEL: rf"\W*(?:{_BARE_BANK}|\w+s to find)\W*"
    rf"|\W*(?:(?:can you )?{_any_of(_ORDERS)}|there are \d+)\b.*{_NAMES_BANK}.*",
    Kind.HEADING: rf"#+ .*[^\W_].*|\W*(?:{_any_of(_HEADINGS)}\W*(?:no\W*)?|no\W*|#)\d+(?:\W.*)?",
}
# The same, for what stands before a colon.
_LABEL_RULES = {
    Kind.KEY_LABEL: _RULES[Kind.KEY_LABEL],
    Kind.BANK_LABEL: rf".*{_NAMES_BANK}.*|\W*find\b.*",
    Kind.GRID_LABEL: _RULES[Kind.GRID_LABEL],
    Kind.TITLE_LABEL: rf"\W*{_any_of(_TITLE)}\W*",
    Kind.ASIDE: rf"\W*{_any_of(_FACTS)}\W*|.*(?:©|\bhttps?$).*",
    Kind.HEADING: _RULES[Kind.HEADING],
    Kind.LABEL: r"[^,]*[^\W\d_][^,]*",
}
# Its commas would make this look like a list: Look up, down, across, and diagonally.
_DIRECTIONS = rf"{_any_of(_ORDERS)} .*\b(?:diagonal|backward|vertical)"
_LONGEST = 200  # A longer line is a list or a row, and not worth matching.


def cue_of(text: str) -> tuple[Kind, str] | None:
    """(kind, the text after its label), if a line's wording shows what it is."""
    if text.isalpha() and text.lower() not in LONE_CUES:
        return None
    if text[1:2] == " " and text[2:].isalpha() and text[0] not in "#0123456789":  # - words
        return None
    label, colon, rest = text.partition(":")
    if colon and "___" not in text and len(label) < _LONGEST:
        kind = _first_match(label.strip(' "'), labelled=True)
        kind = kind or (Kind.LABEL if "," in label and not rest else None)
        if kind and (kind is not Kind.LABEL or not rest[:1].isalnum() or "," in rest):
            rest = rest.strip(" *\t,;|")
            return kind, "" if len(rest) < 3 and rest.isdecimal() else rest  # Words: 12
    if _may_be_cue(text[:_LONGEST]):
        if (kind := _first_match(text[:_LONGEST], labelled=False)) and len(text) < _LONGEST:
            return kind, ""
        if label := _undotted_label(text):
            return Kind.BANK_LABEL, text[len(label) :].strip()
    if text[-1] == "." and re.match(_DIRECTIONS, text[:_LONGEST], re.IGNORECASE):
        return Kind.PROSE, ""
    words = text.count(" ") + 1
    if text[-1] in ".!?" and words > 2 * (text.count(",") + 1) and "  " not in text:
        return (Kind.PROSE, "") if text[0].isalpha() else None
    return None


def is_aside(text: str) -> bool:
    return text[-1] != ":" and (cue_of(text) or [None])[0] is Kind.ASIDE


def _may_be_cue(text: str) -> bool:
    words = "".join(letter if letter.isalpha() else " " for letter in text.lower()).split()
    has_cue = not CUE_WORDS.isdisjoint(words) or any(sign in text for sign in CUE_SIGNS)
    return has_cue or max(map(len, words), default=0) < 3


@lru_cache(1024)
def _first_match(text: str, labelled: bool) -> Kind | None:
    rules = (_LABEL_RULES if labelled else _RULES).items()
    return next((kind for kind, rule in rules if re.fullmatch(rule, text, re.IGNORECASE)), None)


def _undotted_label(text: str) -> str:
    """The start of `Words - CAT, DOG`, or a label in the first cell of a row of words."""
    label = re.match(r"(?i)(?:words|word ?(?:list|bank))(?: [-–—] | ?=|\t)", text)
    return label[0] if label else ""
