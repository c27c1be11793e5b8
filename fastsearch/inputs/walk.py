"""Chooses the puzzle files of a folder or an archive, and puts them in natural order."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import chain
from typing import NamedTuple

from ..model.errors import InputError, counted
from ..model.log import Log
from .formats import Formats
from .options import ReadOptions
from .own import OwnFiles, is_result_file
from .pairing import pair_tree
from .paths import natural_order, stem_of, with_ending
from .tree import Tree


class Selection(NamedTuple):
    """Files that are to be read, named from the root of their tree."""

    root: str
    names: list[str]
    lists: dict[str, str]  # from a name to that of the word list that it is paired with
    is_mixed: bool = False  # whether they are of several kinds, such as text and pictures


class Walk:
    """One serves a whole run."""

    def __init__(self, formats: Formats, options: ReadOptions, own: OwnFiles, log: Log) -> None:
        self.formats, self.options, self.own, self.log = formats, options, own, log

    def select(self, tree: Tree) -> Iterator[Selection | InputError]:
        """In order, with each error in its place."""
        pair, glob = self.options.pair, self.options.glob
        if glob is not None:
            ranks = [[name for name in tree.names if _is_named(name, glob)]]
        else:
            ranks = [tree.names] if pair else self._ranks(tree.names)
        lists, errors, taken = pair_tree(tree, list(chain(*ranks)), pair, self.log)
        errors |= tree.errors
        for rank in ranks:
            names = list(lists) if pair else rank
            names = tree.inputs([name for name in names if name not in taken] if taken else names)
            if not all(tree.own and is_result_file(tree.root + name) for name in names):
                break
        else:
            yield from [errors[name] for name in natural_order(list(errors))] or [
                self._nothing_in(tree)
            ]
            return
        if errors or len(names) + len(taken) < len(tree.names):
            self._pass_over(tree.root, set(tree.names).difference(names, taken, errors))
        is_mixed = glob is None and not pair and self._is_mixed(names)
        names, first = natural_order([*{*names, *errors}] if errors else names), 0
        for stop in (n for n, name in enumerate(names if errors else ()) if name in errors):
            yield from (
                Selection(tree.root, names[first:stop], lists, is_mixed),
                errors[names[stop]],
            )
            first = stop + 1
        yield Selection(tree.root, names[first:], lists, is_mixed)

    def _ranks(self, names: list[str]) -> list[list[str]]:
        """The files to take, and those to take if there are none: zips and those with no ending."""
        known = [names[n] for n in with_ending(names, self.formats.endings())]
        if prints := with_ending(known, self.formats.endings(lambda each: each.is_print)):
            stems = set(map(stem_of, set(known).difference(known[n] for n in prints)))
            twins = {known[n] for n in prints if stem_of(known[n]) in stems}
            known = [name for name in known if name not in twins]
        if len(known) == len(names):
            return [known]
        bare = (name for name in names if stem_of(name) == name.removesuffix(".gz"))
        return [known, [*bare, *(names[n] for n in with_ending(names, (".zip",)))]]

    def _is_mixed(self, names: list[str]) -> bool:
        counts = (len(with_ending(names, each.endings)) for each in self.formats if each.is_print)
        return any(0 < count < len(names) for count in counts)

    def _pass_over(self, root: str, names: set[str]) -> None:
        if others := [name for name in names if os.path.basename(name) not in self.own.names]:
            self.log.pass_over(root + min(others), len(others))

    def _nothing_in(self, tree: Tree) -> InputError:
        glob, pair = self.options.glob, self.options.pair
        if pair:
            cause = f"{pair} names no grid; a pattern with a slash starts at this path"
        elif glob:
            cause = f"--glob {glob} names none; choose other files with it"
        else:
            cause = (
                "apart from hidden files, word lists and results, no file ends in "
                f"{' '.join(self.formats.endings())}; choose files with --glob"
            )
        kind = "folder" if tree.own else "archive"
        return InputError(f"no puzzles in this {kind}: {cause}", tree.root.rstrip("/") or "/")


def _is_named(name: str, glob: str) -> bool:
    pattern = glob.removeprefix("./") if "/" in glob else "**/" + glob
    return _matches(name.split("/"), pattern.split("/"))


def _matches(path: list[str], pattern: list[str]) -> bool:
    """As a shell's glob, in which `**` is any number of folders."""
    if pattern[:1] == ["**"]:
        skips = range(len(path) + 1)
        return any(_matches(path[skip:], pattern[1:]) for skip in skips)
    if not path or not pattern:
        return not path and not pattern
    return fnmatch(path[0], pattern[0]) and _matches(path[1:], pattern[1:])


def others_note(log: Log, options: ReadOptions) -> Log:
    """A log with the one note for all the files that a run has passed over, if there are any."""
    option, note = "--pair" if options.pair else "--glob", Log()
    reason = f"not named by {option}" if options.pair or options.glob else "not taken for puzzles"
    if log.others:
        text = f"passed over {counted(log.others, 'file')} {reason}, such as {log.first_other}"
        note.note("others", f"{text}; {option} chooses the files")
    return note
