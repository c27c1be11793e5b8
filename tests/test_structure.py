"""The shape of the package."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import fastsearch
from support import ROOT

PACKAGE = ROOT / "fastsearch"
# A room imports only from itself and from those before it.
ROOMS = [
    "model", "system", "aot", "kernels", "words", "draw", "search", "inputs", "read", "write",
    "run", "tasks", "classic", "cli", "__init__", "__main__",
]  # fmt: skip


def imports():
    """(the importing file's room, its path, the module imported), late imports included."""
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                yield from ((parts[1], path, f"{module}.{name.name}") for name in node.names)
            elif isinstance(node, ast.Import):
                yield from ((parts[1], path, name.name) for name in node.names)


def test_imports_run_one_way():
    for room, path, module in imports():
        if module.startswith("fastsearch.") and module != "fastsearch.__version__":
            other = module.split(".")[1]
            assert other == room or ROOMS.index(other) < ROOMS.index(room), (
                f"{path} imports {module}"
            )


def test_only_two_modules_import_numba():
    users = {path.name for _, path, module in imports() if module.split(".")[0] == "numba"}
    assert users == {"compiler.py", "intrinsics.py"}


def test_only_kernels_know_of_object_code():
    assert {room for room, _, module in imports() if ".aot." in module} == {"aot", "kernels"}


def test_no_modules_import_each_other():
    graph = {}
    for _, path, module in imports():
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        target = Path(*module.split("."))
        is_module = (ROOT / target).is_dir() or (ROOT / target).with_suffix(".py").exists()
        if module != "fastsearch.__version__":
            graph.setdefault(name, set()).add(module if is_module else module.rpartition(".")[0])
    assert list(TopologicalSorter(graph).static_order())


def test_no_test_file_imports_another():
    for path in (ROOT / "tests").rglob("*.py"):
        assert not re.search(r"^(from|import) test_", path.read_text("utf-8"), re.MULTILINE), path


def test_the_oracle_stands_alone():
    assert "fastsearch" not in (ROOT / "tests" / "oracle.py").read_text("utf-8")


def test_the_public_names():
    """Each of these is a promise to every later release."""
    assert {name for name in dir(fastsearch) if getattr(fastsearch, name) and name[0] != "_"} == {
        "Direction", "InputError", "Match", "Matches", "Puzzle", "Solution", "Solver", "bench",
        "check", "english_words", "generate", "load_puzzle", "load_puzzles", "load_words", "solve",
        "solve_files", "summarize", "sweep",
    }  # fmt: skip
