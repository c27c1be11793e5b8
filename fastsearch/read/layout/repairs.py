"""Rows that only their neighbours show to be rows."""

from itertools import chain

from .lines import BLANK, ROW, RULE, TEXT, TOKEN, Line, Page, is_single, line_of, with_sides


def keep_rows_of_holes(page: Page) -> None:
    """`###` and `- - -` are rules, unless they are as wide as a row next to them."""
    lines = page.lines
    dashed = any(map(_has_dashes_for_holes, lines))
    for at in chain(range(len(lines)), reversed(range(len(lines)))):
        line = lines[at]
        if line.kind != RULE or line.separator == "|":
            continue
        marks = set(line.cells) - {""}
        alike = [n for n in (at - 1, at + 1) if _is_like(page, n, line)]
        if not alike or marks not in ({"#"}, {"_"}, {"-"}):
            continue
        if marks == {"-"} and not dashed:
            if len(alike) < 2 or RULE in (page.kind_at(at - 2), page.kind_at(at + 2)):
                continue
            page.note("rule", at, "this line was read as a row of holes; remove it if it is a rule")
        lines[at] = line._replace(kind=lines[alike[0]].kind)


def _has_dashes_for_holes(line: Line) -> bool:
    """One dash in a token may be a hyphen."""
    return line.kind in (ROW, TOKEN) and line.cells.count("-") > (line.kind == TOKEN)


def _is_like(page: Page, at: int, rule: Line) -> bool:
    if page.kind_at(at) not in (ROW, TOKEN):
        return False
    row = page.lines[at]
    if row.text.isalpha() and row.text.istitle():
        return False  # It is a title, and this its underline.
    return row.separator == rule.separator and len(row.cells) == len(rule.cells)


def part_from_sides(page: Page) -> None:
    """Words beside a grid may also be level with its rules, its blank lines or a narrow tip."""
    lines = page.lines
    for at, row in enumerate(lines):
        if row.kind != ROW or (isinstance(row.cells, str) and not row.left and not row.right):
            continue
        for step in -1, 1:
            near = at + step
            while page.kind_at(near) == TEXT and (tip := _tip(lines[near], row)):
                lines[near], near = tip, near + step
            if page.kind_at(near) > ROW and (gap := _gap(page, near, row, step)):
                lines[near] = gap


def _tip(line: Line, row: Line) -> Line | None:
    if row.separator == " ":
        tip = with_sides(line.raw, 1)
        return tip if tip and bool(tip.left) == bool(row.left) else None
    inside = [n for n, cell in enumerate(row.cells) if cell and is_single(cell)]
    if line.separator != row.separator or not inside:
        return None
    cells = [cell for cell in line.cells[max(inside[0] - 1, 0) : inside[-1] + 2] if cell]
    is_tip = all(map(is_single, cells)) and "".join(cells).isalpha()
    return line._replace(kind=ROW) if is_tip else None


def _gap(page: Page, at: int, row: Line, step: int) -> Line | None:
    """A rule or a blank line with text at its right."""
    raw = page.lines[at].raw
    rule, _, text = raw.strip().partition("  ")
    if text and len(rule) > 7 and line_of(rule).kind == RULE:
        return Line(RULE, right=text.strip())
    is_level = row.right and page.lines[at].indent > len(row.raw)
    return Line(BLANK, right=raw.strip()) if is_level and page.kind_at(at + step) == ROW else None
