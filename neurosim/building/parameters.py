"""Give each weight and bias a number, so that a whole network's can stand in one flat array.

The array holds a matrix for each layer after the inputs, with a row for each neuron. Its columns
run from the earliest layer that feeds it: one for each neuron, and one after each layer. The very
last is the bias. A dendrite that does not exist keeps its place, as a 0 that never learns.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurosim.building.names import Link, place_of
from neurosim.building.store import opened, store_of
from neurosim.inputs import Array
from neurosim.network.dendrite import Dendrite, Pulse
from neurosim.network.network import Network
from neurosim.network.neuron import BIAS


class Objects(NamedTuple):
    """The dendrites of a layer's opened neurons, biases included, and their places in its matrix.

    Columns count back from the bias, which is −1, so they hold however wide the matrix is.
    """

    dendrites: list[Dendrite]
    rows: Array
    columns: Array


@dataclass(frozen=True, eq=False)
class Numbering:
    """The shape of each layer's matrix; and for each number, whether it exists, and learns."""

    shapes: list[tuple[int, ...]]
    exists: Array
    learnable: Array

    def split(self, flat: Array) -> list[Array]:
        """View a flat array as its matrices."""
        ends = itertools.accumulate(rows * columns for rows, columns in self.shapes)
        return [
            flat[end - rows * columns : end].reshape(rows, columns)
            for end, (rows, columns) in zip(ends, self.shapes, strict=True)
        ]

    def is_weight(self) -> Array:
        """For each number, whether it is a dendrite's and not a bias."""
        chosen = self.exists.copy()
        for matrix in self.split(chosen):
            matrix[:, -1] = False
        return chosen

    def is_like(self, other: "Numbering") -> bool:
        pairs = (self.exists, other.exists), (self.learnable, other.learnable)
        return self.shapes == other.shapes and all(np.array_equal(*pair) for pair in pairs)

    def carry_over(self, earlier: "Numbering", old: Array, new: Array) -> None:
        """Copy from `old` into `new` the value of each parameter that exists in both."""
        parts = earlier.split(old), earlier.split(earlier.exists)
        for source, existed, target, exists in zip(
            *parts, self.split(new), self.split(self.exists), strict=True
        ):
            shared = np.s_[:, -min(source.shape[1], target.shape[1]) :]
            np.copyto(target[shared], source[shared], where=existed[shared] & exists[shared])

    def number(self, network: Network, link: Link) -> int | None:
        """The number of a weight or bias, or None if it did not exist."""
        layer, row = place_of(network, link[1])
        column = -1
        if link[0] != BIAS:
            source, position = place_of(network, link[0])
            column = position - sum(each.count + 1 for each in network.layers[source:layer])
        width = self.shapes[layer - 1][1]
        before = sum(rows * columns for rows, columns in self.shapes[: layer - 1])
        number = before + (row + 1) * width + column
        return number if -column <= width and self.exists[number] else None


def objects_by_layer(network: Network) -> list[Objects]:
    """Find the opened dendrites of each layer after the inputs."""
    layers, found = network.layers, []
    open_neurons = [opened(layer) for layer in layers[1:]]
    if not any(open_neurons):
        return [Objects([], np.empty(0, int), np.empty(0, int))] * len(open_neurons)
    column_of, width = dict[Pulse, int](), 0
    for before, neurons in zip(layers, open_neurons, strict=False):
        column_of |= {
            each.output_pulse: column for column, each in enumerate(before.neurons, width)
        }
        width += before.count + 1
        dendrites, rows, columns = list[Dendrite](), list[int](), list[int]()
        for row, neuron in neurons.items():
            dendrites += [*neuron.dendrites, neuron.bias_dendrite]
            rows += [row] * (len(neuron.dendrites) + 1)
            columns += [column_of[dendrite.input_pulse] for dendrite in neuron.dendrites]
            columns.append(width - 1)
        found.append(Objects(dendrites, np.array(rows, int), np.array(columns, int) - width))
    return found


