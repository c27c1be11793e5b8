import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from fastsearch.cli import main
from support import parse_csv

_common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=150, **_common)
settings.register_profile("fuzz", max_examples=20_000, **_common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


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
