"""Training speed beside scikit-learn, PyTorch and micrograd: python tests/benchmarks/training.py

Each time covers building the network and training it for the same epochs, with Adam and tanh,
and on the matrices. The last lines are for the objects.
"""

import math
import random
import warnings
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from micrograd.engine import Value
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from timing import best_times

import neurosim as ns


def standardised(X, Y):
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-9), Y


def smooth(rows, inputs, outputs):
    chance = np.random.default_rng(0)
    X = chance.normal(size=(rows, inputs))
    return X, np.sin(X @ chance.normal(size=(inputs, outputs)) / math.sqrt(inputs))


IRIS, DIGITS = (standardised(*load(return_X_y=True)) for load in (load_iris, load_digits))
# sizes, output, rows, batch, epochs, precision
WORK = [
    ([2, 5, 1], "sigmoid", ns.datasets.gate("xor"), 4, 2000, "double"),
    ([4, 8, 3], "softmax", IRIS, 1, 30, "double"),
    ([2, 8, 8, 1], "sigmoid", ns.datasets.spiral(500), 10, 60, "double"),
    ([64, 32, 10], "softmax", DIGITS, 32, 40, "double"),
    ([2, 64, 32, 18, 2], "linear", smooth(4812, 2, 2), 32, 20, "double"),
    ([2, 64, 32, 18, 2], "linear", smooth(4812, 2, 2), 4812, 100, "single"),
    # Shapes that nothing was tuned to.
    ([10, 20, 20, 20, 1], "linear", smooth(1000, 10, 1), 16, 40, "double"),
    ([30, 100, 3], "linear", smooth(20000, 30, 3), 200, 10, "double"),
    ([784, 128, 10], "linear", smooth(3000, 784, 10), 64, 10, "single"),
]


def ours(sizes, output, rows, batch, epochs, precision):
    model = ns.NetworkModel(sizes, output=output, seed=0)
    options = {"batch_size": batch, "precision": precision, "progress": False, "engine": "matrices"}
    assert model.train(*rows, epochs, optimizer="adam", **options).epochs == epochs


def scikit_learn(sizes, output, rows, batch, epochs, precision):
    kind, (X, Y) = MLPRegressor if output == "linear" else MLPClassifier, rows
    dtype = np.float32 if precision == "single" else float
    Y = Y.astype(dtype).squeeze() if output == "linear" else Y
    options = {"batch_size": batch, "max_iter": epochs, "n_iter_no_change": epochs, "alpha": 0}
    model = kind(hidden_layer_sizes=sizes[1:-1], activation="tanh", random_state=0, **options)
    assert model.fit(X.astype(dtype), Y).n_iter_ == epochs


def pytorch(sizes, output, rows, batch, epochs, precision):
    """Always in single precision, its default and its fastest, with no DataLoader to slow it."""
    nn, X = torch.nn, torch.tensor(rows[0], dtype=torch.float32)
    Y = torch.tensor(rows[1])
    Y = Y if output == "softmax" else Y.float().reshape(len(X), -1)
    layers = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.Tanh())]
    model = nn.Sequential(*layers[:-1])
    losses = {"sigmoid": nn.BCEWithLogitsLoss, "softmax": nn.CrossEntropyLoss, "linear": nn.MSELoss}
    loss, optimizer = losses[output](), torch.optim.Adam(model.parameters())
    for _ in range(epochs):
        for chosen in torch.randperm(len(X)).split(batch) if batch < len(X) else [slice(None)]:
            optimizer.zero_grad()
            loss(model(X[chosen]), Y[chosen]).backward()
            optimizer.step()


def our_objects(epochs, *design):
    model = ns.NetworkModel([2, 5, 1], *design, seed=0)
    assert model.train(*ns.datasets.gate("xor"), epochs, 0.05, engine="neurons").epochs == epochs


def micrograd(epochs):
    """Its own network and loss: ReLU, a linear output, the mean squared error, plain descent."""
    from micrograd.nn import MLP

    random.seed(0)
    model, (X, Y) = MLP(2, [5, 1]), (part.tolist() for part in ns.datasets.gate("xor"))
    rows = [[Value(x) for x in row] for row in X]
    for _ in range(epochs):
        loss = sum((model(row) - y) ** 2 for row, y in zip(rows, Y, strict=True)) * 0.25
        model.zero_grad()
        loss.backward()
        for parameter in model.parameters():
            parameter.data -= 0.05 * parameter.grad


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(
        "| Network | Rows | Batch | Epochs | Floats | neurosim | scikit-learn | PyTorch | Ratio |"
    )
    for work in WORK:
        times = best_times({run: partial(run, *work) for run in (ours, scikit_learn, pytorch)})
        sizes, _, rows, batch, epochs, precision = work
        ratio = min(times[scikit_learn], times[pytorch]) / times[ours]
        cells = ["-".join(map(str, sizes)), f"{len(rows[0]):,}", batch, epochs, precision]
        cells += [f"{seconds:.3f} s" for seconds in times.values()] + [f"{ratio:.1f}×"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    runs = {
        "micrograd": partial(micrograd, 1000),
        "the objects, on its design": partial(our_objects, 1000, "relu", "linear", "mse"),
        "the objects, on our defaults": partial(our_objects, 1000),
    }
    times = best_times(runs, rounds=10)
    for name, seconds in times.items():
        print(f"XOR 2-5-1 by {name}: {seconds:.3f} s; {times['micrograd'] / seconds:.1f}×")


if __name__ == "__main__":
    main()
