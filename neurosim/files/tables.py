"""Write tables that are safe to open, and never over the files that were read."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from neurosim.errors import NeurosimError
from neurosim.files.writing import PathLike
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


def refuse_overwriting(
    inputs: Iterable[PathLike | None], outputs: Iterable[PathLike | None]
) -> None:
    """Refuse an output that is an input, or another output, under any of its names.

    >>> refuse_overwriting(["data.csv"], ["./data.csv"])
    Traceback (most recent call last):
    neurosim.errors.NeurosimError: writing ./data.csv would overwrite data.csv, ...
    """
    taken = [path for path in inputs if path is not None]
    for output in (path for path in outputs if path is not None):
        for other in taken:
            if _same_file(output, other):
                raise NeurosimError(
                    f"writing {output} would overwrite {other}, which is in use here. "
                    "Give the output another name."
                )
        taken.append(output)


def _same_file(one: PathLike, other: PathLike) -> bool:
    first, second = (Path(os.path.realpath(Path(path).expanduser())) for path in (one, other))
    try:
        return first.samefile(second)  # sees through hard links, and a disk that ignores case
    except OSError:
        return first == second
