"""A Neuron sums its dendrites and fires. Later, it passes its share of the blame back."""

from collections.abc import Iterable

from neurosim import inputs
from neurosim.errors import some_of
from neurosim.maths.activations import Activation, activation_of_neuron
from neurosim.network.dendrite import Dendrite, Pulse

BIAS = "bias"


class Neuron:
    """Its activation, f, is a sigmoid by default. With a threshold, it jumps from 0 to 1 there.

    >>> neuron = Neuron([Dendrite(Pulse(1), 0.6), Dendrite(Pulse(1), 0.6)], threshold=1)
    >>> neuron.fire()
    >>> neuron.output_pulse.value
    1.0
    """

    def fire(self) -> None:
        """Sum the weighted pulses and send the activation on: z = b + Σ w·x, and a = f(z)."""
        weighted_sum = self.bias_dendrite.synaptic_weight
        for dendrite in self.dendrites:
            weighted_sum += dendrite.synaptic_weight * dendrite.input_pulse.value
        self.weighted_sum = weighted_sum
        self.output_pulse.value = self.activation.function(weighted_sum)

    def slope(self) -> float:
        """How fast the output changes with the weighted sum: ∂a/∂z."""
        slope: float = self.activation.slope(self.weighted_sum, self.output_pulse.value)
        return slope

    def pass_back(self) -> None:
        """Share δ out. In w·x, a change in w counts x times over, and a change in x, w times."""
        delta = self.delta
        self.bias_dendrite.gradient += delta  # ∂L/∂b = δ·1: a bias is a weight whose x is 1
        for dendrite in self.dendrites:
            pulse = dendrite.input_pulse
            dendrite.gradient += delta * pulse.value  # ∂L/∂w = δ·x
            pulse.gradient += delta * dendrite.synaptic_weight  # ∂L/∂x = Σ δ·w

    # Those three methods are all that a neuron does. The rest sets it up, and gives handy names.

    def __init__(
        self,
        dendrites: Iterable[Dendrite] = (),
        threshold: float | None = None,
        activation: str | Activation | None = None,
        *,
        bias: float | None = 0.0,
        learn_bias: bool = True,
    ) -> None:
        self.dendrites: list[Dendrite] = inputs.list_of(dendrites, Dendrite, "Neuron([dendrite])")
        self.activation: Activation = activation_of_neuron(activation, threshold)
        bias = inputs.bias_or_threshold(bias, threshold)
        self.has_bias = bias is not None
        # The bias, b, is one more weight. Its pulse is always 1, and so keeps no gradient.
        self.bias_dendrite: Dendrite = Dendrite(Pulse(1.0, BIAS), bias or 0.0)
        self.learn_bias = learn_bias
        self.weighted_sum = 0.0  # z
        self.output_pulse: Pulse = Pulse()  # a
        self.delta: float = 0.0  # δ = ∂L/∂z

    def update_weights(self, weight: float) -> None:
        """Give every learnable dendrite this weight."""
        for dendrite in self.dendrites:
            if dendrite.learnable:
                dendrite.synaptic_weight = inputs.number(weight, "a weight")

    @property
    def name(self) -> str:
        return self.output_pulse.name

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple([dendrite.synaptic_weight for dendrite in self.dendrites])

    @property
    def bias(self) -> float:
        return self.bias_dendrite.synaptic_weight

    @bias.setter
    def bias(self, bias: float) -> None:
        self.bias_dendrite.synaptic_weight = inputs.new_bias(bias, self.has_bias, self.name)

    @property
    def threshold(self) -> float:
        """Firing when Σ w·x ≥ threshold is firing when b + Σ w·x ≥ 0, with b = −threshold."""
        return 0.0 - self.bias

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self.bias = 0.0 - inputs.number(threshold, "threshold")

    @property
    def learn_bias(self) -> bool:
        return self.bias_dendrite.learnable

    @learn_bias.setter
    def learn_bias(self, learn: bool) -> None:
        self.bias_dendrite.learnable = bool(learn) and self.has_bias

    def __repr__(self) -> str:
        weights = some_of([f"{weight:.4g}" for weight in self.weights], 8)
        bias = f"bias {round(self.bias, 12):z.4g}" if self.has_bias else "no bias"
        title = f"{type(self).__name__} {self.name}".strip()
        return f"<{title}: {self.activation.name}, weights [{weights}], {bias}>"
