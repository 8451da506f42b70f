"""The operations of `floats`, for NumPy arrays with a row per neuron and a column per example.

A formula that spans a layer takes a list with a float per neuron. Here that list holds a single
array, the whole layer, so `largest` and `total` run down its rows.
"""

import numpy as np

from neurosim.maths.floats import Number

exp, log, log1p, sqrt, tanh = np.exp, np.log, np.log1p, np.sqrt, np.tanh
divide, maximum, sign, where = np.divide, np.maximum, np.sign, np.where


def largest(layer: list[Number]) -> Number:
    """Return, for each example, the largest value in the layer."""
    return np.maximum.reduce(layer[0], 0)


def total(layer: list[Number]) -> Number:
    """Return, for each example, the sum over the layer."""
    return np.add.reduce(layer[0], 0)
