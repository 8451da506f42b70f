"""What a teacher would point out about a table before anything is learned from it."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from neurosim.documents.terminal import note
from neurosim.errors import count_of, some_of
from neurosim.inputs import Array
from neurosim.reading.cells import number_text
from neurosim.reading.columns import FEW, Column
from neurosim.reading.table import Table
from neurosim.tabular.encoding import Categories, Classes, Input, Target

GAP_CODE = re.compile(r"-?9{2,}(\.9+)?|-[19]|-[1-9]00+|-9+[0-8]")


def briefly(lines: list[str]) -> list[str]:
    """Of the same remark on many columns, keep the first few."""
    if len(lines) <= 5:
        return lines
    return [*lines[:3], f"The same goes for {count_of(len(lines) - 3, 'more column')}."]


def say_notes(table: Table) -> None:
    """Print what reading a table has had to say so far."""
    while table.origin.notes:
        note(table.origin.notes.pop(0))


def remark_on(table: Table, inputs: list[Input], targets: list[Target]) -> None:
    used = [table[coding.name] for coding in (*inputs, *targets) if coding.name in table.header]
    for coding in (*inputs, *targets):
        is_text = isinstance(coding, Categories) or getattr(coding, "written_as", "") == "text"
        if is_text:
            table[coding.name].note_merges()
    numeric = [column for column in used if column.holds_numbers]
    table.origin.notes += [
        *briefly([line for column in numeric for line in _gap_codes(column)]),
        *(line for coding in inputs for line in _counting(table[coding.name], len(inputs))),
        *_crowding(inputs),
        *(line for coding in targets for line in _lone_classes(table, coding)),
    ]


def _gap_codes(column: Column) -> Iterator[str]:
    """A code such as −999 stands at one end of a column, well away from the rest."""
    values = column.numbers
    for code in {np.nanmin(values), np.nanmax(values)}:
        if not GAP_CODE.fullmatch(text := number_text(code)):
            continue
        rest = np.unique(values[(values != code) & ~np.isnan(values)])
        is_apart = len(rest) > 1 and min(abs(code - rest[[0, -1]])) > max(np.ptp(rest), FEW)
        if is_apart or (len(rest) > FEW and code < 0 <= rest[0] and (code < -1 or rest[0] > 0)):
            yield (
                f"{column.name}: {text}, in {count_of(int((values == code).sum()), 'row')}, looks "
                f"like a code for a missing value, since the rest run from {rest[0]:g} to "
                f"{rest[-1]:g}. If it is one, use --gaps={text}."
            )


def counts_rows(column: Column) -> bool:
    """Whether it counts 1, 2, 3 or 0, 1, 2 down a table of some length."""
    if not column.holds_numbers or len(numbers := column.numbers) < 2 * FEW:
        return False
    return bool(
        numbers[0] in (0, 1) and numbers[1] == numbers[0] + 1 and (np.diff(numbers) == 1).all()
    )


def _counting(column: Column, input_count: int) -> Iterator[str]:
    if input_count > 1 and counts_rows(column):
        yield f"{column.name} counts 1, 2, 3. If it only numbers the rows, use --ignore."


def _crowding(inputs: list[Input]) -> Iterator[str]:
    total = sum(coding.width for coding in inputs)
    for coding in inputs:
        if coding.width > max(3 * FEW, total / 3) and len(inputs) > 1:
            yield (
                f"{coding.name} takes {coding.width} of the {total} inputs, one for each label. "
                "If these are names or the like, leave it out with --ignore."
            )


def _lone_classes(table: Table, coding: Target) -> Iterator[str]:
    if not isinstance(coding, Classes) or len(table) < 2 * len(coding.labels) + 1:
        return
    chosen: Array = coding.chosen(coding.encode([table[name] for name in coding.columns]))
    if lone := [
        repr(coding.labels[number]) for number, rows in Counter(chosen).items() if rows == 1
    ]:
        yield (
            f"{coding.name}: only one row has the class {some_of(lone)}, so it cannot be both "
            "learned and tested. It may be a slip in typing, or need more rows."
        )
