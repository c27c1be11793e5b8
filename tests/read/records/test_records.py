"""JSON and JSON Lines, with the kernel and without."""

import gzip
import json
from unittest.mock import patch

import numpy as np
import pytest
from files import LETTERS, chunks_of, described, read, runs_of
from hypothesis import given
from hypothesis import strategies as st

import fastsearch
import oracle
from fastsearch.inputs import ReadOptions, chunks
from fastsearch.model.log import Log
from fastsearch.read.records import fields, values
from fastsearch.read.records.json import read_json
from fastsearch.read.runs import runs
from support import GRID, crowded, write

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("name", ["p.jsonl", "p.jsonl.gz", "p.json"])
@pytest.mark.parametrize("chunk", [100, 1 << 18])
def test_json_lines_keep_their_numbers(name, chunk, monkeypatch, run, table):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    grids, words = crowded(1, 30)
    lines = [
        json.dumps({"grid": grid, "words": words}) + "\r\n" * (1 + n % 3)
        for n, grid in enumerate(grids)
    ]
    lines[7] = json.dumps({"id": "seven", "grid": grids[7], "words": words}) + "\n"
    lines[20] = '{"grid": ["AB",\n'
    text = "".join(lines).encode()
    write(name, gzip.compress(text) if name.endswith(".gz") else text)
    assert table("solve", name, status=2) == [
        (f"{name}:{'seven' if n == 7 else n + 1}", *match)
        for n, grid in enumerate(grids)
        if n != 20
        for match in oracle.matches(grid, words)
    ]
    line = "".join(lines[:20]).count("\n") + 1
    assert f"{name}:{line}: not valid JSON" in run("solve", name, status=2).err


def test_titles_and_objects_in_a_row():
    both = [{"title": " Fruit ", "id": 7, "grid": GRID}, {"title": 3, "grid": GRID}]
    expected = [("p.jsonl:7", GRID, [], "Fruit"), ("p.jsonl:2", GRID, [], None)]
    for indent in None, 2:
        text = "".join(json.dumps(record, indent=indent) + "\n" for record in both)
        assert read(write("p.jsonl", text)) == expected


def test_bent_words_get_a_note():
    with pytest.warns(UserWarning, match="--bend"):
        fastsearch.load_puzzle(write("p.ipuz", json.dumps({"puzzle": LETTERS, "zigzag": True})))


@pytest.mark.parametrize(
    "codec, bad", [("utf-8", b"\x81"), ("utf-8", b"\xff\xff"), ("utf-16", b"\0\xd8")]
)
@pytest.mark.parametrize("spoiled", [0, 4, 8])
@pytest.mark.parametrize("chunk", [100, 1 << 18])
def test_a_bad_byte_costs_one_line(codec, bad, spoiled, chunk, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    lines = [f'{{"grid": ["ÑTÑ", "Q{"@" if n == spoiled else "Q"}Q"]}}\n' for n in range(9)]
    mark = b"@\0" if codec == "utf-16" else b"@"
    found = read(write("p.jsonl", "".join(lines).encode(codec).replace(mark, bad)))
    name, message = found.pop(spoiled)
    assert name == f"p.jsonl:{spoiled + 1}" and message.startswith(name + ": ")
    assert [each[1] for each in found] == [["ÑTÑ", "QQQ"]] * 8


def test_plain_records_never_reach_python(monkeypatch):
    record = {
        "more": {"a": [1, -0.5, 1e-05, None, {}, [], "x\\"], "b": True},
        "Words": ["été", "ice cream"],
        "title": "À “la” carte",
        "grid": ["ÉTÉ", ["上", "", "7"]],
        "id": 12,
    }
    lines = (json.dumps(record, ensure_ascii=escaped) + "\r\n\n" for escaped in (True, False))
    write("p.jsonl", "".join(lines))
    monkeypatch.setattr(fields, "puzzles_of", None)
    assert described(runs_of(chunks_of("p.jsonl"))) == (
        [("p.jsonl:12", ["ÉTÉ", "上.7"], record["Words"], record["title"])] * 2
    )


TEXT = (
    st.text("aZé上 .7", max_size=3)
    | st.text("ab, ", max_size=6)
    | st.text('a"\\/\n\xa0\u3000\u0301😀\ud800', max_size=2)
)
VALUES = st.recursive(
    TEXT | st.integers(-9, 99) | st.sampled_from([None, True, 1.5, 1e99]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TEXT | st.just("word"), inner, max_size=2)
    ),
    max_leaves=4,
)
ROWS = st.text("aZé上.7", min_size=2, max_size=2) | st.lists(
    st.text("aé", max_size=1), min_size=2, max_size=2
)
KEYS = st.sampled_from(
    [
        "id",
        "ID",
        "title",
        "words",
        "Words",
        "solution",
        "wordsToSearchFor",
        "puzzle",
        "key",
        "kind",
        "x",
    ]
)
FIELDS = st.tuples(KEYS, VALUES | st.lists(TEXT, max_size=3))
EDITS = st.tuples(
    st.integers(0, 200),
    st.integers(0, 1),
    st.sampled_from([b"", *(bytes([byte]) for byte in b'{}[]",:\\ 0.-u\t\xc3\xa9')]),
)


