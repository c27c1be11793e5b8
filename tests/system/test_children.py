"""Child processes."""

import subprocess
from pathlib import Path

from fastsearch.system.children import command_for
from support import write


def test_a_child_runs_no_code_from_the_current_folder():
    for module in "linecache", "pickle":
        write(f"{module}.py", "open('ran', 'w')\n")
    subprocess.run(command_for("pickle", "dumps", 1), check=True)
    assert not Path("ran").exists()
