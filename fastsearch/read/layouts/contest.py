"""Contest input: the number of cases, then for each a size, a grid and counted words."""

from ...model.errors import counted
from ...model.lists import entries_of
from ...model.puzzles import Draft
from .page import Page
from .sized import sizes, take_grid


def read(page: Page) -> list[Draft] | None:
    start = page.skip_gaps(0)
    promised = page.lines[start].numbers
    if len(promised) == 1:
        cases, stop = _cases(page, start + 1)
        if cases and (len(cases), stop) == (promised[0], len(page.lines)):
            return cases
        # The first two lines may instead be the rows and columns of one square grid.
        square = len(cases) == 1 and page.lines[page.skip_gaps(start + 1)].numbers == promised
        if not square and (cases or _starts_a_case(page, stop)):
            raise _broken(page, cases, stop, f"of {promised[0]:,} ")
    cases, stop = _cases(page, start)  # Some contests leave out the number of cases.
    if len(cases) < 2:
        return None
    if any(line.text.strip("0 ") for line in page.lines[stop:]):  # Some close with zeros.
        raise _broken(page, cases, stop, "")
    return cases


def _cases(page: Page, at: int) -> tuple[list[Draft], int]:
    cases = []
    while case := _case(page, at := page.skip_gaps(at)):
        cases.append(case[0])
        at = case[1]
    return cases, at


def _case(page: Page, at: int) -> tuple[Draft, int] | None:
    for size in sizes(page, at):
        if not (taken := take_grid(page, size)):
            continue
        at, count = page.skip_gaps(taken[1].stop), size.words
        if count is None:
            if at == len(page.lines) or len(given := page.lines[at].numbers) != 1:
                continue
            at, count = page.skip_gaps(at + 1), given[0]
        words, stop = _words(page, at, count)
        if len(words) == count:
            return taken[0]._replace(words=entries_of(words)), stop
    return None


def _starts_a_case(page: Page, at: int) -> bool:
    """Whether a size stands here, above letters, with a count further down."""
    lines = page.lines[at:]
    if len(lines) < 2 or len(lines[0].numbers) != 2 or not lines[1].text.replace(" ", "").isalpha():
        return False
    return any(len(line.numbers) == 1 for line in lines)


def _words(page: Page, at: int, count: int) -> tuple[list[str], int]:
    """All on one line, if the case ends after it; else one on each line."""
    if at < len(page.lines) and len(words := page.lines[at].text.split()) == count:
        after = page.skip_gaps(at + 1)
        if after == len(page.lines) or any(sizes(page, after)):
            return words, at + 1
    lines = page.lines[at : at + count]
    return [line.text for line in lines if not line.is_gap], at + count


def _broken(page: Page, cases: list[Draft], stop: int, of: str) -> Exception:
    line = page.lines[min(stop, len(page.lines) - 1)]
    problem = "the file ends" if stop >= len(page.lines) else "this does not start a whole case"
    return line.error(
        f"after {counted(len(cases), 'case')} {of}in the contest layout, {problem}; check the "
        "number of cases, and that each has its size, its rows, its number of words and the words"
    )
