"""Find the user's own code in a network, so that nothing bypasses it."""

from neurosim.building.store import opened
from neurosim.maths.activations import BuiltIn
from neurosim.network.dendrite import Dendrite, Pulse
from neurosim.network.layer import NeuralLayer
from neurosim.network.network import Network
from neurosim.network.neuron import Neuron

NEURON_METHODS = ("fire", "slope", "pass_back")
_AS_WRITTEN = {
    **{name: getattr(Neuron, name) for name in NEURON_METHODS},
    **{name: getattr(Network, name) for name in ("forward", "backward")},
    "share_out": NeuralLayer.share_out,
}


def is_overridden(owner: object, *methods: str) -> bool:
    """Say whether the user has put code of their own in place of any of these methods."""
    for name in methods:
        if getattr(getattr(owner, name), "__func__", None) is not _AS_WRITTEN[name]:
            return True
    return False


def kinds_of_parts(neuron: Neuron) -> set[type]:
    """The classes of a neuron's dendrites and of its pulse."""
    return set(map(type, [*neuron.dendrites, neuron.bias_dendrite, neuron.output_pulse]))


def has_own_code(network: Network) -> bool:
    """Say whether it holds a subclass or a function that only the objects can run."""
    if is_overridden(network, "forward", "backward") or network.loss.is_own:
        return True
    for layer in network.layers[1:]:
        if not isinstance(layer.activation, BuiltIn) or is_overridden(layer, "share_out"):
            return True
        if is_overridden(layer.neurons[0], *NEURON_METHODS):  # perhaps on the class itself
            return True
        for neuron in opened(layer).values():
            is_own = type(neuron) is not Neuron or is_overridden(neuron, *NEURON_METHODS)
            if is_own or kinds_of_parts(neuron) != {Dendrite, Pulse}:
                return True
    return False
