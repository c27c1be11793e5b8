"""Find every occurrence of every word in puzzle files and folders."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..engines import Choice
from ..model.matches import MATCH_SCHEMA
from ..tasks import forms
from ..tasks.solve import Solve
from ..write import ROW_FORMATS
from ..write.escapes import visible
from . import options as shared
from .console import Console
from .session import Session

USAGE = "%(prog)s PATH... [-w FILE] [--word WORD] [-f FORMAT] [-o FILE] [options]"
_FORMATS = ("text", *ROW_FORMATS, "words", "html")


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_run(
        parser, _FORMATS, "By default each puzzle's own, else the built-in English list."
    )


def main(options: Namespace, console: Console) -> None:
    session, rules = Session(options, console, _FORMATS), shared.rules_of(options)
    with session.reading_lists() as log:
        words = shared.words_of(options, log)

    def job(form: forms.Form) -> Solve:
        return Solve(words, rules, Choice(options.engine), form, shared.doubts_phrases(options))

    if session.format in ROW_FORMATS:
        rows = session.rows(MATCH_SCHEMA)
        session.write_rows(job(partial(forms.as_blocks, encode=rows.of_matches)), rows)
    elif session.format == "words":
        session.write_text(job(forms.as_words), partial(_distinct_words, rules.exact))
    elif session.format == "html":
        from ..write import html

        draw = partial(html.answer_section, origin=options.origin)
        form = partial(forms.as_pages, draw=draw, keep=html.SHOWN_MATCHES)
        session.write_text(job(form), lambda pages: html.page(pages, session.totals))
    else:
        from ..write import text

        draw = partial(text.answer_text, style=session.style())
        form = partial(forms.as_summaries, draw=draw, keep=text.SHOWN_MATCHES)
        session.write_text(job(form), partial(_report, session))


def _distinct_words(exact: bool, lists: Iterable[list[str]]) -> Iterator[str]:
    spellings: dict[str, None] = {}
    for words in lists:
        spellings.update(dict.fromkeys(words))
    first = {word if exact else word.lower(): word for word in reversed(spellings)}
    ordered = sorted(first.values(), key=lambda word: (word.casefold(), word))
    yield "".join(visible(word) + "\n" for word in ordered)


def _report(session: Session, results: Iterable[Any]) -> Iterator[str]:
    """The page of the puzzle if it proves to be the only one, and else a line for each."""
    from ..write.text import summary_text

    style, held, page, count = session.style(), [], "", 0
    for summaries, page in results:  # noqa: B007 (the last is used below)
        held += summaries
        count += len(summaries)
        if count > 1:
            yield summary_text(held, style)
            held = []
    yield (page if count == 1 else "") + "\n" + session.totals()
