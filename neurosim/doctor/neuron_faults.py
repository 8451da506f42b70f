"""The doctor's checks that look inside the network, at its neurons."""

from collections.abc import Iterator

import numpy as np

from neurosim.building.parameters import read_parameters
from neurosim.doctor.examination import Examination
from neurosim.doctor.findings import Finding
from neurosim.inputs import Array
from neurosim.network.layer import NeuralLayer
from neurosim.network.network import Network
from neurosim.training import probes


def twins(exam: Examination) -> Iterator[Finding]:
    layers, groups = exam.network.layers[1:-1], dict[object, list[str]]()
    for layer, first, last in zip(
        layers, *map(_rounded, (exam.untrained, exam.network)), strict=False
    ):
        for neuron, *weights in zip(layer.neurons, first, last, strict=True):
            signature = id(layer), np.concatenate(weights).tobytes()
            groups.setdefault(signature, []).append(neuron.name)
    twins = [name for group in groups.values() if len(group) > 1 for name in group]
    if twins:
        yield Finding(
            "twins",
            twins,
            f"{len(twins)} neurons began with a neighbour's weights, and still have them. Equal "
            "neurons get equal gradients, so together they can do no more than one.",
            "Build the network again with random starts: leave out initial_weight and init.",
        )


def _rounded(network: Network) -> list[Array]:
    numbering, values = read_parameters(network)
    return numbering.split(np.where(numbering.exists, values.round(7) + 0.0, np.inf))


def _names(layer: NeuralLayer, chosen: Array) -> list[str]:
    return [layer.neurons[index].name for index in np.nonzero(chosen)[0]]


def dead(exam: Examination) -> Iterator[Finding]:
    if not any(neuron.activation.name == "relu" for neuron in exam.network.neurons):
        return
    rows = exam.history.examples.inputs[:: len(exam.history.examples.inputs) // 20_000 + 1]
    dead = list[str]()
    total = 0
    for layer, fired in exam.by_layer(exam.network, rows):
        is_off = fired.sums.max(axis=1) <= 0
        fatal_share = 0.75 if exam.late_fall > 0.02 else 0.5
        if layer.neurons[0].activation.name == "relu" and is_off.mean() >= fatal_share:
            dead, total = dead + _names(layer, is_off), total + layer.count
    if dead:
        remedy = "activation='tanh'" if dead[-1][0] == "h" else "output='linear'"
        slower = (
            f" The rate drove them there: use {exam.smaller_rate}." if exam.has_overshot else ""
        )
        yield Finding(
            "dead",
            dead,
            f"{len(dead)} of {total} ReLUs have z ≤ 0 on all {len(rows):,} rows. Their slope is 0, "
            "so no gradient can ever wake them.",
            f"Build the network again with {remedy}, which is never off, and biases at 0.{slower}",
        )


def _flat_shares(exam: Examination, network: Network) -> Iterator[tuple[NeuralLayer, Array]]:
    """For each bounded layer, on what share of the rows each neuron has under 10% of its slope."""
    for layer, fired in exam.by_layer(network):
        activation = layer.neurons[0].activation
        span, is_output = activation.high - activation.low, layer is network.layers[-1]
        if span == np.inf or (is_output and network.loss.gives_delta):
            continue
        is_flat = (
            np.minimum(fired.outputs - activation.low, activation.high - fired.outputs)
            < 0.026 * span
        )
        # An output should be flat where it is right, so only the rows it gets wrong count.
        counted = (
            abs(fired.outputs - exam.examples.targets.T) > 0.3 * span
            if is_output
            else is_flat | True
        )
        yield layer, (is_flat & counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)


def saturated(exam: Examination) -> Iterator[Finding]:
    """A long run grows flat neurons as it settles. They are a cause only if they came at once."""
    history = exam.history
    soon = history.model_at(min(3, history.epochs)) if not history.first_epoch else exam.untrained
    moments = [_flat_shares(exam, network) for network in (exam.network, exam.untrained, soon)]
    for (layer, end), (_, start), (_, early) in zip(*moments, strict=True):
        from_start = start.mean() >= 0.5
        if end.mean() >= 0.6 and (from_start or early.mean() >= 0.5 or exam.has_overshot):
            yield Finding(
                "saturated",
                _names(layer, end >= 0.5),
                f"In layer {layer.name!r}, {end.mean():.0%} of the outputs lie at an end of their "
                f"range, where the slope is nearly 0; before training, {start.mean():.0%} did.",
                "Build the network again with the default, small starts, and keep inputs near 1."
                if from_start
                else f"Large steps did this. reset(), and train with {exam.smaller_rate}.",
            )
            return


def vanishing(exam: Examination) -> Iterator[Finding]:
    network, examples = exam.network, probes.some_rows(exam.examples, 8)
    if len(network.layers) < 4:
        return
    # Row by row, since on a plateau the rows' gradients cancel in every layer alike.
    rows = [examples.taken(np.array([row])) for row in range(len(examples.inputs))]
    first, *_, last = np.mean([probes.gradient_sizes(network, row) for row in rows], axis=0)
    if 0 < first < 0.02 * last:
        yield Finding(
            "vanishing",
            [neuron.name for neuron in network.layers[1].neurons],
            f"Gradients in the first layer are {first / last:.2g} times those in the last: each of "
            f"the {len(network.layers) - 2} hidden layers multiplies them by a small slope.",
            "Build it again with one or two hidden layers, activation='tanh' and default starts.",
        )
