"""Where random weights start."""

import math

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.maths.activations import Activation


def start_range(activation: Activation, fan_in: int, fan_out: int) -> tuple[float, float]:
    """A range that keeps pulses the same size from layer to layer: He's for ReLU, else Glorot's."""
    limit = math.sqrt(6 / (fan_in if activation.rectifies else fan_in + fan_out))
    return -limit, limit


def checked_range(init: tuple[float, float]) -> tuple[float, float]:
    """Return the user's own (low, high)."""
    if not isinstance(init, tuple | list) or len(init) != 2:
        raise NeurosimError(f"init is {init!r}, but must be (low, high), such as (-0.5, 0.5).")
    low = inputs.number(init[0], "the low end of init")
    return low, inputs.number(init[1], "the high end of init", at_least=low)
