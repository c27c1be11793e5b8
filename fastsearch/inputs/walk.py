"""Chooses the puzzle files of a folder or an archive, and puts them in natural order."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import chain
from typing import NamedTuple

from ..model.errors import InputError, counted
from ..model.log import Log
from .formats import RANKS, SPARE, Formats
from .options import ReadOptions
from .own import OwnFiles, is_result_file
from .pairing import pair_tree
from .paths import has_ending, natural_order, stem_of
from .tree import Tree


class Selection(NamedTuple):
    """Files that are to be read, named from the root of their tree."""

    root: str
    names: list[str]
    lists: dict[str, str]  # from a name to that of the word list that it is paired with


class Walk:
    """One serves a whole run, and counts the files that it passes over."""

    def __init__(self, formats: Formats, options: ReadOptions, own: OwnFiles, log: Log) -> None:
        self.formats, self.options, self.own, self.log = formats, options, own, log
        self._others, self._first_other = 0, ""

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
        names, first = natural_order([*{*names, *errors}] if errors else names), 0
        for stop in (n for n, name in enumerate(names if errors else ()) if name in errors):
            yield from (Selection(tree.root, names[first:stop], lists), errors[names[stop]])
            first = stop + 1
        yield Selection(tree.root, names[first:], lists)

    def note_others(self) -> None:
        if self._others:
            option = "--pair" if self.options.pair else "--glob"
            is_told = self.options.pair or self.options.glob
            reason = f"not named by {option}" if is_told else "with other endings"
            self.log.note(
                "others",
                f"passed over {counted(self._others, 'file')} {reason}, such as "
                f"{self._first_other}; {option} chooses the files",
            )

    def _ranks(self, names: list[str]) -> list[list[str]]:
        """The files of each rank. Zip files and those with no ending are SPARE."""
        ranks = []
        for rank in RANKS:
            endings = tuple(e for each in self.formats if each.rank == rank for e in each.endings)
            endings += (".zip",) * (rank == SPARE)
            ranks.append(
                [
                    name
                    for name in names
                    if name.endswith(endings)
                    or has_ending(name, endings)
                    or (rank == SPARE and stem_of(name) == name.removesuffix(".gz"))
                ]
            )
            if len(ranks[-1]) == len(names):
                break
        return ranks

    def _pass_over(self, root: str, names: set[str]) -> None:
        if others := [name for name in names if os.path.basename(name) not in self.own.names]:
            self._others += len(others)
            self._first_other = self._first_other or root + min(others)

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
