"""Building and loading machine code. To be quick, most tests use a package of one kernel."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from fastsearch import kernels
from fastsearch.aot import compiler, declare
from fastsearch.aot.loader import Core
from fastsearch.cli import self_test as proof
from fastsearch.kernels.scan.tally import count_matches, new_tally
from fastsearch.model.matches import Matches
from support import parse_csv, posix, process, write, write_crowded

PACKAGE = {
    "__init__": """
from fastsearch.aot import declare
from fastsearch.aot.loader import Core
core = Core(__name__)
declare.runner_of = core.runners()
""",
    "sums": """
from fastsearch.aot import copy_block, kernel
from fastsearch.model.arrays import I64
@kernel
def total(values: I64, last: int) -> int:
    if last == 8:
        copy_block(values, 0, values, 1)
        return 0
    return values[0] + values[last]
""",
    "proof": """
import numpy as np
from .sums import total
def prove():
    assert total(np.array([3, 0, 4]), 2) == 7, "a wrong sum"
""",
}
BUILD = "from fastsearch.aot.build import build; build(core, 'tiny.proof', core.folder)"
CALL = "print(total(np.array([1, 2]), 1), sorted({'numba', 'llvmlite'} & set(sys.modules)))"
SWITCHES = "NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"


@pytest.fixture
def python(monkeypatch):
    """Runs code beside the package, and gives all that it printed."""
    for name, text in PACKAGE.items():
        write(f"tiny/{name}.py", text)
    for switch in SWITCHES:
        monkeypatch.delenv(switch, raising=False)

    def python(code, **env):
        code = (
            f"import sys, numpy as np\nfrom tiny import core\nfrom tiny.sums import total\n{code}"
        )
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **env}
        done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
        return (done.stdout + done.stderr).strip()

    return python


def built():
    return list(Path("tiny/built").glob("*"))


def edit(old, new):
    write("tiny/sums.py", PACKAGE["sums"].replace(old, new))


@posix
def test_code_runs_only_with_the_source_that_it_was_built_from(python):
    assert python(CALL).endswith(f"run: {sys.executable} -m fastsearch compile")
    assert python(BUILD, NUMBA_DISABLE_JIT="1", NUMBA_CPU_NAME="skylake-avx512") == ""
    assert python(CALL) in ("3 []", "3 ['llvmlite']")
    os.symlink("nowhere", "tiny/.#sums.py")  # An editor's lock is no source.
    assert python(CALL).startswith("3 ")
    edit("values[0] + values[last]", "values[0] + values[last] * (values[0] != 1)")
    assert "not built from the source that is there now" in python(CALL)
    assert python(BUILD) == "" and len(built()) == 1
    assert python(CALL).startswith("1 ")
    built()[0].write_bytes(b"damaged")
    assert "cannot be loaded" in python(CALL)
    assert python("print(core.is_ready())") == "False"


@posix
@pytest.mark.parametrize("compiler", [None, "#!/bin/sh\nexit 1\n"], ids=["absent", "broken"])
def test_it_builds_with_no_linker(python, compiler):
    if compiler:
        os.chmod(write("bin/cc", compiler), 0o755)
    assert python(BUILD, PATH=os.path.abspath("bin")) == ""
    assert python(CALL) == "3 ['llvmlite']"


def test_code_that_answers_wrongly_is_not_kept(python):
    edit("+", "-")
    said = python(BUILD)
    assert "could not be built" in said and "a wrong sum" in said and not built()


def test_the_proof_takes_every_kernel(monkeypatch):
    taken, runner_of = set(), declare.runner_of
    monkeypatch.setattr(declare, "runner_of", lambda each: taken.add(each) or runner_of(each))
    proof.prove()
    compiler.kernels_in(kernels.__name__)
    assert taken == set(declare.KERNELS.values())


@pytest.mark.parametrize("switch", SWITCHES)
def test_the_switches_of_numba_need_no_build_and_check_bounds(switch, python):
    code = f"""{CALL}
for last in 2, 8:
    try:
        total(np.array([1, 2]), last)
    except IndexError:
        print("caught")
"""
    answer, *rest = python(code, **{switch: "1"}).splitlines()
    assert answer.startswith("3 ") and rest == ["caught"] * 2


def test_every_kernel_of_a_run_can_be_stepped_through():
    expected = write_crowded(1, 5)
    job = "solve", "in", "-w", "words.txt", "-f", "csv", "-q"
    done = process(*job, env={"NUMBA_DISABLE_JIT": "1"})
    assert (parse_csv(done.stdout), done.stderr) == (expected, "")


def test_a_run_starts_no_compiler_and_writes_nothing_but_its_output():
    expected = write_crowded(2, 3)
    os.mkdir("home")
    env = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), os.path.abspath("home"))
    env |= dict.fromkeys(SWITCHES, "0") | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = process("solve", "in", "-w", "words.txt", "-f", "csv", env=env)
    assert parse_csv(done.stdout) == expected and "(numba, " in done.stderr
    assert "| numba" not in done.stderr and not os.listdir("home")


def test_outdated_kernels_get_a_message_and_compile_builds_them(run, monkeypatch):
    builds = []
    monkeypatch.setattr(kernels, "build", builds.append)
    assert run("compile").err == "the kernels are ready\n" and not builds
    for switch in SWITCHES:
        monkeypatch.delenv(switch, raising=False)
    monkeypatch.setattr(Core, "checksum", lambda _: "other")
    monkeypatch.setattr(declare, "runner_of", Core(kernels.__name__).runners())
    write_crowded(1, 2)
    assert f"run: {sys.executable} -m fastsearch compile" in run("solve", "in", status=2).err
    assert "building" in run("compile").err and builds == [proof.__name__]


@pytest.mark.skipif(any(map(os.environ.get, SWITCHES)), reason="the built code is not in use")
def test_machine_code_refuses_an_array_that_it_would_misread():
    strided = Matches.empty(8).take(slice(None, None, 2))
    with pytest.raises(TypeError, match="puzzle_index"):
        count_matches(strided, new_tally(1, 1), strided.row)
