"""The operations that a formula may use, for plain floats.

A formula is written once and is handed its `maths`: this module when one neuron fires, or
`arrays` when a whole layer is worked out for many rows at a time.
"""

import math
from typing import Any

Number = Any  # A float, or an array of them.
Maths = Any  # This module, or anything with the same names.

log, log1p, tanh = math.log, math.log1p, math.tanh
maximum = max  # of two numbers
largest, total = max, sum  # over a layer's neurons


def exp(x: float) -> float:
    """Return eˣ, or infinity where a float cannot hold it, so that 1 / (1 + eˣ) is 0."""
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf


def sqrt(x: float, spare: object = None) -> float:
    """Return √x. For arrays, a `spare` one takes the result, which is quicker than a new one."""
    return math.sqrt(x)


def divide(top: float, bottom: float, spare: object = None) -> float:
    return top / bottom


def sign(x: float) -> float:
    """Return −1, 0 or 1."""
    return float((x > 0) - (x < 0))


def where(condition: bool, if_true: float, if_false: float) -> float:
    """Choose between two values."""
    return if_true if condition else if_false
