"""The lines above a grid: titles, words, or rows that were damaged."""

from ...model.errors import InputError
from ...model.letters import letters_of
from ...model.puzzles import Draft
from .bank import names_words, words_of
from .page import Kind, Line, Page
from .rows import Block, occurs


def with_words_above(page: Page, titles: list[Line], puzzle: Draft) -> tuple[Draft, list[Line]]:
    """A puzzle with no words below may have them above. Also gives the titles that are left."""
    if puzzle.words or not titles:
        return puzzle, titles
    labels = [at for at, line in enumerate(titles) if names_words(line)]
    start, last = labels[-1] if labels else len(titles) - 1, titles[-1]
    if not labels and (last.is_gap or last.separator not in (",", ";", "\t")):
        return puzzle, titles
    words = words_of(page, puzzle, titles[start:])
    # Only a plain comma-separated line is words for sure. Anything else must be borne out.
    sure = not labels and last.separator == "," and ":" not in last.text and not last.lone_cell
    if not sure and not _mostly_occur(words[:6], puzzle):
        return puzzle, titles
    if any(" " in word for word in words) or _is_nearly_a_row(last, puzzle):
        page.note(
            "words above",
            titles[start],
            "this line was read as the puzzle's words; "
            "if it is a title, put a blank line below it, or give -w",
        )
    return puzzle._replace(words=words), titles[:start]


def refuse_rows_above(titles: list[Line], block: Block, grid: Draft) -> None:
    """Lines that touch the grid and are mostly cells, or have a row above, are damaged rows."""
    for line in reversed(titles):
        if line.is_gap:
            return
        if line.kind is Kind.TEXT:
            damaged = line.singles > 1 and 2 * line.singles >= max(grid.cols, line.letters + 1)
        else:
            damaged = line.parted == block.parted and (line.parted or len(line.cells) == grid.cols)
        if damaged and not line.numbers:
            raise no_row(titles[-1], "if it is a title, put a blank line below it")


def no_row(line: Line, remedy: str) -> InputError:
    odd = [cell for cell in line.cells if len(letters_of(cell)) > 1]
    why = "it is not spelled like the rows"
    if odd and len(odd) < len(line.cells):
        why = f"{odd[0][:20]!r} is more than one letter"
    return line.error(f"this line touches the grid but is no row: {why}; correct it, or {remedy}")


def note_doubtful_titles(page: Page, titles: list[Line], block: Block, grid: Draft) -> None:
    rows = sum(line.kind is Kind.ROW for line in titles)
    for line in titles:
        if line.kind is Kind.ROW:
            touching = line is titles[-1] or len(block.rows) < block.stop - block.start
            alike = line.parted == block.parted and (line.parted or touching)
            doubtful = alike or rows > 1 or len(block.rows) == 1 or line.letters == grid.cols
        else:
            doubtful = line is titles[-1] and _is_nearly_a_row(line, grid)
        if not line.is_gap and (doubtful or line.numbers):
            page.note(
                "title",
                line,
                f"{line.quoted()} was passed over as a title; if it is a row, give --layout grid",
            )
            return


def _is_nearly_a_row(line: Line, grid: Draft) -> bool:
    """Whether it has about a row's letters, in the grid's case."""
    letters = "".join(filter(str.isalnum, line.text))
    first_row = "".join(grid.cells[: grid.cols])
    same_case = (letters.isupper(), letters.islower()) == (first_row.isupper(), first_row.islower())
    return same_case and 0 <= grid.cols - len(letters) <= 1 and not line.is_gap


def _mostly_occur(words: list[str], grid: Draft) -> bool:
    found = sum(occurs(word.replace(" ", ""), grid) for word in words if len(word) > 1)
    return 2 * found > len(words)
