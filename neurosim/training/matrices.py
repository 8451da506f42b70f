"""The same two passes as network/network.py, for a whole layer and many rows at a time.

All pulses stand in one array, with a column for each example and a row for each neuron. A row of
ones follows each layer, so that a bias is one more weight here too. A layer reads every row from
its earliest source on, and a dendrite that does not exist is a weight that stays at 0.
"""

import itertools
from dataclasses import dataclass, field

import numpy as np

from neurosim.inputs import Array
from neurosim.maths import arrays
from neurosim.maths.activations import SOFTMAX, Activation
from neurosim.maths.softmax import softmax, softmax_deltas
from neurosim.network.network import Network

PULSES_AT_ONCE = 2**16  # More rows than fit in this many pulses are worked through in turns.


@dataclass(slots=True, eq=False)
class MatrixLayer:
    """Views of one layer's part of the flat vectors, as (sources, neurons), and its last pass."""

    activation: Activation
    reads: slice  # rows of the pulses
    writes: slice
    weights: Array
    gradient: Array
    feeds: list[tuple["MatrixLayer", Array]] = field(default_factory=list)  # and by what weights
    incoming: Array = field(init=False)
    outgoing: Array = field(init=False)
    sums: Array = field(init=False)
    outputs: Array = field(init=False)
    deltas: Array = field(init=False)


class Matrices:
    """A network's parameters packed into one flat vector, and its gradient into another."""

    def __init__(self, network: Network, dtype: type[np.floating] = np.float64) -> None:
        layers, self.dtype, self.loss = network.layers, dtype, network.loss
        self._starts = [0, *itertools.accumulate(layer.count + 1 for layer in layers)]
        firsts = _earliest_sources(network)
        shapes = [
            (self._starts[index] - self._starts[first], layers[index].count)
            for index, first in enumerate(firsts, 1)
        ]
        offsets = [0, *itertools.accumulate(rows * columns for rows, columns in shapes)]
        self.parameters: Array = np.zeros(offsets[-1], dtype)
        self.gradient: Array = np.zeros_like(self.parameters)
        self.layers: list[MatrixLayer] = []
        for index, (first, shape) in enumerate(zip(firsts, shapes, strict=True), 1):
            part = slice(offsets[index - 1], offsets[index])
            self._add_layer(layers[index].neurons[0].activation, first, part, shape)
        *self._hidden, self._output = self.layers
        self.places = self._pack(network, offsets)
        self.rows_at_once = max(PULSES_AT_ONCE // self._starts[-1], 256)
        self._inputs: Array = np.empty((0, 0))

    def _add_layer(
        self, activation: Activation, first: int, part: slice, shape: tuple[int, int]
    ) -> None:
        index = len(self.layers) + 1
        reads = slice(self._starts[first], self._starts[index])
        writes = slice(self._starts[index], self._starts[index + 1] - 1)
        weights, gradient = self.parameters[part].reshape(shape), self.gradient[part].reshape(shape)
        layer = MatrixLayer(activation, reads, writes, weights, gradient)
        for source in self.layers[max(first - 1, 0) :]:
            rows = slice(source.writes.start - reads.start, source.writes.stop - reads.start)
            source.feeds.append((layer, weights[rows]))
        self.layers.append(layer)

    def _pack(self, network: Network, offsets: list[int]) -> Array:
        """Copy the weights in, and return where each of network.parameters() went."""
        row_of = {
            neuron.output_pulse: start + position
            for start, layer in zip(self._starts, network.layers, strict=False)
            for position, neuron in enumerate(layer.neurons)
        }
        places, values = [], []
        for layer, packed, offset in zip(network.layers[1:], self.layers, offsets, strict=False):
            for position, neuron in enumerate(layer.neurons):
                rows = [row_of[dendrite.input_pulse] for dendrite in neuron.dendrites]
                values += [dendrite.synaptic_weight for dendrite in neuron.dendrites]
                if neuron.has_bias:
                    rows.append(packed.reads.stop - 1)
                    values.append(neuron.bias)
                corner = offset + position - packed.reads.start * layer.count
                places += [corner + row * layer.count for row in rows]
        self.parameters[places] = values
        return np.array(places, dtype=int)

    def _make_room(self, row_count: int) -> None:
        pulses = np.ones((self._starts[-2], row_count), self.dtype)
        self._inputs = pulses[: self._starts[1] - 1]
        for layer in self.layers:
            layer.incoming, layer.outgoing = pulses[layer.reads], pulses[layer.writes]

    def forward(self, inputs: Array) -> tuple[Array, Array]:
        """Return the output layer's z and a. Every array here is (neurons, examples)."""
        if inputs.shape != self._inputs.shape:
            self._make_room(inputs.shape[1])
        self._inputs[...] = inputs
        for layer in self._hidden:
            layer.sums = sums = layer.weights.T.dot(layer.incoming)
            layer.outgoing[...] = layer.outputs = layer.activation.function(sums, arrays)
        layer = self._output
        layer.sums = sums = layer.weights.T.dot(layer.incoming)
        if layer.activation is SOFTMAX:
            layer.outputs = softmax([sums], arrays)[0]
        else:
            layer.outputs = layer.activation.function(sums, arrays)
        return sums, layer.outputs

    def backward(self, targets: Array, share: float) -> None:
        """Fill `gradient` with these examples' gradients, summed, each weighted by `share`."""
        layer, loss = self._output, self.loss
        deltas = loss.derivative(layer.outputs, targets, len(targets))
        if not loss.gives_delta and layer.activation is SOFTMAX:
            deltas = softmax_deltas([layer.outputs], [deltas], arrays)[0]
        elif not loss.gives_delta:
            deltas *= layer.activation.slope(layer.sums, layer.outputs)
        if share != 1.0:
            deltas *= share
        layer.deltas = deltas = deltas.astype(self.dtype, copy=False)
        layer.incoming.dot(deltas.T, layer.gradient)
        for layer in reversed(self._hidden):
            target, weights = layer.feeds[0]
            deltas = weights.dot(target.deltas)
            for target, weights in layer.feeds[1:]:  # skip links
                deltas += weights.dot(target.deltas)
            deltas *= layer.activation.slope(layer.sums, layer.outputs)
            layer.deltas = deltas
            layer.incoming.dot(deltas.T, layer.gradient)


def _earliest_sources(network: Network) -> list[int]:
    """For each layer after the inputs, the earliest layer that feeds it."""
    layers = network.layers
    layer_of = {
        neuron.output_pulse: index for index, layer in enumerate(layers) for neuron in layer.neurons
    }
    return [
        min(
            (layer_of[link.input_pulse] for neuron in layer.neurons for link in neuron.dendrites),
            default=index - 1,
        )
        for index, layer in enumerate(layers[1:], 1)
    ]
