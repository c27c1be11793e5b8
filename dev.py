"""Run fastsearch from a fresh clone. It needs only Python, and makes its own environment in .venv.

python dev.py demo     solve the sample puzzles
python dev.py test     run the tests
python dev.py bounds   run the tests of the kernels with bounds checks on
python dev.py lint     run ruff and mypy
python dev.py bench    run the benchmarks

Further arguments go to the command.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# For each command: the extra that it needs, and the modules that it runs.
COMMANDS = {
    "demo": ("", ["fastsearch solve datasets/samples"]),
    "test": ("[dev]", ["pytest"]),
    "bounds": ("[dev]", ["pytest -m kernels"]),
    "lint": ("[dev]", ["ruff check", "ruff format --check", "mypy"]),
    "bench": ("[dev]", ["pytest benchmarks --benchmark-columns=median,min,max"]),
}


def python(*arguments: str) -> None:
    if status := subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT):
        sys.exit(status)


def install(extra: str) -> None:
    """Install unless it was done already, for this very pyproject.toml."""
    stamp, project = HOME / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print(f"Installing fastsearch{extra} into {HOME} and compiling it, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    python("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}")
    python("compileall", "-q", "fastsearch")
    stamp.write_bytes(project)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is what an older one is told)
        sys.exit("fastsearch needs Python 3.11 or later")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    extra, steps = COMMANDS[sys.argv[1]]
    install(extra)
    python("fastsearch", "compile")
    if sys.argv[1] == "bounds":
        os.environ["NUMBA_BOUNDSCHECK"] = "1"
    for step in steps:
        python(*step.split(), *sys.argv[2:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
