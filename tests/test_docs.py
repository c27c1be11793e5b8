"""The manual's examples, run."""

import os
import re
import shlex
import shutil
import sysconfig

import pytest

import fastsearch
from fastsearch.cli import COMMANDS
from support import ROOT, posix, process

PAGES = {
    path.name: path.read_text("utf-8") for path in (*ROOT.glob("docs/*.md"), ROOT / "README.md")
}


def blocks(language, *pages):
    text = "".join(PAGES[page] for page in pages)
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return [pytest.param(block, id=str(number)) for number, block in enumerate(found)]


@pytest.fixture
def clone():
    shutil.copytree(ROOT / "datasets", "datasets")


@posix
@pytest.mark.parametrize("block", blocks("console", "guide.md", "README.md"))
def test_commands(block, clone):
    for example in block.split("$ fastsearch ")[1:]:
        command, _, shown = example.partition("\n")
        done = process(*shlex.split(command))
        assert done.returncode in ((2,) if "blot" in command else (0, 1)), done.stderr
        pattern = ".*".join(map(re.escape, shown.replace("...\n", "...").split("...")))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), done.stdout


@pytest.mark.parametrize("block", blocks("python", "guide.md", "README.md"))
def test_python(block, clone, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    assert "assert" in block
    exec(block, {})


def test_the_references_are_complete(run):
    for command in COMMANDS:
        for flag in set(re.findall(r"--[a-z-]+", run(command, "--help").out)) - {"--help"}:
            assert flag in PAGES["commands.md"]
    assert all(re.search(f"[`.]{name}\\b", PAGES["api.md"]) for name in fastsearch.__all__)


def test_links():
    for name, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (ROOT / ("" if name == "README.md" else "docs") / target).exists()


def test_the_samples_pass_check(clone, run):
    assert "0 faults in 12 puzzles" in run("check", "datasets/samples", "--rude").out
