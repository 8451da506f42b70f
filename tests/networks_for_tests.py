"""Random networks with skip, cut and frozen dendrites, and plain ways to measure them."""

import itertools

import numpy as np
from hypothesis import strategies

import neurosim as ns
from neurosim.maths.activations import ACTIVATIONS
from neurosim.maths.losses import LOSSES

XOR = ns.datasets.gate("xor")
SMOOTH = [name for name, activation in ACTIVATIONS.items() if not activation.is_threshold]
HIDDEN = [name for name in SMOOTH if name != "softmax"]
PAIRS = [
    (name, loss.name) for name in SMOOTH for loss in LOSSES.values() if loss.needs in (None, name)
]
SEEDS = strategies.integers(0, 10**6)


def random_case(seed, output="sigmoid", loss=None, hidden=None, rows=5):
    """Return a network that has had surgery, and rows for it."""
    chance = np.random.default_rng(seed)
    middle = [
        ns.NeuralLayer(
            int(chance.integers(1, 4)),
            activation=hidden or str(chance.choice(HIDDEN)),
            bias=None if chance.random() < 0.2 else "auto",
            learn_bias=chance.random() < 0.8,
        )
        for _ in range(chance.integers(bool(hidden), 4))
    ]
    inputs, outputs = int(chance.integers(1, 4)), int(chance.integers(1 + (output == "softmax"), 4))
    model = ns.NetworkModel(
        [inputs, *middle, outputs], output=output, loss=loss, seed=seed, init=(-1, 1)
    )
    for earlier, later in itertools.combinations(model.layers, 2):
        for source, target in itertools.product(earlier.neurons, later.neurons):
            link, luck = (source.name, target.name), chance.random()
            if not model.graph.has_edge(*link):
                if luck < 0.3:
                    model.connect(*link)
            elif luck < 0.12:
                model.disconnect(*link)
            elif luck < 0.24:
                model[link].learnable = False
    Y = (
        chance.integers(outputs, size=rows)
        if output == "softmax"
        else chance.random((rows, outputs))
    )
    return model, chance.uniform(-1, 1, (rows, inputs)), Y


def values(model):
    return [dendrite.synaptic_weight for dendrite in model.parameters().values()]


def measured_slope(model, link, X, Y):
    weight, losses = model[link].synaptic_weight, []
    for nudge in (1e-6, -1e-6):
        model[link] = weight + nudge
        losses.append(model.evaluate(X, Y)["loss"])
    model[link] = weight
    return (losses[0] - losses[1]) / 2e-6


def mazur():
    """The network, x, y and rate of Matt Mazur's A Step by Step Backpropagation Example."""
    layers = [
        ns.NeuralLayer(2, activation="sigmoid", bias=bias, learn_bias=False) for bias in (0.35, 0.6)
    ]
    model = ns.NetworkModel([2, *layers], loss="half_sse", seed=0)
    model.weights = [[[0.15, 0.2], [0.25, 0.3]], [[0.4, 0.45], [0.5, 0.55]]]
    return model, [0.05, 0.1], [0.01, 0.99], 0.5
