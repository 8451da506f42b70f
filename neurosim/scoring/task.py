"""What kind of question some targets ask, and what counts as a right answer to it.

Arrays here are (rows, outputs).
"""

from dataclasses import dataclass

import numpy as np

from neurosim.inputs import Array
from neurosim.maths.activations import SOFTMAX, Activation


@dataclass(frozen=True)
class Task:
    """Its kind is binary, multiclass, multilabel or regression.

    >>> Task.of_targets(np.array([[0, 1], [1, 0]])).kind, Task.of_targets(np.ones((1, 2))).kind
    ('multiclass', 'multilabel')
    """

    kind: str
    cut: float = 0.5  # An output this high is class 1. With targets of ±1, it is 0.

    @staticmethod
    def of(output: Activation, targets: Array) -> "Task":
        """The task of a network with these outputs. A softmax always chooses among classes."""
        if output is SOFTMAX:
            return Task("multiclass")
        return Task.of_targets(targets, is_signed=output.is_threshold and output.low < 0)

    @staticmethod
    def of_targets(targets: Array, is_signed: bool = False) -> "Task":
        """Targets of 0 and 1, or of ±1, are labels. With exactly one 1 a row, they are classes."""
        is_one = targets == 1
        if not is_signed and (is_one | (targets == 0)).all():
            cut = 0.5
        elif (is_one | (targets == -1)).all():
            cut = 0.0
        else:
            return Task("regression")
        if targets.shape[1] == 1:
            return Task("binary", cut)
        return Task("multiclass" if (is_one.sum(axis=1) == 1).all() else "multilabel", cut)

    def classes(self, values: Array) -> Array:
        """A column of class numbers; for multilabel, a column of 0 and 1 for each label."""
        if self.kind == "multiclass":
            return np.asarray(values.argmax(axis=1, keepdims=True))
        return (values >= self.cut).astype(int)

    def class_names(self, width: int) -> list[str]:
        """The classes as the targets write them; none for regression."""
        if self.kind == "multiclass":
            return [str(number) for number in range(width)]
        return [] if self.kind == "regression" else ["0" if self.cut else "-1", "1"]

    def correct(self, outputs: Array, targets: Array) -> Array:
        """Whether each row is right. A multilabel row needs every label right."""
        return np.asarray((self.classes(outputs) == self.classes(targets)).all(axis=1))

    def truths(self, targets: Array) -> Array:
        """For each output, whether each row belongs to its class."""
        if self.kind == "multiclass":
            return np.asarray(self.classes(targets) == np.arange(targets.shape[1]))
        return targets >= self.cut
