"""Read a long file quickly. Its ordinary lines are never cut into cells unless that is needed.

The two ends of the file, and any odd lines, go the usual way and settle the layout. The others
stay whole, and NumPy reads their numbers.
"""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache, partial

import numpy as np

from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.reading.cells import LARGEST_NUMBER
from neurosim.reading.decimals import for_python, plain_numbers
from neurosim.reading.table import Cells, Table

LONG = 500_000  # cells
FIRST_LINES, LAST_LINES, LINES_AT_ONCE = 250, 20, 500


def take_ordinary_lines(lines: list[str], separator: str) -> dict[int, str]:
    """Empty the ordinary lines in the middle of a long file, and return them by their numbers."""
    if separator not in (",", ";", "\t", "|", " ") or len(lines) < 2 * FIRST_LINES:
        return {}
    ((usual, _),) = Counter(
        line.count(separator) for line in lines[:: len(lines) // 100]
    ).most_common(1)
    if len(lines) * (usual + 1) < LONG or any(line.count('"') % 2 for line in lines if '"' in line):
        return {}
    top = set(lines[:40])  # The header may come again, where files were joined.
    ordinary = [
        index
        for index, line in enumerate(lines)
        if line.count(separator) == usual and line not in top and _is_ordinary(line, separator)
    ]
    taken = {index + 1: lines[index] for index in ordinary[FIRST_LINES:-LAST_LINES]}
    for number in taken:
        lines[number - 1] = ""
    return taken


def _is_ordinary(line: str, separator: str) -> bool:
    if separator == " " and ("\t" in line or "  " in f" {line} "):
        return False
    return line.lstrip(separator + " ")[:1] not in "#"  # neither empty nor a comment


class LongText:
    """All the rows of a long file, each as its cells or still as its line."""

    def __init__(self, table: Table, ordinary: dict[int, str], margin: int) -> None:
        records: dict[int, Cells | str] = dict(zip(table.origin.lines, table.rows, strict=True))
        records |= ordinary
        self.origin, self.margin, self.width = table.origin, margin, len(table.columns)
        self.mark = self.origin.decimal or self.origin.shown_decimal
        self.plain = [
            index
            for index, column in enumerate(table.columns)
            if plain_numbers(column.cells, self.mark) is not None
        ]
        self.origin.lines = sorted(records)
        self.records = [records[line] for line in self.origin.lines]

    def rows(self, start: int = 0, stop: int | None = None) -> list[Cells]:
        return [self._cells(place) for place in range(len(self.records))[start:stop]]

    def _cells(self, place: int) -> Cells:
        record, separator = self.records[place], self.origin.separator
        if not isinstance(record, str):
            return record
        cells = record.split(separator)
        if '"' in record:
            (cells,) = csv.reader([record], delimiter=separator, skipinitialspace=True)
        if len(cells) < self.margin + self.width:
            raise NeurosimError(f"line {self.origin.lines[place]} has too few cells. Correct it.")
        return tuple(map(str.strip, cells[self.margin : self.margin + self.width]))

    def numbers(self) -> dict[int, Array]:
        """The numbers of each column that holds nothing else."""
        numbers = np.empty((len(self.plain), len(self.records)))
        for start in range(0, len(self.records), LINES_AT_ONCE) if self.plain else ():
            numbers[:, start : start + LINES_AT_ONCE] = self._block(start, start + LINES_AT_ONCE)
        pairs = zip(self.plain, numbers, strict=True)
        return {index: row for index, row in pairs if not (abs(row) > LARGEST_NUMBER).any()}

    def _block(self, start: int, stop: int) -> Array:
        """Read some rows, as (columns, rows). A column that is not plain in them is infinite."""
        lines = [record for record in self.records[start:stop] if isinstance(record, str)]
        if len(lines) == len(self.records[start:stop]):
            try:
                return np.loadtxt(
                    for_python("\n".join(lines), self.mark).split("\n"),
                    delimiter=self.origin.separator,
                    usecols=[self.margin + index for index in self.plain],
                    comments=None,
                    quotechar='"',
                    ndmin=2,
                ).T
            except ValueError:  # a gap, or a word
                pass
        columns = list(zip(*self.rows(start, stop), strict=True))
        found = [plain_numbers(columns[index], self.mark) for index in self.plain]
        return np.array([np.full(len(columns[0]), np.inf) if row is None else row for row in found])


def with_ordinary_lines(table: Table, ordinary: dict[int, str], margin: int) -> Table:
    """Put the ordinary lines back. `margin` is how many cells stand to the left of the table."""
    text = LongText(table, ordinary, margin)
    numbers = text.numbers()

    @cache
    def cells_of(indices: tuple[int, ...]) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {index: [] for index in indices}
        for start in range(0, len(text.records), LINES_AT_ONCE):
            rows = text.rows(start, start + LINES_AT_ONCE)
            for index, cells in found.items():
                cells += [row[index] for row in rows]
        return found

    def fetch(index: int) -> list[str]:  # One pass serves all the columns that are not numbers.
        others = tuple(sorted(set(range(text.width)) - numbers.keys()))
        return cells_of(others if index in others else (index,))[index]

    columns = [
        replace(column, fetch_cells=partial(fetch, index), stored=numbers.get(index))
        for index, column in enumerate(table.columns)
    ]
    return Table(columns, table.origin, text.rows)
