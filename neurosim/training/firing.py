"""Fire many rows without learning from them."""

from typing import NamedTuple

import numpy as np

from neurosim.building import checks, own_code
from neurosim.inputs import Array
from neurosim.maths import arrays
from neurosim.maths.losses import Loss
from neurosim.network.network import Network
from neurosim.training.matrices import Matrices
from neurosim.training.threads import one_thread


class Fired(NamedTuple):
    """The z and a of some neurons, each as (neurons, examples)."""

    sums: Array
    outputs: Array

    @staticmethod
    def joined(sums: list[Array], outputs: list[Array]) -> "Fired":
        return Fired(*(np.concatenate(parts, axis=1, dtype=float) for parts in (sums, outputs)))

    def losses(self, loss: Loss, targets: Array) -> Array:
        """The loss of each example, given targets as (examples, outputs)."""
        losses = loss.value([self.sums], [self.outputs], [targets.T], len(self.sums), arrays)
        return np.asarray(losses[0])

    def mean_loss(self, loss: Loss, targets: Array) -> float:
        with np.errstate(all="ignore"):
            return float(self.losses(loss, targets).mean())


def outputs_of(network: Network, rows: Array, everyone: bool = False) -> Array:
    """The outputs alone, as (rows, neurons)."""
    return fire_rows(network, rows, everyone).outputs.T


def fire_rows(network: Network, rows: Array, everyone: bool = False) -> Fired:
    """Fire the output neurons, or `everyone`, by matrices unless the user's own code is there."""
    checks.check_objects(network)
    if own_code.has_own_code(network):
        return fire_neurons(network, rows, everyone)
    with one_thread(), np.errstate(all="ignore"):
        return fire_matrices(Matrices(network), rows, everyone)


def fire_neurons(network: Network, rows: Array, everyone: bool = False) -> Fired:
    """Fire the objects, a row at a time."""
    watched = network.neurons if everyone else network.output_neurons
    sums, outputs = np.empty((2, len(watched), len(rows)))
    for index, row in enumerate(rows):
        try:
            network.forward(row.tolist())
        except OverflowError:  # in the user's own neuron
            sums[:, index] = outputs[:, index] = np.nan
            continue
        sums[:, index] = [neuron.weighted_sum for neuron in watched]
        outputs[:, index] = [neuron.output_pulse.value for neuron in watched]
    return Fired(sums, outputs)


def fire_matrices(matrices: Matrices, rows: Array, everyone: bool = False) -> Fired:
    """Fire the rows in turns, so that the hidden layers take the same memory for any number."""
    watched = matrices.layers if everyone else matrices.layers[-1:]
    sums, outputs = [], []
    for start in range(0, len(rows), matrices.rows_at_once):
        matrices.forward(rows[start : start + matrices.rows_at_once].T)
        sums.append(np.concatenate([layer.sums for layer in watched]))
        outputs.append(np.concatenate([layer.outputs for layer in watched]))
    return Fired.joined(sums, outputs)
