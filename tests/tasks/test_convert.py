import json
import os
import random
from pathlib import Path

import numpy as np
import pytest

import fastsearch
from fastsearch.model.log import Log
from fastsearch.tasks import convert
from fastsearch.write import puzzles as writer
from support import GRID, PUZZLE, WORDS, posix, write

TARGETS = pytest.mark.parametrize("target", ["all.jsonl", "out/"])
ALPHABETS = [
    "ABCDEFGH", "ABCDEFGH", "abcXYZ", "0123456789", "AB-", "-", "ÑÉЖ猫", "AB,;|*'\"\\[{=",
    ["कि", "क", "म"], [*"ABCDEFGH", "QU"], ["ᄀ", "ᅡ", "A"],
]  # fmt: skip
TEXTS = [
    "CAT", "dog", "Water vole", "BAD", "FACE", "a, b", "Words:", "1. one", "# x", "12", "3 4", "A",
    " padded ", "a\tb", "a\nb", "é", "e\u0301", "\ud800", "\x1b[0m", "%PDF-1", '{"', "---",
    "x\u2028y", "3 matches in 1 puzzle (fastsearch)", "Title: x", "CAT (1, 2) E",
]  # fmt: skip
IDS = ["a", "a", "../up", ".hidden", "CON", "x" * 400, "猫" * 200, "a/b\\c:d", "?", "a.words", "\0"]


def content(puzzle):
    return puzzle.title, puzzle.grid.tolist(), list(puzzle.words), list(puzzle._key)


def contents(path):
    return list(map(content, fastsearch.load_puzzles(path)))


def random_record(chance):
    letters = [*chance.choice(ALPHABETS)] * 2 + [""] * chance.choice([0, 0, 1, 9])
    rows, cols = (chance.choice([0, 1, 1, 2, 3, 4, 5, 6, 7, 8]) for _ in "rc")
    texts = chance.choice([TEXTS, TEXTS[:5]])
    key = [
        {"word": chance.choice(WORDS), "start_row": 1, "start_col": n, "direction": "SE"}
        for n in range(chance.choice([0, 0, 0, 0, 3]))
    ]
    return {
        "id": chance.choice(IDS),
        "title": chance.choice([None, chance.choice(texts)]),
        "grid": [chance.choices(letters, k=cols) for _ in range(rows)],
        "words": chance.choices(texts, k=chance.randrange(5)),
        "key": key,
    }


@TARGETS
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(2))
def test_puzzles_read_back_the_same(target, seed, run):
    chance = random.Random(seed)
    records = [random_record(chance) for _ in range(400)]
    fair = [each for each in records if 2 * str(each["grid"]).count("QU") < np.size(each["grid"])]
    write("in.json", json.dumps([*fair, {"grid": []}, {"grid": [], "words": ["a"], "title": "T"}]))
    assert not run("convert", "in.json", "-o", target, "-q").err
    assert contents(target) == contents("in.json")


def test_json_lines_go_to_standard_output_and_say_where_they_came_from(run):
    out = run("convert", write("a.txt", "River life\n\n" + PUZZLE)).out
    assert json.loads(out) == {"id": "a.txt", "title": "River life", "grid": GRID, "words": WORDS}


def test_a_file_is_text_unless_that_would_need_a_guess(run):
    write("in/a.txt", "River life\n\n" + PUZZLE)
    write("in/b.jsonl", '{"grid": ["AB", "CD"], "words": ["a, b"]}\n{"grid": ["CAT", "DOG"]}\n')
    write("in/c/a.txt", PUZZLE)
    run("convert", "in", "-o", "new/out/")
    assert os.listdir("new") == ["out"]
    names = ["0001-a.txt", "0002-b-1.json", "0003-b-2.txt", "0004-a.txt"]
    assert sorted(os.listdir("new/out")) == names


def test_the_order_holds_past_four_digits():
    files = writer.PuzzleFiles(".")
    files.write([[("p.json", b'{"grid": ["%d"]}' % n) for n in range(10_002)]], None, Log())
    assert ["".join(grid[0]) for _, grid, *_ in contents(".")] == list(map(str, range(10_002)))


@TARGETS
def test_the_answer_key_gives_the_same_faults(target, run, table):
    key = {"PLUM": {"start_row": 2, "start_col": 5, "direction": "W"}}
    write("a.json", json.dumps({"grid": GRID, "words": ["PLUM"], "key": key}))
    run("convert", "a.json", "-o", target)
    before, after = ([row[1:] for row in table("check", p, status=1)] for p in ("a.json", target))
    assert before == after and before[0][0] == "key"


def test_given_words_replace_the_puzzles_own(run, monkeypatch):
    monkeypatch.setattr(convert, "_BATCH_CELLS_AND_WORDS", 30)
    write("a.jsonl", (json.dumps({"grid": GRID, "words": WORDS}) + "\n") * 3)
    out = run("convert", "a.jsonl", "-w", write("w.txt", "cat\n"), "--word", "a, b").out
    assert [json.loads(line)["words"] for line in out.splitlines()] == [["cat", "a, b"]] * 3


@TARGETS
def test_a_bad_input_costs_only_itself(target, run):
    write("in/a.json", "{")
    write("in/b.txt", PUZZLE)
    np.save("in/c.npy", np.array([["A", "\t"], ["B", "C"]]))
    err = run("convert", "in", "-o", target, status=2).err
    assert "a.json" in err and "c.npy" in err and contents(target) == contents("in/b.txt")


@TARGETS
def test_nothing_appears_if_the_run_fails(target, run, monkeypatch):
    write("in/a.txt", PUZZLE)
    run("convert", "absent.txt", "-o", target, status=2)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "rename" if target == "out/" else "replace", full)
    assert "no space" in run("convert", "in", "-o", target, status=2).err
    assert not os.path.exists(target)


@pytest.mark.parametrize("target", ["in/all.jsonl", "in/out/"])
def test_the_output_is_never_an_input(target, run):
    write("in/a.txt", PUZZLE)
    run("convert", "in", "-o", target)
    run("convert", "in", "-o", target, status=2)
    run("convert", target, "-o", target, status=2)
    assert contents(target) == contents("in/a.txt")


@posix
def test_an_empty_folder_is_kept_and_a_used_one_refused(run):
    os.mkdir("out")
    inode = os.stat("out").st_ino
    run("convert", write("a.txt", PUZZLE), "-o", "out")
    assert "new or empty" in run("convert", "a.txt", "-o", "out", status=2).err
    assert os.listdir("out") == ["0001-a.txt"] and os.stat("out").st_ino == inode


@pytest.mark.parametrize(
    "arguments, says",
    [
        (["-o", "all.json"], ".jsonl"),
        (["-o", "out"], "/ for a folder"),
        (["-o", "out/", "-f", "html"], "takes no -f"),
        (["-o", "a.txt/"], "cannot be written"),
        (["-o", "a.txt", "-f", "jsonl"], "overwritten"),
    ],
)
def test_wrong_usage(arguments, says, run):
    assert says in run("convert", write("a.txt", PUZZLE), *arguments, status=2).err
    assert os.listdir() == ["a.txt"] and Path("a.txt").read_text() == PUZZLE
