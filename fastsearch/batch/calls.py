"""Runs as Python callers start them: options as keywords, errors raised, notes as warnings."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..engines import Choice
from ..inputs import READ_OPTIONS, Path, ReadOptions, paths_of
from ..model.errors import InputError, one_of
from ..model.log import Note, warn
from ..model.rules import Rules
from ..system.threads import thread_count
from .run import Run, Source


class Call(NamedTuple):
    source: Source
    rules: Rules
    choice: Choice
    skip: bool

    @classmethod
    def of(
        cls,
        paths: Path | Iterable[Path],
        *,
        on_error: str = "raise",
        engine: str = "auto",
        threads: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> "Call":
        reading = ReadOptions.of(
            **{name: options.pop(name) for name in READ_OPTIONS if name in options}
        )
        source = Source(paths_of(paths), reading, thread_count(threads), scheduler)
        skip = one_of("on_error", on_error, ("raise", "skip")) == "skip"
        return cls(source, Rules.of(**options), Choice(engine), skip)

    def run(self) -> Run:
        def tell(news: InputError | Note) -> None:
            if isinstance(news, Note):
                warn([news])
            elif not self.skip:
                raise news

        return Run(self.source, tell)
