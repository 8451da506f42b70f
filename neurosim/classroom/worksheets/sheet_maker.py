"""Choose a student's own numbers: easy by hand, and such that every slip shows."""

import itertools
import random
from dataclasses import replace
from typing import Any

from neurosim import datasets
from neurosim.building.sizes import typed_sizes
from neurosim.building.spelling import label_key
from neurosim.classroom.worksheets.slips import Pencil, Quantity
from neurosim.classroom.worksheets.worksheet import Worksheet
from neurosim.errors import NeurosimError
from neurosim.maths.activations import SOFTMAX, Activation, get_activation
from neurosim.maths.losses import get_loss
from neurosim.model import NetworkModel

WEIGHTS = [sign * tenths / 10 for tenths in range(2, 10) for sign in (1, -1)]
INPUTS = [-2.0, -1.5, -1.0, 0.5, 1.0, 1.5, 2.0]
RATES = [0.2, 0.3, 0.4, 0.6, 0.7, 0.8]  # At 1 the rate cannot be forgotten; at 0.5 that doubles.
# Two ways of working a line can be told apart, at three decimals, once they differ by this much.
CLEAR_GAP = {"z": 0.01, "a": 0.01, "loss": 0.004, "delta": 0.002, "grad": 0.003, "new": 0.002}
USELESS = 1000  # what a dead or saturated neuron, or a slip that shows nowhere, counts as
USUAL_LINES = 6000  # After so many, a sheet on which each slip shows on some line will do.
MOST_TRIES = 4000
RATE = Quantity("rate")


def shape_for(
    part: str | None, layers: str | None, activation: str | None, loss: str | None
) -> NetworkModel:
    """The network that a teacher describes. Two outputs are the fewest with a path to miss."""
    is_perceptron = part == "perceptron" or (activation and get_activation(activation).is_threshold)
    sizes = typed_sizes(layers or ("2,1" if is_perceptron else "2,2,2"))
    activation = activation or ("step" if is_perceptron else "sigmoid")
    chosen = get_loss(loss or "half_sse")
    hidden = activation if len(sizes) > 2 else None
    return NetworkModel(sizes, hidden, chosen.needs or activation, chosen, seed=0)


def make_sheet(shape: NetworkModel, student: str, seed: int, part: str, notation: str) -> Worksheet:
    """Return this student's sheet on a network of this shape. The name and the seed decide it."""
    chance, model = random.Random(f"{seed} {label_key(student)}"), shape.copy()
    options: dict[str, Any] = {"part": part, "notation": notation, "student": student}
    if part == "perceptron":
        return _perceptron_sheet(model, chance, options)
    inputs, outputs = (
        [neuron.name for neuron in end] for end in (model.input_neurons, model.output_neurons)
    )
    targets = _targets(model.output_neurons[0].activation, len(outputs), chance)
    numbers = _search(Worksheet(model, [[1.0] * len(inputs)], [targets], **options), chance)
    for source, target in model.parameters():
        model[source, target] = numbers[Quantity("w", target, source)]
    x = [numbers[Quantity("a", name)] for name in inputs]
    return Worksheet(model, [x], [targets], numbers[RATE], **options)


def _targets(output: Activation, count: int, chance: random.Random) -> list[float]:
    if output is SOFTMAX:
        return chance.sample([1.0] + [0.0] * (count - 1), count)
    return [chance.choice([-1.0 if output.low == -1 else 0.0, 1.0]) for _ in range(count)]


def _search(draft: Worksheet, chance: random.Random) -> dict[Quantity, float]:
    """Change one number at a time, and keep each change that hides no more than before."""
    givens, lines = draft.givens(), [Quantity.at(line.place) for line in draft.lines]
    pools = {name: WEIGHTS if name.kind == "w" else INPUTS for name in givens if name.kind != "y"}
    pools[RATE], asked = RATES, {Quantity.at(line.place) for line in draft.blanks}

    def faults(numbers: dict[Quantity, float]) -> float:
        values = dict(numbers)
        return _faults(replace(draft.pencil(values), rate=numbers[RATE]), values, lines, asked)

    best = givens | {name: chance.choice(pool) for name, pool in pools.items()}
    best[RATE] = chance.choice(RATES[3:])  # Small rates hide more, so they are not tried first.
    fewest = faults(best)
    for tries in range(MOST_TRIES):
        if fewest == 0 or (tries * len(lines) >= USUAL_LINES and fewest < USELESS):
            return best
        names = chance.sample(list(pools), chance.choice([1, 2]))
        changed = best | {name: chance.choice(pools[name]) for name in names}
        if (count := faults(changed)) <= fewest:
            best, fewest = changed, count
    raise NeurosimError(
        f"no easy numbers were found that make every slip show on {draft.network.shape}. "
        "Use fewer layers, or another activation."
    )


def _faults(
    pencil: Pencil, values: dict[Quantity, float], lines: list[Quantity], asked: set[Quantity]
) -> float:
    """Work the sheet, and add up how far it is from one on which every slip is plain."""
    total, hidden_share = 0.0, dict[str, float]()
    for line in lines:
        right, *ways = pencil.ways(line)
        values[line] = truth = pencil.value(line, right)
        if line.kind == "z" and _is_useless(pencil.network.layer_of[line.neuron].activation, truth):
            total += USELESS * (1 + abs(truth))  # A smaller |z| is nearer to use.
        if line.kind == "grad" and abs(truth) < 0.002:
            total += USELESS if pencil.downstream[line.neuron] or line.neuron[0] == "o" else 0
        slips = [(way.slip, pencil.value(line, way)) for way in ways if way.slip and line in asked]
        # A slip that changes nothing at all, such as a forgotten slope of 1, is no slip here.
        results = [
            ("", truth),
            *[(slip, value) for slip, value in slips if abs(value - truth) > 1e-12],
        ]
        for (one, first), (other, second) in itertools.combinations(results, 2):
            hidden = max(1 - abs(first - second) / CLEAR_GAP[line.kind], 0) if one != other else 0
            total += hidden and 0.1 + hidden
            if not one:
                hidden_share[other] = min(hidden, hidden_share.get(other, 1))
    return total + USELESS * sum(1 + share for share in hidden_share.values() if share)


def _is_useless(activation: Activation, z: float) -> bool:
    """Off, saturated, on a kink, or too large to be easy."""
    if activation.is_threshold or not 0.1 <= abs(z) <= 4:
        return not 0.1 <= abs(z) <= 4
    usual = activation.slope(0.1, activation.function(0.1))
    return bool(abs(activation.slope(z, activation.function(z))) < 0.3 * abs(usual))


def _perceptron_sheet(
    model: NetworkModel, chance: random.Random, options: dict[str, Any]
) -> Worksheet:
    """One epoch of a gate, in a shuffled order, with two errors or more and no z of exactly 0."""
    bits, outputs = len(model.input_neurons), model.output_neurons
    for _ in range(MOST_TRIES):
        X, Y = datasets.gate(chance.choice(["and", "or", "nand", "nor"]), bits)
        order = chance.sample(range(len(X)), min(len(X), 8))
        targets = [[1.0 if y else outputs[0].activation.low] * len(outputs) for y in Y[order]]
        for link in model.parameters():
            model[link] = chance.choice(WEIGHTS)
        sheet = Worksheet(model, X[order], targets, chance.choice(RATES[:4]), **options)
        errors = sum(line.place.kind == "delta" and line.value != 0 for line in sheet.blanks)
        if errors >= 2 and all(line.value for line in sheet.blanks if line.place.kind == "z"):
            return sheet
    raise NeurosimError("no useful perceptron table was found for this network. Try [2, 1].")
