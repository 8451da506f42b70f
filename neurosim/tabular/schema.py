"""How a whole table maps onto a network's inputs and outputs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurosim import inputs
from neurosim.building.spelling import find_columns
from neurosim.errors import NeurosimError, count_of, some_of
from neurosim.files.model_file import expect
from neurosim.inputs import Array
from neurosim.reading.columns import Column
from neurosim.reading.sources import gap_codes, read_table
from neurosim.reading.table import Table
from neurosim.tabular.encoding import (
    Categories,
    Classes,
    Input,
    Numbers,
    Remarks,
    Target,
    coding_from_json,
    coding_to_json,
)
from neurosim.tabular.remarks import briefly


@dataclass(frozen=True)
class Schema:
    """The columns that a model learned from, and the coding of those that it uses."""

    columns: list[str]  # all of them, in the file's order
    has_header: bool
    inputs: list[Input]
    targets: list[Target]
    ignored: dict[str, str]  # name -> reason
    reading: dict[str, Any] | None = None  # its "gaps" and "decimal" mark; None in a version 1 file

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
        return [name for coding in self.targets for name in coding.columns]

    def read(self, source: Any, **options: Any) -> Table:
        """Read new rows, helped by knowing which names to expect."""
        is_all_text = not any(isinstance(coding, Numbers) for coding in self.inputs)
        if options.get("header") is None and is_all_text and not self.has_header:
            options["header"] = False  # A row of new labels must not be taken for names.
        if isinstance(source, Table):
            return source
        known = self.reading or {"gaps": [], "decimal": None}
        options["gaps"] = [*known["gaps"], *gap_codes(options.get("gaps"))]
        names = self.features + self.target_columns
        table = read_table(source, names=names, as_version_1=self.reading is None, **options)
        table.origin.trained_decimal = known["decimal"]
        return table

    def encode_inputs(self, table: Table, is_new: bool = True, dtype: type = float) -> Array:
        """Return (rows, input neurons), noting whatever was filled in, or is new and far off."""
        origin, remarks, first = table.origin, Remarks(list), 0
        if self.has_header and not origin.has_header and origin.path:
            origin.note(f"{origin.name} has no header, so its columns were matched by position.")
        rows: Array = np.empty((sum(coding.width for coding in self.inputs), len(table)), dtype)
        for coding, column in zip(self.inputs, self._find(table, self.features), strict=True):
            rows[first : first + coding.width] = coding.encode(column, remarks).T
            first += coding.width
        for subject, lines in remarks.items():
            if is_new or subject != "far":
                origin.notes += briefly(lines)
        return rows.T

    def encode_targets(self, table: Table) -> Array:
        """Return (rows, output neurons), with NaN where a target is missing."""
        parts = []
        for coding in self.targets:
            columns = self._find(table, coding.columns)
            if isinstance(coding, Classes):
                parts.append(coding.encode(columns))
            else:
                parts.append(coding.standardised(coding.values_in(columns[0])))
        return np.hstack(parts)

    def by_target(self, outputs: Array) -> list[tuple[Target, Array]]:
        """Pair each target with its own columns of the outputs."""
        ends = np.cumsum([coding.width for coding in self.targets])
        return list(zip(self.targets, np.split(outputs, ends[:-1], axis=1), strict=True))

    def _find(self, table: Table, names: list[str]) -> list[Column]:
        """Find columns by name, or by position if either table had no names."""
        by_name = table.origin.has_header and (
            self.has_header or all(name in table.header for name in self.features)
        )
        found = dict(zip(names, find_columns(names, table.header), strict=True))
        places = found if by_name else self._positions(table)
        if missing := [name for name in names if places.get(name) is None]:
            raise NeurosimError(
                f"{table.origin.name} lacks the {'column' if len(missing) == 1 else 'columns'} "
                f"{some_of(map(repr, missing))}, which this model needs. "
                f"It has: {some_of(table.header, 12)}. Add or rename columns to match. "
                + " ".join(table.origin.notes)
            )
        return [table.columns[places[name] or 0] for name in names]

    def _positions(self, table: Table) -> dict[str, int | None]:
        untargeted = [name for name in self.columns if name not in self.target_columns]
        for layout in (self.columns, untargeted, self.features):
            if len(layout) == len(table.header):
                return {name: index for index, name in enumerate(layout)}
        raise NeurosimError(
            f"{table.origin.name} has {count_of(len(table.header), 'column')} that cannot be "
            f"matched by name. Give the {len(self.features)} that this model takes, in this order: "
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
        } | ({} if self.reading is None else {"reading": self.reading})

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        target_kind = Numbers if saved["task"] == "regress" else Classes
        schema = cls(
            [expect(name, str, "a name") for name in expect(saved["columns"], list, "columns")],
            expect(saved["has_header"], bool, "has_header"),
            [coding_from_json(coding, Numbers, Categories) for coding in saved["inputs"]],
            [coding_from_json(coding, target_kind) for coding in saved["targets"]],
            {name: expect(why, str, "a reason") for name, why in saved["ignored"].items()},
            saved.get("reading"),
        )
        if schema.reading is not None:
            inputs.choice(schema.reading["decimal"] or ".", "decimal mark", [".", ","])
            inputs.list_of(schema.reading["gaps"], str, '["-999"]')
        if not {*schema.features, *schema.target_columns} <= set(schema.columns):
            raise NeurosimError("it uses a column that is not among its columns")
        return schema
