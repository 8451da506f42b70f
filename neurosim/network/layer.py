"""A NeuralLayer is a row of like neurons."""

import random
from collections.abc import Sequence
from typing import Literal

from neurosim import inputs
from neurosim.errors import NeurosimError, count_of
from neurosim.maths.activations import SOFTMAX, Activation, get_activation
from neurosim.maths.initializers import start_range
from neurosim.maths.softmax import softmax
from neurosim.network.neuron import Dendrite, Neuron, Pulse, starting_bias


class NeuralLayer:
    """`count` neurons that start from one shared weight, or from random ones.

    `bias` is a start value, or None for no bias; `neuron` is a Neuron subclass of your own.

    >>> layer = NeuralLayer(2, 0.1, "HIDDEN")
    >>> layer.optimize(0.1, delta=1)
    >>> print(layer)
    HIDDEN: 2 neurons, weight 0.2
    """

    def __init__(
        self,
        count: int,
        initial_weight: float | None = None,
        name: str = "",
        *,
        activation: str | Activation | None = None,
        bias: float | Literal["auto"] | None = "auto",
        threshold: float | None = None,
        learnable: bool = True,
        learn_bias: bool = True,
        neuron: type[Neuron] = Neuron,
    ) -> None:
        if not (isinstance(neuron, type) and issubclass(neuron, Neuron)):
            raise NeurosimError(f"neuron= is {neuron!r}, but must be a subclass of Neuron itself.")
        if initial_weight is not None:
            initial_weight = inputs.number(initial_weight, "initial_weight")
        if threshold is not None:
            activation = activation or "step"
        self.count = inputs.whole(count, "a layer's number of neurons")
        self.initial_weight, self.name = initial_weight, str(name)
        self.chosen_activation = None if activation is None else get_activation(activation)
        self.bias_is_chosen = bias != "auto" or threshold is not None
        self.initial_bias = starting_bias(0.0 if bias == "auto" else bias, threshold)
        self._learnable, self._learn_bias, self.neuron_type = learnable, learn_bias, neuron
        self.neurons: list[Neuron] = []

    def wire(
        self,
        pulses: Sequence[Pulse],
        default: str | Activation = "sigmoid",
        chance: random.Random | None = None,
        init: tuple[float, float] | None = None,
    ) -> None:
        """Make the neurons, each with a dendrite to every pulse."""
        activation = self.chosen_activation or get_activation(default)
        chance = chance or random.Random()
        low, high = init or start_range(activation, len(pulses), self.count)
        if self.initial_weight is not None:
            low = high = self.initial_weight
        neurons = []
        for _ in range(self.count):
            links = [Dendrite(pulse, chance.uniform(low, high), self.learnable) for pulse in pulses]
            bias = chance.uniform(*init) if init and not self.bias_is_chosen else self.initial_bias
            neuron = self.neuron_type(links, activation=activation)
            neuron.has_bias = bias is not None
            neuron.bias, neuron.learn_bias = bias or 0.0, self.learn_bias
            neurons.append(neuron)
        self.neurons = neurons

    def fire(self) -> None:
        """Fire a layer that stands alone. A model fires its neurons in the order of its graph."""
        for neuron in self.neurons:
            neuron.fire()
        if self.activation is SOFTMAX:
            self.share_out()

    def share_out(self) -> None:
        """The softmax step: once every z is known, share a probability of 1 among the neurons."""
        shares = softmax([neuron.weighted_sum for neuron in self.neurons])
        for neuron, share in zip(self.neurons, shares, strict=True):
            neuron.output_pulse.value = share

    def optimize(self, learning_rate: float, delta: float) -> None:
        """Nudge every learnable weight of the layer: w ← w + learning_rate · delta."""
        nudge = inputs.positive(learning_rate, "learning_rate") * inputs.number(delta, "delta")
        if not self.neurons and self.initial_weight is None:
            raise NeurosimError("this layer has no weights yet. Add it to a model, and build that.")
        if not self.neurons and self.initial_weight is not None and self.learnable:
            self.initial_weight += nudge
        for neuron in self.neurons:
            for dendrite in neuron.dendrites:
                if dendrite.learnable:
                    dendrite.synaptic_weight += nudge

    @property
    def learnable(self) -> bool:
        """Set this to False to freeze every weight of the layer."""
        return self._learnable

    @learnable.setter
    def learnable(self, learnable: bool) -> None:
        self._learnable = learnable
        for neuron in self.neurons:
            for dendrite in neuron.dendrites:
                dendrite.learnable = learnable

    @property
    def learn_bias(self) -> bool:
        return self._learn_bias

    @learn_bias.setter
    def learn_bias(self, learn: bool) -> None:
        self._learn_bias = learn
        for neuron in self.neurons:
            neuron.learn_bias = learn

    @property
    def activation(self) -> Activation | None:
        return self.neurons[0].activation if self.neurons else self.chosen_activation

    @property
    def weights(self) -> tuple[tuple[float, ...], ...]:
        """Every weight, as [neuron][dendrite]."""
        return tuple(
            tuple([dendrite.synaptic_weight for dendrite in neuron.dendrites])
            for neuron in self.neurons
        )

    def __repr__(self) -> str:
        weights = [weight for row in self.weights for weight in row]
        if not weights and self.initial_weight is not None:
            weights = [self.initial_weight]
        weight = f", weight {weight_range(weights)}" if weights else ""
        return f"{self.name or 'layer'}: {count_of(self.count, 'neuron')}{weight}"


def weight_range(weights: Sequence[float]) -> str:
    """Write the weight that all share, or their range once they differ."""
    low, high = min(weights), max(weights)
    return f"{low:.6g}" if low == high else f"{low:.4g} to {high:.4g}"
