"""Losses: for one output's z, a and target y, its term of the loss and that term's derivative."""

import math
from collections.abc import Callable
from typing import Any, Self

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths import floats
from neurosim.maths.activations import ACTIVATIONS, Activation
from neurosim.maths.floats import Maths, Number
from neurosim.maths.softmax import log_softmax


class Loss:
    """How wrong one example's outputs are: the sum of a term for each output.

    For your own, give a name, the term for an output a and its target y, and that term's ∂L/∂a.

    >>> quartic = Loss("quartic", lambda a, y: (a - y) ** 4, lambda a, y: 4 * (a - y) ** 3)
    >>> quartic.gradient(3.0, 1.0, count=1)
    32.0
    """

    name = "own loss"
    needs: str | None = None  # the output activation that it is made for
    factor_rule = ""  # How a trace writes the factor before the sum,
    term_rule = "loss({a}, {y})"  # one term,
    derivative_rule = "loss′({a}, {y})"  # and the derivative. {n} is the number of outputs.
    gives_delta = False  # Its derivative is already δ = ∂L/∂z, rather than ∂L/∂a.

    def __init__(
        self,
        name: str = "",
        function: Callable[[float, float], float] | None = None,
        derivative: Callable[[float, float], float] | None = None,
    ) -> None:
        if isinstance(name, str) and callable(function) and callable(derivative):
            self.name, self._function, self._derivative = name, function, derivative
        elif type(self) is Loss:  # A subclass has methods in their place.
            raise NeurosimError(
                "a Loss takes a name, a function and its derivative, as in "
                "Loss('square', lambda a, y: (a - y) ** 2, lambda a, y: 2 * (a - y))."
            )

    @property
    def chosen(self) -> "Loss":
        """The loss that the user chose, where this one only stands in for it."""
        return self

    @property
    def is_own(self) -> bool:
        """Whether it runs the user's code, which may take nothing but floats."""
        return not type(self).__module__.startswith("neurosim.") or bool(vars(self))

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        """One output's share of the loss, when there are `count` outputs."""
        return float(self._function(a, y))

    def term_on_paper(self, a: float, y: float, count: int) -> float:
        """The same term from a alone, as a student works it."""
        z = math.log(a / (1 - a)) if self.needs == "sigmoid" else 0.0
        z = math.log(a) if self.needs == "softmax" and y else z
        return float(self.term(z, a, y, count, floats))

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        """∂L/∂a for one output, or δ if `gives_delta`."""
        return float(self._derivative(a, y))

    def gradient(self, a: float, y: float, count: int) -> float:
        """∂L/∂a for one output."""
        return float(self.derivative(a, y, count))

    def value(
        self,
        sums: list[Number],
        outputs: list[Number],
        targets: list[Number],
        count: int,
        maths: Maths = floats,
    ) -> Number:
        """The loss of one example."""
        if self.needs == "softmax":  # Shifting every z alike changes no a, and makes each z ln a.
            sums = log_softmax(sums, maths)
        per_output = zip(sums, outputs, targets, strict=True)
        return maths.total([self.term(z, a, y, count, maths) for z, a, y in per_output])

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Loss({self.name!r})"


class HalfSumOfSquares(Loss):
    name, factor_rule, term_rule, derivative_rule = "half_sse", "½", "({a} − {y})²", "({a} − {y})"

    def scale(self, count: int) -> float:
        return 0.5

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        return self.scale(count) * (a - y) * (a - y)

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return 2.0 * self.scale(count) * (a - y)


class SumOfSquares(HalfSumOfSquares):
    name, factor_rule, derivative_rule = "sse", "", "2 · ({a} − {y})"

    def scale(self, count: int) -> float:
        return 1.0


class MeanOfSquares(HalfSumOfSquares):
    name, factor_rule, derivative_rule = "mse", "1/{n}", "2/{n} · ({a} − {y})"

    def scale(self, count: int) -> float:
        return 1.0 / count


