"""Files in the structured formats, and a way to read them."""

import io
import json
import tarfile
import zipfile

import numpy as np
import openpyxl

from fastsearch.inputs import OwnFiles, ReadOptions
from fastsearch.model.errors import InputError
from fastsearch.model.log import Log
from fastsearch.read.named import inputs_of, read_input
from support import GRID, WORDS, lines_of

LETTERS = [list(row) for row in GRID]
RECORD = json.dumps({"grid": GRID, "words": WORDS})


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(**sheets):
    return saved(workbook(**sheets))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, packing=""):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=f"w:{packing}") as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def chunks_of(*paths, log=None, **options):
    return inputs_of(paths, ReadOptions.of(**options), OwnFiles(), log or Log())


def runs_of(chunks, log=None, **options):
    for chunk in chunks:
        yield from read_input(chunk, ReadOptions.of(**options), log or Log())


def described(runs):
    """A (name, rows, words, title) for each puzzle, and a (name, message) for each error."""
    found = []
    for run in runs:
        if isinstance(run, InputError):
            found.append((run.puzzle or run.path, str(run)))
        else:
            found += [(each.name, lines_of(each), list(each.words), each.title) for each in run]
    return found


def read(*paths, log=None, **options):
    return described(runs_of(chunks_of(*paths, log=log, **options), log, **options))


def names(found):
    """With a ! before that of an error."""
    return ["!" * (len(each) == 2) + each[0] for each in found]
