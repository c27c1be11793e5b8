"""--keep, from records to rows."""

import json
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files import RECORD

import fastsearch
from support import GRID, PUZZLE, write

pytestmark = pytest.mark.kernels
KEPT = {
    "level": pa.array([-1, None], pa.int8()),
    "=split": pa.array(["=1+1", 'a,"b"']),
    "day": pa.array([datetime(2026, 1, 2, tzinfo=UTC)] * 2, pa.timestamp("ms", "Europe/Oslo")),
    "tags": pa.array([["x"], []]),
    "word": pa.array([0.5, float("nan")]),
}
KEEP = "--keep", ",".join(KEPT)
JOBS = [
    ["solve"],
    ["solve", "--by", "puzzle"],
    ["sweep", "--word", "fig", "--by", "puzzle"],
    ["sweep", "--word", "fig", "--by", "puzzle", "--top", "5"],
    ["check"],
]


@pytest.fixture(autouse=True)
def source(scratch_folder):
    table = pa.table({"grid": [GRID] * 2, "words": [["fig", "kiwi"]] * 2, **KEPT})
    pq.write_table(table, "t.parquet")


@pytest.mark.parametrize("job", JOBS)
def test_in_every_format(job, run, table):
    job, status = [*job, "t.parquet", *KEEP], int(job == ["check"])
    day = "2026-01-02 01:00:00+01:00"
    assert [row[-5:] for row in table(*job, status=status)] == [
        ("-1", "'=1+1", day, '["x"]', "0.5"),
        ("", 'a,"b"', day, "[]", ""),
    ]
    assert ",level,'=split,day,tags," in run(*job, "-f", "csv", status=status).out
    lines = run(*job, "-f", "jsonl", status=status).out.splitlines()
    assert [list(json.loads(line).values())[-5:] for line in lines] == [
        [-1, "=1+1", day, ["x"], 0.5],
        [None, 'a,"b"', day, [], None],
    ]
    run(*job, "-o", "out.parquet", status=status)
    columns = pq.read_table("out.parquet").columns[-5:]
    assert [each.combine_chunks() for each in columns[:4]] == list(KEPT.values())[:4]


def test_puzzles_that_lack_a_field_and_types_that_differ(run, table):
    write("in/a.txt", PUZZLE)
    write("in/b.json", RECORD[:-1] + ', "n": 1, "x": 1}')
    write("in/c.jsonl", '{"grid": ["A", "BC"], "n": 2.5, "x": "bad"}\n{"id": 7, "grid": ["FIG"]}\n')
    job = "solve", "in", "--word", "fig", "--keep", "n", "--keep", "X,id,nope"
    assert [row[-4:-1] for row in table(*job, "--by", "puzzle", status=2)] == [
        ("", "", ""),
        (1, 1, ""),
        ("2.5", "bad", ""),
        ("", "", 7),
    ]
    assert "no record has the field 'nope'" in run(*job, "-f", "csv", status=2).err
    run(*job, "--by", "puzzle", "-o", "out.parquet", status=2)
    rows = pq.read_table("out.parquet").to_pydict()
    assert (rows["n"], rows["X"]) == ([None, 1.0, 2.5, None], [None, "1", "bad", None])
    frame = fastsearch.solve_files("in", ["fig"], keep=["n"], on_error="skip").to_pandas()
    assert frame["n"].fillna(0).tolist() == [0, 1, 0]


def test_in_python():
    row = fastsearch.summarize("t.parquet", keep=list(KEPT))[0]
    assert (row.level, row[-4], row.word) == (-1, "=1+1", 0.5)
    assert fastsearch.check("t.parquet", keep="word")[0].kept_word == 0.5
    nothing = fastsearch.solve_files("t.parquet", ["zzz"], keep=["level"]).to_pandas()
    assert list(nothing)[-1] == "level" and nothing.empty


def test_in_the_other_commands(run, table):
    assert json.loads(run("convert", "t.parquet", *KEEP).out.splitlines()[0])["tags"] == ["x"]
    assert table("explain", "t.parquet", "--keep", "level")[0][-1] == "-1"
    assert "--by puzzle" in run("sweep", "t.parquet", *KEEP, status=2).err
    assert "give -f tsv" in run("solve", "t.parquet", *KEEP).err
    assert "=1+1" in run(*JOBS[2], "t.parquet", *KEEP).out
