"""Say which column became which neurons, and which class was taken for which."""

from collections.abc import Iterator, Sequence

from neurosim.documents.blocks import Block, Heading, Table
from neurosim.errors import count_of, some_of
from neurosim.reading.columns import FEW
from neurosim.tabular.encoding import Classes, Input, Numbers, Target
from neurosim.tabular.schema import Schema

MOST_LISTED = 40


def column_blocks(schema: Schema) -> list[Block]:
    """A row for each column: what it is used as, or why it is left out."""
    ignored = [[name, "left out", reason] for name, reason in schema.ignored.items()]
    parts = [list(_rows(schema.targets, "o")), list(_rows(schema.inputs, "x")), ignored]
    rows = [row for part in parts for row in _shortened(part)]
    return [Heading("Columns"), Table(["Column", "Neurons", "Read as"], rows)]


def _shortened(rows: list[list[str]]) -> list[list[str]]:
    if len(rows) <= MOST_LISTED:
        return rows
    more = count_of(len(rows) - MOST_LISTED + 1, "more column")
    return [*rows[: MOST_LISTED - 2], ["...", "...", more], rows[-1]]


def _rows(codings: Sequence[Input | Target], letter: str) -> Iterator[list[str]]:
    first = 1
    for coding in codings:
        last = first + coding.width - 1
        neurons = f"{letter}{first}" + (f"-{letter}{last}" if last > first else "")
        yield [coding.name, neurons, ("target: " if letter == "o" else "") + _meaning(coding)]
        first = last + 1


def _meaning(coding: Input | Target) -> str:
    if isinstance(coding, Numbers):
        unit = f" in {coding.unit}" if coding.unit else ""
        return f"numbers{unit} (mean {_rounded(coding.mean)}, SD {_rounded(coding.scale)})"
    kind = count_of(len(coding.labels), "class" if isinstance(coding, Classes) else "label")
    return f"{kind} ({some_of(coding.labels)})"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


def confusion_blocks(schema: Schema, confusion: list[list[int]] | None) -> list[Block]:
    """The confusion matrix under the user's labels, if it is small enough to read."""
    first = schema.targets[0]
    if schema.task != "classify" or not isinstance(first, Classes) or first.width > FEW:
        return []
    pairs = zip(first.labels, confusion or [], strict=False)
    rows = [[label, *map(str, counts)] for label, counts in pairs]
    return [Table(["True \\ predicted", *first.labels], rows)]
