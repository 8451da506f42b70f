"""How a whole table maps onto a network's inputs and outputs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurosim.building.spelling import find_columns
from neurosim.errors import NeurosimError, count_of, some_of
from neurosim.files.model_file import expect
from neurosim.inputs import Array
from neurosim.reading.columns import Column
from neurosim.reading.table import Table, read_table
from neurosim.tabular.encoding import (
    Categories,
    Classes,
    Input,
    Numbers,
    Target,
    coding_from_json,
    coding_to_json,
)


@dataclass(frozen=True)
class Schema:
    """The columns that a model learned from, and the coding of those that it uses."""

    columns: list[str]  # all of them, in the file's order
    has_header: bool
    inputs: list[Input]
    targets: list[Target]
    ignored: dict[str, str]  # name -> reason

    @property
    def task(self) -> str:
        if isinstance(self.targets[0], Numbers):
            return "regress"
        return "classify" if len(self.targets) == 1 else "multilabel"

    @property
    def features(self) -> list[str]:
        return [coding.name for coding in self.inputs]

    @property
    def target_columns(self) -> list[str]:
        return [name for coding in self.targets for name in _columns_of(coding)]

    def read(self, source: Any, **options: Any) -> Table:
        """Read new rows, helped by knowing which names to expect."""
        is_all_text = not any(isinstance(coding, Numbers) for coding in self.inputs)
        if options.get("header") is None and is_all_text and not self.has_header:
            options["header"] = False  # A row of new labels must not be taken for names.
        return read_table(source, names=self.features + self.target_columns, **options)

    def encode_inputs(self, table: Table, notes: list[str]) -> Array:
        """Return (rows, input neurons), adding to `notes` whatever had to be filled in."""
        pairs = zip(self.inputs, self._find(table, self.features), strict=True)
        if self.has_header and not table.has_header and table.path:
            notes.append(f"{table.name} has no header, so its columns were matched by position.")
        return np.hstack([coding.encode(column, notes) for coding, column in pairs])

    def encode_targets(self, table: Table) -> Array:
        """Return (rows, output neurons), with NaN where a target is missing."""
        parts = []
        for coding in self.targets:
            columns = self._find(table, _columns_of(coding))
            if isinstance(coding, Classes):
                parts.append(coding.encode(columns))
            else:
                parts.append(coding.standardised(columns[0].numbers_in(coding.unit)))
        return np.hstack(parts)

    def by_target(self, outputs: Array) -> list[tuple[Target, Array]]:
        """Pair each target with its own columns of the outputs."""
        ends = np.cumsum([coding.width for coding in self.targets])
        return list(zip(self.targets, np.split(outputs, ends[:-1], axis=1), strict=True))

    def _find(self, table: Table, names: list[str]) -> list[Column]:
        """Find columns by name, or by position if either table had no names."""
        by_name = table.has_header and (
            self.has_header or all(name in table.header for name in self.features)
        )
        found = dict(zip(names, find_columns(names, table.header), strict=True))
        places = found if by_name else self._positions(table)
        if missing := [name for name in names if places.get(name) is None]:
            raise NeurosimError(
                f"{table.name} lacks the {'column' if len(missing) == 1 else 'columns'} "
                f"{some_of(map(repr, missing))}, which this model needs. "
                f"It has: {some_of(table.header, 12)}. Add or rename columns to match."
            )
        return [Column(table, table.header[places[name] or 0]) for name in names]

    def _positions(self, table: Table) -> dict[str, int | None]:
        untargeted = [name for name in self.columns if name not in self.target_columns]
        for layout in (self.columns, untargeted, self.features):
            if len(layout) == len(table.header):
                return {name: index for index, name in enumerate(layout)}
        raise NeurosimError(
            f"{table.name} has {count_of(len(table.header), 'column')} that cannot be matched by "
            f"name. Give the {len(self.features)} that this model takes, in this order: "
            f"{some_of(self.features, 12)}; or all {len(self.columns)} that it learned from."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "columns": self.columns,
            "has_header": self.has_header,
            "inputs": [coding_to_json(coding) for coding in self.inputs],
            "targets": [coding_to_json(coding) for coding in self.targets],
            "ignored": self.ignored,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        target_kind = Numbers if saved["task"] == "regress" else Classes
        schema = cls(
            [expect(name, str, "a name") for name in expect(saved["columns"], list, "columns")],
            expect(saved["has_header"], bool, "has_header"),
            [coding_from_json(coding, Numbers, Categories) for coding in saved["inputs"]],
            [coding_from_json(coding, target_kind) for coding in saved["targets"]],
            {name: expect(why, str, "a reason") for name, why in saved["ignored"].items()},
        )
        if not {*schema.features, *schema.target_columns} <= set(schema.columns):
            raise NeurosimError("it uses a column that is not among its columns")
        return schema


def _columns_of(target: Target) -> list[str]:
    if isinstance(target, Classes) and target.written_as == "columns":
        return target.labels
    return [target.name]
