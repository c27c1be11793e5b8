"""Chooses the puzzle files of a folder or an archive, and puts them in natural order."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from typing import NamedTuple

from ..model.errors import InputError, counted
from ..model.log import Log
from .own import OwnFiles, is_result_file
from .paths import PICTURE_ENDINGS, SIDECAR, has_ending, natural_order
from .raw import explained

ENDINGS = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ipuz", ".in", ".pzl", ".npy", ".xlsx")
# Taken, with files of no ending, where there is none of the others.
SPARE_ENDINGS = (".pdf", ".docx", ".ods", ".xls", ".zip")
# Also Excel's lock files, which only Windows hides, the mark of a finished folder of parts, and
# what macOS adds to a zip.
_HIDDEN = (".", "~$", "_SUCCESS", "__MACOSX")
_HIDDEN_STARTS = {start[0] for start in _HIDDEN}
_IN_HIDDEN = re.compile("|".join(re.escape("/" + start) for start in _HIDDEN))

# Whether to take a file, given its path below the root of the walk.
Rule = Callable[[str], bool]


class Listing(NamedTuple):
    """Neighbouring files of one folder, or all those of an archive."""

    folder: str  # with its closing slash
    names: list[str]
    sidecars: set[str]  # the names of the `.words` files


class Walk:
    """One serves a whole run, and counts the files that it passes over."""

    def __init__(self, glob: str | None, own: OwnFiles) -> None:
        self._glob, self._own = glob, own
        self._rules: list[Rule] = (
            [_is_usual, _is_spare, _is_picture] if glob is None else [self._is_named]
        )
        self._others, self._first_other = 0, ""

    def folder(self, root: str) -> Iterator[Listing | InputError]:
        before = self._others, self._first_other
        for rule in self._rules:
            self._others, self._first_other = before
            found = False
            for item in self._descend(os.path.join(root, ""), rule):
                found = found or isinstance(item, InputError) or not _only_results(item)
                if found:
                    yield item
            if found:
                return
        yield self._nothing_in(root, "folder")

    def archive(self, root: str, members: Iterable[str]) -> Listing:
        shown = [name for name in members if not _IN_HIDDEN.search("/" + name)]
        sidecars = {name for name in shown if name.endswith(SIDECAR)}
        files = [name for name in shown if name not in sidecars]
        for rule in self._rules:
            if names := list(filter(rule, files)):
                for name in set(files).difference(names):
                    self._pass_over(f"{root}/{name}")
                return Listing(f"{root}/", natural_order(names), sidecars)
        raise self._nothing_in(root, "archive")

    def note_others(self, log: Log) -> None:
        if self._others:
            reason = "not named by --glob" if self._glob else "with other endings"
            log.note(
                "others",
                f"passed over {counted(self._others, 'file')} {reason}, such as "
                f"{self._first_other}; --glob PATTERN chooses the files",
            )

    def _descend(self, top: str, rule: Rule) -> Iterator[Listing | InputError]:
        waiting: list[str | Listing] = [top]  # A stack, as folders may be deeper than recursion.
        while waiting:
            item = waiting.pop()
            if isinstance(item, Listing):
                yield item
                continue
            try:
                waiting += reversed(self._contents(item, item[len(top) :], rule))
            except OSError as error:
                yield explained(error, item.rstrip(os.sep) or item)

    def _contents(self, folder: str, below: str, rule: Rule) -> list[str | Listing]:
        """The runs of files in one folder, and between them the paths of its folders."""
        names: list[str] = []
        folders, sidecars = set(), set()
        usual = ENDINGS if rule is _is_usual else ()
        own_names, own_inodes = self._own.names, self._own.inodes
        with os.scandir(folder) as entries:
            for entry in entries:
                name = entry.name
                if name[0] in _HIDDEN_STARTS and name.startswith(_HIDDEN):
                    continue
                plain = (  # This much is known without a system call.
                    entry.is_file(follow_symlinks=False)
                    and name not in own_names
                    and entry.inode() not in own_inodes
                )
                if plain and name.endswith(usual):
                    names.append(name)
                elif entry.is_dir(follow_symlinks=False):
                    folders.add(name)
                    names.append(name)
                elif name.endswith(SIDECAR) and (plain or is_file(entry.path)):
                    if not plain:
                        self._own.protect(entry.path)
                    sidecars.add(name)
                elif rule(below + name) and (plain or is_file(entry.path)):
                    if plain or not self._own.claims(entry.path):
                        names.append(name)
                elif name not in own_names:
                    self._pass_over(entry.path)
        names = natural_order(names)
        if not folders:
            return [Listing(folder, names, sidecars)] if names else []
        contents: list[str | Listing] = []
        for name in names:
            if name in folders:
                contents.append(os.path.join(folder, name, ""))
            elif contents and isinstance(contents[-1], Listing):
                contents[-1].names.append(name)
            else:
                contents.append(Listing(folder, [name], sidecars))
        return contents

    def _is_named(self, path: str) -> bool:
        glob = self._glob or ""
        pattern = glob.removeprefix("./") if "/" in glob else "**/" + glob
        return _matches(path.replace(os.sep, "/").split("/"), pattern.split("/"))

    def _pass_over(self, path: str) -> None:
        self._others += 1
        self._first_other = min(self._first_other or path, path)

    def _nothing_in(self, root: str, kind: str) -> InputError:
        reason = (
            f"--glob {self._glob} names none"
            if self._glob
            else "apart from hidden files, word lists and results, no file ends in "
            + " ".join(ENDINGS + SPARE_ENDINGS + PICTURE_ENDINGS)
        )
        return InputError(f"no puzzles in this {kind}: {reason}; choose files with --glob", root)


def is_file(path: str) -> bool:
    """A broken link counts, to be reported. A pipe does not: opening it might never return."""
    return os.path.lexists(path) and (os.path.isfile(path) or not os.path.exists(path))


def _is_usual(path: str) -> bool:
    return has_ending(path, ENDINGS)


def _is_spare(path: str) -> bool:
    return has_ending(path, SPARE_ENDINGS) or "." not in os.path.basename(path).removesuffix(".gz")


def _is_picture(path: str) -> bool:
    return has_ending(path, PICTURE_ENDINGS)


def _only_results(listing: Listing) -> bool:
    return all(is_result_file(listing.folder + name) for name in listing.names)


def _matches(path: list[str], pattern: list[str]) -> bool:
    """As a shell's glob, in which `**` is any number of folders."""
    if pattern[:1] == ["**"]:
        skips = range(len(path) + 1)
        return any(_matches(path[skip:], pattern[1:]) for skip in skips)
    if not path or not pattern:
        return not path and not pattern
    return fnmatch(path[0], pattern[0]) and _matches(path[1:], pattern[1:])
