"""What the playground plays: data, a live model, and the code that would do it all again."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurosim import datasets, inputs
from neurosim.building.examples import Examples, checked_examples
from neurosim.building.records import record_of
from neurosim.errors import NeurosimError
from neurosim.history import History
from neurosim.inputs import Array, Data
from neurosim.model import NetworkModel
from neurosim.scoring.task import Task

ROWS, HELD_OUT = 500, 0.3
OWN = "your data"
# What each name on the menu calls in neurosim.datasets.
DATA_SETS: dict[str, tuple[str, dict[str, Any]]] = {
    **{name: (name, {}) for name in ("circle", "quadrants", "moons", "spiral", "blobs")},
    "blobs, 4 classes": ("blobs", {"classes": 4}),
    "spiral, 3 classes": ("spiral", {"classes": 3}),
    **{name: (name, {}) for name in ("sine", "plane", "bumps")},
    **{f"{name.upper()} gate": ("gate", {"name": name}) for name in ("and", "xor")},
}


@dataclass(frozen=True)
class Setup:
    """The choices that cannot change without starting again."""

    data: str = "circle"
    noise: float = 0.05
    features: tuple[str, ...] = ()
    hidden: tuple[int, ...] = (4,)
    activation: str = "tanh"
    seed: int = 0


class Experiment:
    """Each thing that it does to the data or the model, it also writes down as a line of code."""

    def __init__(self, setup: Setup, own: tuple[Data, Data] | None = None) -> None:
        self._lines = ["import neurosim as ns"]
        X, Y = self._own_rows(*own) if own and setup.data == OWN else self._toy_rows(setup)
        self.original_inputs = X.shape[1]
        if features := [name for name in setup.features if self.can_derive(name)]:
            X = datasets.with_features(X, *features)
            self._lines.append(
                f"X = ns.datasets.with_features(X, {', '.join(map(repr, features))})"
            )
        is_classes = Y.dtype.kind == "i" or _are_labels(Y)
        classes = int(Y.max()) + 1 if is_classes and Y.ndim == 1 else 0
        sizes = [X.shape[1], *setup.hidden, classes if classes > 2 else Y[:1].size]
        options: dict[str, Any] = {"activation": setup.activation} if setup.hidden else {}
        output = "softmax" if classes > 2 else "sigmoid" if is_classes else "linear"
        options |= {"output": output, "seed": setup.seed}
        self.model, self.X, self.Y = NetworkModel(sizes, **options), X, Y
        self._lines.append(f"model = ns.NetworkModel({sizes}, {_keywords(options)})")
        self.examples: Examples = checked_examples(self.model, X, Y)
        self.task = Task.of(self.model.output_neurons[0].activation, self.examples.targets)
        self._first_record = record_of(self.model)
        self.validation = HELD_OUT if len(X) >= 20 else None
        self.rewind()

    def can_derive(self, feature: str) -> bool:
        return self.original_inputs == 2 or (self.original_inputs == 1 and "x2" not in feature)

    def _toy_rows(self, setup: Setup) -> tuple[Array, Array]:
        name, options = DATA_SETS[inputs.choice(setup.data, "data set", DATA_SETS)]
        if name != "gate":
            options = {"rows": ROWS, "noise": setup.noise, "seed": setup.seed, **options}
        self._lines.append(f"X, Y = ns.datasets.{name}({_keywords(options)})")
        X, Y = getattr(datasets, name)(**options)
        return X, Y

    def _own_rows(self, X: Data, Y: Data) -> tuple[Array, Array]:
        """Standardise what is far from size 1; number words, or a few whole values, as classes."""
        X, Y = inputs.numbers_in(X, "X"), np.asarray(Y, dtype=object)
        if not X.ndim or not X.size or X.shape[:1] != Y.shape[:1]:
            raise NeurosimError("X and Y must have the same number of rows, and at least one.")
        X, Y = X.reshape(len(X), -1), Y.ravel() if Y.shape[1:] == (1,) else Y
        self._lines = ["import numpy as np", *self._lines]
        self._lines.append(f"X = np.array(X, float, order='C').reshape{X.shape}")
        self._lines.append(f"Y = np.array(Y).reshape{Y.shape}")
        X = self._standardised(X, "X")
        is_words = Y.ndim == 1 and all(isinstance(label, str) for label in Y)
        Y = Y if is_words else inputs.numbers_in(Y.tolist(), "Y")
        if is_words or (Y.ndim == 1 and len(np.unique(Y)) <= 10 and (Y.round() == Y).all()):
            self._lines.append("Y = np.unique(Y, return_inverse=True)[1]")
            return X, np.unique(Y, return_inverse=True)[1]
        return X, self._standardised(Y, "Y")

    def _standardised(self, values: Array, name: str) -> Array:
        if 0.1 <= abs(values).max() <= 3:
            return values
        self._lines.append(
            f"{name} = ({name} - {name}.mean(axis=0)) / ({name}.std(axis=0) + 1e-12)"
        )
        return np.asarray((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-12))

    def rewind(self) -> None:
        """Go back to the same start."""
        self.model.reset()
        self._expected, self._is_edited = self._first_record, False
        self.loss: list[float] = []
        self.validation_loss: list[float] = []
        self._stretches: list[tuple[int, dict[str, Any]]] = []

    def train(self, epochs: int, settings: dict[str, Any]) -> History:
        """Go on for some epochs. Training again goes on, so like stretches join into one call."""
        settings = {**settings, "validation": self.validation}
        self._is_edited |= record_of(self.model) != self._expected
        history = self.model.train(self.X, self.Y, epochs, progress=False, **settings)
        self._expected = record_of(self.model)
        self.loss += history.loss
        self.validation_loss += history.validation_loss
        if history.epochs:
            is_same = bool(self._stretches) and self._stretches[-1][1] == settings
            earlier = self._stretches.pop()[0] if is_same else 0
            self._stretches.append((earlier + history.epochs, settings))
        return history

    def code(self) -> str:
        """The lines that give these very weights."""
        calls = [
            f"model.train(X, Y, {_keywords({'epochs': epochs, **rest})})"
            for epochs, rest in self._stretches
        ]
        if self._is_edited or record_of(self.model) != self._expected:
            calls.append("# The model was also changed by hand, which these lines do not repeat.")
        return "\n".join(self._lines + calls)


def _are_labels(Y: Array) -> bool:
    task = Task.of_targets(Y.reshape(len(Y), -1))
    return task.kind != "regression" and task.cut > 0  # A sigmoid cannot reach −1.


def _keywords(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items() if value is not None)
