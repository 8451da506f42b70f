"""Activations: each function beside its slope and its written form.

A new subclass of BuiltIn, anywhere in this file, is all that a new activation needs.
"""

import math
import numbers
from collections.abc import Callable
from typing import Any, Self

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths import floats
from neurosim.maths.floats import Maths, Number

# 0.3 − 0.1 − 0.2 is 0 on paper and −3e-17 in a computer. A threshold neuron must agree with paper.
ROUNDING = 1e-9


class Activation:
    """Your own activation: a name, f(z) and its derivative f′(z), for one float at a time.

    >>> cube = Activation("cube", lambda z: z**3, lambda z: 3 * z**2)
    >>> cube.function(2.0), cube.slope(2.0, 8.0)
    (8.0, 12.0)
    """

    name: str
    low, high = -math.inf, math.inf  # the range of a
    rule, slope_rule = "{f}({z})", "{slope}"  # how a trace writes f(z) and f′(z)
    rectifies = False  # Half of its inputs give (nearly) nothing, so it needs larger starts.
    is_threshold = False  # It jumps from low to high.

    def __init__(
        self,
        name: str,
        function: Callable[[float], float],
        derivative: Callable[[float], float],
        *,
        low: float = -math.inf,
        high: float = math.inf,
    ) -> None:
        if not (isinstance(name, str) and callable(function) and callable(derivative)):
            raise NeurosimError(
                "an Activation takes a name, a function and its derivative, as in "
                "Activation('cube', lambda z: z**3, lambda z: 3 * z**2)."
            )
        self.name, self.low, self.high = name, low, high
        self._function, self._derivative = function, derivative

    def function(self, z: Number, maths: Maths = floats) -> Number:
        """a = f(z)."""
        return self._call(self._function, z)

    def slope(self, z: Number, a: Number) -> Number:
        """f′(z). It is handed a = f(z) too, because many slopes are shortest in terms of a."""
        return self._call(self._derivative, z)

    def _call(self, formula: Callable[[float], float], z: float) -> float:
        try:
            result = formula(z)
        except OverflowError:
            return math.nan  # Training takes this as divergence, and firing refuses it.
        if not isinstance(result, numbers.Real) and not inputs.is_number(result):
            raise NeurosimError(
                f"{self.name} gave {result!r} at z = {z:g}, but must return a number."
            )
        return float(result)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # A formula never changes, so copies of a network can share it.

    def __repr__(self) -> str:
        return f"Activation({self.name!r})"


class BuiltIn(Activation):
    """An activation that serves arrays as well as floats, and is known by its name."""

    def __init__(self) -> None:
        pass

    def __reduce__(self) -> tuple[Any, ...]:
        is_listed = ACTIVATIONS.get(self.name) is self
        return (get_activation, (self.name,)) if is_listed else (type(self), (), vars(self))


class Linear(BuiltIn):
    name, rule, slope_rule = "linear", "{z}", "1"

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return z

    def slope(self, z: Number, a: Number) -> Number:
        return 1.0


class Sigmoid(BuiltIn):
    name, rule, slope_rule = "sigmoid", "1 / (1 + exp(−{z}))", "{a} · (1 − {a})"
    low, high = 0.0, 1.0

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return 1.0 / (1.0 + maths.exp(-z))

    def slope(self, z: Number, a: Number) -> Number:
        return a * (1.0 - a)


class Tanh(BuiltIn):
    name, rule, slope_rule = "tanh", "tanh({z})", "(1 − {a}²)"
    low, high = -1.0, 1.0

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return maths.tanh(z)

    def slope(self, z: Number, a: Number) -> Number:
        return 1.0 - a * a


class Relu(BuiltIn):
    name, rule = "relu", "max(0, {z})"
    low, rectifies = 0.0, True

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return maths.maximum(z, 0.0)

    def slope(self, z: Number, a: Number) -> Number:
        return z > 0.0  # True counts as 1, and False as 0.


class LeakyRelu(BuiltIn):
    name, rule = "leaky_relu", "max({z}, 0.01 · {z})"
    rectifies = True

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return maths.maximum(z, 0.01 * z)

    def slope(self, z: Number, a: Number) -> Number:
        return 0.01 + 0.99 * (z > 0.0)


class Softmax(Linear):
    """Each neuron passes its z on, and then the layer takes the step in softmax.py."""

    name = "softmax"
    low, high = 0.0, 1.0


class Step(BuiltIn):
    name, rule = "step", "1 if {z} ≥ 0 else 0"
    low, high, is_threshold = 0.0, 1.0, True

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return maths.where(z >= -ROUNDING, self.high, self.low)

    def slope(self, z: Number, a: Number) -> Number:
        return 0.0


class StrictStep(Step):
    name, rule = "strict_step", "1 if {z} > 0 else 0"

    def function(self, z: Number, maths: Maths = floats) -> Number:
        return maths.where(z > ROUNDING, self.high, self.low)


class Sign(Step):
    name, rule, low = "sign", "1 if {z} ≥ 0 else -1", -1.0


class StrictSign(StrictStep):
    name, rule, low = "strict_sign", "1 if {z} > 0 else -1", -1.0


def _defined_below(kind: type[BuiltIn]) -> list[type[BuiltIn]]:
    return [found for child in kind.__subclasses__() for found in (child, *_defined_below(child))]


ACTIVATIONS: dict[str, Activation] = {kind.name: kind() for kind in _defined_below(BuiltIn)}
SOFTMAX = ACTIVATIONS["softmax"]


def get_activation(activation: str | Activation) -> Activation:
    """Return the activation that was named, or handed over."""
    if isinstance(activation, Activation):
        return activation
    if callable(activation):
        raise NeurosimError(
            "the activation is a bare function, but backpropagation needs its derivative too. "
            "Use Activation(name, function, derivative)."
        )
    return ACTIVATIONS[inputs.choice(activation, "activation", ACTIVATIONS)]


def activation_of_neuron(chosen: str | Activation | None, threshold: float | None) -> Activation:
    """Return the chosen activation; or else a step, given a threshold; or else a sigmoid."""
    if chosen == "softmax":
        raise NeurosimError("softmax compares the neurons of a layer; alone, use 'sigmoid'.")
    return get_activation(chosen or ("sigmoid" if threshold is None else "step"))
