"""Copy a network, so that the copy shares no neuron or dendrite with it.

deepcopy alone would do, but it is ten times slower, and a network can have a million parts. So
the plain parts are copied first, into its `memo`: the copy of each object, by the object's id.
"""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from neurosim.building.blueprint import InputNeuron
from neurosim.building.store import UnopenedNeuron
from neurosim.network.dendrite import Dendrite, Pulse
from neurosim.network.network import Network
from neurosim.network.neuron import Neuron

Memo = dict[int, Any]
PLAIN_ATTRIBUTES = list(vars(Neuron()))


def copy_network(network: Network, memo: Memo, is_plain: bool = False) -> Any:
    """`is_plain` says that attributes which the user has put on neurons do not matter.

    Looking for those leaves a neuron a third slower to fire, since Python then gives it a dict.
    """
    neurons = [neuron for layer in network.layers for neuron in layer.neurons]
    for neuron in neurons:
        _copy_pulse(neuron.output_pulse, memo)
    for neuron in neurons:
        for dendrite in () if type(neuron) is UnopenedNeuron else neuron.dendrites:
            _copy_dendrite(dendrite, memo)
        if type(neuron) is Neuron and is_plain:
            _copy_attributes(neuron, PLAIN_ATTRIBUTES, memo)
        elif type(neuron) in (Neuron, InputNeuron, UnopenedNeuron):
            _copy_attributes(neuron, vars(neuron), memo)
    return _copy_attributes(network, vars(network), memo)


def _copy_attributes(original: object, names: Iterable[str], memo: Memo) -> Any:
    if id(original) not in memo:
        twin = memo[id(original)] = object.__new__(type(original))
        for name in names:
            object.__setattr__(twin, name, deepcopy(getattr(original, name), memo))
    return memo[id(original)]


def _copy_pulse(pulse: Pulse, memo: Memo) -> None:
    if type(pulse) is Pulse and id(pulse) not in memo:
        twin = memo[id(pulse)] = object.__new__(Pulse)
        twin.value, twin.name, twin.gradient = pulse.value, pulse.name, pulse.gradient


def _copy_dendrite(dendrite: Dendrite, memo: Memo) -> None:
    if type(dendrite) is Dendrite and id(dendrite) not in memo:
        twin = memo[id(dendrite)] = object.__new__(Dendrite)
        twin.input_pulse = deepcopy(dendrite.input_pulse, memo)
        twin.synaptic_weight, twin.learnable = dendrite.synaptic_weight, dendrite.learnable
        twin.gradient = dendrite.gradient
