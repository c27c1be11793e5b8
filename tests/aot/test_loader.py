"""Object code and its cache. To compile takes long, so most tests use a package of one kernel."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fastsearch import kernels
from fastsearch.aot import cache
from fastsearch.kernels.tally import count_matches, new_tally
from fastsearch.model.matches import Matches
from support import parse_csv, posix, process, write, write_crowded

PACKAGE = {
    "__init__": "from fastsearch.aot.loader import Loader\n"
    "DEPENDS_ON = ()\nloader = Loader(__name__)",
    "sums": "from fastsearch.aot import kernel\nfrom fastsearch.model.arrays import I64\n"
    "@kernel\ndef total(values: I64) -> int:\n    return values[0] + values[len(values) - 1]",
    "proof": "import numpy as np\nfrom .sums import total\n"
    "def prove():\n    assert total(np.array([3, 0, 4])) == 7",
}


@pytest.fixture
def python():
    """Runs code that uses `loader`, and then proves the kernel. Gives all that was printed."""
    for name, text in PACKAGE.items():
        write(f"tiny/{name}.py", text)
    os.mkdir("temporary")

    def python(code="loader.load()", **env):
        code = f"import sys, time\nfrom tiny import loader, proof\n{code}\nproof.prove()\n"
        code += "print('in memory' * ('numba' in sys.modules))"
        env = {
            **os.environ,
            "FASTSEARCH_CACHE": "cache",
            "TMPDIR": os.path.abspath("temporary"),
            **env,
        }
        done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return (done.stdout + done.stderr).strip()

    return python


def entries():
    return list(Path("cache").glob("*.kernels"))


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def test_short_runs_do_not_wait_and_leave_the_kernels_for_the_next(python):
    """`python` returns only once nothing holds its pipes."""
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(python, ["print(loader.request())"] * 2)) == ["False"] * 2
    assert not entries()
    wait_until(entries)
    assert python("print(loader.request())") == "True"


def test_a_damaged_entry_and_a_talkative_interpreter(python):
    write("site/sitecustomize.py", "import os\nos.write(1, b'hello')")
    assert "compiling" in python(PYTHONPATH="site", PYTHONUNBUFFERED="1")
    assert python() == ""
    [entry] = entries()
    entry.write_bytes(entry.read_bytes()[:-1] + b"!")
    assert python() == "fastsearch: compiling the kernels, which takes up to a minute"


def test_code_that_answers_wrongly_is_not_cached(python):
    write(
        "tiny/proof.py",
        "import sys\ndef prove():\n    assert 'fastsearch.aot.child' not in sys.modules",
    )
    said = python()
    assert "cannot be saved" in said and not entries()
    assert "AssertionError" in Path("cache/compiler.log").read_text()


@pytest.mark.parametrize("folder, says", [("off", ""), ("file/cache", "set FASTSEARCH_CACHE")])
def test_with_no_cache_the_kernels_still_arrive(folder, says, python):
    write("file", "")
    said = python("while not loader.request(): time.sleep(0.05)", FASTSEARCH_CACHE=folder)
    assert says in said and "in memory" not in said
    wait_until(lambda: not os.listdir("temporary"))


@posix
def test_an_executable_that_is_not_python(python):
    said = python("sys.executable = sys.exec_prefix = '/bin/sh'; loader.load()")
    assert "no Python to start" in said and "in memory" in said


def test_the_key_holds_the_version_of_numba():
    import numba

    from fastsearch.aot.loader import cache_key

    assert numba.__version__.encode() in cache_key("fastsearch.kernels")


@pytest.mark.parametrize("switch", ["NUMBA_DISABLE_JIT", "NUMBA_BOUNDSCHECK"])
def test_the_switches_of_numba(switch, python):
    assert python(**{switch: "1"}) == "in memory" * (switch == "NUMBA_BOUNDSCHECK")


def test_every_kernel_of_a_run_is_plain_python_too():
    """As Python, every index is checked against the bounds of its array."""
    expected = write_crowded(1, 5)
    job = "solve", "in", "-w", "words.txt", "-f", "csv", "--engine", "numba", "-q"
    done = process(*job, env={"NUMBA_DISABLE_JIT": "1"})
    assert (parse_csv(done.stdout), done.stderr) == (expected, "")


def test_compile_names_the_folder(run):
    assert kernels.cached_in() in run("compile").err


def test_machine_code_refuses_an_array_that_it_would_misread():
    strided = Matches.empty(8).take(slice(None, None, 2))
    with pytest.raises(TypeError, match="puzzle_index"):
        count_matches(strided, new_tally(1, 1), strided.row)


@pytest.mark.parametrize("damage", [b"", b"\0\0", None])
def test_a_damaged_or_stale_entry_is_a_miss(damage):
    cache.store(".", b"old", b"content")
    [old] = Path().iterdir()
    cache.store(".", b"key", b"content")
    assert cache.load(".", b"key") == b"content"
    [entry] = set(Path().iterdir()) - {old}
    entry.write_bytes(old.read_bytes() if damage is None else damage)
    assert cache.load(".", b"key") is None


def test_the_cache_is_bounded():
    write("mine.txt", "")
    for number in range(40):
        cache.store(".", b"%d" % number, b"content")
    assert len(os.listdir()) == cache.MAX_FILES + 1 and Path("mine.txt").exists()
