"""Penalties on large weights. They leave biases alone, and stay out of the reported loss."""

from dataclasses import dataclass

from neurosim import inputs
from neurosim.maths import floats
from neurosim.maths.floats import Maths, Number


@dataclass(frozen=True)
class Penalty:
    """Adds λ1 · Σ|w| and ½ · λ2 · Σw² to what training makes small."""

    l1: float = 0.0
    l2: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, inputs.number(value, name, at_least=0))

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def gradient(self, weight: Number, maths: Maths = floats) -> Number:
        """λ1 · sign(w) + λ2 · w."""
        gradient = self.l2 * weight
        return gradient + self.l1 * maths.sign(weight) if self.l1 else gradient

    @property
    def rule(self) -> str:
        """How a trace writes what this adds to a gradient."""
        return (" + {λ1} · sign({w})" if self.l1 else "") + (" + {λ2} · {w}" if self.l2 else "")
