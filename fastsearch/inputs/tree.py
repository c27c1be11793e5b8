"""Lists the files below a folder."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..model.errors import InputError
from .own import OwnFiles
from .raw import explained

# Also Excel's lock files, which only Windows hides, the mark of a finished folder of parts, and
# what macOS adds to a zip.
_HIDDEN = (".", "~$", "_SUCCESS", "__MACOSX")
_HIDDEN_STARTS = {start[0] for start in _HIDDEN}
_IN_HIDDEN = "|".join(re.escape("/" + start) for start in _HIDDEN)


class Tree(NamedTuple):
    """The files of a folder or an archive, named from its root, with / between their parts."""

    root: str  # with its closing slash
    names: list[str]  # in no order
    unsure: set[str]  # those that may be no regular files, or the run's own
    errors: dict[str, InputError]  # of the folders that cannot be listed
    own: OwnFiles | None = None  # for one on disk

    def inputs(self, names: list[str]) -> list[str]:
        """Less pipes and the run's own files. It raises for one that would be overwritten."""
        return list(filter(self._is_input, names)) if self.unsure else names

    def _is_input(self, name: str) -> bool:
        path = self.root + name
        return name not in self.unsure or (
            is_file(path) and not (self.own and self.own.claims(path))
        )


def is_file(path: str) -> bool:
    """A broken link counts, to be reported. A pipe does not: opening it might never return."""
    return os.path.lexists(path) and (os.path.isfile(path) or not os.path.exists(path))


def archive_tree(path: str, members: Iterable[str]) -> Tree:
    is_hidden = re.compile(_IN_HIDDEN).search
    return Tree(f"{path}/", [name for name in members if not is_hidden("/" + name)], set(), {})


def folder_tree(path: str, own: OwnFiles) -> Tree:
    tree = Tree(os.path.join(path, ""), [], set(), {}, own)
    waiting = [""]  # A stack, as folders may be deeper than recursion.
    while waiting:
        folder = waiting.pop()
        try:
            waiting += _add_files(tree, folder, own)
        except OSError as error:
            tree.errors[folder] = explained(error, (tree.root + folder).rstrip("/") or path)
    return tree


def _add_files(tree: Tree, folder: str, own: OwnFiles) -> list[str]:
    """Those of one folder. Returns the folders within it."""
    folders, add = [], tree.names.append
    own_names, own_inodes = own.names, own.inodes
    with os.scandir(tree.root + folder) as entries:
        for entry in entries:
            name = entry.name
            if name[0] in _HIDDEN_STARTS and name.startswith(_HIDDEN):
                continue
            if (  # This much is known without a system call.
                entry.is_file(follow_symlinks=False)
                and name not in own_names
                and entry.inode() not in own_inodes
            ):
                add(folder + name)
            elif entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}{name}/")
            else:
                add(folder + name)
                tree.unsure.add(folder + name)
    return folders
