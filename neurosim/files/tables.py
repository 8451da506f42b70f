"""Write tables that are safe to open."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from neurosim.reading.cells import is_number


def with_columns(
    header: list[str], rows: Iterable[Iterable[str]], added: list[tuple[str, list[Any]]]
) -> list[list[Any]]:
    """Return the header and the rows, with some (name, values) columns added on the right."""
    header = list(header)
    for name, _ in added:
        while name in header:  # The rows may be the output of an earlier prediction.
            name += "_new"
        header.append(name)
    additions = zip(*(values for _, values in added), strict=True)
    return [header, *([*row, *more] for row, more in zip(rows, additions, strict=True))]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Write rows as CSV in which no cell is one that a spreadsheet would run as a formula.

    >>> print(csv_text([["=1+1", -2.5, "a,b"]]))
    '=1+1,-2.5,"a,b"
    """
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> str:
    cell = "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")
    start = cell.lstrip()
    could_run = len(start) > 1 and start[0] in "=+-@" and not is_number(start)
    return f"'{cell}" if could_run else cell
