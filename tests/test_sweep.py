from collections import Counter
from pathlib import Path

import pytest

import fastsearch
from fastsearch.inputs import chunks as plan
from fastsearch.solver import pieces
from support import ENGINES, PUZZLE, parse_csv, write, write_crowded


@pytest.fixture
def expected(monkeypatch):
    """Both tables by brute force. Chunks are small, and larger grids are cut into bands."""
    monkeypatch.setattr(plan, "CHUNK_FILES", 9)
    monkeypatch.setattr(pieces, "GROUP_CELLS", 40)
    matches = write_crowded(3, 40)
    words = Path("words.txt").read_text().split()
    lists = {"words.txt": words, "few.txt": [word for word in words if len(word) > 4]}
    write("few.txt", "\n".join(lists["few.txt"]))
    by_word, by_puzzle = [], []
    for name, listed in lists.items():
        counts = Counter(row[1] for row in matches)
        for word in sorted(filter(counts.get, listed), key=lambda word: -counts[word]):
            by_word.append(
                (name, word, counts[word], len({row[0] for row in matches if row[1] == word}))
            )
    for puzzle in dict.fromkeys(row[0] for row in matches):
        for name, listed in lists.items():
            found = [row[1] for row in matches if row[0] == puzzle and row[1] in listed]
            by_puzzle.append(
                (name, puzzle, len(found), len(set(found)), max(found, key=len, default=""))
            )
    return {"word": by_word, "puzzle": by_puzzle, "lists": lists}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("by", ["word", "puzzle"])
def test_against_brute_force(by, engine, expected, table):
    job = "sweep", "in", "-w", "words.txt", "-w", "few.txt", "--by", by, "--engine", engine
    assert table(*job) == expected[by]
    ranked = sorted(expected[by], key=lambda row: -row[2])
    top = [row for name in expected["lists"] for row in [r for r in ranked if r[0] == name][:3]]
    assert table(*job, "--top", 3) == top


@pytest.mark.parametrize("by", ["word", "puzzle"])
def test_from_python_and_to_parts(by, expected, run):
    result = fastsearch.sweep("in", expected["lists"], by=by)
    assert list(result) == expected[by] and result[0].dictionary == "words.txt"
    assert list(result.to_pandas().itertuples(index=False, name=None)) == expected[by]
    run("sweep", "in", "-w", "words.txt", "-w", "few.txt", "--by", by, "-o", "out/", "-f", "csv")
    parts = sorted(Path("out").glob("part*"))
    assert [row for part in parts for row in parse_csv(part.read_text())] == expected[by]


def test_the_built_in_list_and_bad_files(run):
    write("in/a.txt", PUZZLE)
    write("in/b.txt", "ABC\nAB\nABC\n")
    done = run("sweep", "in", "--english", status=2)
    assert ["english", "plum", "1", "1"] in map(str.split, done.out.splitlines())
    assert "b.txt:2" in done.err
    with pytest.warns(UserWarning, match=r"b\.txt:2"):
        assert len(fastsearch.sweep("in", {"w": ["fig"]}, on_error="skip")) == 1
    with pytest.raises(fastsearch.InputError, match="mapping"):
        fastsearch.sweep("in", ["fig"])
