import json
from pathlib import Path

import fastsearch
from fastsearch.search.engines import naive
from fastsearch.tasks import bench
from support import ENGINES, PUZZLE, write, write_crowded


def test_the_report(run):
    expected = write_crowded(1, 20)
    done = run("bench", "in", "-w", "words.txt", "--json", "b.json", "--plot", "b.png")
    engines = json.loads(Path("b.json").read_text())["engines"]
    assert set(engines) == set(ENGINES) and engines["naive"]["speedup"] == 1
    for name, engine in engines.items():
        assert (engine["puzzles"], engine["sampled"], engine["matches"]) == (
            20,
            False,
            len(expected),
        )
        assert engine["min_seconds"] <= engine["seconds"] <= engine["max_seconds"]
        assert name in done.out
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")


def test_a_sample_says_so(run, monkeypatch):
    monkeypatch.setattr(bench, "_PASS_SECONDS", 0)
    monkeypatch.setattr(bench, "_GENERATED", 3)
    assert run("bench").out.count("1 (sampled)") == 3


def test_a_huge_grid_is_cropped(monkeypatch):
    monkeypatch.setattr(bench, "_MOST_WORK", 400)
    result = fastsearch.bench(write("p.txt", ("AB" * 20 + "\n") * 40), ["a"])
    assert result["cropped_to"] == 20
    assert {(each["matches"], each["sampled"]) for each in result["engines"].values()} == {
        (200, True)
    }


def test_a_wrong_engine_fails_loudly(run, monkeypatch):
    finder = naive.Engine.finder
    monkeypatch.setattr(naive.Engine, "finder", lambda self, keys: finder(self, keys[:-1]))
    done = run("bench", write("p.txt", PUZZLE), "--json", "b.json", status=2)
    assert "DISAGREE on p.txt" in done.err and not done.out and not Path("b.json").exists()
