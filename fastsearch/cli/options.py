"""The options that commands share, and what they come to."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Any

from ..inputs import LAYOUTS, READ_OPTIONS, ROLES, ReadOptions
from ..model.errors import InputError
from ..model.lists import word_list
from ..model.log import Log
from ..model.rules import PALINDROMES, Rules
from ..model.texts import Texts
from ..read.lists import read_words
from ..search.engines import ENGINES
from ..system.threads import Threads, thread_count
from ..words.builtin import english
from ..words.folding import without_punctuation


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(
                f"must be a whole number of {least} or more, not {text!r}"
            )
        return int(text)

    return number


class _WordSource(argparse.Action):
    """Keeps -w, --word and --english in the one order in which they were given."""

    def __call__(
        self, parser: ArgumentParser, options: Namespace, value: object, flag: str | None = None
    ) -> None:
        options.sources = [*(options.sources or ()), (self.const, value)]


class _Field(argparse.Action):
    def __call__(
        self, parser: ArgumentParser, options: Namespace, value: object, flag: str | None = None
    ) -> None:
        role, _, name = str(value).partition("=")
        options.fields = {**(options.fields or {}), role.strip().lower(): name}


def add_paths(parser: ArgumentParser, count: str = "+") -> None:
    parser.add_argument(
        "paths",
        nargs=count,
        metavar="PATH",
        help="a file, a folder, a zip or tar archive, a puzzle's name, or - for standard input",
    )


def add_words(parser: ArgumentParser, description: str) -> None:
    group = parser.add_argument_group("words", description)
    shared: dict[str, Any] = {"action": _WordSource, "dest": "sources"}
    group.add_argument(
        "-w",
        "--words",
        const="file",
        metavar="FILE",
        help="seek the words of this file; you can give several",
        **shared,
    )
    group.add_argument(
        "--word",
        const="word",
        metavar="WORD",
        help="seek this word; you can give several",
        **shared,
    )
    group.add_argument(
        "--english",
        const="english",
        nargs=0,
        help="seek the words of the built-in English list",
        **shared,
    )
    group.add_argument(
        "--column",
        metavar="NAME",
        help="take the words of a table from the column of this name, or this number from 1",
    )
    group.add_argument(
        "--whole-lines",
        action="store_true",
        help="take each line of a word list as one entry, just as it stands",
    )
    add_decoding(group)


def add_decoding(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--split-words", action="store_true", help="read a line such as 'ice cream' as two words"
    )
    group.add_argument(
        "--encoding",
        metavar="NAME",
        help="read all text in this encoding, such as cp1251 (default: UTF-8, else Windows-1252)",
    )


def add_block(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--block",
        action="append",
        default=[],
        metavar="FILE",
        help="a list of words that must not occur by accident; you can give several",
    )


def add_matching(parser: ArgumentParser, longest: bool) -> None:
    group = parser.add_argument_group("matching")
    group.add_argument(
        "--directions",
        default="all",
        metavar="LIST",
        help="the ways that words may run, such as E,S,SE; or one of all (the default), forward, "
        "horizontal, vertical and diagonal",
    )
    group.add_argument(
        "--min-length",
        type=at_least(0),
        metavar="N",
        help="skip shorter words (default: 3 for the built-in list, else 1)",
    )
    group.add_argument("--max-length", type=at_least(1), metavar="N", help="skip longer words")
    group.add_argument(
        "--palindromes",
        choices=PALINDROMES,
        default="once",
        help="how often a word that reads both ways is reported (default: once)",
    )
    group.add_argument(
        "--exact", action="store_true", help="do not ignore case, spaces and punctuation"
    )
    group.add_argument("--ignore-accents", action="store_true", help="let É match E")
    group.add_argument(
        "--wrap", action="store_true", help="let words go on at the opposite edge of the grid"
    )
    group.add_argument(
        "--bend", action="store_true", help="let words turn at each letter, as in Boggle"
    )
    group.add_argument("--qu", action="store_true", help="read every cell Q as QU")
    if longest:
        group.add_argument(
            "--longest",
            action="store_true",
            help="leave out a match that lies inside a longer one, such as CAT in CATS",
        )


def add_reading(parser: ArgumentParser) -> "argparse._ActionsContainer":
    group = parser.add_argument_group("reading puzzles")
    group.add_argument(
        "--glob", metavar="PATTERN", help="take only these files from folders, such as '*.pdf'"
    )
    group.add_argument(
        "--layout",
        choices=LAYOUTS,
        default="auto",
        help="read every line that is not blank as a row (grid), or as a whole puzzle (lines); "
        "the default is to work out the layout",
    )
    group.add_argument(
        "--pair",
        nargs=2,
        metavar=("GRIDS", "LISTS"),
        help="give each grid file the word list that goes with it, as in 'P*.txt' 'W*.txt'",
    )
    group.add_argument(
        "--field",
        action=_Field,
        dest="fields",
        metavar="ROLE=NAME",
        help=f"the column or key that holds a record's {', '.join(ROLES[:-1])} or {ROLES[-1]}, "
        "as in grid=state; you can give several",
    )
    group.add_argument(
        "--shape",
        metavar="RxC",
        help="the rows and columns of a grid that is written on one line, such as 10x20",
    )
    return group


def add_run(
    parser: ArgumentParser, formats: Sequence[str], about_words: str, longest: bool
) -> None:
    """All that solve, sweep and check have in common."""
    add_paths(parser)
    add_words(parser, about_words)
    add_matching(parser, longest)
    add_reading(parser)
    group = parser.add_argument_group("output")
    group.add_argument(
        "-f",
        "--format",
        choices=formats,
        help="the format to write (default: the ending of -o, or else text)",
    )
    group.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write to this file, or to numbered part files in FOLDER/",
    )
    group.add_argument(
        "--origin",
        type=int,
        choices=(0, 1),
        default=0,
        help="number rows and columns from 0 (the default) or from 1",
    )
    group.add_argument(
        "--timings", metavar="FILE", help="write the run's timings and errors to this file, as JSON"
    )
    add_keep(group)
    add_quiet(group)
    group = parser.add_argument_group("speed")
    group.add_argument(
        "--threads",
        type=at_least(1),
        metavar="N",
        help="use this many threads (default: one for each core)",
    )
    group.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help="how to search; all give the same answers (default: auto, which is numba)",
    )
    group.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="run on the Dask cluster at this address, or give local to start one here",
    )


def add_keep(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "--keep",
        action="extend",
        type=lambda names: names.split(","),
        metavar="NAMES",
        help="add these fields of each record, such as split,level, as the last columns",
    )


def add_quiet(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "-q",
        "--quiet",
        action="store_true",
        help="show only errors and notes, and no progress or timings",
    )


def rules_of(options: Namespace) -> Rules:
    names = Rules.of.__kwdefaults__ or ()
    return Rules.of(**{name: getattr(options, name) for name in names if name in options})


def read_options_of(options: Namespace) -> ReadOptions:
    return ReadOptions.of(
        **{name: getattr(options, name) for name in READ_OPTIONS if name in options}
    )


def list_files(options: Namespace) -> list[str]:
    """The paths of the word lists and answers that are read."""
    files = [value for kind, value in options.sources or () if kind == "file"]
    answers = getattr(options, "answers", None)
    return files + getattr(options, "block", []) + ([answers] if answers else [])


def named_lists(options: Namespace, log: Log) -> list[tuple[str, Texts]]:
    """Each source of words, in order, with its name."""
    if [*list_files(options), *getattr(options, "paths", ())].count("-") > 1:
        raise InputError(
            "standard input can be read only once; put the puzzles or the words in a file"
        )

    def listed(kind: str, value: str) -> Iterator[tuple[str, Texts, Log]]:
        """A stream of one result, which is what a thread works on."""
        own = Log()
        if kind == "file":
            yield value, read_words(value, read_options_of(options), own), own
        elif kind == "word":
            if "?" in value or "*" in value:
                text = f"there are no wildcards, so '{value}' is sought as one word"
                own.note("wildcard", text + "; give each spelling with a --word of its own")
            yield "--word", Texts.of(word_list([value])), own
        else:
            yield "english", english(options.min_length), own

    sources = dict.fromkeys((kind, value or "") for kind, value in options.sources or ())
    count = min(thread_count(getattr(options, "threads", None)), len(list_files(options)))
    with Threads(max(count, 1)) as threads:
        lists = list(threads.chain(starmap(listed, sources)))
    for *_, own in lists:
        log.add(own)
    return [(name, words) for name, words, _ in lists]


def words_of(options: Namespace, log: Log) -> Texts | None:
    """All the words that were given, as one list."""
    words = _joined([words for _, words in named_lists(options, log)])
    if (
        words
        and len(words) < 100
        and not options.exact
        and not without_punctuation(words.lines()).strip()
    ):
        raise InputError("the words hold no letters; to seek punctuation itself, give --exact")
    return words


def block_of(options: Namespace, log: Log) -> Texts | None:
    """The options that choose among the words to seek must not thin a block list out."""
    reading = read_options_of(options)._replace(column=None, whole_lines=False)
    return _joined([read_words(path, reading, log) for path in options.block])


def doubts_phrases(options: Namespace) -> bool:
    """Whether any of the words come from a file, in which a phrase is only a guess."""
    return not options.sources or any(kind == "file" for kind, _ in options.sources)


def _joined(lists: list[Texts]) -> Texts | None:
    return Texts.join(lists) if len(lists) > 1 else next(iter(lists), None)
