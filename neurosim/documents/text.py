"""Write blocks as plain text, 80 columns wide."""

import io
import re
import textwrap
from collections.abc import Sequence

from neurosim.documents.blocks import Block, Equation, Heading, Table, Text, Working
from neurosim.documents.terminal import WIDTH, printable

GAP = "   "


def render(blocks: Sequence[Block], encoding: str | None = None) -> str:
    """Symbols are respelled before lines are measured, since 'delta' is wider than 'δ'."""
    parts = []
    for block in blocks:
        match block:
            case Heading():
                title = textwrap.fill(printable(block.text, encoding), WIDTH)
                parts.append(title + "\n" + "=-"[block.level > 1] * min(len(title), WIDTH))
            case Text():
                parts.append(textwrap.fill(printable(block.text, encoding), WIDTH))
            case Table():
                parts.append(_table(block, encoding))
            case Working():
                parts.append(_working(block, encoding))
    return "\n\n".join(parts)


def _table(table: Table, encoding: str | None) -> str:
    from rich import box, console  # Loaded late: most programs never print a table.
    from rich.table import Table as Grid
    from rich.text import Text as Plain

    grid = Grid(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(table.headers)
    )
    for header, numeric in zip(table.headers, table.numeric_columns(), strict=True):
        title = Plain(printable(header, encoding))
        grid.add_column(title, justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*[Plain(printable(cell, encoding)) for cell in row])
    page = io.StringIO()
    console.Console(
        file=page, width=WIDTH, color_system=None, force_jupyter=False, legacy_windows=False
    ).print(grid)
    return printable("\n".join(line.rstrip() for line in page.getvalue().splitlines()), encoding)


def _working(working: Working, encoding: str | None) -> str:
    """One line for each equation if they all fit; otherwise the numbers go under the rule."""
    lines = [Equation(*[printable(part, encoding) for part in line]) for line in working.equations]
    name, rule, numbers, result = (max(map(len, column)) for column in zip(*lines, strict=True))
    if name + rule + numbers + result + 3 * len(GAP) + 2 <= WIDTH:
        return "\n".join(
            f"{line.name:{name}}{GAP}{line.rule:{rule}}{GAP}{line.numbers:{numbers}}{GAP}"
            f"= {line.result:>{result}}"
            for line in lines
        )
    room = max(WIDTH - name - result - 2 * len(GAP) - 2, 10)
    written = []
    for line in lines:
        pieces = _folded(line.rule, room) + _folded(line.numbers, room) or [""]
        pieces[-1] = f"{pieces[-1]:{room}}{GAP}= {line.result:>{result}}"
        written.append(f"{line.name:{name}}{GAP}" + f"\n{'':{name}}{GAP}".join(pieces))
    return "\n".join(written)


def _folded(arithmetic: str, room: int) -> list[str]:
    """Wrap before a + or a −, so that a product stays in one piece where it can."""
    terms = re.split(r" (?=[-+−] )", arithmetic)
    glued = " ".join(term.replace(" ", "\0") if len(term) <= room else term for term in terms)
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, room, break_on_hyphens=False)]
