"""Decide what is to be learned: which columns are the targets, and whether they are classes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from neurosim import inputs
from neurosim.building.spelling import label_key
from neurosim.errors import NeurosimError, count_of
from neurosim.reading.cells import GAPS, number_text
from neurosim.reading.columns import FEW, Column
from neurosim.reading.table import Table
from neurosim.tabular.encoding import Classes, is_one_hot

MOST_CLASSES = 1000


def named_columns(table: Table, given: Any) -> list[str]:
    """Return the names of one column or several, given by name or by position from 1."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    columns = list(given) if is_many else [] if given is None else [given]
    if len(columns) == len(table.rows) > len(set(map(str, columns))) + 1:
        raise NeurosimError(
            f"got {len(columns):,} values, one for each row, but expected the name of a column. "
            "Put them in the table as a column, and give its name or position."
        )
    return list(dict.fromkeys(table.header[table.index(column)] for column in columns))


def target_names(table: Table, target: Any, outputs: int | None, notes: list[str]) -> list[str]:
    """Return the columns that were asked for, or else the last."""
    if len(table.header) < 2:
        raise NeurosimError(
            f"{table.name} has only one column ({table.header[0][:60]!r}), but learning needs an "
            "input and a target. Separate the columns with commas, semicolons or tabs."
        )
    names = named_columns(table, target)
    if names and outputs is not None:
        raise NeurosimError(
            "got both --target and --outputs, which each choose the targets. Give one."
        )
    if outputs is not None:
        return table.header[-inputs.whole(outputs, "outputs", at_most=len(table.header) - 1) :]
    if not names:
        notes.append(f"No --target was given, so it is the last column: {table.header[-1]}.")
    return names or table.header[-1:]


def usable_rows(table: Table, names: list[str], notes: list[str]) -> Table:
    """Leave out the rows that have no target, or that have nothing else."""
    lacks_target = np.zeros(len(table.rows), dtype=bool)
    for column in (Column(table, name) for name in names):
        gaps = np.isnan(column.numbers) if column.holds_numbers else column.labels == ""
        if gaps.all():
            raise NeurosimError(
                f"the target {column.name!r} is empty. Choose another with --target."
            )
        lacks_target |= gaps
    others = [index for index, name in enumerate(table.header) if name not in names]
    is_bare = np.array([all(row[index] in GAPS for index in others) for row in table.rows])
    for rows, reason in [(lacks_target, "no target"), (is_bare & ~lacks_target, "no inputs")]:
        if rows.any():
            notes.append(f"Left out {count_of(int(rows.sum()), 'row')} with {reason}.")
    kept = np.nonzero(~(lacks_target | is_bare))[0].tolist()
    if len(kept) < 2:
        raise NeurosimError(
            f"{table.name} has {count_of(len(kept), 'row')} with both inputs and a target, but "
            "learning needs at least 2. Add rows, or choose another --target."
        )
    return replace(
        table, rows=[table.rows[row] for row in kept], lines=[table.lines[row] for row in kept]
    )


def classes_of(columns: list[Column], task: str | None, notes: list[str]) -> list[Classes]:
    """Return the classes of each target, or none at all if the targets are amounts."""
    if task is not None:
        inputs.choice(task, "task", ["classify", "regress"])
    distinct = [_distinct(column) for column in columns]
    texts = [column for column in columns if not column.holds_numbers]
    amounts = [
        column
        for column, values in zip(columns, distinct, strict=True)
        if column.holds_numbers and (len(values) > FEW or any(value % 1 for value in values))
    ]
    if task == "regress" or (amounts and task is None):
        if texts:
            raise NeurosimError(
                f"the target {texts[0].name!r} holds labels, such as {texts[0].cells[0][:40]!r}, "
                "so it cannot be learned as a number, or beside one. Learn it alone, as classes."
            )
        return []
    if len(columns) > 1 and not texts and is_one_hot(np.array([c.numbers for c in columns]).T):
        notes.append("Each row has a 1 in exactly one target, so together they are one class.")
        return [Classes("class", [column.name for column in columns], "columns")]
    if task is None and not texts and max(map(len, distinct)) > 2:
        notes.append(
            "The target has few distinct whole values, so they are taken as classes; "
            "--task regress takes them as amounts."
        )
    return [_classes(*pair, task) for pair in zip(columns, distinct, strict=True)]


def _distinct(column: Column) -> list[Any]:
    if column.holds_numbers:
        values: list[Any] = np.unique(column.numbers).tolist()
    else:
        values = sorted(set(column.labels), key=label_key)
    if len(values) < 2:
        raise NeurosimError(
            f"the target {column.name!r} is {column.cells[0][:40]!r} in every row, so there is "
            "nothing to learn. Choose another with --target."
        )
    return values


def _classes(column: Column, values: list[Any], task: str | None) -> Classes:
    rows = len(column.cells)
    if len(values) > (MOST_CLASSES if task else min(MOST_CLASSES, max(3 * FEW, rows // 2))):
        raise NeurosimError(
            f"the target {column.name!r} has {len(values):,} different values in {rows:,} rows: "
            "too many to be classes. Name the column to learn with --target"
            + (", or use --task regress." if column.holds_numbers else ".")
        )
    if column.holds_numbers:
        return Classes(column.name, [number_text(value) for value in values], "numbers")
    return Classes(column.name, values)
