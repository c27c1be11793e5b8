"""Zip and tar archives are folders."""

import gzip
import os
import random
import tarfile
import zipfile

import pytest
from files import (
    RECORD,
    chunks_of,
    names,
    read,
    tarred,
    zipped,
)

from fastsearch.inputs import archives, chunks
from fastsearch.model.log import Log
from support import GRID, PUZZLE, WORDS, posix, rows, write

MEMBERS = {
    "./set/p10.txt": PUZZLE,
    "set/p2.txt.gz": gzip.compress(rows().encode()),
    "set/p2.words": "fig\n",
    "set-b.json": RECORD,
    "set/P3.jsonl": f"{RECORD}\n" * 2,
    "set/.hidden.txt": "?",
    "__MACOSX/set/p10.txt": "?",
    "notes.md": "?",
    "old.tsv": "puzzle\tword\trow\tcol\n",
}
ORDER = ["set/p2.txt.gz", "set/P3.jsonl:1", "set/P3.jsonl:2", "set/p10.txt", "set-b.json"]
ARCHIVES = {
    "a.zip": zipped(MEMBERS),
    "a.tar": tarred(MEMBERS),
    "a.TGZ": tarred(MEMBERS, "gz"),
    "a.tar.gz": tarred(MEMBERS, "gz"),
    "a.tar.bz2": tarred(MEMBERS, "bz2"),
    "a.tar.xz": tarred(MEMBERS, "xz"),
    "zip-by-content": zipped(MEMBERS),
    "tar-by-content": tarred(MEMBERS, "gz"),
}
THREE = {f"{n}.txt": PUZZLE.replace("BAY", word) for n, word in enumerate(["ONE", "TWO", "SIX"], 1)}


@pytest.mark.parametrize("name", ARCHIVES)
@pytest.mark.parametrize("small", [False, True])
def test_the_rules_of_a_walk(name, small, monkeypatch):
    if small:
        monkeypatch.setattr(chunks, "CHUNK_BYTES", 50)
        monkeypatch.setattr(archives, "_LEAST_WINDOW", 1)
    found = read(write(name, ARCHIVES[name]), log=(log := Log()))
    assert names(found) == [f"{name}/{member}" for member in ORDER]
    assert [each[1:3] for each in found] == [(GRID, ["fig"])] + [(GRID, WORDS)] * 4
    assert log.others == 1
    assert names(read(name, glob="set/*.txt")) == [f"{name}/set/p10.txt"]
    assert os.listdir() == [name]


def test_archives_in_folders_and_in_archives():
    inner = zipped({"p": PUZZLE})
    write("in/a.zip", zipped({"b.zip": inner, "c.zip": zipped({"d.zip": inner})}))
    assert [name.replace(os.sep, "/") for name in names(read("in"))] == [
        "in/a.zip/b.zip/p",
        "!in/a.zip/c.zip/d.zip",
    ]
    assert "no puzzles in this archive" in read(write("e.zip", zipped({})))[0][1]


def test_a_bad_member_of_a_zip_costs_only_itself():
    data = zipped(THREE, zipfile.ZIP_STORED)
    locked = bytearray(data)
    locked[data.index(b"PK\x01\x02", data.index(b"PK\x01\x02") + 1) + 8] |= 1
    for content, says in (data.replace(b"TWO", b"TOO"), "damaged"), (bytes(locked), "encrypted"):
        found = read(write("a.zip", content))
        assert (
            names(found) == ["a.zip/1.txt", "!a.zip/2.txt", "a.zip/3.txt"] and says in found[1][1]
        )


def test_damage_to_a_tar_is_never_silent():
    data = tarred(THREE)
    for content, expected in [
        (data.replace(b"2.txt", b"2.tx?"), ["a.tar/1.txt", "a.tar/3.txt", "!a.tar"]),
        (data[:2048], ["a.tar/1.txt", "a.tar/2.txt", "!a.tar"]),
        (data[:1540], ["a.tar/1.txt", "!a.tar/2.txt", "!a.tar"]),
        (gzip.compress(data, 0).replace(b"TWO", b"TOO"), ["!a.tar"]),
    ]:
        assert names(read(write("a.tar", content))) == expected


@posix
def test_links_in_a_tar():
    write("in/b.txt", PUZZLE)
    os.link("in/b.txt", "in/c.txt")
    os.symlink("b.txt", "in/a.txt")
    os.symlink("absent.txt", "in/d.txt")
    with tarfile.open("a.tar", "w") as archive:
        archive.add("in", "")
    found = read("a.tar")
    assert names(found) == ["a.tar/a.txt", "a.tar/b.txt", "a.tar/c.txt", "!a.tar/d.txt"]
    assert [each[1] for each in found[:3]] == [GRID] * 3 and "link" in found[3][1]


def test_a_shuffled_tar_is_read_in_few_passes(monkeypatch):
    chance = random.Random(1)
    members = {f"{n}.txt": chance.randbytes(3000) for n in chance.sample(range(300), 300)}
    write("a.tgz", tarred(members, "gz"))
    rewinds, rewind = [], gzip._GzipReader._rewind
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda self: rewinds.append(rewind(self)))
    monkeypatch.setattr(archives, "_LEAST_WINDOW", 1)
    paths = [path for chunk in chunks_of("a.tgz") for path in chunk.paths]
    assert paths == [f"a.tgz/{n}.txt" for n in range(300)] and len(rewinds) < 12


def test_a_member_over_the_limit(monkeypatch):
    monkeypatch.setattr("fastsearch.inputs.raw.MAX_BYTES", 1000)
    found = read(write("a.zip", zipped({"1.txt": "A" * 1001, "2.txt": PUZZLE})))
    assert names(found) == ["!a.zip/1.txt", "a.zip/2.txt"] and "over the limit" in found[0][1]
