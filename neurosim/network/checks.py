"""What a network must be asked before it is run. This keeps the two passes free of checks."""

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.inputs import Array, Data
from neurosim.maths.activations import SOFTMAX, BuiltIn
from neurosim.network.network import Network
from neurosim.network.neuron import Neuron

HOOKS = {"fire", "slope", "pass_back"}


def column_names(rows: Data) -> list[object]:
    """The columns of a DataFrame; none for anything else."""
    return list(getattr(rows, "columns", ()))


def checked_inputs(network: Network, rows: Data) -> Array:
    """Return the rows as (rows, inputs), with a DataFrame's columns in the order of training."""
    names = column_names(rows)
    if names and names != network.column_names and set(names) == set(network.column_names):
        rows = rows[network.column_names]
    return inputs.input_rows(rows, [neuron.name for neuron in network.input_neurons])


def checked_targets(network: Network, targets: Data, row_count: int) -> Array:
    """Return the targets as (rows, outputs), if the outputs can reach them."""
    names = [neuron.name for neuron in network.output_neurons]
    activation = network.output_neurons[0].activation
    checked = inputs.target_rows(targets, row_count, names, classes=activation is SOFTMAX)
    if all(type(neuron).fire is Neuron.fire for neuron in network.output_neurons):
        inputs.check_range(checked, activation.low, activation.high, activation.name)
    if activation.is_threshold:
        inputs.check_levels(checked, activation.low, activation.high, activation.name)
    if network.loss.needs == "softmax":
        inputs.check_shares(checked)
    return checked


def check_objects(network: Network) -> None:
    """Refuse what was assigned to the objects by hand and makes no sense."""
    network.build()
    for layer in network.layers[1:]:
        for neuron in layer.neurons:
            if neuron.activation is not layer.activation or isinstance(neuron.activation, str):
                raise NeurosimError(
                    f"the activation of a neuron in layer {layer.name!r} was changed, but a layer "
                    "shares one. Choose it with NeuralLayer(..., activation=...)."
                )
            for dendrite in [*neuron.dendrites, neuron.bias_dendrite]:
                weight = dendrite.synaptic_weight
                if type(weight) is not float or weight - weight != 0:  # not a finite float
                    name = f"the weight {dendrite.input_pulse.name} → {neuron.name}"
                    dendrite.synaptic_weight = inputs.number(weight, name)


def check_can_learn(network: Network) -> None:
    """Refuse to pass δs back through a threshold."""
    thresholds = [neuron for neuron in network.neurons if neuron.activation.is_threshold]
    if thresholds and len(network.layers) > 2:
        raise NeurosimError(
            f"{thresholds[0].name} is a {thresholds[0].activation.name} neuron. Its slope is 0 "
            "everywhere, so no gradient passes through it, and the perceptron rule has no target "
            "for a hidden neuron. This network can fire, but to train it use 'sigmoid' or 'tanh'."
        )


def check_can_be_saved(network: Network) -> None:
    """Refuse a neuron whose own code a file would lose without a word."""
    for layer in network.layers[1:]:
        for neuron in layer.neurons:
            if not HOOKS.isdisjoint(vars(neuron)) or type(neuron) is not layer.neuron_type:
                raise NeurosimError(
                    f"{neuron.name} was given code of its own, which a file cannot name. Put that "
                    "in a subclass of Neuron, and build its layer with neuron=."
                )


def has_own_code(network: Network) -> bool:
    """Say whether the user's own subclass or function is in it, which only the objects can run."""
    return any(
        type(neuron) is not Neuron
        or not isinstance(neuron.activation, BuiltIn)
        or not HOOKS.isdisjoint(vars(neuron))
        for neuron in network.neurons
    )
