"""Child processes."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from fastsearch.system.children import Child, ChildFailed, answers_of, command_for
from fastsearch.system.threads import Lock
from support import posix, write


def test_a_child_runs_no_code_from_the_current_folder():
    for module in "linecache", "pickle":
        write(f"{module}.py", "open('ran', 'w')\n")
    subprocess.run(command_for("pickle", "dumps", 1), check=True)
    assert not Path("ran").exists()


def printing(text):
    print(text, flush=True)
    yield os.getpid()


def failing():
    raise KeyError("ours")
    yield


def greedy():
    yield len(bytearray(200 << 20))


def test_a_child_is_kept_and_its_prints_do_no_harm():
    [pid] = answers_of(printing, "hello", seconds=60)
    assert list(answers_of(printing, "again", seconds=60)) == [pid] != [os.getpid()]


def test_its_own_failure_is_not_the_files():
    with pytest.raises(ChildFailed, match=r"KeyError.*not at fault"):
        list(answers_of(failing, seconds=60))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux does these.")
def test_it_has_a_limit_on_memory_and_ends_with_its_parent():
    assert list(answers_of(greedy, seconds=60, memory=250 << 20)) == [200 << 20]
    with pytest.raises(EOFError):
        list(answers_of(greedy, seconds=60, memory=100 << 20))
    script = (
        "import os, time; from fastsearch.system.children import Child\n"
        "child = Child(lambda receive, send: (send(os.getpid()), time.sleep(600)), copy=True)\n"
        "print(child.receive(60), flush=True); os._exit(0)"
    )
    status = Path(f"/proc/{int(subprocess.check_output([sys.executable, '-c', script]))}/status")
    with suppress(OSError):
        for _ in range(600):
            if "zombie" in status.read_text():
                return
            time.sleep(0.1)
        pytest.fail("it outlived its parent")


@posix
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_lock_that_another_thread_holds_is_free_in_a_fork():
    lock = Lock()
    (holder := threading.Thread(target=lock.__enter__)).start()
    holder.join()
    child = Child(lambda receive, send: send(lock.__enter__()), copy=True)
    assert child.receive(60) is None
    child.stop()
