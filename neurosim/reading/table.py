"""A Table: typed columns, as every kind of source gives them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from neurosim.building.spelling import find_columns
from neurosim.errors import NeurosimError, count_of, unknown_name
from neurosim.inputs import Array
from neurosim.reading.columns import Column
from neurosim.reading.decimals import shown_mark
from neurosim.reading.origin import Origin, unnamed

Cells = tuple[str, ...]


@dataclass
class Table:
    columns: list[Column]
    origin: Origin
    fetch_rows: Callable[[], Iterable[Cells]] | None = None  # where that is quicker than by column

    @cached_property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def rows(self) -> list[Cells]:
        """The cells as they were written."""
        if self.fetch_rows:
            return list(self.fetch_rows())
        return list(zip(*(column.fetch_cells() for column in self.columns), strict=True))

    def __len__(self) -> int:
        return len(self.origin.lines)

    def __getitem__(self, column: str | int) -> Column:
        return self.columns[self.index(column)]

    def taken(self, rows: Array) -> "Table":
        origin = replace(self.origin, lines=[self.origin.lines[row] for row in rows])
        return Table([column.taken(rows, origin) for column in self.columns], origin)

    def find(self, name: str) -> int | None:
        """Return the index of the column of this name, in any letter case and spacing, or None."""
        if name in self.header:
            return self.header.index(name)
        return find_columns([name], self.header)[0]

    def index(self, column: str | int) -> int:
        """Return the index of a column given by its name, or by its position from 1."""
        text = str(column).strip()
        if (found := self.find(text)) is not None:
            return found
        if not text.lstrip("-").isdecimal():
            raise unknown_name("column", column, self.header)
        if not 1 <= int(text) <= len(self.header):
            raise NeurosimError(
                f"there is no column {text}: {self.origin.name} has "
                f"{count_of(len(self.header), 'column')}. Count them from 1, or give a name."
            )
        return int(text) - 1


def column_names(heading: Iterable[str]) -> list[str]:
    """Make a name of each cell, with no two alike."""
    names: dict[str, None] = {}
    for index, cell in enumerate(heading):
        name = " ".join(cell.split()) or unnamed(index)
        while name in names:
            name += f" ({unnamed(index)})"
        names[name] = None
    return list(names)


def table_of(heading: Sequence[str], rows: list[Cells], origin: Origin) -> Table:
    """Make a table from rows of text."""
    sample = rows[:: max(len(rows) * len(heading) // 5000, 1)]
    origin.shown_decimal = shown_mark(cell for row in sample for cell in row)

    def cells_at(index: int) -> list[str]:
        return [row[index] for row in rows]

    names = enumerate(column_names(heading))
    return Table([Column(name, origin, partial(cells_at, index)) for index, name in names], origin)
