import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from fastsearch import kernels
from fastsearch.aot import declare
from fastsearch.cli import main
from support import parse_csv

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=150, **_common)
settings.register_profile("fuzz", max_examples=20_000, **_common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Compile once, so that no test finds the message about it in its output."""
    kernels.load()


@pytest.fixture
def uncompiled(monkeypatch):
    """As in a first run, before the kernels have arrived."""
    monkeypatch.setattr(kernels._loader, "is_loaded", False)
    monkeypatch.setattr(kernels, "request", lambda: False)
    monkeypatch.setattr(declare, "runner_of", declare.interpreted)


@pytest.fixture(autouse=True)
def no_kernels_for_python_engines(request):
    """So that the tests of every engine cover both ways to read, count and write."""
    parameters = getattr(getattr(request.node, "callspec", None), "params", {})
    if parameters.get("engine") in ("auto", "pyahocorasick"):
        request.getfixturevalue("uncompiled")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfd):
    """Runs the command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        capfd.readouterr()
        try:
            ended = main(list(map(str, arguments)))
        except SystemExit as stop:
            ended = stop.code
        out, err = capfd.readouterr()
        assert ended == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def table(run):
    """Runs the command, and gives its rows."""
    return lambda *arguments, **options: parse_csv(run(*arguments, "-f", "csv", **options).out)
