"""MNIST beside scikit-learn and PyTorch: python tests/benchmarks/mnist.py FOLDER

The folder holds MNIST's original IDX files. Each time covers building the network and training it
on 20,000 rows for 2 epochs, with ReLU and softmax.
"""

import pickle
import sys
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from timing import best_times

import neurosim as ns

ROWS, EPOCHS = 20_000, 2
RATES = {"sgd": 0.05, "adam": 0.001}
WORK = [(30, "sgd", 10), (128, "adam", 32), (128, "adam", 128)]  # hidden neurons, optimizer, batch


def read(folder):
    pixels = np.fromfile(Path(folder, "train-images-idx3-ubyte"), np.uint8, ROWS * 784, offset=16)
    labels = np.fromfile(Path(folder, "train-labels-idx1-ubyte"), np.uint8, ROWS, offset=8)
    return pixels.reshape(ROWS, 784) / 255, labels.astype(int)


def ours(X, Y, hidden, optimizer, batch, **options):
    model = ns.NetworkModel([784, hidden, 10], "relu", "softmax", seed=0)
    options |= {"optimizer": optimizer, "batch_size": batch, "progress": False}
    precision = "single" if X.dtype == np.float32 else "double"
    model.train(X, Y, EPOCHS, RATES[optimizer], precision=precision, **options)
    return model


def scikit_learn(X, Y, hidden, optimizer, batch):
    options = {"learning_rate_init": RATES[optimizer], "max_iter": EPOCHS, "random_state": 0}
    model = MLPClassifier([hidden], solver=optimizer, batch_size=batch, alpha=0, momentum=0)
    return model.set_params(nesterovs_momentum=False, **options).fit(X, Y)


def pytorch(X, Y, hidden, optimizer, batch):
    nn, X, Y = torch.nn, torch.from_numpy(X), torch.from_numpy(Y)
    model = nn.Sequential(nn.Linear(784, hidden), nn.ReLU(), nn.Linear(hidden, 10))
    kind = torch.optim.SGD if optimizer == "sgd" else torch.optim.Adam
    loss, optimizer = nn.CrossEntropyLoss(), kind(model.parameters(), RATES[optimizer])
    for _ in range(EPOCHS):
        for chosen in torch.randperm(len(X)).split(batch):
            optimizer.zero_grad()
            loss(model(X[chosen]), Y[chosen]).backward()
            optimizer.step()


def race(X, Y):
    for work in WORK:
        for rows, peers in [(X.astype(np.float32), [scikit_learn, pytorch]), (X, [scikit_learn])]:
            times = best_times({run: partial(run, rows, Y, *work) for run in [ours, *peers]})
            ratio = min(times[peer] for peer in peers) / times[ours]
            seconds = ", ".join(f"{run.__name__} {time:.3f} s" for run, time in times.items())
            print(f"{work} {rows.dtype}: {seconds}; {ratio:.2f}×", flush=True)


def overheads(X, Y):
    model, peer = (train(X, Y, *WORK[1]) for train in (ours, scikit_learn))
    print(f"accuracy: {model.evaluate(X, Y)['accuracy']:.3f}; scikit-learn {peer.score(X, Y):.3f}")
    calls = {"ours": model.predict, "scikit-learn": peer.predict, "hidden": model.activations}
    times = best_times(
        {name: partial(call, X[:1]) for name, call in calls.items()}, rounds=1, repeats=500
    )
    print("one row:", {name: f"{seconds * 1e6:.0f} µs" for name, seconds in times.items()})
    print("1,000 rows' hidden values:", best_times({"s": partial(model.activations, X[:1000])}))
    runs = {each: partial(ours, X, Y, *WORK[2], on_epoch=each) for each in (None, lambda *_: None)}
    plain, watched = best_times(runs, rounds=10).values()
    print(f"an empty on_epoch costs {watched / plain - 1:+.1%}")
    for rows in (X, X.astype(np.float32)):
        tracemalloc.start()
        ours(rows, Y, *WORK[1], validation=0.1)
        print(
            f"{rows.dtype}: peak {tracemalloc.get_traced_memory()[1] / rows.nbytes:.2f}× the rows"
        )
        tracemalloc.stop()
    print(f"pickle: {len(pickle.dumps(model)) / 1e6:.1f} MB; rows: {X.nbytes / 1e6:.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    overheads(*read(sys.argv[1]))
    race(*read(sys.argv[1]))
