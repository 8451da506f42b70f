"""The two losses that Keras works out in a way of its own."""

from neurosim.maths.floats import Maths, Number
from neurosim.maths.losses import BinaryCrossEntropy, ClippedCrossEntropy, Loss


class KerasCrossEntropy(BinaryCrossEntropy):
    """Keras takes the mean over the outputs, where binary_cross_entropy takes the sum."""

    name, factor_rule, derivative_rule = "keras_binary_crossentropy", "1/{n}", "({a} − {y}) / {n}"

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        return super().term(z, a, y, count, maths) / count

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return (a - y) / count

    def gradient(self, a: float, y: float, count: int) -> float:
        return super().gradient(a, y, count) / count


class KerasClippedCrossEntropy(ClippedCrossEntropy):
    """Keras clips a tanh output to look like a probability. Outside the clip the loss is flat."""

    name, needs, factor_rule = "keras_clipped_crossentropy", "tanh", "1/{n}"
    term_rule = "−({y} · ln(clip({a})) + (1 − {y}) · ln(1 − clip({a})))"
    derivative_rule = "(({a} − {y}) / ({a} · (1 − {a}) · {n}) if 0 < {a} < 1 else 0)"
    LOW, HIGH = 1e-7, 1 - 2**-23  # 1 − 1e-7, as Keras's single precision holds it

    def term(self, z: Number, a: Number, y: Number, count: int, maths: Maths) -> Number:
        return super().term(z, a, y, count, maths) / count

    def derivative(self, a: Number, y: Number, count: int) -> Number:
        return super().derivative(a, y, count) / count


KERAS_LOSSES: list[Loss] = [KerasCrossEntropy(), KerasClippedCrossEntropy()]
