"""Tables that are in memory already: DataFrames, arrays, dicts, and lists of rows."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from neurosim.errors import NeurosimError, count_of
from neurosim.reading.cells import LARGEST_NUMBER, cell_text
from neurosim.reading.columns import Column
from neurosim.reading.decimals import shown_mark
from neurosim.reading.origin import Origin
from neurosim.reading.table import Table, column_names


def from_memory(source: Any) -> Table:
    names, columns = _names_and_columns(source)
    lengths = {len(column) for column in columns}
    if len(lengths) > 1:
        raise NeurosimError("its columns differ in length. Write None for a missing value.")
    origin = Origin(list(range(1, max(lengths, default=0) + 1)), has_header=names is not None)
    heading = column_names([""] * len(columns) if names is None else map(cell_text, names))
    typed = [_typed(name, values, origin) for name, values in zip(heading, columns, strict=True)]
    texts = (column.fetch_cells()[:200] for column in typed if column.stored is None)
    origin.shown_decimal = shown_mark(cell for cells in texts for cell in cells)
    return Table(typed, origin)


def _typed(name: str, values: Any, origin: Origin) -> Column:
    """Follow the dtype, where there is one."""
    dtype, cells = getattr(values, "dtype", None), partial(_cells, values)
    if str(dtype).lower().startswith(("categor", "enum")):
        return Column(name, origin, cells, kind="categories")
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        numbers = np.asarray(values, dtype=float)
        if not (abs(numbers) > LARGEST_NUMBER).any():
            return Column(name, origin, cells, numbers)
    return Column(name, origin, cells)


def _cells(values: Iterable[object]) -> list[str]:
    cells = list(map(cell_text, values))
    return ["" if cell in ("<NA>", "NaT") else cell for cell in cells]


def _names_and_columns(source: Any) -> tuple[Iterable[object] | None, list[Sequence[Any]]]:
    if hasattr(source, "itertuples"):  # pandas
        return source.columns, [column for _, column in source.items()]
    if hasattr(source, "get_columns"):  # Polars
        return source.columns, source.get_columns()
    if isinstance(source, np.ndarray) and source.ndim == 2 and not np.ma.is_masked(source):
        return None, list(np.asarray(source).T)
    if hasattr(source, "keys"):  # one row, or whole columns, by name
        by_name = dict(source)
        return by_name, [_as_column(value) for value in by_name.values()]
    if not _is_many(source) or hasattr(source, "read"):
        raise NeurosimError(
            f"got {type(source).__name__}. Give the name of a file, a DataFrame or a list of rows."
        )
    rows = list(source)
    if rows and all(hasattr(row, "keys") for row in rows):
        names = dict.fromkeys(name for row in rows for name in dict(row))
        return names, [[row.get(name) for row in rows] for name in names]
    rows = list(map(list, rows)) if all(map(_is_many, rows)) else [rows]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise NeurosimError(
                f"row {number} has {count_of(len(row), 'value')}, but row 1 has {len(rows[0])}. "
                "Write None for a missing value."
            )
    return None, list(zip(*rows, strict=True))


def _as_column(value: Any) -> Any:
    if not _is_many(value):
        return [value]
    return value if hasattr(value, "dtype") else list(value)


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