@st.composite
def lines(draw):
    grid = (
        "grid",
        draw(
            st.lists(ROWS, min_size=1, max_size=3) | st.text("aé/ \n", max_size=9) | st.just(1234)
        ),
    )
    fields = draw(st.permutations([grid, *draw(st.lists(FIELDS, max_size=3))]))
    escaped = draw(st.booleans())
    pairs = (f'"{key}": {json.dumps(value, ensure_ascii=escaped)}' for key, value in fields)
    line = bytearray(("{" + ", ".join(pairs) + "}").encode("utf-8", "surrogatepass"))
    for at, dropped, added in draw(st.lists(EDITS, max_size=1)):
        line[at % len(line) : at % len(line) + dropped] = added
    return bytes(line)


@given(st.lists(lines() | st.just(b" "), min_size=3, max_size=6))
def test_the_kernel_and_json_give_one_answer(some):
    def found():
        data, log = b"\n".join(some), Log()
        options = ReadOptions.of(keep=["id", "x"])._replace(needs_keys=False)
        found = list(runs(read_json(b'{"grid": ["A"]}\n' + data + b"\n{}", "p", options, log)))
        return described(found), [row for each in found for row in each.kept], log.notes

    with_kernel = found()
    with patch.object(values, "_is_cell", lambda: np.zeros(1 << 16, np.uint8)):
        assert found() == with_kernel  # With no letter for a cell, it declines every grid.


@pytest.mark.parametrize("key", ["word", "Value", "text", "answer"])
def test_puzzles_under_a_key_with_words_as_objects(key):
    record = {"grid": ["CAT", "DOG"], "words": [{key: "cat", "clue": "It purrs"}]}
    path = write("p.json", json.dumps({"version": 2, "puzzles": [record, record]}))
    assert [puzzle.words for puzzle in fastsearch.load_puzzles(path)] == [["cat"], ["cat"]]


def test_words_beside_a_key_of_puzzles_are_theirs():
    value = {"words": [{"text": "It purrs", "answer": "cat"}], "puzzle": {"grid": ["CAT", "DOG"]}}
    assert fastsearch.load_puzzle(write("p.json", json.dumps(value))).words == ["cat"]


def test_a_folder_of_json_files_reads_as_each_does_alone():
    plain = {"id": "x", "title": " Pets ", "grid": ["CAT", "D.G"], "words": ["cat", "été"]}
    texts = [
        json.dumps(plain, indent=2),
        json.dumps([plain, plain]),
        "",
        '{"grid": ["A\\nB"]}',
        "{",
    ]
    texts.append('{"grid":["CAT"],"words":["cat"],"x":[\n{"a":1}\n]}')
    names = [write(f"in/{n}.json", text) for n, text in enumerate([*texts, *texts])]
    names.append(write("in/90.txt", "CAT\nDOG\n"))
    write("in/6.words", "dog\n")
    general = [each for name in names for each in read(name, encoding="utf-8")]
    assert read("in") == general and len(general) == 15


@pytest.mark.parametrize("grid", [GRID, "\n".join(GRID)])
@pytest.mark.parametrize("name", ["p.json", "p.jsonl"])
def test_words_under_any_name(grid, name):
    record = json.dumps({"grid": grid, "tags": ["easy"], "targets": ["plum", "fig", "kiwi"]})
    assert [each[2] for each in read(write(name, f"{record}\n{record}"))] == [
        ["plum", "fig", "kiwi"]
    ] * 2
