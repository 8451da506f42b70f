"""Fire many rows without learning from them."""

from typing import NamedTuple

import numpy as np

from neurosim.building import checks, own_code
from neurosim.building.examples import Examples
from neurosim.building.parameters import objects_by_layer, weight_matrices
from neurosim.errors import NeurosimError
from neurosim.inputs import Array
from neurosim.maths import arrays
from neurosim.maths.losses import Loss
from neurosim.network.network import Network
from neurosim.scoring.metrics import Metrics, measure
from neurosim.scoring.task import Task
from neurosim.training.matrices import Matrices
from neurosim.training.threads import one_thread

OUTPUTS, EVERYONE = slice(-1, None), slice(None)  # of the layers after the inputs


class Fired(NamedTuple):
    """The z and a of some neurons, each as (neurons, examples)."""

    sums: Array
    outputs: Array

    @staticmethod
    def joined(turns: list[tuple[Array, Array]]) -> "Fired":
        sums, outputs = zip(*turns, strict=True)
        return Fired(
            *(np.concatenate(part, 1).astype(float, copy=False) for part in (sums, outputs))
        )

    def losses(self, loss: Loss, targets: Array) -> Array:
        """The loss of each example, given targets as (examples, outputs)."""
        count = len(self.sums)
        if loss.is_own:
            rows = zip(self.sums.T.tolist(), self.outputs.T.tolist(), targets.tolist(), strict=True)
            return np.array([loss.value(*row, count) for row in rows], dtype=float)
        return np.asarray(loss.value([self.sums], [self.outputs], [targets.T], count, arrays))

    def mean_loss(self, loss: Loss, targets: Array) -> float:
        try:
            with np.errstate(all="ignore"):
                return float(self.losses(loss, targets).mean())
        except OverflowError:  # in the user's own loss
            return np.inf


def outputs_of(network: Network, rows: Array, layers: slice = OUTPUTS) -> Array:
    """The outputs alone, as (rows, neurons)."""
    return fire_rows(network, rows, layers).outputs.T


def refusing_overflow(network: Network, outputs: Array) -> Array:
    """Return (rows, neurons) of outputs, unless the user's own code could not work one out."""
    if np.isnan(outputs).any() and own_code.has_own_code(network):
        row = np.isnan(outputs).any(axis=1).argmax() + 1
        raise NeurosimError(
            f"your own activation or neuron overflows on row {row}. "
            "Scale the inputs, or write it so that it holds for a large z."
        )
    return np.ascontiguousarray(outputs)


def evaluate(network: Network, examples: Examples, task: Task | None = None) -> Metrics:
    """Fire the rows and measure the answers. Unless a task is given, the targets decide it."""
    fired, output = fire_rows(network, examples.inputs), network.output_neurons[0].activation
    loss = fired.mean_loss(network.loss, examples.targets)
    task = task or Task.of(output, examples.targets)
    are_chances = output.name in ("sigmoid", "softmax")
    return measure(task, fired.outputs.T, examples.targets, loss, are_chances)


def fire_rows(network: Network, rows: Array, layers: slice = OUTPUTS) -> Fired:
    """Fire by matrices, unless the user's own code is there, and watch some of the layers."""
    checks.check_objects(network)
    if own_code.has_own_code(network):
        return fire_neurons(network, rows, layers)
    matrices = Matrices(network, weight_matrices(network, objects_by_layer(network)))
    with one_thread(), np.errstate(all="ignore"):
        return fire_matrices(matrices, rows, layers)


def fire_neurons(network: Network, rows: Array, layers: slice = OUTPUTS) -> Fired:
    """Fire the objects, a row at a time."""
    watched = [neuron for layer in network.layers[1:][layers] for neuron in layer.neurons]
    sums, outputs = np.empty((2, len(watched), len(rows)))
    for index, row in enumerate(rows):
        try:
            network.forward(row.astype(float).tolist())
        except OverflowError:  # in the user's own neuron
            sums[:, index] = outputs[:, index] = np.nan
            continue
        sums[:, index] = [neuron.weighted_sum for neuron in watched]
        outputs[:, index] = [neuron.output_pulse.value for neuron in watched]
    return Fired(sums, outputs)


def fire_matrices(matrices: Matrices, rows: Array, layers: slice = OUTPUTS) -> Fired:
    """Fire the rows in turns, so that the hidden layers take the same memory for any number."""
    watched, turns = matrices.layers[layers], []
    for start in range(0, len(rows), matrices.rows_at_once):
        matrices.forward(rows[start : start + matrices.rows_at_once])
        sums = np.concatenate([layer.sums for layer in watched])
        turns.append((sums, np.concatenate([layer.outputs for layer in watched])))
    return Fired.joined(turns)
