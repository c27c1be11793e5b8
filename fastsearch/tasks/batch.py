"""`solve_files` and `summarize`: the solve command, for Python."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..model.errors import InputError, require
from ..model.kept import common_schema, in_schema
from ..model.lists import optional_list
from ..model.matches import Matches, no_matches
from ..model.table import Table
from ..run.calls import new_run, table_of
from ..run.run import Run
from ..search.findings import SUMMARY_SCHEMA
from .describe import Summarize
from .solve import FindMatches


class Batch:
    """The matches of some files, a chunk at a time. Each loop over it is a new run."""

    def __init__(self, run: Run, task: FindMatches) -> None:
        self._run, self._task = run, task

    def __iter__(self) -> Iterator[Matches]:
        self._run = replace(self._run)
        return self._run.output(self._task)

    def to_pandas(self) -> Any:
        """All the matches as one `pandas.DataFrame`, with the columns of the tsv format."""
        require("pandas", "pandas")
        nothing = no_matches(self._run.options.keep, self._task.bend)
        tables = [each.to_arrow() for each in self] or [nothing.to_arrow()]
        schema = common_schema(each.schema for each in tables)
        tables = [in_schema(each, schema) for each in tables]
        return require("pyarrow", "pandas").concat_tables(tables).to_pandas()

    @property
    def errors(self) -> list[InputError]:
        """What could not be read so far."""
        return self._run.total.errors

    @property
    def timings(self) -> dict[str, Any]:
        """What `--timings` writes."""
        return self._run.timings


def solve_files(
    paths: Any, words: Iterable[str] | None = None, *, on_error: str = "raise", **options: Any
) -> Batch:
    """Solve files and folders as the command does. With `on_error="skip"`, see `errors` after.

    In place of paths it takes Puzzles, dicts, a table of records, or an array shaped (puzzles,
    rows, columns). Takes the options of `Solver` and of `load_puzzles`, `keep` and `scheduler`.
    """
    run, rules, engine = new_run(paths, on_error=on_error, **options)
    return Batch(run, FindMatches(optional_list(words), rules, engine, words is None))


def summarize(
    paths: Any, words: Iterable[str] | None = None, *, on_error: str = "skip", **options: Any
) -> Table:
    """The rows of `solve --by puzzle`: what was found in each puzzle, and what was not.

    `paths` may also be anything else that `solve_files` takes, and so may the options.
    What cannot be read gets a row with its error, unless `on_error="raise"`.
    """
    run, rules, engine = new_run(paths, on_error=on_error, **options)
    return table_of(
        run, Summarize(optional_list(words), rules, engine, words is None), SUMMARY_SCHEMA
    )
