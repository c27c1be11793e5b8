"""Finds the word lists of a walk's files, or of files that are named singly, and tells of them."""

import os
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ..model.errors import InputError
from ..model.log import Log
from .options import ReadOptions
from .own import OwnFiles
from .pairs import OWN_ENDING, Pair, as_pair, guessed_lists, has_cue, is_list_name, own_list
from .paths import ARCHIVE_ENDINGS, has_ending, with_ending
from .tree import Tree, is_file


class Pairing(NamedTuple):
    lists: dict[str, str]  # from a grid's file to its list's
    errors: dict[str, InputError]  # of the grids that lack one
    taken: set[str]  # the files that are word lists, with a grid or without


def pair_tree(tree: Tree, grids: list[str], pair: Pair | None, log: Log) -> Pairing:
    """`grids` are those of the files that may be puzzles."""
    root, errors = tree.root, {}
    own = set(tree.inputs([tree.names[n] for n in with_ending(tree.names, (OWN_ENDING,))]))
    if pair:
        lists = pair.lists_of(grids)
        if lacking := set(lists.values()).difference(tree.names):
            bare = (grid for grid, words in lists.items() if words in lacking)
            errors = {grid: _no_list(root + grid, root + lists[grid], pair) for grid in bare}
        tree.inputs(list(lists.values()))
    else:
        lists = guessed_lists(grids, tree.names)
        beside = ((name, own_list(name)) for name in (grids if own else ()) if name not in own)
        lists |= {name: words for name, words in beside if words in own}
        if tree.unsure:
            lists = {grid: words for grid, words in lists.items() if tree.inputs([words])}
        pair = _note_guess(root, lists, log)
    taken = own.union(lists.values())
    if pair and len(taken) + len(lists) - len(errors) != len(tree.names):
        others = (name for name in tree.names if name not in taken and name not in lists)
        if strays := list(filter(pair.is_list, others)):
            more = f", as were {len(strays) - 1:,} more" * (len(strays) > 1)
            text = f"this word list has no grid by {pair}, and was passed over{more}"
            log.note("no grid", text, root + min(strays))
            taken.update(strays)
    return Pairing(lists, errors, taken)


def pair_files(files: list[str], options: ReadOptions, own: OwnFiles, log: Log) -> Pairing:
    """Each gets the list that it would get in a walk."""
    if options.pair:
        return _told(files, options.pair)
    lists = {path: own_list(path) for path in files if not path.endswith(OWN_ENDING)}
    lists = {path: words for path, words in lists.items() if is_file(words)}
    bare = [path for path in files if path not in lists and options.needs_words]
    guessed = {
        grid: words
        for grid, words in guessed_lists(bare, _lists_near(bare)).items()
        if os.path.isfile(words) and not own.has(words)
    }
    _note_guess("", guessed, log)
    return Pairing(lists | guessed, {}, {*lists.values(), *guessed.values()})


def _told(files: list[str], pair: Pair) -> Pairing:
    lists, errors = {}, {}
    for path in files:
        if words := pair.list_of_path(path):
            lists[path] = words
            if not is_file(words):
                errors[path] = _no_list(path, words, pair)
        elif not has_ending(path, ARCHIVE_ENDINGS):
            cause = f"this is no grid by {pair}; correct the patterns, or give its folder"
            errors[path] = InputError(cause, path)
    return Pairing(lists, errors, set(lists.values()))


def _lists_near(files: list[str]) -> list[str]:
    """In their folders, and in a folder of words inside one or in place of one on the way there."""

    @cache
    def names_in(folder: str) -> list[str]:
        with suppress(OSError):
            return [name for name in os.listdir(folder or ".") if not name.startswith(".")]
        return []

    @cache
    def lists_in(folder: str) -> list[str]:
        return list(filter(is_list_name, names_in(folder)))

    found = set()
    for folder in {path[: path.rfind("/") + 1] for path in files}:
        found |= {folder + name for name in lists_in(folder)}
        parts = folder.split("/")
        for depth in (depth for depth, part in enumerate(parts) if not part or has_cue(part)):
            above, below = "/".join([*parts[:depth], ""]), "/".join(parts[depth + 1 :])
            for other in (f"{above}{name}/{below}" for name in lists_in(above)):
                found |= {other + name for name in names_in(other)}
    return list(found)


def _note_guess(root: str, lists: dict[str, str], log: Log) -> Pair | None:
    guessed = (grid for grid, words in lists.items() if not words.endswith(OWN_ENDING))
    if (grid := min(guessed, default=None)) is None:
        return None
    pair = as_pair(grid, lists[grid])
    text = f"paired with {root}{lists[grid]} by its name, as with {pair}; unless you give that, "
    log.note("pair", text + "a puzzle that has words of its own keeps them", root + grid)
    return pair


def _no_list(grid: str, words: str, pair: Pair) -> InputError:
    return InputError(f"its word list {words} is missing; add that, or correct {pair}", grid)
