"""A Pulse carries a number, and a Dendrite weighs it.

The loss, L, says how wrong the network is. The gradient of any number, written ∂L/∂number, says
how fast the loss would rise if that number rose.
"""

from neurosim import inputs  # It checks arguments, and has nothing to do with input neurons.


class Pulse:
    """A number on its way from one neuron to the next."""

    __slots__ = ("gradient", "name", "value")  # With no other attributes, a pulse stays small.

    def __init__(self, value: float = 0.0, name: str = "") -> None:
        self.value = inputs.number(value, "a pulse's value")
        self.name = name  # of the neuron that sends it
        self.gradient = 0.0  # ∂L/∂value, for the last example that was passed back

    def __repr__(self) -> str:
        return f"Pulse({self.value:g}, {self.name!r})" if self.name else f"Pulse({self.value:g})"


class Dendrite:
    """A link that takes a pulse, x, and has a weight, w, to multiply it by.

    >>> Dendrite(Pulse(1), 0.6, learnable=False)
    Dendrite(Pulse(1), 0.6, learnable=False)
    """

    __slots__ = ("gradient", "input_pulse", "learnable", "synaptic_weight")

    def __init__(self, input_pulse: Pulse, synaptic_weight: float, learnable: bool = True) -> None:
        self.input_pulse = inputs.instance(input_pulse, Pulse, "Dendrite(Pulse(1), 0.5)")
        self.synaptic_weight = inputs.number(synaptic_weight, "a weight")
        self.learnable = bool(learnable)
        self.gradient = 0.0  # ∂L/∂w

    def __repr__(self) -> str:
        frozen = "" if self.learnable else ", learnable=False"
        return f"Dendrite({self.input_pulse!r}, {self.synaptic_weight:g}{frozen})"
