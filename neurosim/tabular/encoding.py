"""Turn columns into the numbers that a network takes, and its outputs back into answers."""

from collections import Counter, defaultdict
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
from neurosim.reading.labels import label_numbers
from neurosim.scoring.task import Task

MOST_CATEGORIES = 100
Remarks = defaultdict[str, list[str]]  # what encoding has to say, by its subject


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
    span: list[float] | None = None  # the least and the greatest in training

    def __post_init__(self) -> None:
        inputs.number(self.mean, "a mean")
        inputs.positive(self.scale, "a scale")
        inputs.number(self.fill, "a fill")
        _check_texts([self.name], [self.unit])
        if self.span is not None:
            low, high = self.span
            inputs.number(high, "a span", at_least=inputs.number(low, "a span"))

    @property
    def columns(self) -> list[str]:
        return [self.name]

    @classmethod
    def fit(cls, column: Column, rows: Array) -> Self:
        """Find the median, mean and standard deviation, from these rows alone."""
        values = column.numbers[rows]
        fill = float(np.nanmedian(values))
        values = np.nan_to_num(values, nan=fill)
        mean, scale = float(values.mean()), float(values.std()) or 1.0
        return cls(
            column.name, mean, scale, fill, column.unit, [float(values.min()), float(values.max())]
        )

    def is_far(self, values: Array) -> Array:
        """Whether each is outside the training rows by half their span, or is ten times less."""
        low, high = self.span or (self.mean - 3 * self.scale, self.mean + 3 * self.scale)
        margin = (high - low) / 2
        least = max(low - margin, low / 10) if low >= 10 else low - margin
        return np.asarray((values < least) | (values > high + margin))

    def values_in(self, column: Column) -> Array:
        return column.numbers_in(self.unit, self.is_far)

    def encode(self, column: Column, remarks: Remarks) -> Array:
        values = self.values_in(column)
        if gaps := int(np.isnan(values).sum()):
            remarks["gaps"].append(
                f"{self.name}: filled {count_of(gaps, 'gap')} with the median, {self.fill:g}."
            )
        if (far := np.flatnonzero(self.is_far(values))).size:
            others = f" (and in {count_of(len(far) - 1, 'more row')})" if len(far) > 1 else ""
            usual = (
                "run from {:g} to {:g}".format(*self.span)
                if self.span
                else f"average {self.mean:g}"
            )
            remarks["far"].append(
                f"{column.origin.place(far[0], column.name)}: {values[far[0]]:g}{others} lies far "
                f"outside the training rows. They {usual}, so the answer may be far off."
            )
        return self.standardised(np.nan_to_num(values, nan=self.fill) if gaps else values)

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
        labels = sorted(
            (label for label, _ in counts.most_common(MOST_CATEGORIES)), key=label_order
        )
        return cls(column.name, labels, [counts[label] / len(rows) for label in labels])

    def encode(self, column: Column, remarks: Remarks) -> Array:
        numbers = label_numbers(column.labels, self.labels)
        unknown = Counter(column.labels[numbers < 0])
        if gaps := unknown.pop("", 0):
            remarks["gaps"].append(
                f"{self.name}: filled {count_of(gaps, 'gap')} with a mix of its labels."
            )
        if unknown:
            is_full = self.width == MOST_CATEGORIES
            which = f"not among the {self.width} commonest" if is_full else "not seen"
            remarks["labels"].append(
                f"{self.name}: {count_of(unknown.total(), 'row')} with a label {which} in "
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

    @property
    def columns(self) -> list[str]:
        return self.labels if self.written_as == "columns" else [self.name]

    def answers(self) -> list[Any]:
        """The labels as Python holds them: numbers as numbers, and True and False as such."""
        if self.written_as == "numbers":
            return [int(x) if x.is_integer() else x for x in map(float, self.labels)]
        return [False, True] if self.labels == ["False", "True"] else list(self.labels)

    def encode(self, columns: list[Column]) -> Array:
        """Return a row of targets for each row, NaN where there is a gap."""
        labels = self._labels_in(columns)
        numbers = label_numbers(labels, self.labels)
        for row in np.nonzero((numbers < 0) & (labels != ""))[0][:1]:
            raise NeurosimError(
                f"{columns[0].origin.place(row, columns[0].name)}: {labels[row][:40]!r} is not one "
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


def label_order(label: str) -> tuple[str, str]:
    return label_key(label), label


def is_one_hot(values: Array) -> bool:
    """Tell whether every row is zeros but for exactly one 1."""
    return Task.of_targets(values) == Task("multiclass")


def _check_texts(*lists: list[str]) -> None:
    for texts in lists:
        for text in expect(texts, list, "a list of labels"):
            expect(text, str, "a name")


def coding_to_json(coding: Input | Target) -> dict[str, Any]:
    return {"name": coding.name, "kind": coding.kind} | {
        key: value for key, value in asdict(coding).items() if value is not None
    }


def coding_from_json(saved: dict[str, Any], *kinds: Any) -> Any:
    """Rebuild a column's coding, which must be of one of these kinds."""
    by_name, fields = {kind.kind: kind for kind in kinds}, dict(saved)
    return by_name[inputs.choice(fields.pop("kind"), "kind of column", by_name)](**fields)
