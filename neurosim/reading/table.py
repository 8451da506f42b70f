"""Read a table as people save it. Cells stay text: what a column means is decided elsewhere."""

import math
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import charset_normalizer

from neurosim.building.spelling import find_columns
from neurosim.errors import NeurosimError, count_of, some_of, unknown_name
from neurosim.reading.cells import StoredNumber, readings_of, split_unit
from neurosim.reading.layout import Layout, find_roster
from neurosim.reading.splitting import SPACED_CELL, Row, split_text
from neurosim.reading.summaries import without_side_notes
from neurosim.reading.workbook import cell_text, read_workbook

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MOST_BYTES = 250_000_000


@dataclass
class Table:
    """A rectangle of text, with the line of the file that each row came from.

    >>> table = read_table([{"Name": "Ada", "mark": 7.5}])
    >>> table.header, table.rows, table.column("name")
    (['Name', 'mark'], [('Ada', '7.5')], ['Ada'])
    """

    header: list[str]  # no two alike; a column without a name is "column 3"
    rows: list[tuple[str, ...]] = field(repr=False)
    lines: list[int] = field(repr=False)
    has_header: bool = True
    path: Path | None = None
    separator: str = ""
    decimal: str | None = None  # the decimal mark, if the user stated it
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "the table"

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell shows to be decimal ones, as 2,5 does and 2,500 does not."""
        if self.decimal:
            return {self.decimal}
        sample = self.rows[:: max(len(self.rows) * len(self.header) // 5000, 1)]
        cells = {cell for row in sample for cell in row if not isinstance(cell, StoredNumber)}
        found = [readings_of(split_unit(cell)[0]) for cell in cells if "," in cell or "." in cell]
        return {mark for readings in found if len(readings) == 1 for mark in readings}

    def find(self, name: str) -> int | None:
        """Return the index of the column of this name, in any letter case and spacing, or None."""
        return (
            self.header.index(name) if name in self.header else find_columns([name], self.header)[0]
        )

    def index(self, column: str | int) -> int:
        """Return the index of a column given by its name, or by its position from 1."""
        text = str(column).strip()
        if (found := self.find(text)) is not None:
            return found
        if not text.lstrip("-").isdecimal():
            raise unknown_name("column", column, self.header)
        if not 1 <= int(text) <= len(self.header):
            raise NeurosimError(
                f"there is no column {text}: {self.name} has "
                f"{count_of(len(self.header), 'column')}. Count them from 1, or give a name."
            )
        return int(text) - 1

    def column(self, column: str | int) -> list[str]:
        """Return the cells of a column given by its name, or by its position from 1."""
        index = self.index(column)
        return [row[index] for row in self.rows]

    def place(self, row: int, column: str) -> str:
        """Say where a cell is, for a message."""
        where = f"{self.name}, line" if self.path else "row"
        named = column if column == unnamed(self.index(column)) else f"column {column!r}"
        return f"{where} {self.lines[row]}, {named}"


def unnamed(index: int) -> str:
    """Return what a column without a name is called."""
    return f"column {index + 1}"


def read_table(
    source: Any,
    *,
    header: bool | None = None,
    names: Collection[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    is_roster: bool = False,
) -> Table:
    """Read a CSV, TSV, spaced-text or xlsx file, a DataFrame, or rows given as dicts or lists.

    `header` says whether there is one; by default that is worked out. `names` are column names
    to expect, which tell a header where nothing else does. In a roster, a list of people, spaces
    do not part cells, and no row below the header is taken for a title or a total.

    >>> read_table([[0, 1], [1, None]]).rows
    [('0', '1'), ('1', '')]
    """
    if decimal not in (None, ".", ","):
        raise NeurosimError(f"the decimal mark must be '.' or ',', not {decimal!r}.")
    if isinstance(source, Table):
        return source
    try:
        if isinstance(source, str | os.PathLike):
            table = _from_file(Path(source), header, names, sheet, is_roster)
        else:
            table = _from_memory(source)
        if not table.rows:
            raise NeurosimError("it has no rows of data. Add a row for each example.")
    except NeurosimError as refusal:
        name = source if isinstance(source, str | os.PathLike) else "the table"
        raise NeurosimError(f"cannot read {name}: {refusal}") from None
    table.decimal = decimal
    return table


def _from_file(
    path: Path, header: bool | None, names: Collection[str], sheet: str | None, is_roster: bool
) -> Table:
    data = _read_bytes(path.expanduser())
    notes: list[str] = []
    if data.startswith(b"PK\x03\x04"):
        (rows, notes), separator = read_workbook(data, sheet, MOST_BYTES), ""
    else:
        rows, separator = split_text(_decode(data), names, not is_roster)
    if is_roster:
        heading, body, skipped = find_roster(rows, names)
    else:
        rows = without_side_notes(rows, notes)
        heading, body, skipped = Layout(rows, separator in SPACED_CELL).find(header, names)
    if skipped:
        notes.append(
            f"Skipped {count_of(len(skipped), 'line')} of titles, comments, units or totals: "
            f"{some_of(skipped)}."
        )
    table = _rectangle(heading.cells if heading else None, body)
    table.path, table.separator, table.notes = path.expanduser().resolve(), separator, notes
    return table


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MOST_BYTES:
            with path.open("rb") as file:
                data = file.read(-1 if path.is_file() else MOST_BYTES + 1)  # a pipe has no size
            if len(data) <= MOST_BYTES:
                return data
    except OSError as error:
        raise NeurosimError(f"{error.strerror}. Check its name and folder.") from error
    raise NeurosimError(
        f"it is larger than the limit of {MOST_BYTES / 1e6:,.0f} MB. Use a part of it."
    )


def _decode(data: bytes) -> str:
    # Its own ranking is by likeness to prose, which a column of °C or € is not; so ours is used.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    text = str(min(matches, key=lambda match: ENCODINGS.index(match.encoding), default="\0"))
    if 10 * text[:1000].count("\0") > len(text[:1000]):
        raise NeurosimError(
            "it is neither text nor an .xlsx workbook. Save it as CSV UTF-8, or as .xlsx."
        )
    return text


def _from_memory(source: Any) -> Table:
    names, values = _names_and_values(source)
    rows = [Row(number, tuple(map(cell_text, row))) for number, row in enumerate(values, 1)]
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise NeurosimError(
                f"row {row.line} has {count_of(len(row.cells), 'value')}, but row 1 has "
                f"{len(rows[0].cells)}. Write None for a missing value."
            )
    return _rectangle(None if names is None else tuple(map(cell_text, names)), rows)


def _names_and_values(source: Any) -> tuple[Iterable[object] | None, Iterable[Iterable[object]]]:
    if hasattr(source, "itertuples"):  # pandas
        return source.columns, source.itertuples(index=False, name=None)
    if hasattr(source, "iter_rows") and hasattr(source, "columns"):  # Polars
        return source.columns, source.iter_rows()
    if hasattr(source, "keys"):  # one row, or whole columns, by name
        by_name = dict(source)
        columns = [list(value) if _is_many(value) else [value] for value in by_name.values()]
        if len({len(column) for column in columns}) > 1:
            raise NeurosimError("its columns differ in length. Write None for a missing value.")
        return by_name, zip(*columns, strict=True)
    if not _is_many(source) or hasattr(source, "read"):
        raise NeurosimError(
            f"got {type(source).__name__}. Give the name of a file, a DataFrame or a list of rows."
        )
    rows = list(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return names, ([row.get(name) for name in names] for row in rows)
    return None, rows if all(map(_is_many, rows)) else [rows]


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _rectangle(heading: tuple[str, ...] | None, body: list[Row]) -> Table:
    """Leave out the margins: columns at either side with neither a name nor a value."""
    rows = [row.cells for row in body]
    every_row = [heading, *rows] if heading else rows
    width = min(map(len, every_row), default=0)
    used = [index for index in range(width) if any(row[index] for row in every_row)]
    # Without names, a column's position is all that identifies it, so the left margin stays.
    inside = slice(used[0] if heading else 0, used[-1] + 1) if used else slice(0)
    rows = [row[inside] for row in rows]
    header: dict[str, None] = {}
    for index, cell in enumerate(heading[inside] if heading else [""] * inside.stop):
        name = " ".join(cell.split()) or unnamed(index)
        while name in header:
            name += f" ({unnamed(index)})"
        header[name] = None
    return Table(list(header), rows, [row.line for row in body], heading is not None)
