"""Write tables that are safe to open."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from neurosim.reading.cells import is_number

SUSPECT = re.compile(r"[=+\-@\r]")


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


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",", decimal: str = ".") -> str:
    """Write rows as CSV in which no cell is one that a spreadsheet would run as a formula.

    >>> print(csv_text([["=1+1", -2.5, "a;b"]], ";", ","))
    '=1+1;-2,5;"a;b"
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    for row in rows:
        cells = [cell if type(cell) is str else _written(cell, decimal) for cell in row]
        writer.writerow(map(_inert, cells) if SUSPECT.search("".join(cells)) else cells)
    return text.getvalue()


def for_excel(text: str) -> str:
    """Excel needs a byte-order mark to read accents, and to take a start of "ID" for a table."""
    return text if text.isascii() and not text.startswith("ID") else "\ufeff" + text


def _written(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    return "" if value is None else str(value)


def _inert(cell: str) -> str:
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    start = cell.lstrip()
    could_run = len(start) > 1 and start[0] in "=+-@" and not is_number(start)
    return f"'{cell}" if could_run else cell
