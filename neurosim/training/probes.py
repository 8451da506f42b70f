"""Measurements on a network at one moment, for its pictures and its doctor."""

import numpy as np

from neurosim.building import own_code
from neurosim.inputs import Array
from neurosim.maths.penalties import Penalty
from neurosim.network.network import Network
from neurosim.network.neuron import BIAS
from neurosim.network.wiring import Link
from neurosim.tracing.step import run_passes
from neurosim.training.examples import Examples
from neurosim.training.firing import fire_matrices, fire_neurons, fire_rows
from neurosim.training.matrices import Matrices
from neurosim.training.threads import one_thread


def some_rows(examples: Examples, most: int = 1000) -> Examples:
    """All the rows, or a fixed random sample of them."""
    count = len(examples.inputs)
    if count <= most:
        return examples
    return examples.taken(np.random.default_rng(0).choice(count, most, replace=False))


def mean_loss(network: Network, examples: Examples) -> float:
    return fire_rows(network, examples.inputs).mean_loss(network.loss, examples.targets)


@one_thread()
@np.errstate(all="ignore")
def losses_at(network: Network, links: list[Link], points: Array, examples: Examples) -> Array:
    """The mean loss with these links set to each point's values. Hand it a copy."""
    matrices = None if own_code.has_own_code(network) else Matrices(network)
    columns = [list(network.parameters()).index(link) for link in links]
    losses = []
    for point in points:
        if matrices:  # Packing a large network anew for each point would take most of the time.
            matrices.parameters[matrices.places[columns]] = point
            fired = fire_matrices(matrices, examples.inputs)
        else:
            for link, weight in zip(links, point, strict=True):
                network[link] = weight
            fired = fire_neurons(network, examples.inputs)
        losses.append(fired.mean_loss(network.loss, examples.targets))
    return np.array(losses)


def gradients(network: Network, examples: Examples) -> Array:
    """The gradient of the mean loss, for each of network.parameters()."""
    if own_code.has_own_code(network):
        try:
            run_passes(network, *examples, Penalty())
        except OverflowError:  # in the user's own neuron
            return np.full(len(network.parameters()), np.nan)
        return np.array([dendrite.gradient for dendrite in network.parameters().values()])
    matrices = Matrices(network)
    with one_thread(), np.errstate(all="ignore"):
        matrices.forward(examples.inputs.T)
        matrices.backward(examples.targets.T, 1 / len(examples.inputs))
    return np.asarray(matrices.gradient[matrices.places])


def gradient_sizes(network: Network, examples: Examples) -> Array:
    """The root mean square of the gradients of each layer's weights."""
    layer_of = {
        neuron.name: index for index, layer in enumerate(network.layers) for neuron in layer.neurons
    }
    layers = [0 if source == BIAS else layer_of[target] for source, target in network.parameters()]
    with np.errstate(all="ignore"):
        squares = np.bincount(layers, gradients(network, examples) ** 2, len(network.layers))
    return np.sqrt(squares / np.maximum(np.bincount(layers, minlength=len(squares)), 1))[1:]
