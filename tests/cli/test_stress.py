"""Interrupts, full disks, limits and memory, with the command as a real process."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from support import COMMAND, GRID, PUZZLE, WORDS, linux, posix, process, write

pytestmark = posix
RECORD = json.dumps({"grid": GRID, "words": WORDS}) + "\n"


def limited(name, size):
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (size, size))


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("output", ["out.tsv", "out.parquet", "parts/"])
def test_an_interrupt_leaves_things_as_they_were(number, output):
    old = write("parts/part-0000000.tsv" if output == "parts/" else output, "old")
    before = sorted(Path().rglob("*"))
    with subprocess.Popen(
        [*COMMAND, "solve", "-", "-o", output, "--timings", "t.json"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(getattr(signal, number), signal.SIG_DFL),
    ) as child:
        child.stdin.write(RECORD.encode() * 30_000)  # It returns only once most has been read.
        child.stdin.flush()
        child.send_signal(getattr(signal, number))
        assert child.wait(30) == 130 and child.stderr.read() == b"fastsearch: interrupted\n"
    assert sorted(Path().rglob("*")) == before and Path(old).read_text() == "old"


@pytest.mark.parametrize("form", ["tsv", "text", "html", "parquet"])
def test_a_closed_pipe_is_quiet(form):
    write("in.jsonl", RECORD * 30_000)
    command = [*COMMAND, "solve", "in.jsonl", "-f", form, *["--by", "puzzle"] * (form == "text")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.read(1)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.parametrize("output", ["out.tsv", "out.parquet", "parts/"])
def test_a_full_disk_keeps_the_old_output(output):
    write("in.jsonl", RECORD * 5000)
    old = write("parts/part-0000000.tsv" if output == "parts/" else output, "old")
    before = sorted(Path().rglob("*"))
    done = process("solve", "in.jsonl", "-o", output, preexec_fn=limited("RLIMIT_FSIZE", 1000))
    assert done.returncode == 2 and "cannot be written" in done.stderr
    assert sorted(Path().rglob("*")) == before and Path(old).read_text() == "old"


@linux
def test_devices(run):
    write("p.txt", PUZZLE)
    assert run("solve", "p.txt", "-o", "/dev/null").out == ""
    assert run("solve", "p.txt", "-o", "/dev/stdout", "-f", "words").out.split() == sorted(WORDS)
    assert "no space left" in run("solve", "p.txt", "-o", "/dev/full", status=2).err


def test_standard_input_is_never_overwritten():
    with open(write("p.txt", PUZZLE)) as file:
        assert process("solve", "-", "-o", "p.txt", stdin=file).returncode == 2
    assert Path("p.txt").read_text() == PUZZLE


@pytest.mark.parametrize("words, status", [("", 0), ("KIWI", 1)])
def test_a_closed_pipe_keeps_the_verdict_of_check(words, status):
    reader, writer = os.pipe()
    os.close(reader)
    assert (
        subprocess.call([*COMMAND, "check", write("p.txt", PUZZLE + words)], stdout=writer)
        == status
    )
    os.close(writer)


def test_an_output_keeps_its_link_and_mode(run):
    os.chmod(write("real.tsv", "old"), 0o600)
    os.symlink("real.tsv", "out.tsv")
    run("solve", write("p.txt", PUZZLE), "-o", "out.tsv")
    assert "PLUM" in Path("real.tsv").read_text() and os.stat("real.tsv").st_mode & 0o777 == 0o600


def test_progress_shows_on_a_terminal():
    import pty

    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "solve", "-", "-o", "out.tsv"], stdin=subprocess.PIPE, stderr=theirs
    ) as child:
        child.stdin.write(RECORD.encode() * 5000)
        time.sleep(1.2)
    assert os.read(ours, 9999).startswith(b"\r")
    os.close(ours)
    os.close(theirs)


def endless(start=b""):
    return gzip.compress(start) + gzip.compress(b"A" * (1 << 24)) * 200


def xlsx_bomb():
    with zipfile.ZipFile("bomb", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/sharedStrings.xml", b" " * (130 << 20))
    return Path("bomb").read_bytes()


@linux
@pytest.mark.parametrize(
    "name, content, says",
    [
        ("a.txt.gz", endless, "1 GiB"),
        ("a.jsonl.gz", lambda: endless(RECORD.encode()), "1 GiB"),
        ("a.xlsx", xlsx_bomb, "unpacks to over"),
        (
            "cells.txt.gz",
            lambda: gzip.compress((b"A" * 10_001 + b"\n") * 100) * 100,
            "100,000,000 cells",
        ),
        ("lines.txt.gz", lambda: gzip.compress(b"\n" * (1 << 20)) * 20, "10,000,000 lines"),
        (
            "a.npy",
            lambda: (
                b"\x93NUMPY\1\0F\0"
                + b"{'descr':'|S1','fortran_order':False,'shape':(99999,99999)}".ljust(70)
            ),
            "cells",
        ),
        ("list", lambda: b"a\n" * 5_000_001, "5,000,000 words"),
        ("list", lambda: b"a, " * 5_000_001, "5,000,000 words"),
        ("list", lambda: b"cat\n" + b"a" * 1001, "list:2: "),
    ],
)
def test_limits_under_a_memory_cap(name, content, says):
    write(name, content())
    arguments = [write("p.txt", PUZZLE), "-w", name] if name == "list" else [name]
    done = process("solve", *arguments, "--threads", 2, preexec_fn=limited("RLIMIT_AS", 2 << 30))
    assert done.returncode == 2 and name in done.stderr and says in done.stderr


def peak_megabytes(*arguments):
    """Through a small parent, since a child inherits the peak of the process that starts it."""
    parent = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [
        sys.executable,
        "-c",
        parent,
        *COMMAND,
        *arguments,
        "-q",
        "--threads",
        "2",
        "-o",
        os.devnull,
    ]
    return int(subprocess.check_output(command)) / 1024


@linux
@pytest.mark.parametrize(
    "command", [["solve", "-f", "tsv"], ["sweep", "--english"]], ids=["solve", "sweep"]
)
def test_memory_is_flat(command):
    small, large = (
        peak_megabytes(*command, write("in.jsonl", RECORD * n)) for n in (40_000, 400_000)
    )
    assert large < 1.2 * small


@linux
def test_millions_of_matches_in_a_small_grid_stream():
    write("p.txt", ("A" * 150 + "\n") * 150)
    write("w", "\n".join("a" * n for n in range(2, 150)))
    assert (
        peak_megabytes(
            "solve",
            "p.txt",
            "-w",
            "w",
            "-f",
            "tsv",
            "--palindromes",
            "twice",
            "--timings",
            "t.json",
        )
        < 400
    )
    assert json.loads(Path("t.json").read_text())["matches"] > 10_000_000


@pytest.mark.parametrize("output", ["out.tsv", "parts/"])
def test_the_next_run_clears_what_a_killed_one_left(output, run):
    def hidden():
        return list(Path().rglob(".fastsearch-*"))

    with subprocess.Popen([*COMMAND, "solve", "-", "-o", output], stdin=subprocess.PIPE) as child:
        child.stdin.write(RECORD.encode() * 5000)
        child.stdin.flush()
        run("solve", write("p.txt", PUZZLE), "-o", output)
        assert len(hidden()) == 1  # A run that is still going keeps its own.
        child.kill()
    run("solve", "p.txt", "-o", output)
    assert not hidden()


@linux
def test_check_of_words_that_nearly_stand_everywhere():
    write("p.txt", ("A" * 200 + "\n") * 200)
    write("w", "\n".join("a" * n + "b" for n in range(1, 150)))
    limit = limited("RLIMIT_DATA", 600 << 20)
    done = process("check", "p.txt", "-w", "w", "-f", "csv", "--threads", 1, preexec_fn=limit)
    assert (done.returncode, done.stdout.count("has A and needs B")) == (1, 149)