class BinaryCrossEntropy(Loss):
    name, needs, gives_delta = "binary_cross_entropy", "sigmoid", True
    term_rule, derivative_rule = "−({y} · ln({a}) + (1 − {y}) · ln(1 − {a}))", "({a} − {y})"

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        # The rule above with a = sigmoid(z) put in, which stays finite where a rounds to 0 or 1.
        return maths.maximum(z, 0.0) - z * y + maths.log1p(maths.exp(-abs(z)))

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return a - y  # The sigmoid's slope a · (1 − a) cancels against the logarithm's.

    def gradient(self, a: float, y: float, count: int) -> float:
        return _ratio(1.0 - y, 1.0 - a) - _ratio(y, a)


class CrossEntropy(Loss):
    name, needs, gives_delta = "cross_entropy", "softmax", True
    term_rule, derivative_rule = "−{y} · ln({a})", "({a} − {y})"

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        return 0.0 - y * z  # Its z is ln a; see Loss.value.

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return a - y

    def gradient(self, a: float, y: float, count: int) -> float:
        return 0.0 - _ratio(y, a)


def _ratio(share: float, chance: float) -> float:
    """Divide by a chance that may have rounded to 0. A share of 0 is no term of the loss at all."""
    if chance:
        return share / chance
    return math.inf if share else 0.0


class PerceptronRule(Loss):
    """A threshold has no slope to follow, so δ is the bare error. The loss only keeps score."""

    gives_delta, derivative_rule = True, "({a} − {y})"

    def __init__(self, score: Loss) -> None:
        self.score, self.name = score, score.name
        self.factor_rule, self.term_rule = score.factor_rule, score.term_rule

    @property
    def chosen(self) -> Loss:
        return self.score

    @property
    def is_own(self) -> bool:
        return self.score.is_own

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        return self.score.term(z, a, y, count, maths)

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return a - y

    def gradient(self, a: float, y: float, count: int) -> float:
        return self.score.gradient(a, y, count)


class ClippedCrossEntropy(Loss):
    """Binary cross-entropy from a alone, for an output neuron whose a may not be sigmoid(z)."""

    name, needs, term_rule = "binary_cross_entropy", "sigmoid", BinaryCrossEntropy.term_rule
    derivative_rule = "({a} − {y}) / ({a} · (1 − {a}))"
    LOW, HIGH = 1e-300, 1 - 2**-53  # as near to 0 and 1 as a logarithm allows

    @property
    def chosen(self) -> Loss:
        return LOSSES.get(self.name, self)

    def clip(self, a: Number) -> tuple[Number, Number]:
        """Return the clipped output, and whether it was inside the clip already."""
        inside = (a >= self.LOW) & (a <= self.HIGH)
        return a * inside + self.LOW * (a < self.LOW) + self.HIGH * (a > self.HIGH), inside

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        chance, _ = self.clip(a)
        return -(y * maths.log(chance) + (1 - y) * maths.log(1 - chance))

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        if self.needs == "sigmoid" and (a < 0 or a > 1):
            raise NeurosimError(
                f"your output neuron sent {a:g}, but {self.name} needs a probability. "
                "Build the network with loss='half_sse'."
            )
        chance, inside = self.clip(a)
        return inside * (chance - y) / (chance * (1 - chance))


_OURS = HalfSumOfSquares, SumOfSquares, MeanOfSquares, BinaryCrossEntropy, CrossEntropy
LOSSES: dict[str, Loss] = {kind.name: kind() for kind in _OURS}


def get_loss(loss: str | Loss) -> Loss:
    """Return the loss that was named, or handed over."""
    return loss.chosen if isinstance(loss, Loss) else LOSSES[inputs.choice(loss, "loss", LOSSES)]


def loss_for(output: Activation, chosen: Loss | None, is_own_neuron: bool = False) -> Loss:
    """Return the chosen loss; or else the cross-entropy that fits the output; or else half_sse."""
    fitting = [loss for loss in LOSSES.values() if ACTIVATIONS.get(loss.needs or "") is output]
    loss = chosen or (fitting[0] if fitting else LOSSES["half_sse"])
    if loss.needs and ACTIVATIONS[loss.needs] is not output:
        raise NeurosimError(
            f"the loss {loss.name} needs a {loss.needs} output, but this output is {output.name}. "
            f"Make the output {loss.needs}, or name no loss, and get the one that fits."
        )
    if is_own_neuron and type(loss) is BinaryCrossEntropy:
        return ClippedCrossEntropy()
    return PerceptronRule(loss) if output.is_threshold else loss
