"""The same puzzles as JSON Lines, as tables and as paired files."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsearch
from plain_script import joined_lines, new_automaton
from workloads import random_grids, solve_to_nowhere, with_own_words

DISTINCT = 10_000  # puzzles. Longer files repeat them.
SAVE = {
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "csv": lambda frame, path: frame.to_csv(path, index=False),
}


@pytest.fixture(scope="module")
def frame(words, sized):
    pages = (
        text.split("\n\n") for text in with_own_words(random_grids(words, sized(DISTINCT)), words)
    )
    return pd.DataFrame(
        {"level": n % 5, "grid": grid.replace(" ", "").split(), "words": bank.split()}
        for n, (grid, bank) in enumerate(pages)
    )


@pytest.fixture(scope="module")
def matches(frame):
    """In one copy of the puzzles."""
    puzzles = zip(frame["grid"], frame["words"], strict=True)
    return sum(1 for rows, bank in puzzles for _ in new_automaton(bank).iter(joined_lines(rows)))


@pytest.mark.parametrize("keep", [[], ["--keep", "level"]], ids=["bare", "keep"])
@pytest.mark.parametrize("ending", SAVE)
def test_tables(ending, keep, frame, matches, timed, home):
    SAVE[ending](pd.concat([frame] * 10), path := home / f"in.{ending}")
    assert solve_to_nowhere(timed, home, "100,000 records", path, *keep) == 10 * matches


def test_a_million_rows_of_parquet(frame, matches, timed, home, benchmark):
    """They are one row group, as pandas saves them."""
    pq.write_table(
        pa.concat_tables([pa.Table.from_pandas(frame)] * 100), path := home / "m.parquet"
    )
    assert solve_to_nowhere(timed, home, "a million records", path, rounds=1) == 100 * matches
    assert (benchmark.extra_info.get("peak_megabytes") or 0) < 400


@pytest.mark.parametrize("form", ["pandas", "dicts"])
def test_in_memory(form, frame, matches, benchmark):
    given = pd.concat([frame] * 10)
    given = given if form == "pandas" else given.to_dict("records")
    benchmark.group = "100,000 records"
    rows = benchmark.pedantic(lambda: fastsearch.summarize(given, palindromes="twice"), rounds=3)
    assert sum(row.matches for row in rows) == 10 * matches


@pytest.mark.parametrize(
    "told", [["--pair", "*_grid.txt", "*_words.txt"], []], ids=["told", "guessed"]
)
def test_pairs(told, frame, matches, timed, home):
    (folder := home / "pairs").mkdir(exist_ok=True)
    for n, (_, rows, bank) in enumerate(pd.concat([frame] * 2).itertuples(index=False)):
        (folder / f"{n}_grid.txt").write_text("\n".join(map(" ".join, rows)))
        (folder / f"{n}_words.txt").write_text("\n".join(bank))
    assert solve_to_nowhere(timed, home, "20,000 pairs", folder, *told) == 2 * matches
