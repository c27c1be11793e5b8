"""A known case that takes every kernel, which new machine code must answer before it is kept."""

import os
import tempfile
from contextlib import chdir
from dataclasses import astuple
from pathlib import Path

import numpy as np

from ..model.rules import Rules
from ..model.texts import Texts
from ..read.layout.rules.evidence import EarlierGrids, words_in_grid
from ..read.layout.rules.labels import count_up
from ..search.solver import Solver
from ..tasks.generate import new_composer
from . import main

_FILES = {
    "in/a.txt": "Pets; farm\n\nC A T\nX O X\nD O G\n\ncat\ndog\ncow\n",
    "in/b.jsonl": '{"grid": ["GOD"], "words": ["dog"]}\n{"grid": ["OX"], "words": ["ox"]}\n',
    "in/c.csv": 'id,grid,words\nc,"OX/QQ","[""ox""]"\n',
    "marks": "कि क ख\nख ख ख\nख ख ख\n\nकिक\n",
    "list": "1. cog\n2. dog\n",
}
# The rows of each command, below their header.
_ANSWERS = {
    "solve in": [
        "in/a.txt,cat,0,0,E,0,2",
        "in/a.txt,dog,2,0,E,2,2",
        "in/b.jsonl:1,dog,0,2,W,0,0",
        "in/b.jsonl:2,ox,0,0,E,0,1",
        "in/c.csv,ox,0,0,E,0,1",
    ],
    "solve in/a.txt --by puzzle": ["in/a.txt,Pets; farm,3,3,3,2,2,cow,XOX,"],
    "sweep in -w list --by dictionary": ["list,2,2,3,2"],
    "solve in/a.txt --bend --word coat": ["in/a.txt,coat,0,0,SE,0,2,SE N E"],
    "sweep in -w list --bend --by dictionary --score letters": ["list,2,2,3,2,9"],
    "solve in/a.txt --word cat --word at --wrap --longest": ["in/a.txt,cat,0,0,E,0,2"],
    "solve marks --encoding utf-8": ["marks,किक,0,0,E,0,1"],
    "sweep in/a.txt -w list --by puzzle": ["list,in/a.txt,2,2,cog"],
    "check in/a.txt": ["in/a.txt,missing,cow,0,0,SE,"],  # The wording of a detail may change.
}


def prove() -> None:
    _prove_commands()
    grid, earlier = np.array([list("ABCD"), list("EFGH")]), EarlierGrids()
    earlier.add(grid)
    answers = (
        list(map(astuple, Solver(["ab"], engine="numba").solve(["ba"]))),
        Solver(["ab", "abcdefghi", "jklmnopqr"]).count([["abcdefghi"]]).tolist(),
        Solver(["कि"], engine="numba").solve(["किक"]).found,
        Solver(["quit"], qu=True).solve(["qit"]).found,
        len(next(new_composer(4, Texts.of(["abcd"]), None, Rules(), 1).groups(1, 0)).banks.words),
        words_in_grid(["cb", "ac"], grid),
        (count_up(["1", "2"]), count_up(["1", "3"])),
        (earlier.original_of(grid), earlier.original_of(grid[::-1])),
    )
    if answers != (
        [("ab", 0, 1, "W", 0, 0)],
        [1, 1, 0],
        ["कि"],
        ["quit"],
        1,
        ["cb"],
        (True, False),
        (0, None),
    ):
        raise RuntimeError(f"the kernels give wrong answers to Python: {answers}")


def _prove_commands() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.mkdir("in")
        for name, text in _FILES.items():
            Path(name).write_text(text, "utf-8")
        for command, expected in _ANSWERS.items():
            main([*command.split(), "-o", "out.csv", "--quiet"])
            rows = Path("out.csv").read_text("utf-8").replace(os.sep, "/").splitlines()[1:]
            if len(rows) != len(expected) or not all(map(str.startswith, rows, expected)):
                raise RuntimeError(f"the kernels give a wrong answer to `{command}`: {rows}")
