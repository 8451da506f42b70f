"""A Pulse carries a number, a Dendrite weighs it, and a Neuron sums its dendrites and fires."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths.activations import Activation, get_activation

BIAS = "bias"


class Pulse:
    """A number on its way from one neuron to the next.

    >>> Pulse(1, "x1")
    Pulse(1, 'x1')
    """

    __slots__ = ("gradient", "name", "value")

    def __init__(self, value: float = 0.0, name: str = "") -> None:
        self.value = inputs.number(value, "a pulse's value")
        self.name = name  # of the neuron that sends it
        self.gradient = 0.0  # ∂L/∂value, gathered from every dendrite that it feeds

    def __repr__(self) -> str:
        return f"Pulse({self.value:g}, {self.name!r})" if self.name else f"Pulse({self.value:g})"


class Dendrite:
    """A link that takes a pulse and weighs it.

    >>> Dendrite(Pulse(1), 0.6, learnable=False)
    Dendrite(Pulse(1), 0.6, learnable=False)
    """

    __slots__ = ("gradient", "input_pulse", "learnable", "synaptic_weight")

    def __init__(self, input_pulse: Pulse, synaptic_weight: float, learnable: bool = True) -> None:
        if not isinstance(input_pulse, Pulse):
            raise NeurosimError(
                f"a dendrite is fed by a Pulse, but got {input_pulse!r}. "
                "Use Dendrite(Pulse(1), 0.5), or another neuron's output_pulse."
            )
        self.input_pulse = input_pulse
        self.synaptic_weight = inputs.number(synaptic_weight, "a weight")
        self.learnable = bool(learnable)
        self.gradient = 0.0  # ∂L/∂weight

    def __deepcopy__(self, memo: dict[int, Any]) -> "Dendrite":
        # The default is ten times slower, and a network can have a million of these.
        twin = Dendrite.__new__(Dendrite)
        twin.input_pulse = memo.get(id(self.input_pulse)) or deepcopy(self.input_pulse, memo)
        twin.synaptic_weight, twin.learnable = self.synaptic_weight, self.learnable
        twin.gradient = self.gradient
        return twin

    def __repr__(self) -> str:
        frozen = "" if self.learnable else ", learnable=False"
        return f"Dendrite({self.input_pulse!r}, {self.synaptic_weight:g}{frozen})"


class Neuron:
    """Sums its weighted pulses and sends the activation on.

    The activation is a step if a threshold is given, and otherwise a sigmoid. For a neuron of your
    own, override `fire` and, to match it, `slope` or `pass_back`.

    >>> neuron = Neuron([Dendrite(Pulse(1), 0.6), Dendrite(Pulse(1), 0.6)], threshold=1)
    >>> neuron.fire()
    >>> neuron.output_pulse.value
    1.0
    """

    def __init__(
        self,
        dendrites: Iterable[Dendrite] = (),
        threshold: float | None = None,
        activation: str | Activation | None = None,
        *,
        bias: float | None = 0.0,
        learn_bias: bool = True,
    ) -> None:
        self.dendrites = list(dendrites) if isinstance(dendrites, Iterable) else []
        if not isinstance(dendrites, Iterable) or not all(
            isinstance(dendrite, Dendrite) for dendrite in self.dendrites
        ):
            raise NeurosimError("a neuron takes a list of dendrites: [Dendrite(Pulse(1), 0.5)].")
        if activation == "softmax":
            raise NeurosimError("softmax compares the neurons of a layer; alone, use 'sigmoid'.")
        self.activation = get_activation(activation or ("sigmoid" if threshold is None else "step"))
        bias = starting_bias(bias, threshold)
        self.has_bias = bias is not None
        # The bias is one more weight, on a pulse that is always 1.
        self.bias_dendrite = Dendrite(Pulse(1.0, BIAS), bias or 0.0, learn_bias and self.has_bias)
        self.output_pulse = Pulse()  # a
        self.weighted_sum = 0.0  # z
        self.delta = 0.0  # δ = ∂L/∂z

    def fire(self) -> None:
        """Sum the weighted pulses and send the activation down the axon: a = f(Σ w·x + b)."""
        weighted_sum = self.bias_dendrite.synaptic_weight
        for dendrite in self.dendrites:
            weighted_sum += dendrite.synaptic_weight * dendrite.input_pulse.value
        self.weighted_sum = weighted_sum
        self.output_pulse.value = self.activation.function(weighted_sum)

    def slope(self) -> float:
        """How fast the output changes with the weighted sum: ∂a/∂z = f′(z)."""
        slope: float = self.activation.slope(self.weighted_sum, self.output_pulse.value)
        return slope

    def pass_back(self) -> None:
        """Share δ out: δ·x to each weight's gradient, and δ·w to each pulse that came in."""
        delta = self.delta
        self.bias_dendrite.gradient += delta
        for dendrite in self.dendrites:
            pulse = dendrite.input_pulse
            dendrite.gradient += delta * pulse.value
            pulse.gradient += delta * dendrite.synaptic_weight

    def update_weights(self, weight: float) -> None:
        """Give every learnable dendrite this weight."""
        weight = inputs.number(weight, "a weight")
        for dendrite in self.dendrites:
            if dendrite.learnable:
                dendrite.synaptic_weight = weight

    @property
    def name(self) -> str:
        return self.output_pulse.name

    @property
    def bias(self) -> float:
        return self.bias_dendrite.synaptic_weight

    @bias.setter
    def bias(self, bias: float) -> None:
        self.bias_dendrite.synaptic_weight = self.checked_bias(bias)

    def checked_bias(self, bias: float) -> float:
        """Return the number, if this neuron can take it as its bias."""
        if inputs.number(bias, "a bias") and not self.has_bias:
            raise NeurosimError(f"{self.name or 'this neuron'} has no bias. Build it with bias=0.")
        return float(bias)

    @property
    def threshold(self) -> float:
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
        weights = ", ".join(f"{dendrite.synaptic_weight:.4g}" for dendrite in self.dendrites[:8])
        more = ", ..." if len(self.dendrites) > 8 else ""
        bias = f"bias {round(self.bias, 12):z.4g}" if self.has_bias else "no bias"
        title = f"{type(self).__name__} {self.name}".strip()
        return f"<{title}: {self.activation.name}, weights [{weights}{more}], {bias}>"


PLAIN_METHODS = {"fire": Neuron.fire, "slope": Neuron.slope, "pass_back": Neuron.pass_back}


def is_overridden(neuron: Neuron, method: str) -> bool:
    """Say whether the user has put code of their own in place of one of those methods."""
    return getattr(getattr(neuron, method), "__func__", None) is not PLAIN_METHODS[method]


class InputNeuron(Neuron):
    """Holds one of an example's inputs on its output pulse."""

    def __init__(self) -> None:
        super().__init__(activation="linear", bias=None)

    def fire(self) -> None:
        """There is nothing to sum: the pulse keeps the value that it was given."""

    def __repr__(self) -> str:
        return f"<Input {self.name}: {self.output_pulse.value:g}>"


def starting_bias(bias: float | None, threshold: float | None) -> float | None:
    """Firing when Σ w·x ≥ t is the same as firing when Σ w·x + b ≥ 0, with b = −t."""
    if threshold is None:
        return None if bias is None else inputs.number(bias, "bias")
    if bias != 0:
        raise NeurosimError(f"got both threshold={threshold} and bias={bias}. Give one: b = -t.")
    return 0.0 - inputs.number(threshold, "threshold")
