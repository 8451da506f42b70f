"""Keras's spelling, as a thin skin over NetworkModel.

>>> model = Sequential([Dense(8, input_dim=2, activation="tanh"), Dense(1, "sigmoid")], seed=0)
>>> model.compile(loss="binary_crossentropy", optimizer=optimizers.Adam(0.05), metrics=["accuracy"])
>>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> model.fit(X, Y, epochs=200, verbose=0).history["accuracy"][-1]
1.0
"""

from neurosim.keras import layers, models, optimizers
from neurosim.keras.layers import Dense, Input
from neurosim.keras.models import Sequential
from neurosim.keras.refusals import missing_names

__all__ = ["Dense", "Input", "Sequential", "layers", "models", "optimizers"]
__getattr__ = missing_names("Sequential, Dense and Input")
