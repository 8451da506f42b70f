"""Keras's optimizers, with Keras's names and defaults. Each call returns one of ours."""

from collections.abc import Callable
from typing import Any

from neurosim.keras.refusals import missing_names, refuse_options
from neurosim.maths import optimizers
from neurosim.maths.optimizers import Optimizer


def SGD(learning_rate: float = 0.01, momentum: float = 0.0, **options: Any) -> Optimizer:
    refuse_options("SGD", options, {"nesterov": False})
    return (
        optimizers.Momentum(momentum, learning_rate) if momentum else optimizers.SGD(learning_rate)
    )


def RMSprop(
    learning_rate: float = 0.001, rho: float = 0.9, *, epsilon: float = 1e-7, **options: Any
) -> Optimizer:
    refuse_options("RMSprop", options, {"momentum": 0.0, "centered": False})
    return optimizers.RMSprop(learning_rate, rho, epsilon)


def Adam(
    learning_rate: float = 0.001,
    beta_1: float = 0.9,
    beta_2: float = 0.999,
    epsilon: float = 1e-7,
    **options: Any,
) -> Optimizer:
    refuse_options("Adam", options, {"amsgrad": False})
    return optimizers.Adam(learning_rate, beta_1, beta_2, epsilon)


BY_NAME: dict[str, Callable[[], Optimizer]] = {"sgd": SGD, "rmsprop": RMSprop, "adam": Adam}
__getattr__ = missing_names("the optimizers SGD, RMSprop and Adam")
