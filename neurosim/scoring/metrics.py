"""How good a network's answers are. Arrays here are (rows, outputs)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neurosim.documents.blocks import Table, Text
from neurosim.documents.document import Document
from neurosim.documents.numbers import fixed
from neurosim.inputs import Array
from neurosim.scoring.task import Task


class Metrics(dict[str, Any]):
    """A number for each metric, or None with the reason in `reasons`."""

    def __init__(self, values: dict[str, Any], reasons: dict[str, str]) -> None:
        super().__init__(values)
        self.reasons = reasons

    def document(self) -> Document:
        numbers = {name: value for name, value in self.items() if isinstance(value, float)}
        table = Table(
            ["Metric", "Value"], [[name, fixed(value)] for name, value in numbers.items()]
        )
        notes = [f"confusion: {self['confusion']}"] if self["confusion"] else []
        for reason in dict.fromkeys(self.reasons.values()):
            names = [name for name in self.reasons if self.reasons[name] == reason]
            notes.append(f"{', '.join(names)}: None, because {reason}.")
        return Document([table, *map(Text, notes)])

    def __str__(self) -> str:
        return str(self.document())

    def _repr_html_(self) -> str:
        return self.document()._repr_html_()


class UndefinedError(Exception):
    """A metric has no value for these rows."""


def measure(
    task: Task, outputs: Array, targets: Array, loss: float, are_chances: bool = True
) -> Metrics:
    """Work out every metric that these answers have."""
    recipes: dict[str, Callable[[], Any]] = {
        "loss": lambda: loss,
        "accuracy": lambda: float(task.correct(outputs, targets).mean()),
        "mse": lambda: float(np.mean((outputs - targets) ** 2)),
        "r2": lambda: _r_squared(outputs, targets),
        "log_loss": lambda: _log_loss(task, outputs, targets, are_chances),
        "roc_auc": lambda: _mean_area(outputs, task.truths(targets)),
        "confusion": lambda: confusion(task, outputs, targets),
    }
    metrics = Metrics(dict.fromkeys(recipes), {})
    for name, recipe in recipes.items():
        try:
            if task.kind == "regression" and name not in ("loss", "mse", "r2"):
                raise UndefinedError("the targets are not classes")
            with np.errstate(all="ignore"):
                value = recipe()
            if np.isnan(outputs).any() or not np.isfinite(value).all():
                raise UndefinedError("the outputs overflow")
            metrics[name] = value
        except UndefinedError as reason:
            metrics.reasons[name] = str(reason)
    return metrics


def _r_squared(outputs: Array, targets: Array) -> float:
    """R² = 1 − MSE / variance, for each output, averaged."""
    if (targets == targets[0]).all(axis=0).any():
        raise UndefinedError("a target is the same in every row")
    return float(np.mean(1 - np.mean((outputs - targets) ** 2, axis=0) / targets.var(axis=0)))


def _log_loss(task: Task, outputs: Array, targets: Array, are_chances: bool) -> float:
    """The mean of −ln(the chance given to the truth), kept finite as scikit-learn keeps it."""
    if not are_chances:
        raise UndefinedError("only sigmoid and softmax outputs are probabilities")
    truths, tiny = task.truths(targets), np.finfo(float).eps
    if task.kind == "multiclass":  # Sigmoids need not add up to 1, so each counts by its share.
        chances = outputs[truths] / np.maximum(outputs.sum(axis=1), np.finfo(float).tiny)
    else:
        chances = np.where(truths, outputs, 1 - outputs)
    return float(-np.log(np.clip(chances, tiny, 1 - tiny)).mean())


def roc_curve(scores: Array, truths: Array) -> tuple[Array, Array]:
    """The false and true positive rates as the cut falls past each score. Ties move together."""
    if truths.all() or not truths.any():
        raise UndefinedError("it needs rows both in and out of every class")
    order = np.argsort(-scores)
    ends = np.append(np.nonzero(np.diff(scores[order]))[0], len(scores) - 1)
    false, true = (np.append(0, np.cumsum(kind[order])[ends]) for kind in (~truths, truths))
    return false / false[-1], true / true[-1]


def _mean_area(outputs: Array, truths: Array) -> float:
    """The area under the ROC curve of each output against the rest, averaged."""
    curves = map(roc_curve, outputs.T, truths.T)
    return float(np.mean([np.trapezoid(true, false) for false, true in curves]))


def confusion(task: Task, outputs: Array, targets: Array) -> Any:
    """Counts as [true class][predicted class]; for multilabel, such a table for each label."""
    size = outputs.shape[1] if task.kind == "multiclass" else 2
    cells = task.classes(targets) * size + task.classes(outputs)
    tables = [np.bincount(column, minlength=size**2).reshape(size, size) for column in cells.T]
    return np.array(tables if task.kind == "multilabel" else tables[0]).tolist()
