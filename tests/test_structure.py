"""The shape of the package."""

import ast
from importlib.util import resolve_name

import fastsearch
from support import ROOT

PACKAGE = ROOT / "fastsearch"
# A room imports only from itself and from rows above it.
ROOMS = [
    {"model"},
    {"system"},
    {"aot"},
    {"kernels", "data"},
    {"words"},
    {"inputs"},
    {"read", "write", "engines"},
    {"solver"},
    {"batch"},
    {"tasks", "classic"},
    {"cli"},
    {"__init__", "__main__"},
]
LEVELS = {room: level for level, rooms in enumerate(ROOMS) for room in rooms}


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
            assert other == room or LEVELS[other] < LEVELS[room], f"{path} imports {module}"


def test_only_two_modules_import_numba():
    users = {path.name for _, path, module in imports() if module.split(".")[0] == "numba"}
    assert users == {"compiler.py", "intrinsics.py"}


def test_the_oracle_stands_alone():
    assert "fastsearch" not in (ROOT / "tests" / "oracle.py").read_text("utf-8")


def test_the_public_names():
    """Each of these is a promise to every later release."""
    assert {name for name in dir(fastsearch) if getattr(fastsearch, name) and name[0] != "_"} == {
        "Direction", "InputError", "Match", "Matches", "Puzzle", "Solution", "Solver", "bench",
        "check", "english_words", "generate", "load_puzzle", "load_puzzles", "load_words", "solve",
        "solve_files", "sweep",
    }  # fmt: skip
