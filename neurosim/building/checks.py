"""What a network must be asked before it is run. This keeps the two passes free of checks."""

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.inputs import Array, Data
from neurosim.maths.activations import SOFTMAX
from neurosim.network.network import Network
from neurosim.network.neuron import Neuron, is_overridden


def column_names(rows: Data) -> list[str]:
    """The columns of a DataFrame, or of one of its rows; none for anything else."""
    labels = getattr(rows, "columns", getattr(rows, "index", None))
    return [] if labels is None or callable(labels) else [str(label) for label in labels]


def checked_inputs(network: Network, rows: Data) -> Array:
    """Return the rows as (rows, inputs), with named columns in the order of training."""
    checked = inputs.input_rows(rows, [neuron.name for neuron in network.input_neurons])
    names = column_names(rows) if checked.shape[1] > 1 else []
    if names != network.column_names and sorted(names) == sorted(network.column_names):
        return checked.take([names.index(name) for name in network.column_names], axis=1)
    return checked


def remember_columns(network: Network, rows: Data) -> None:
    """Keep the names of the columns that are being learned from, unless they are known."""
    names = column_names(rows) if hasattr(rows, "columns") else []
    if len(set(names)) == len(network.input_neurons) and set(names) != set(network.column_names):
        network.column_names = names


def checked_targets(network: Network, targets: Data, row_count: int) -> Array:
    """Return the targets as (rows, outputs), if the outputs can reach them."""
    names = [neuron.name for neuron in network.output_neurons]
    activation = network.output_neurons[0].activation
    checked = inputs.target_rows(targets, row_count, names, classes=activation is SOFTMAX)
    if not any(is_overridden(neuron, "fire") for neuron in network.output_neurons):
        inputs.check_range(checked, activation.low, activation.high, activation.name)
    if activation.is_threshold:
        inputs.check_levels(checked, activation.low, activation.high, activation.name)
    if network.loss.needs == "softmax":
        inputs.check_shares(checked)
    return checked


def check_objects(network: Network) -> None:
    """Refuse what was assigned to the objects by hand and makes no sense."""
    earlier = {neuron.output_pulse for neuron in network.input_neurons}
    for layer in network.layers[1:]:
        for neuron in layer.neurons:
            if neuron.activation is not layer.activation or isinstance(neuron.activation, str):
                raise NeurosimError(
                    f"the activation of a neuron in layer {layer.name!r} was changed, but a layer "
                    "shares one. Choose it with NeuralLayer(..., activation=...)."
                )
            pulses = {dendrite.input_pulse for dendrite in neuron.dendrites}
            if len(pulses) < len(neuron.dendrites) or not pulses <= earlier:
                raise NeurosimError(
                    f"each dendrite of {neuron.name} must come from a different neuron of an "
                    "earlier layer. Take out the one that was added by hand, and use connect."
                )
            _check_weights(neuron)
        earlier.update(neuron.output_pulse for neuron in layer.neurons)
    network.refresh_graph()


def _check_weights(neuron: Neuron) -> None:
    for dendrite in [*neuron.dendrites, neuron.bias_dendrite]:
        weight = dendrite.synaptic_weight
        if type(weight) is not float or weight - weight != 0:  # not a finite float
            name = f"the weight {dendrite.input_pulse.name} → {neuron.name}"
            dendrite.synaptic_weight = inputs.number(weight, name)


def is_perceptron(network: Network) -> bool:
    """Say whether it is thresholds with no hidden layer, which learn by the perceptron rule."""
    return len(network.layers) == 2 and network.output_neurons[0].activation.is_threshold


def can_learn(network: Network) -> bool:
    """No δ passes back through a threshold, so only a perceptron can learn with one."""
    return is_perceptron(network) or not _thresholds(network)


def _thresholds(network: Network) -> list[Neuron]:
    return [neuron for neuron in network.neurons if neuron.activation.is_threshold]


def check_can_learn(network: Network) -> None:
    """Refuse a network that can only fire, saying why."""
    if not can_learn(network):
        first = _thresholds(network)[0]
        raise NeurosimError(
            f"{first.name} is a {first.activation.name} neuron. Its slope is 0 "
            "everywhere, so no gradient passes through it, and the perceptron rule has no target "
            "for a hidden neuron. This network can fire, but to train it use 'sigmoid' or 'tanh'."
        )
