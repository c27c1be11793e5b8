"""Each format gives the same puzzle, and a bad file a message that names its fault."""

import gzip
import json
import subprocess
import sys
import tarfile

import numpy as np
import pytest
from files import LETTERS, RECORD, chunks_of, names, npy, read, runs_of, xlsx, zipped

import fastsearch
from fastsearch.inputs import chunks
from support import GRID, PUZZLE, WORDS, lines_of, process, rows, write

PUZZLES = {
    "a.json": RECORD,
    "a.txt": json.dumps({"Matrix": LETTERS, "wordsToSearchFor": WORDS}, indent=2),
    "list.json": f"[{RECORD}]",
    "title.json": json.dumps({"puzzle": "Fruit", "grid": rows(" "), "words": ", ".join(WORDS)}),
    "solved.json": json.dumps({"puzzle": GRID, "solution": LETTERS, "words": WORDS}),
    "list.jsonl": f"[\n{RECORD}\n]",
    "wrapped.json": json.dumps({"grid": [[row] for row in GRID], "words": WORDS}),
    "indented.jsonl": json.dumps({"grid": GRID, "words": WORDS}, indent=40_000),
    "flush.jsonl": json.dumps({"grid": GRID, "words": WORDS}, indent=0),
    "workbook.zip": xlsx(Fruit=[*LETTERS, [], *([word] for word in WORDS)]),
    "a.jsonl": f"\n{RECORD}\n\n",
    "a.jsonl.gz": gzip.compress(RECORD.encode()),
    "a.ipuz": "ipuz("
    + json.dumps(
        {
            "kind": ["http://ipuz.org/wordsearch#1"],
            "puzzle": [[{"cell": letter} for letter in row] for row in GRID],
            "solution": dict.fromkeys(WORDS, "somewhere"),
        }
    )
    + ")",
    "a.xlsx": xlsx(
        Fruit=[["Orchard fruit"], [], *([None, *row] for row in LETTERS), [], ["Words:"], WORDS],
        Empty=[],
    ),
    "a.txt.gz": gzip.compress(PUZZLE.encode()),
    "utf16.txt": PUZZLE.replace("\n", "\r\n").encode("utf-16"),
    "utf16.jsonl": (RECORD + "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzles(name):
    puzzle = fastsearch.load_puzzle(write(name, PUZZLES[name]))
    assert (puzzle.name, lines_of(puzzle), puzzle.words) == (name, GRID, WORDS)


@pytest.mark.parametrize("dtype", ["S1", "U1", ">U1", "U2"])
@pytest.mark.parametrize("order", "CF")
def test_arrays(dtype, order):
    write("one.npy", npy(np.array(LETTERS, dtype, order=order)))
    write("two.npy", npy(np.array([LETTERS, LETTERS[::-1]], dtype, order=order)))
    found = [
        (p.name, lines_of(p))
        for name in ("one.npy", "two.npy")
        for p in fastsearch.load_puzzles(name)
    ]
    assert found == [("one.npy", GRID), ("two.npy:1", GRID), ("two.npy:2", GRID[::-1])]


@pytest.mark.parametrize("name", ["s.npy", "s.npy.gz"])
def test_a_stack_in_slices(name, monkeypatch, table):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 200)
    data = npy(np.array([LETTERS] * 25, "S1"))
    write(name, gzip.compress(data) if name.endswith(".gz") else data)
    write("s.words", "fig\n")
    assert [row[:2] for row in table("solve", name)] == [
        (f"{name}:{n}", "fig") for n in range(1, 26)
    ]


@pytest.mark.parametrize(
    "name, content, says",
    [
        ("a.json", '{"grid": ["AB",\n"C" "D"]}', ":2: not valid JSON"),
        ("a.json", '{"words": ["cat"]}', "no grid"),
        ("a.json", '{"grid": ["AB", "C"]}', "row 1"),
        ("a.json", '{"grid": ["AB"], "words": [["A"]]}', "must be a string"),
        ("a.json", '{"grid": [[' + "9" * 5000 + "]]}", "too long"),
        ("a.json", "[" * 100_000, "too deeply"),
        ("a.json", "CAT\nDOG\n", "not valid JSON"),
        (
            "a.ipuz",
            '{"kind": ["http://ipuz.org/crossword#1"], "puzzle": [[1]]}',
            "not a word search",
        ),
        ("a.npy", npy(np.array([[None]])), "pickled"),
        ("a.npy", npy(np.zeros((2, 2))), "float64"),
        ("a.npy", npy(np.array(LETTERS))[:-4], "cut short"),
        ("a.npy", npy(np.array(LETTERS)).replace(b"shape", b"sh(pe"), "damaged"),
        ("a.xlsx", xlsx(A=LETTERS)[:-99], "workbook"),
        ("a.npz", zipped({"a.npy": npy(np.array(LETTERS))}), "numpy.save"),
        ("a.json", '{"grid": ["AB", "C\\u0001"]}', "U+0001"),
        ("a.zip", "CAT\nDOG\n" * 99, "archive is damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0" * 999, "workbook"),
        ("a.xlsx", "CAT\nDOG\n", "not a readable workbook"),
        ("a.txt.gz", gzip.compress(PUZZLE.encode())[:-9], "gzip"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "picture is damaged"),
        ("a.txt", b"CAT\x01\0\x01\0\x80\xff", "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_bad_files(name, content, says, run):
    message = run("solve", write(name, content), "--word", "cat", status=2).err
    assert message.startswith(name) and says in message


@pytest.mark.parametrize(
    "content, names",
    [
        (PUZZLE.encode(), {"-"}),
        (gzip.compress(PUZZLE.encode()), {"-"}),
        (json.dumps({"grid": GRID}, indent=1).encode(), {"-"}),
        (npy(np.array(LETTERS)), {"-"}),
        (f"{RECORD}\n".encode() * 9000, {f"-:{n}" for n in range(1, 9001)}),
    ],
    ids=["text", "gzip", "json", "npy", "jsonl"],
)
def test_standard_input(content, names):
    with open(write("input", content), "rb") as file:
        done = process("solve", "-", "--word", "fig", "-f", "jsonl", stdin=file)
    assert {json.loads(line)["puzzle"] for line in done.stdout.splitlines()} == names


@pytest.mark.parametrize(
    "dtype, bad", [("U1", "\x01"), ("S1", b"\xe9"), ("U2", "\x01\x02"), (">U1", "\ud800")]
)
@pytest.mark.parametrize("chunk", [100, 1 << 18])
def test_a_bad_cell_costs_one_grid(dtype, bad, chunk, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk)
    stack = np.array([LETTERS] * 5, dtype)
    stack[2, 1, 1] = bad
    found = read(write("s.npy", npy(stack)[:-1]))
    assert names(found) == ["s.npy:1", "s.npy:2", "!s.npy:3", "s.npy:4", "!s.npy"]
    assert "puzzle 3" in found[2][1] and "cut short" in found[4][1]


def test_load_puzzles_raises_or_skips():
    write("in/a.json", RECORD)
    write("in/b.json", "{")
    write("in/c.json", RECORD)
    puzzles = fastsearch.load_puzzles("in")
    assert next(puzzles).name == "in/a.json"
    with pytest.raises(fastsearch.InputError, match=r"b\.json"):
        next(puzzles)
    with pytest.warns(UserWarning, match=r"b\.json"):
        assert len(list(fastsearch.load_puzzles("in", on_error="skip"))) == 2
    with pytest.raises(fastsearch.InputError, match="on_error"):
        fastsearch.load_puzzles("in", on_error="ignore")


def test_mixed_files_keep_their_order_in_few_runs():
    for number in range(60):
        ending, content = [("txt", PUZZLE), ("json", RECORD), ("txt", RECORD)][number % 3]
        write(f"in/{number}.{ending}", content)
    assert [each[1:3] for each in read("in")] == [(GRID, WORDS)] * 60
    assert [len(run) for run in runs_of(chunks_of("in"))] == [60]


def test_plain_text_loads_no_library():
    code = "import sys, fastsearch; fastsearch.load_puzzle('p.txt'); print(*sys.modules)"
    write("p.txt", PUZZLE)
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"charset_normalizer", "tarfile", "gzip", "python_calamine"} & set(loaded)


@pytest.mark.parametrize("name", ["a.ipuz", "a"])
@pytest.mark.parametrize("call", ["show(%s)", "/**/ $.cb_1 (\n%s\n);\n"])
def test_an_ipuz_callback_may_have_any_name(name, call):
    assert list(fastsearch.load_puzzle(write(name, call % RECORD)).words) == WORDS


def test_a_tar_that_starts_with_pk_is_no_zip():
    with tarfile.open("a.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(write("PK1.txt", PUZZLE))
    assert [puzzle.name for puzzle in fastsearch.load_puzzles("a.tar")] == ["a.tar/PK1.txt"]
