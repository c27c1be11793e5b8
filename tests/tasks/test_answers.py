"""The answer keys of records, and the marking of someone's answers."""

import json
import random
from collections import Counter

import pandas as pd
import pytest

import fastsearch
import oracle
from support import GRID, crowded, write

pytestmark = pytest.mark.kernels
PLACES = {  # of PEAR, which is right, and of FIG, which is not
    "compass": lambda r, c, d, *_: {"row": r, "col": c, "direction": d.lower()},
    "words": lambda r, c, d, *_: {"Row": r, "Column": c, "dir": {"SE": "down-right", "N": "Up"}[d]},
    "ends": lambda r, c, _, y, x: {
        "startRow": r + 1,
        "startCol": c + 1,
        "endRow": y + 1,
        "endCol": x + 1,
    },
    "pairs": lambda r, c, _, y, x: {"start": [c, r], "end": [x, y]},
    "objects": lambda r, c, d, y, x: {
        "start": {"x": c, "y": r},
        "end": {"x": x, "y": y},
        "direction": d,
    },
    "steps": lambda r, c, d, *_: {
        "row": r,
        "col": c,
        **dict(zip(("dy", "dx"), oracle.STEPS[d], strict=True)),
    },
}
SHAPES = {
    "key": lambda key: {"words": list(key), "key": key},
    "text": lambda key: {"words": list(key), "key": json.dumps(key)},
    "answers": lambda key: {"words": list(key), "answers": [{"word": w, **key[w]} for w in key]},
    "other": lambda key: {"words": list(key), "placed": [{"word": w, **key[w]} for w in key]},
    "word objects": lambda key: {"words": [{"word": w, **key[w]} for w in key]},
}


def faults(given, **options):
    return [(row.fault, row.word) for row in fastsearch.check(given, on_error="skip", **options)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("place", PLACES)
def test_keys(shape, place, run):
    key = {"PEAR": PLACES[place](0, 0, "SE", 3, 3), "FIG": PLACES[place](3, 3, "N", 1, 3)}
    record = {"grid": GRID, **SHAPES[shape](key)}
    pd.DataFrame([record] * 2).to_parquet("t.parquet")
    pd.DataFrame([record] * 2).to_csv("t.csv")
    run("convert", write("p.json", json.dumps(record)), "-o", "again.jsonl")
    for given in record, "p.json", "again.jsonl", fastsearch.load_puzzle("p.json"):
        assert faults(given) == [("key", "FIG")]
    assert faults("t.parquet") == faults("t.csv") == [("key", "FIG")] * 2


@pytest.mark.filterwarnings("ignore:.*not understood")
@pytest.mark.parametrize(
    "fields",
    [
        {"key": {"FIG": {"somewhere": 7}}},
        {"key": ["FIG"]},
        {"key": "FIG 3 4 E"},
        {"key": '[("FIG", 3, 4, "E")]'},
        {"answers": ["FIG 3 4 E"]},
        {"key": {"FIG": {"cells": [[3, 0], [0, 0], [3, 2]]}}},
        {"solution": [{"word": "FIG", "row": 3}]},
        {"solution": {"FIG": {"row": 3}}},
        {"answer_key": {"FIG": {"row": 3}}},
        {"key": {"FIG": [3, 4]}},
        {"answers": [{"word": "FIG", "row": 3, "col": 4, "direction": "sideways"}]},
        {"words": [{"word": "FIG", "row": 3, "col": 4}]},
    ],
)
def test_a_key_that_is_not_understood_is_never_passed(fields, run):
    path = write("p.json", json.dumps({"grid": GRID, "words": ["FIG"], **fields}))
    run("convert", path, "-o", "again.jsonl")
    assert faults(path) == faults("again.jsonl") == [("unchecked", "")]
    assert fastsearch.summarize(path)[0].found == 1


def test_fields_that_are_no_keys():
    record = {"grid": GRID, "words": [{"word": "FIG", "clue": "sweet"}], "key": "abc123"}
    assert faults(record | {"answers": ["FIG"]}) == []


@pytest.mark.parametrize("ending", ["tsv", "csv", "jsonl", "parquet"])
def test_our_own_answers_are_right(ending, run):
    grids, words = crowded(3, 20)
    records = [{"id": f"={n}", "grid": grid, "words": words} for n, grid in enumerate(grids)]
    path = write("-p.jsonl", "\n".join(map(json.dumps, records)))
    run("solve", "--origin", 1, "-o", f"a.{ending}", "--", path)
    assert "0 faults" in run("check", "--answers", f"a.{ending}", "--origin", 1, "--", path).out
    run("check", "--answers", f"a.{ending}", "--", path, status=1)


@pytest.mark.parametrize("wrap", [False, True])
def test_marking_agrees_with_the_oracle(wrap):
    chance, (grids, words) = random.Random(1), crowded(4, 30)
    grids = [grid for grid in grids if min(len(grid), len(grid[0])) > 2]
    answers, expected = [], Counter()
    for n, grid in enumerate(grids):
        true = {match[:4] for match in oracle.matches(grid, words, twice=True, wrap=wrap)}
        true |= {(*each[:3], way) for each in true if len(each[0]) == 1 for way in oracle.ALL}
        given = chance.sample(sorted(true), 5) + [
            (chance.choice([*words, "ccccccc"]), chance.randint(-1, 8), chance.randint(0, 8), way)
            for way in oracle.ALL
        ]
        answers += [(n, word.upper(), *place) for word, *place in given]
        expected.update((n, "key", each[0].upper()) for each in given if each not in true)
        expected.update((n, "omitted", w) for w in {e[0] for e in true} - {e[0] for e in given})
    chance.shuffle(answers)
    rows = fastsearch.check(grids, words, answers=answers, wrap=wrap)
    assert Counter(row[:3] for row in rows) == expected


def test_answers_as_people_type_them(run, table):
    write(
        "in/a.json", json.dumps({"id": "a", "grid": GRID, "words": ["fig", "bay", "plum", "kiwi"]})
    )
    text = "Class 4;;\n\nWord;Puzzle;Row;Col;Direction\nFig;a;3;4;north\nbay;in/a.json;top;5;S\n"
    found = table("check", "in", "--answers", write("a.csv", text), status=1)
    assert [row[1:6] for row in found] == [
        ("key", "bay", 0, 5, "S"),
        ("omitted", "plum", 0, 0, "E"),
    ]
    assert (
        "'b'" in run("check", "in", "--answers", write("b.csv", text + "fig;b;0;0;E"), status=2).err
    )
    assert "need the columns" in run("check", "in", "--answers", "in/a.json", status=2).err
    assert "--rude" in run("check", "in", "--answers", "a.csv", "--rude", status=2).err
    write("in/b.json", json.dumps({"id": "a", "grid": GRID, "words": ["fig"]}))
    assert "2 puzzles of this run" in run("check", "in", "--answers", "a.csv", status=2).err
