"""Find neurons and dendrites by their names."""

import re

from neurosim.building.sizes import check_complete
from neurosim.building.store import UnopenedNeuron
from neurosim.errors import unknown_name
from neurosim.network.dendrite import Dendrite
from neurosim.network.network import Network
from neurosim.network.neuron import BIAS, Neuron

Link = tuple[str, str]  # (source, target); the source of a bias is "bias"


def place_of(network: Network, name: object) -> tuple[int, int]:
    """Return a neuron's layer, and its position there."""
    layers = network.layers
    check_complete(len(layers))
    if isinstance(name, str) and re.fullmatch("[xho][1-9][0-9]{0,8}", name):
        position, last = int(name[1:]) - 1, len(layers) - 1
        for index in {"x": [0], "h": range(1, last), "o": [last]}[name[0]]:
            if position < layers[index].count:
                return index, position
            position -= layers[index].count
    known = [neuron.name for layer in layers for neuron in layer.neurons]
    raise unknown_name("neuron", name, known)


def find_neuron(network: Network, name: object) -> Neuron:
    layer, position = place_of(network, name)
    neuron = network.layers[layer].neurons[position]
    if isinstance(neuron, UnopenedNeuron):
        neuron.open()
    return neuron


def find_dendrite(network: Network, source: str, target: str) -> Dendrite:
    neuron = find_neuron(network, target)
    if source == BIAS and neuron.has_bias:
        return neuron.bias_dendrite
    for dendrite in neuron.dendrites:
        if dendrite.input_pulse.name == source:
            return dendrite
    sources = [dendrite.input_pulse.name for dendrite in neuron.dendrites]
    raise unknown_name(f"dendrite into {target} from", source, sources or ["(none)"])


def named_dendrites(network: Network) -> dict[Link, Dendrite]:
    """Every weight and bias, neuron by neuron, by (source, target)."""
    found = {}
    for neuron in network.neurons:
        name = neuron.name
        for dendrite in neuron.dendrites:
            found[dendrite.input_pulse.name, name] = dendrite
        if neuron.has_bias:
            found[BIAS, name] = neuron.bias_dendrite
    return found
