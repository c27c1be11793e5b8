"""The forms that the .aff file of a Hunspell dictionary makes of a stem."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

Flags = frozenset[str]
_NO_FLAGS: Flags = frozenset()
_RULE = r"(?m)^[ \t]*([PS]FX)[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)[ \t]*(\S*)"
_CONDITION = r"\[[^\]]+\]|."  # one letter's
_JOINING = "['’-]"  # An affix with one of these joins two words.
_KEPT = 1 << 16  # answers to which affixes fit a word


class Affix(NamedTuple):
    """What is common to some rules."""

    cut: int  # letters, from the word
    flags: Flags  # that it gives the form
    crosses: bool  # whether it may stand with an affix at the other end


class Forms(NamedTuple):
    """Of one stem, with the same suffix rules."""

    words: list[str]
    flags: Flags
    crosses: bool
    is_whole: bool  # or else they need a prefix


class _Side:
    """The prefixes, which are kept backwards, or the suffixes."""

    def __init__(self) -> None:
        self.crosses: dict[str, bool] = {}
        self.rules: dict[str, dict[str, list[tuple[Affix, str]]]] = defaultdict(dict)
        self.reach: dict[str, int] = defaultdict(int)  # letters that a flag's rules look at
        self._fitting = lru_cache(_KEPT)(self._find)

    def add(self, flag: str, strip: str, condition: list[str], affix: Affix, added: str) -> None:
        signs = (each if each == "." else _letters(each) for each in condition)
        pattern = f"(?<={''.join(signs)})(?<={re.escape(strip)})"
        self.rules[flag].setdefault(pattern, []).append((affix, added))
        self.reach[flag] = max(self.reach[flag], len(condition), len(strip), 1)

    def fitting(self, flags: Flags, word: str) -> Iterator[tuple[Affix, list[str]]]:
        for flag in sorted(flags & self.rules.keys()):
            yield from self._fitting(flag, word[-self.reach[flag] :])

    def _find(self, flag: str, end: str) -> list[tuple[Affix, list[str]]]:
        found = defaultdict(list)
        for pattern, rules in self.rules[flag].items():
            for affix, added in rules if _compiled(pattern).match(end, len(end)) else ():
                found[affix].append(added)
        return list(found.items())


class Affixes:
    def __init__(self, text: str) -> None:
        kinds = settings("FLAG", text)
        self._flag = re.compile(".." if "long" in kinds else r"\d+" if "num" in kinds else ".")
        # With AF, a number stands for a set of flags. The first AF line is their count.
        self._aliases = {str(number): flags for number, flags in enumerate(settings("AF", text))}
        self.flags_of = lru_cache(_KEPT)(self._flags_of)
        self.forbidden = frozenset(settings("FORBIDDENWORD", text))
        self._barred = self.forbidden.union(settings("ONLYINCOMPOUND", text))
        self._needy = frozenset(settings("(?:NEEDAFFIX|PSEUDOROOT)", text))
        self._circumfix = frozenset(settings("CIRCUMFIX", text))
        self._spare = not re.search(r"(?m)^[ \t]*FULLSTRIP", text)  # letters that a stem must keep
        self._conversions = dict(re.findall(r"(?m)^[ \t]*OCONV[ \t]+(\S+)[ \t]+([^\s#]+)", text))
        self._conversions |= dict.fromkeys("".join(settings("IGNORE", text)), "")
        self._prefixes, self._suffixes = _Side(), _Side()
        for rule in re.findall(_RULE, text):
            self._add(*rule)

    def forms(self, stem: str, flags: Flags) -> Iterator[list[str]]:
        """All but compounds, some at a time."""
        if flags & self._barred:
            return
        bare = Forms([stem], _NO_FLAGS, True, not flags & self._needy)
        for forms in chain([bare], self._suffixed(stem, flags)):
            if forms.is_whole and not forms.flags & self._circumfix:
                yield forms.words
            if self._prefixes.rules:
                yield from self._prefixed(forms, flags | forms.flags, forms is bare)

    def is_word(self, stem: str, flags: Flags) -> bool:
        """By itself, if only with an empty affix."""
        if not flags & self._needy:
            return not flags & self._barred
        once = self._suffixed(stem, flags, twice=False)
        return any(forms.is_whole and stem in forms.words for forms in once)

    def as_written(self, text: str) -> str:
        for inner, written in self._conversions.items():
            text = text.replace(inner, written)
        return text

    def _flags_of(self, text: str) -> Flags:
        return frozenset(self._flag.findall(self._aliases.get(text, text)))

    def _add(self, kind: str, flag: str, strip: str, added: str, condition: str) -> None:
        side, step = (self._prefixes, -1) if kind == "PFX" else (self._suffixes, 1)
        if flag not in side.crosses or (strip in "YN" and added.isdecimal() and added != "0"):
            side.crosses[flag] = strip == "Y"
            return
        added, _, given = added.partition("/")
        strip, added, flags = strip * (strip != "0"), added * (added != "0"), self.flags_of(given)
        if not flags & self._barred and not re.search(_JOINING, added):
            affix = Affix(len(strip), flags, side.crosses[flag])
            side.add(flag, strip[::step], re.findall(_CONDITION, condition)[::step], affix, added)

    def _suffixed(self, word: str, flags: Flags, twice: bool = True) -> Iterator[Forms]:
        for (cut, given, crosses), endings in self._suffixes.fitting(flags, word):
            if len(word) - cut < self._spare:
                continue
            base = word[: len(word) - cut]
            words, is_whole = [base + ending for ending in endings], not given & self._needy
            yield Forms(words, given, crosses, is_whole)
            for each in words if twice and given & self._suffixes.rules.keys() else ():
                for more in self._suffixed(each, given, twice=False):
                    yield Forms(
                        more.words, given | more.flags, crosses and more.crosses, more.is_whole
                    )

    def _prefixed(self, forms: Forms, flags: Flags, is_bare: bool) -> Iterator[list[str]]:
        word = forms.words[0]
        for (cut, given, crosses), starts in self._prefixes.fitting(flags, word[::-1]):
            if len(word) - cut < self._spare or not (is_bare or (crosses and forms.crosses)):
                continue
            # A prefix may bring suffixes of its own.
            brought = self._suffixed(word, given - flags) if is_bare and crosses else iter(())
            for each in chain([forms], (more for more in brought if more.crosses)):
                is_whole = not given & self._needy or (
                    each.is_whole and not (is_bare and each is forms)
                )
                if is_whole and given & self._circumfix == each.flags & self._circumfix:
                    yield [start + rest[cut:] for start in starts for rest in each.words]


def settings(name: str, text: str) -> list[str]:
    return re.findall(rf"(?m)^[ \t]*{name}[ \t]+(\S+)", text)


def _letters(condition: str) -> str:
    """Hunspell's brackets have no ranges and no escapes."""
    if len(condition) == 1:
        return re.escape(condition)
    is_negated = condition[1] == "^" and len(condition) > 3
    return f"[{'^' * is_negated}{re.escape(condition[1 + is_negated : -1])}]"


_compiled = lru_cache(_KEPT)(re.compile)
