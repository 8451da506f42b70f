"""Decide what is to be learned: which columns are the targets, and whether they are classes."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from neurosim import inputs
from neurosim.errors import NeurosimError, count_of
from neurosim.reading.cells import is_number, number_text
from neurosim.reading.columns import FEW, Column
from neurosim.reading.table import Table
from neurosim.tabular.encoding import Classes, is_one_hot, label_order

MOST_CLASSES = 1000
NUMBER = re.compile(r"[-+−]?(0|[1-9]\d*)?([.,]\d+)*")


def named_columns(table: Table, given: Any) -> list[str]:
    """Return the names of one column or several, given by name or by position from 1."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    columns = list(given) if is_many else [] if given is None else [given]
    if len(columns) == len(table) > len(set(map(str, columns))) + 1:
        raise NeurosimError(
            f"got {len(columns):,} values, one for each row, but expected the name of a column. "
            "Put them in the table as a column, and give its name or position."
        )
    return list(dict.fromkeys(table.header[table.index(column)] for column in columns))


def target_names(table: Table, target: Any, outputs: int | None) -> list[str]:
    """Return the columns that were asked for, or else the last."""
    if len(table.header) < 2:
        raise NeurosimError(
            f"{table.origin.name} has only one column ({table.header[0][:60]!r}), but learning "
            "needs an input and a target. Separate the columns with commas, semicolons or tabs."
        )
    names = named_columns(table, target)
    if names and outputs is not None:
        raise NeurosimError(
            "got both --target and --outputs, which each choose the targets. Give one."
        )
    if outputs is not None:
        return table.header[-inputs.whole(outputs, "outputs", at_most=len(table.header) - 1) :]
    if not names:
        names = [column.name for column in table.columns if column.role == "target"]
        which = "the one that the file names" if names else "the last column"
        names = names or table.header[-1:]
        table.origin.note(f"No --target was given, so it is {which}: {', '.join(names)}.")
    return names


def usable_rows(table: Table, names: list[str]) -> Table:
    """Leave out the rows that have no target, or that have nothing else."""
    lacks_target, is_bare = np.zeros(len(table), dtype=bool), np.ones(len(table), dtype=bool)
    for column in table.columns:
        if column.name not in names:
            is_bare &= column.is_blank if is_bare.any() else False
        elif column.is_gap.all():
            raise NeurosimError(
                f"the target {column.name!r} is empty. Choose another with --target."
            )
        else:
            lacks_target |= column.is_gap
    for rows, reason in [(lacks_target, "no target"), (is_bare & ~lacks_target, "no inputs")]:
        if rows.any():
            table.origin.note(f"Left out {count_of(int(rows.sum()), 'row')} with {reason}.")
    kept = np.flatnonzero(~(lacks_target | is_bare))
    if len(kept) < 2:
        raise NeurosimError(
            f"{table.origin.name} has {count_of(len(kept), 'row')} with both inputs and a target, "
            "but learning needs at least 2. Add rows, or choose another --target."
        )
    return table if len(kept) == len(table) else table.taken(kept)


def classes_of(columns: list[Column], task: str | None) -> list[Classes]:
    """Return the classes of each target, or none at all if the targets are amounts."""
    if task is not None:
        inputs.choice(task, "task", ["classify", "regress"])
    distinct, note = [_distinct(column) for column in columns], columns[0].origin.note
    texts = [column for column in columns if not column.holds_numbers]
    if task == "regress" or (task is None and any(map(_is_amount, columns, distinct))):
        for column in texts:
            if not (task and all(map(is_number, column.spellings))):
                raise NeurosimError(
                    f"the target {column.name!r} holds labels, such as {column.cells[0][:40]!r}, "
                    "so it cannot be learned as a number, or beside one. Learn it alone, as "
                    "classes."
                )
        if task is None and max(map(len, distinct)) <= FEW:
            note("The target was taken as an amount; --task classify takes it as classes.")
        return []
    if len(columns) > 1 and not texts and is_one_hot(np.array([c.numbers for c in columns]).T):
        note("Each row has a 1 in exactly one target, so together they are one class.")
        return [Classes("class", [column.name for column in columns], "columns")]
    if task is None and not texts and max(map(len, distinct)) > 2:
        note(
            "The target has few distinct whole values, so they are taken as classes; "
            "--task regress takes them as amounts."
        )
    return [_classes(*pair, task) for pair in zip(columns, distinct, strict=True)]


def _is_amount(column: Column, values: list[Any]) -> bool:
    """Classes are a few whole numbers that repeat, or just 0 and 1."""
    if not column.holds_numbers or column.kind == "amounts":
        return column.holds_numbers
    hardly_repeat = 2 * len(values) > len(column.numbers) and values not in ([0, 1], [-1, 1])
    return len(values) > FEW or hardly_repeat or any(value % 1 for value in values)


def _distinct(column: Column) -> list[Any]:
    if column.holds_numbers:
        values: list[Any] = np.unique(column.numbers).tolist()
    else:
        values = sorted(column.spellings, key=label_order)
    if len(values) < 2:
        raise NeurosimError(
            f"the target {column.name!r} is {column.cells[0][:40]!r} in every row, so there is "
            "nothing to learn. Choose another with --target."
        )
    return values


def _classes(column: Column, values: list[Any], task: str | None) -> Classes:
    rows = len(column.origin.lines)
    if len(values) > (
        MOST_CLASSES if task or column.kind else min(MOST_CLASSES, max(3 * FEW, rows // 2))
    ):
        raise NeurosimError(
            f"the target {column.name!r} has {len(values):,} different values in {rows:,} rows: "
            "too many to be classes. Name the column to learn with --target"
            + (", or use --task regress." if column.holds_numbers else ".")
        )
    # 2D, True and 007 can be read as numbers, but those are not what their rows call them.
    cells = {"0"} if column.stored is not None and len(values) > 2 else set(column.cells) - {""}
    if all(NUMBER.fullmatch(cell) for cell in cells):
        numbers = np.unique(column.numbers).tolist()
        if len(numbers) == len(values):  # As labels, 1.1 and 1.10 are two.
            return Classes(column.name, list(map(number_text, numbers)), "numbers")
    return Classes(column.name, sorted(column.spellings, key=label_order))
