"""Record runs of real Keras for the tests: python tests/benchmarks/keras_reference.py"""

import json
import os
from pathlib import Path

import numpy as np

os.environ["KERAS_BACKEND"] = "torch"
import keras

CHANCE = np.random.default_rng(0)
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
ROWS = CHANCE.normal(size=(20, 3)).round(2).tolist()
LABELS, NUMBERS = (
    CHANCE.integers(2, size=(20, 2)).tolist(),
    CHANCE.normal(size=(20, 2)).round(2).tolist(),
)
CLASSES = CHANCE.integers(3, size=20).tolist()
RUNS = [
    ([[5, "tanh"], [1, "tanh"]], "binary_crossentropy", "adam", XOR, 100, 4),
    ([[5, "tanh"], [1, "sigmoid"]], "binary_crossentropy", "adam", XOR, 100, 4),
    ([[4, "relu"], [2, "sigmoid"]], "binary_crossentropy", "sgd", (ROWS, LABELS), 10, 6),
    (
        [[4, "relu"], [3, "softmax"]],
        "sparse_categorical_crossentropy",
        "rmsprop",
        (ROWS, CLASSES),
        10,
        6,
    ),
    ([[4, "sigmoid"], [2, None]], "mse", "adam", (ROWS, NUMBERS), 10, 6),
]


def record(layers, loss, optimizer, rows, epochs, batch_size):
    """Fit twice, so that the optimizer's state is seen to carry over."""
    keras.utils.set_random_seed(1)
    X, Y = map(np.array, rows)
    model = keras.Sequential(
        [keras.Input(X.shape[1:]), *(keras.layers.Dense(*layer) for layer in layers)]
    )
    compiling = {
        "loss": loss,
        "optimizer": optimizer,
        "metrics": [] if loss == "mse" else ["accuracy"],
    }
    fitting = {"epochs": epochs, "batch_size": batch_size, "shuffle": False, "verbose": 0}
    fitting["validation_split"] = 0.25 if len(X) > 4 else 0.0
    model.compile(**compiling)
    start = [weights.tolist() for weights in model.get_weights()]
    fits = [model.fit(X, Y, **fitting).history for _ in range(2)]
    fits = [{name: np.round(curve, 7).tolist() for name, curve in fit.items()} for fit in fits]
    return {
        "keras": keras.__version__, "layers": layers, "rows": rows, "compile": compiling,
        "fit": fitting, "start": start, "histories": fits,
        "predictions": model.predict(X, verbose=0).tolist(),
    }  # fmt: skip


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(record(*run)) for run in RUNS)
    (Path(__file__).parents[1] / "fixtures" / "keras_runs.json").write_text(f"[\n{lines}\n]\n")
