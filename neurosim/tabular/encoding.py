"""Turn columns into the numbers that a network takes, and its outputs back into answers."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np

from neurosim import inputs
from neurosim.building.spelling import label_key
from neurosim.errors import NeurosimError, count_of, some_of
from neurosim.files.model_file import expect
from neurosim.inputs import Array
from neurosim.reading.cells import number_text
from neurosim.reading.columns import Column
from neurosim.scoring.task import Task

MOST_CATEGORIES = 100


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, as one neuron: (value − mean) / scale. A gap counts as `fill`."""

    kind: ClassVar = "numbers"
    width: ClassVar = 1
    name: str
    mean: float
    scale: float
    fill: float
    unit: str = ""

    def __post_init__(self) -> None:
        inputs.number(self.mean, "a mean")
        inputs.positive(self.scale, "a scale")
        inputs.number(self.fill, "a fill")
        _check_texts([self.name], [self.unit])

    @classmethod
    def fit(cls, column: Column, rows: Array) -> Self:
        """Find the median, mean and standard deviation, from these rows alone."""
        values = column.numbers[rows]
        fill = float(np.nanmedian(values))
        values = np.nan_to_num(values, nan=fill)
        return cls(column.name, float(values.mean()), float(values.std()) or 1.0, fill, column.unit)

    def encode(self, column: Column, notes: list[str]) -> Array:
        values = column.numbers_in(self.unit)
        if gaps := int(np.isnan(values).sum()):
            notes.append(
                f"{self.name}: filled {count_of(gaps, 'gap')} with the median, {self.fill:g}."
            )
        return self.standardised(np.nan_to_num(values, nan=self.fill))

    def standardised(self, values: Array) -> Array:
        return (values[:, None] - self.mean) / self.scale

    def decode(self, outputs: Array) -> list[float]:
        return list((outputs[:, 0] * self.scale + self.mean).tolist())


@dataclass(frozen=True)
class Categories:
    """A column of labels, as a neuron for each: 1 for the row's label and 0 for the others.

    A gap or an unknown label gets `fill`, the share of each label, and so stands for none of them.
    """

    kind: ClassVar = "categories"
    name: str
    labels: list[str]
    fill: list[float]

    def __post_init__(self) -> None:
        _check_texts([self.name], self.labels)
        for _, share in zip(self.labels, self.fill, strict=True):
            inputs.number(share, "a fill")

    @property
    def width(self) -> int:
        return len(self.labels)

    @classmethod
    def fit(cls, column: Column, rows: Array) -> Self:
        """Find the labels and their shares, from these rows alone."""
        counts = Counter(filter(None, column.labels[rows]))
        labels = sorted((label for label, _ in counts.most_common(MOST_CATEGORIES)), key=label_key)
        return cls(column.name, labels, [counts[label] / len(rows) for label in labels])

    def encode(self, column: Column, notes: list[str]) -> Array:
        numbers = _label_numbers(column.labels, self.labels)
        unknown = Counter(column.labels[numbers < 0])
        if gaps := unknown.pop("", 0):
            notes.append(f"{self.name}: filled {count_of(gaps, 'gap')} with a mix of its labels.")
        if unknown:
            notes.append(
                f"{self.name}: {count_of(unknown.total(), 'row')} with a label not seen in "
                f"training ({some_of(repr(label[:40]) for label in unknown)}), treated as a gap."
            )
        return np.vstack([np.eye(self.width), self.fill])[numbers]


@dataclass(frozen=True)
class Classes:
    """A target of labels: a neuron for each, but for two labels just one, for the second.

    `written_as` is "text", "numbers", or "columns" where each label is a 0/1 column of its own.
    """

    kind: ClassVar = "classes"
    name: str
    labels: list[str]
    written_as: str = "text"

    def __post_init__(self) -> None:
        _check_texts([self.name], self.labels)
        inputs.whole(len(self.labels), "the number of classes", at_least=2)
        inputs.choice(self.written_as, "way of writing classes", ["text", "numbers", "columns"])
        self.answers()

    @property
    def width(self) -> int:
        return 1 if len(self.labels) == 2 else len(self.labels)

    def answers(self) -> list[Any]:
        """The labels as Python holds them: numbers as numbers, and True and False as such."""
        if self.written_as == "numbers":
            return [int(x) if x.is_integer() else x for x in map(float, self.labels)]
        return [False, True] if self.labels == ["False", "True"] else list(self.labels)

    def encode(self, columns: list[Column]) -> Array:
        """Return a row of targets for each row, NaN where there is a gap."""
        labels = self._labels_in(columns)
        numbers = _label_numbers(labels, self.labels)
        for row in np.nonzero((numbers < 0) & (labels != ""))[0][:1]:
            raise NeurosimError(
                f"{columns[0].table.place(row, columns[0].name)}: {labels[row][:40]!r} is not one "
                f"of this model's classes ({some_of(self.labels)}). Correct or empty the cell, or "
                "train again with rows of that class."
            )
        count = len(self.labels)
        return np.vstack([np.eye(count), [np.nan] * count])[numbers, -self.width :]

    def _labels_in(self, columns: list[Column]) -> Array:
        if self.written_as == "text":
            return columns[0].labels
        values = np.column_stack([column.numbers for column in columns])
        kinds, kind_of_row = np.unique(
            np.nan_to_num(values, nan=np.inf), axis=0, return_inverse=True
        )
        return np.array([self._label_of(kind) for kind in kinds], dtype=object)[kind_of_row.ravel()]

    def _label_of(self, values: Array) -> str:
        if np.isinf(values).any():
            return ""
        if self.written_as == "columns" and is_one_hot(values[None, :]):
            return self.labels[values.argmax()]
        return ", ".join(map(number_text, values))

    def probabilities(self, outputs: Array) -> Array:
        """Return a column for each label."""
        return np.hstack([1 - outputs, outputs]) if self.width == 1 else outputs

    def chosen(self, outputs: Array) -> Array:
        """Return the number of each row's likeliest label. At one half, it is the second."""
        return Task("binary" if self.width == 1 else "multiclass").classes(outputs)[:, 0]

    def decode(self, outputs: Array) -> list[Any]:
        answers = self.answers()
        return [answers[number] for number in self.chosen(outputs)]


Input = Numbers | Categories
Target = Numbers | Classes


def is_one_hot(values: Array) -> bool:
    """Tell whether every row is zeros but for exactly one 1."""
    return Task.of_targets(values) == Task("multiclass")


def _label_numbers(cells: Array, labels: list[str]) -> Array:
    """Number each cell by its place among the labels, or as −1."""
    places = {label_key(label): place for place, label in enumerate(labels)}
    numbers = {cell: places.get(label_key(cell), -1) for cell in set(cells)}
    return np.array([numbers[cell] for cell in cells], dtype=int)


def _check_texts(*lists: list[str]) -> None:
    for texts in lists:
        for text in expect(texts, list, "a list of labels"):
            expect(text, str, "a name")


def coding_to_json(coding: Input | Target) -> dict[str, Any]:
    return {"name": coding.name, "kind": coding.kind} | asdict(coding)


def coding_from_json(saved: dict[str, Any], *kinds: Any) -> Any:
    """Rebuild a column's coding, which must be of one of these kinds."""
    by_name, fields = {kind.kind: kind for kind in kinds}, dict(saved)
    return by_name[inputs.choice(fields.pop("kind"), "kind of column", by_name)](**fields)
