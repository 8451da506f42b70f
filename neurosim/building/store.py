"""The weight store. A large layer keeps its weights in an array until someone looks at them.

A weight stands in one place. While a neuron is unopened, that is its row of the array. As soon as
its dendrites are asked for, or anything is assigned to it, it turns into a plain Neuron for good,
and its dendrites own the weights.
"""

from dataclasses import dataclass
from typing import Any

from neurosim.inputs import Array
from neurosim.maths.activations import Activation
from neurosim.network.dendrite import Dendrite, Pulse
from neurosim.network.layer import NeuralLayer
from neurosim.network.neuron import Neuron

LARGE = 200  # A layer with so many dendrites, or more, gets a store.


@dataclass(eq=False)
class WeightStore:
    """A row for each neuron: a weight for each pulse of the layer before, and then the bias."""

    pulses: list[Pulse]
    values: Array
    learnable: bool
    has_bias: bool
    learn_bias: bool

    def dendrites(self, row: int) -> list[Dendrite]:
        links = zip(self.pulses, self.values[row, :-1].tolist(), strict=True)
        return [Dendrite(pulse, weight, self.learnable) for pulse, weight in links]

    def give_bias(self, neuron: Neuron, row: int) -> None:
        neuron.has_bias = self.has_bias
        neuron.bias, neuron.learn_bias = self.values[row, -1], self.learn_bias


class UnopenedNeuron(Neuron):
    """A neuron whose dendrites nobody has asked for yet."""

    store: WeightStore
    row: int

    def __init__(self, store: WeightStore, row: int, activation: Activation) -> None:
        vars(self).update(store=store, row=row, activation=activation, output_pulse=Pulse())
        vars(self).update(has_bias=store.has_bias, weighted_sum=0.0, delta=0.0)

    def open(self) -> None:
        store, row, pulse = vars(self).pop("store"), vars(self).pop("row"), self.output_pulse
        object.__setattr__(self, "__class__", Neuron)
        Neuron.__init__(self, store.dendrites(row), activation=self.activation)
        self.output_pulse = pulse  # Later layers are listening to this one.
        store.give_bias(self, row)

    def __getattr__(self, name: str) -> Any:
        if name not in ("dendrites", "bias_dendrite"):
            raise AttributeError(f"a neuron has no attribute {name!r}")
        self.open()
        return getattr(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.open()
        setattr(self, name, value)

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(self.store.values[self.row, :-1].tolist())

    @property  # type: ignore[misc]  # It needs no setter, since assigning opens the neuron.
    def bias(self) -> float:
        return float(self.store.values[self.row, -1])


def opened(layer: NeuralLayer) -> dict[int, Neuron]:
    """The neurons of a layer that have dendrites of their own, by their place in it."""
    neurons = enumerate(layer.neurons)
    return {row: neuron for row, neuron in neurons if type(neuron) is not UnopenedNeuron}


def store_of(layer: NeuralLayer) -> WeightStore | None:
    """The layer's store, as long as any of its neurons is unopened."""
    stores = (neuron.store for neuron in layer.neurons if type(neuron) is UnopenedNeuron)
    return next(stores, None)


def assign_weights(neuron: Neuron, weights: Array | list[float]) -> None:
    """Set a neuron's weights, without opening it."""
    if isinstance(neuron, UnopenedNeuron):
        neuron.store.values[neuron.row, :-1] = weights
    else:
        for dendrite, weight in zip(neuron.dendrites, weights, strict=True):
            dendrite.synaptic_weight = float(weight)


def assign_bias(neuron: Neuron, bias: float) -> None:
    if isinstance(neuron, UnopenedNeuron):
        neuron.store.values[neuron.row, -1] = bias
    else:
        neuron.bias = bias
