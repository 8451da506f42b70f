"""Keras's layers. They only describe; Sequential builds the neurons."""

from collections.abc import Sequence
from typing import Any, NoReturn

from neurosim import inputs
from neurosim.errors import NeurosimError
from neurosim.keras.refusals import missing_names, refuse_options

# Not leaky_relu: its slope is 0.2 in Keras, and 0.01 here.
ACTIVATIONS = ["linear", "relu", "sigmoid", "softmax", "tanh"]
DENSE_DEFAULTS = {
    "kernel_initializer": "glorot_uniform",
    "bias_initializer": "zeros",
    **dict.fromkeys(["kernel_regularizer", "bias_regularizer", "activity_regularizer"]),
    **dict.fromkeys(["kernel_constraint", "bias_constraint"]),
}


class Input:
    """Says how many inputs there are: Input(shape=(2,))."""

    def __init__(self, shape: Sequence[int], name: str | None = None, **options: Any) -> None:
        refuse_options("Input", options, {})
        if not isinstance(shape, Sequence) or len(shape) != 1:
            raise NeurosimError(f"the input shape is {shape!r}, but must be flat, such as (2,).")
        self.width, self.name = inputs.whole(shape[0], "the number of inputs"), name


class Dense:
    """A layer of `units` neurons, each fed by all of the layer before."""

    def __init__(
        self,
        units: int,
        activation: str | None = None,
        use_bias: bool = True,
        *,
        input_dim: int | None = None,
        input_shape: Sequence[int] | None = None,
        name: str | None = None,
        trainable: bool = True,
        **options: Any,
    ) -> None:
        refuse_options("Dense", options, DENSE_DEFAULTS)
        self.units = inputs.whole(units, "units")
        self.activation = inputs.choice(
            activation or "linear", "neurosim.keras activation", ACTIVATIONS
        )
        self.use_bias, self.name, self.trainable = use_bias, name, trainable
        shape = input_shape if input_dim is None else (input_dim,)
        self.input = None if shape is None else Input(shape)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"neurosim.keras does not support Dense.{name}. Ask the model.")


__getattr__ = missing_names(
    "the layers Dense and Input; give an activation as Dense(activation=...)"
)