def weight_matrices(network: Network, objects: list[Objects]) -> list[Array]:
    """Each layer's matrix. An unopened layer's is the store's own array, so only read it."""
    layers, matrices = network.layers, []
    for index, (dendrites, rows, columns) in enumerate(objects, 1):
        store = store_of(layers[index])
        if store and not dendrites:
            matrices.append(store.values)
            continue
        widths = itertools.accumulate(layer.count + 1 for layer in reversed(layers[:index]))
        needed = -columns.min()
        matrix = np.zeros((layers[index].count, next(w for w in widths if w >= needed)))
        if store:
            matrix[:, -store.values.shape[1] :] = store.values
            matrix[rows[columns == -1]] = 0.0  # What the store holds for these is out of date.
        matrix[rows, columns] = [dendrite.synaptic_weight for dendrite in dendrites]
        matrices.append(matrix)
    return matrices


def read_parameters(network: Network) -> tuple[Numbering, Array]:
    """Return the network's numbering, and a copy of every weight and bias."""
    objects = objects_by_layer(network)
    matrices = weight_matrices(network, objects)
    values = np.concatenate([matrix.ravel() for matrix in matrices])
    numbering = Numbering([matrix.shape for matrix in matrices], *np.zeros((2, len(values)), bool))
    masks = numbering.split(numbering.exists), numbering.split(numbering.learnable)
    for layer, (dendrites, rows, columns), exists, learnable in zip(
        network.layers[1:], objects, *masks, strict=True
    ):
        if store := store_of(layer):
            stored = np.s_[:, -store.values.shape[1] :]
            exists[stored], learnable[stored] = True, store.learnable
            learnable[:, -1] = store.has_bias and store.learn_bias
            exists[rows[columns == -1]] = learnable[rows[columns == -1]] = False
        exists[rows, columns] = True
        exists[:, -1] = [neuron.has_bias for neuron in layer.neurons]
        learnable[rows, columns] = [dendrite.learnable for dendrite in dendrites]
    return numbering, values


def write_parameters(network: Network, numbering: Numbering, values: Array) -> None:
    """Put each weight where it stands. A dendrite that is newer than the numbering is left."""
    parts = objects_by_layer(network), numbering.split(values), numbering.split(numbering.exists)
    for layer, (dendrites, rows, columns), matrix, exists in zip(
        network.layers[1:], *parts, strict=True
    ):
        if store := store_of(layer):
            store.values[...] = matrix[:, -store.values.shape[1] :]
        inside = np.maximum(columns, -matrix.shape[1])
        known = (exists[rows, inside] & (inside == columns)).tolist()
        for dendrite, weight in itertools.compress(
            zip(dendrites, matrix[rows, inside].tolist(), strict=True), known
        ):
            dendrite.synaptic_weight = weight


def numbers_of_objects(network: Network, numbering: Numbering) -> Array:
    """The number of each opened dendrite, neuron by neuron, with each bias after its weights."""
    numbers = numbering.split(np.arange(len(numbering.exists)))
    pairs = zip(numbers, objects_by_layer(network), strict=True)
    return np.concatenate([matrix[rows, columns] for matrix, (_, rows, columns) in pairs])


def by_neuron(network: Network, matrices: list[Array]) -> tuple[list[Array], list[Array]]:
    """Lay matrices out as model.weights and model.biases are. After surgery, rows may be ragged."""
    weights, biases = [], []
    for layer, (_, rows, columns), matrix in zip(
        network.layers[1:], objects_by_layer(network), matrices, strict=True
    ):
        store = store_of(layer)
        found = list(matrix[:, -store.values.shape[1] : -1] if store else matrix)
        for row in opened(layer):
            first, end = np.searchsorted(rows, [row, row + 1])
            found[row] = matrix[row, columns[first : end - 1]]
        is_even = len({len(row) for row in found}) == 1
        weights.append(np.array(found, dtype=float if is_even else object))
        biases.append(np.where([neuron.has_bias for neuron in layer.neurons], matrix[:, -1], 0.0))
    return weights, biases
