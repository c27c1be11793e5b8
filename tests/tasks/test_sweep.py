import json
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import fastsearch
import oracle
from fastsearch.inputs import chunks
from fastsearch.model import log
from fastsearch.search import census, tiles
from support import ENGINES, PUZZLE, crowded, parse_csv, write, write_crowded

pytestmark = pytest.mark.kernels
KINDS = ["word", "puzzle", "length", "direction", "dictionary"]
GRIDS, WORDS = crowded(3, 40)
LISTS = {
    "words.txt": WORDS,
    "few.txt": [word for word in WORDS if len(word) > 4] + ["zzz"],
    "alike.txt": ["A-b", "AB", "ab", "cab", "C'ab", "b"],
}
JOB = "sweep", "in", *(part for name in LISTS for part in ("-w", name))


@pytest.fixture(autouse=True)
def files(scratch_folder, monkeypatch):
    """Chunks are small, and larger grids are cut into bands."""
    monkeypatch.setattr(chunks, "CHUNK_FILES", 9)
    monkeypatch.setattr(tiles, "TILE_CELLS", 40)
    write_crowded(3, 40)
    for name, words in LISTS.items():
        write(name, "\n".join(words))


def expected(by, zeros=False, **rules):
    rows, every = [], rules | {"longest": False}
    for name, words in LISTS.items():
        each = [oracle.occurrences(grid, words, **rules) for grid in GRIDS]
        present = [{m[0] for m in oracle.occurrences(grid, words, **every)} for grid in GRIDS]
        found = [match for one in each for match in one]
        counts, ways = Counter(m[0] for m in found), Counter(m[1] for m in found)
        listed = [
            w for w in oracle.distinct(words) if len(oracle.fold(w)) <= rules.get("max_length", 9)
        ]
        if by == "word":
            for word in sorted(listed, key=lambda word: -counts[word]):
                puzzles = sum(word in some for some in present)
                rows += [(name, word, counts[word], puzzles)] * bool(zeros or puzzles)
        elif by == "puzzle":
            for number, one in enumerate(each):
                longest = max(one, key=lambda match: len(match[2]), default=[""])[0]
                rows.append((name, f"in/{number}.txt", len(one), len(present[number]), longest))
        elif by == "length":
            for length in sorted({len(oracle.fold(word)) for word in listed}):
                some = {word for word in listed if len(oracle.fold(word)) == length}
                seen = some & set().union(*present)
                rows.append(
                    (name, length, len(some), len(seen), sum(map(counts.__getitem__, some)))
                )
        elif by == "direction":
            rows += [(name, way, ways[way]) for way in rules.get("directions", oracle.ALL)]
        else:
            seen = set().union(*present)
            rows.append((name, len(listed), len(seen), len(found), sum(map(bool, each))))
    return sorted(rows, key=lambda row: int(row[1][3:-4])) if by == "puzzle" else rows


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("by", KINDS)
def test_against_brute_force(by, engine, table):
    job, rows = (*JOB, "--by", by, "--engine", engine), expected(by)
    assert table(*job) == rows
    ranked = sorted(rows, key=lambda row: -row[{"length": 4, "dictionary": 3}.get(by, 2)])
    top = [row for name in LISTS for row in [r for r in ranked if r[0] == name][:3]]
    assert table(*job, "--top", 3) == top


@pytest.mark.parametrize("by", KINDS)
@pytest.mark.parametrize(
    "rules", [{"longest": True}, {"wrap": True, "max_length": 5, "directions": ("S", "W")}], ids=str
)
def test_match_options(by, rules):
    assert fastsearch.sweep("in", LISTS, by=by, **rules) == expected(by, **rules)


def test_lists_that_are_cut_differently_get_a_note(run):
    assert "--min-length" in run("sweep", "in", "--english", "-w", "alike.txt", "-q").err
    assert not run("sweep", "in", "--english", "-w", "few.txt", "-q").err
    assert not run("sweep", "in", "--english", "-w", "alike.txt", "--min-length", 1, "-q").err


def test_zeros(table, run):
    assert table(*JOB, "--zeros") == expected("word", zeros=True)
    assert "--by word" in run(*JOB, "--zeros", "--by", "length", status=2).err


@pytest.mark.parametrize("by", ["word", "puzzle"])
def test_to_pandas_and_to_parts(by, run):
    result = fastsearch.sweep("in", LISTS, by=by)
    assert list(result.to_pandas().itertuples(index=False, name=None)) == expected(by)
    run(*JOB, "--by", by, "-o", "out/", "-f", "csv")
    parts = sorted(Path("out").glob("part*"))
    assert [row for part in parts for row in parse_csv(part.read_text())] == expected(by)


def test_grids_in_memory():
    assert fastsearch.sweep(fastsearch.load_puzzles("in"), LISTS, by="puzzle") == expected("puzzle")
    assert fastsearch.sweep(GRIDS, LISTS) == expected("word")
    stack = np.array([[list("cab"), list("xxx")], [list("xxx"), list("xxx")]])
    rows = fastsearch.sweep(stack, {"mine": ["cab"]}, by="puzzle")
    assert rows == [("mine", 0, 1, 1, "cab"), ("mine", 1, 0, 0, "")]


def test_the_built_in_list_and_bad_files(run):
    write("two/a.txt", PUZZLE)
    write("two/b.txt", "A B C\nA B\nA B C\n")
    done = run("sweep", "two", "--english", status=2)
    assert ["english", "plum", "1", "1"] in map(str.split, done.out.splitlines())
    assert "b.txt:2" in done.err
    with pytest.warns(UserWarning, match=r"b\.txt:2"):
        assert len(fastsearch.sweep("two", {"w": ["fig"]}, on_error="skip")) == 1
    with pytest.raises(fastsearch.InputError, match="mapping"):
        fastsearch.sweep("two", ["fig"])


def test_preparing_is_not_timed_as_formatting(run):
    def slowly(*arguments):
        clock[0] += 1000
        return union_of(*arguments)

    clock, union_of = [0], census.union_of
    with (
        patch.object(census, "union_of", slowly),
        patch.object(log, "perf_counter", lambda: clock[0]),
    ):
        run(*JOB, "--timings", "t.json", "--threads", 1)
    phases = json.loads(Path("t.json").read_text())["phases"]
    assert (phases["prepare"], phases["format"]) == (1000, 0)
