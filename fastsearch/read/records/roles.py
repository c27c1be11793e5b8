"""Which field of a record is its grid, its words, its answer key, its id and its title."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...inputs import ReadOptions
from ..formats import GRID_NAMES

# A record, with its names in small letters.
Record = Mapping[str, Any]
# Text of one line under one of these names is as likely a title as a packed grid.
VAGUE_NAMES = ("puzzle", "data")
# The fields by which a record asks for rules of its own.
RULE_NAMES = ("kind", "zigzag", "wrap")


class Roles(NamedTuple):
    """The names that each field may have, the likeliest first."""

    grid: tuple[str, ...] = GRID_NAMES
    words: tuple[str, ...] = (
        "words", "wordstosearchfor", "solution", "wordlist", "word_list", "wordbank", "word_bank",
    )  # fmt: skip
    key: tuple[str, ...] = ("key", "answers", "answer_key", "answerkey")
    id: tuple[str, ...] = ("id",)
    title: tuple[str, ...] = ("title",)

    @classmethod
    def of(cls, options: ReadOptions) -> "Roles":
        """A field that --field names has no other role."""
        told = {name for _, name in options.fields}
        usual = cls(*(tuple(name for name in names if name not in told) for names in cls()))
        return usual._replace(**{role: (name,) for role, name in options.fields})

    def wanted(self, options: ReadOptions) -> list[str]:
        """The names of all the fields that may be asked for."""
        kept = (name.lower() for name in options.keep)
        return list(dict.fromkeys([*(name for names in self for name in names), *kept]))


def lowered(record: Any) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        return {}
    return {str(name).strip().lower(): value for name, value in record.items()}


def first_of(record: Record, names: tuple[str, ...]) -> Any:
    for name in names:
        if (value := record.get(name)) is not None:
            return value
    return None
