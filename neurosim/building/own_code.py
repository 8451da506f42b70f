"""Find the user's own code in a network, so that nothing bypasses it and no file loses it."""

from neurosim.building.records import network_from, record_of
from neurosim.errors import NeurosimError
from neurosim.maths.activations import BuiltIn
from neurosim.network.network import Network
from neurosim.network.neuron import PLAIN_METHODS, Neuron, is_overridden


def has_own_code(network: Network) -> bool:
    """Say whether it holds a subclass or a function that only the objects can run."""
    kind = type(network)
    return (kind.forward, kind.backward) != (Network.forward, Network.backward) or any(
        type(neuron) is not Neuron
        or not isinstance(neuron.activation, BuiltIn)
        or any(is_overridden(neuron, method) for method in PLAIN_METHODS)
        for neuron in network.neurons
    )


def check_can_be_saved(network: Network) -> None:
    """A file holds a subclass by its name alone. Refuse a network that needs more than that."""
    if not has_own_code(network):
        return
    twin, rebuilt = network.copy(), network_from(record_of(network), Network)
    for version in (twin, rebuilt):
        version.forward([0.1 * (index % 7 + 1) for index in range(len(twin.input_neurons))])
    for neuron, plain in zip(twin.neurons, rebuilt.neurons, strict=True):
        is_patched = type(neuron) is Neuron or not PLAIN_METHODS.keys().isdisjoint(vars(neuron))
        is_patched = is_patched and any(is_overridden(neuron, method) for method in PLAIN_METHODS)
        if is_patched or neuron.output_pulse.value != plain.output_pulse.value:
            raise NeurosimError(
                f"{neuron.name} would fire differently once loaded: a file keeps the name of a "
                "Neuron subclass, but no attribute or code that was added later, and no chance. "
                "Put all of that in the subclass itself, and build its layer with neuron=."
            )
