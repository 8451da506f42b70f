"""Softmax: the one activation that needs every z of its layer."""

from neurosim.maths import floats
from neurosim.maths.floats import Maths, Number


def softmax(sums: list[Number], maths: Maths = floats) -> list[Number]:
    """a = exp(z) / Σ exp(z). Taking the largest z from each changes nothing, but cannot overflow.

    >>> softmax([1000.0, 1000.0])
    [0.5, 0.5]
    """
    top = maths.largest(sums)
    powers = [maths.exp(z - top) for z in sums]
    total = maths.total(powers)
    return [power / total for power in powers]


def log_softmax(sums: list[Number], maths: Maths = floats) -> list[Number]:
    """ln a = z − ln Σ exp(z), which stays finite even where a rounds to 0."""
    top = maths.largest(sums)
    log_total = maths.log(maths.total([maths.exp(z - top) for z in sums]))
    return [z - top - log_total for z in sums]


def softmax_deltas(
    outputs: list[Number], gradients: list[Number], maths: Maths = floats
) -> list[Number]:
    """δ = a · (∂L/∂a − Σ a · ∂L/∂a), because raising one z lowers every other output."""
    pairs = list(zip(outputs, gradients, strict=True))
    shared = maths.total([a * gradient for a, gradient in pairs])
    return [a * (gradient - shared) for a, gradient in pairs]
