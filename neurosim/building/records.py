"""Plain, unchanging records of a network and of one pass through it, for views and files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from neurosim.building.checks import check_objects
from neurosim.errors import NeurosimError
from neurosim.maths.activations import Activation
from neurosim.maths.losses import Loss
from neurosim.network.layer import NeuralLayer
from neurosim.network.network import Network
from neurosim.network.neuron import BIAS, Dendrite, Neuron
from neurosim.network.wiring import Link

Kind = TypeVar("Kind", bound=Network)


@dataclass(frozen=True)
class NeuronRecord:
    """One neuron, with an item in `sources`, `weights` and `learnable` for each dendrite."""

    name: str
    sources: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    learnable: tuple[bool, ...] = ()
    bias: float | None = None
    learn_bias: bool = False


@dataclass(frozen=True)
class LayerRecord:
    """One layer. The input layer's activation is linear, and its neurons have only names."""

    name: str
    activation: Activation
    neurons: tuple[NeuronRecord, ...]
    neuron_type: type[Neuron] = Neuron

    @cached_property
    def names(self) -> list[str]:
        return [neuron.name for neuron in self.neurons]


@dataclass(frozen=True)
class NetworkRecord:
    """A whole network at one moment, the input layer first."""

    layers: tuple[LayerRecord, ...]
    loss: Loss
    seed: int
    column_names: tuple[str, ...] = ()  # of the DataFrame that it learned from

    @cached_property
    def neurons(self) -> dict[str, NeuronRecord]:
        """The hidden and output neurons, in firing order."""
        return {neuron.name: neuron for layer in self.layers[1:] for neuron in layer.neurons}

    @cached_property
    def layer_of(self) -> dict[str, LayerRecord]:
        return {name: layer for layer in self.layers for name in layer.names}

    @cached_property
    def parameters(self) -> dict[Link, float]:
        """Every weight and bias, in the order of Network.parameters()."""
        found = {}
        for name, neuron in self.neurons.items():
            for source, weight in zip(neuron.sources, neuron.weights, strict=True):
                found[source, name] = weight
            if neuron.bias is not None:
                found[BIAS, name] = neuron.bias
        return found

    @cached_property
    def frozen(self) -> set[Link]:
        """The weights and biases that do not learn."""
        found = set()
        for name, neuron in self.neurons.items():
            flags = zip(
                (*neuron.sources, BIAS), (*neuron.learnable, neuron.learn_bias), strict=True
            )
            found |= {(source, name) for source, learnable in flags if not learnable}
        return found & self.parameters.keys() if found else found

    @property
    def shape(self) -> str:
        """The layers' sizes, as in 2-4-1."""
        sizes = [str(len(layer.neurons)) for layer in self.layers]
        return "-".join(sizes if len(sizes) <= 10 else [*sizes[:4], "…", *sizes[-2:]])


@dataclass(frozen=True)
class PassRecord:
    """What one example left on the objects, by neuron. With no targets, only z and a are there."""

    values: dict[str, float]  # a, and the inputs
    sums: dict[str, float]  # z
    targets: dict[str, float]  # y
    slopes: dict[str, float]  # f′(z)
    deltas: dict[str, float]  # δ = ∂L/∂z
    loss: float | None


def record_of(network: Network) -> NetworkRecord:
    """Read a network into a record."""
    check_objects(network)
    layers = tuple(
        LayerRecord(
            layer.name,
            layer.neurons[0].activation,
            tuple(_neuron_record(neuron) for neuron in layer.neurons),
            layer.neuron_type,
        )
        for layer in network.layers
    )
    return NetworkRecord(layers, network.loss, network.seed, tuple(network.column_names))


def _neuron_record(neuron: Neuron) -> NeuronRecord:
    return NeuronRecord(
        neuron.name,
        tuple([dendrite.input_pulse.name for dendrite in neuron.dendrites]),
        tuple([dendrite.synaptic_weight for dendrite in neuron.dendrites]),
        tuple([bool(dendrite.learnable) for dendrite in neuron.dendrites]),
        neuron.bias if neuron.has_bias else None,
        neuron.learn_bias,
    )


def pass_record(network: Network, targets: Sequence[float] | None = None) -> PassRecord:
    """Read the last forward pass off the objects; with targets, the backward pass too."""
    neurons = network.neurons
    values = {neuron.name: neuron.output_pulse.value for neuron in network.input_neurons + neurons}
    sums = {neuron.name: neuron.weighted_sum for neuron in neurons}
    if targets is None:
        return PassRecord(values, sums, {}, {}, {}, None)
    return PassRecord(
        values,
        sums,
        {neuron.name: y for neuron, y in zip(network.output_neurons, targets, strict=True)},
        {neuron.name: float(neuron.slope()) for neuron in neurons},
        {neuron.name: neuron.delta for neuron in neurons},
        network.loss_against(targets),
    )


def network_from(record: NetworkRecord, kind: type[Kind]) -> Kind:
    """Build the network that a record describes, as a Network or a subclass of it."""
    layers = [
        NeuralLayer(
            len(layer.neurons),
            0.0,
            activation=layer.activation if index else None,
            neuron=layer.neuron_type,
        )
        for index, layer in enumerate(record.layers)
    ]
    network = kind(layers, loss=record.loss, seed=record.seed)
    network.column_names = list(record.column_names)
    earlier: dict[str, Neuron] = {}
    for layer, described in zip(network.layers, record.layers, strict=True):
        layer.name, layer.initial_weight = described.name, None
        for neuron, description in zip(layer.neurons, described.neurons, strict=True):
            _rewire(neuron, description, earlier)
        earlier.update({neuron.name: neuron for neuron in layer.neurons})
    return network


def _rewire(neuron: Neuron, described: NeuronRecord, earlier: dict[str, Neuron]) -> None:
    sources = set(described.sources)
    well_wired = len(sources) == len(described.sources) and sources <= earlier.keys()
    if described.name != neuron.name or not well_wired:
        raise NeurosimError(
            f"the neuron {described.name!r} should be named {neuron.name}, and have at most one "
            "dendrite from each neuron of the layers before it."
        )
    links = zip(described.sources, described.weights, described.learnable, strict=True)
    neuron.dendrites = [
        Dendrite(earlier[name].output_pulse, weight, learnable) for name, weight, learnable in links
    ]
    neuron.has_bias = described.bias is not None
    neuron.bias, neuron.learn_bias = described.bias or 0.0, described.learn_bias
