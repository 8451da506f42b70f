"""Name what went wrong in a run. Each check looks for one fault, and causes come before symptoms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neurosim.errors import some_of
from neurosim.inputs import Array
from neurosim.network import checks
from neurosim.network.layer import NeuralLayer
from neurosim.training import probes
from neurosim.training.fit import Yardstick
from neurosim.training.history import History
from neurosim.training.patient import TRIAL_RATE, Patient
from neurosim.training.state import Learner
from neurosim.views.blocks import Block, Heading, Text
from neurosim.views.document import Document

SUMMARIES = {
    "unscaled": "the numbers are not scaled",
    "diverged": "the loss blew up",
    "twins": "hidden neurons are identical",
    "linear": "it needs a nonlinear hidden layer",
    "dead": "ReLUs are off for every row",
    "saturated": "neurons are stuck where their slope is flat",
    "vanishing": "gradients vanish before the first layer",
    "overfitting": "it fits its training rows, but not others",
    "stalled": "the loss has stalled",
    "unfinished": "it is still improving",
}


@dataclass(frozen=True)
class Finding:
    kind: str
    neurons: list[str]
    evidence: str
    remedy: str


class Diagnosis(Document, list[Finding]):
    """A list of findings, empty for a healthy run.

    >>> from neurosim import NetworkModel, datasets
    >>> history = NetworkModel([2, 1], seed=0).train(*datasets.gate("xor"))
    >>> [finding.kind for finding in history.diagnose()]
    ['linear']
    """

    def __init__(self, findings: list[Finding]) -> None:
        list.__init__(self, findings)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for finding in self:
            blocks.append(Heading(f"{finding.kind}: {SUMMARIES[finding.kind]}"))
            blocks += [Text(f"Neurons: {some_of(finding.neurons, 12)}")] * bool(finding.neurons)
            blocks += [Text(f"Evidence: {finding.evidence}"), Text(f"Remedy: {finding.remedy}")]
        return blocks or [Text("Nothing is wrong with this run.")]


@np.errstate(all="ignore")
def diagnose(history: History) -> Diagnosis:
    return _examine(Patient(history))


@np.errstate(all="ignore")
def verdict(history: History) -> str | None:
    patient = Patient(history)
    if patient.has_learned:
        return None
    is_finite = history.stop_reason != "diverged"
    score = f" ({patient.yardstick.describe(patient.outputs)})" * is_finite
    return f"Not learned{score}: {SUMMARIES[_examine(patient)[0].kind]}."


def _examine(patient: Patient) -> Diagnosis:
    """A dead neuron or a large input is no fault in a run that learned all the same."""
    if patient.has_learned:
        return Diagnosis([*_overfitting(patient)])
    findings = [*_unscaled(patient), *_diverged(patient)]
    if patient.history.stop_reason != "diverged":  # After an overflow, the weights say nothing.
        findings += [*_twins(patient), *_linear(patient), *_dead(patient), *_saturated(patient)]
        findings += [*_vanishing(patient), *_overfitting(patient)]
    return Diagnosis(findings or [_stalled_or_unfinished(patient)])


def _unscaled(patient: Patient) -> Iterator[Finding]:
    network = patient.network
    parts = {"X": (network.input_neurons, 10), "Y": (network.output_neurons, 20)}
    for (name, (neurons, too_large)), values in zip(parts.items(), patient.examples, strict=True):
        sizes = np.sqrt(np.mean(values**2, axis=0))
        is_tiny = 0 < sizes.max() < 0.02
        columns = np.nonzero((sizes > too_large) | is_tiny)[0]
        if columns.size:
            worst = sizes.argmax()
            yield Finding(
                "unscaled",
                [neurons[column].name for column in columns],
                f"{neurons[worst].name} runs from {values[:, worst].min():.4g} to "
                f"{values[:, worst].max():.4g}, but starts and learning rates suit sizes near 1.",
                f"Standardise with {name} = ({name} - {name}.mean(axis=0)) / {name}.std(axis=0), "
                "then reset() and train again. neurosim.learn() does this for you.",
            )


def _smaller_rate(patient: Patient) -> str:
    usual = 0.01 if patient.history.plan.optimizer.name != "sgd" else 0.1
    is_unbounded = patient.network.output_neurons[0].activation.high == np.inf
    return f"learning_rate={min(patient.rate / 10, usual / (10 if is_unbounded else 1)):g}"


def _diverged(patient: Patient) -> Iterator[Finding]:
    history, has_overflowed = patient.history, patient.history.stop_reason == "diverged"
    start = probes.mean_loss(history.model_at(0), patient.examples)
    end = probes.mean_loss(patient.network, patient.examples)
    if has_overflowed or end > 10 * start:
        outcome = (
            f"overflowed in epoch {history.epochs}" if has_overflowed else f"ended at {end:.3g}"
        )
        yield Finding(
            "diverged",
            [],
            f"At learning rate {patient.rate:g}, the loss began at {start:.3g} and {outcome}.",
            f"Each step overshoots the valley. reset(), and train with {_smaller_rate(patient)}.",
        )


def _twins(patient: Patient) -> Iterator[Finding]:
    def signature(network: Learner, name: str) -> tuple[object, ...]:
        links = [*network[name].dendrites, network[name].bias_dendrite]
        return tuple((link.input_pulse.name, round(link.synaptic_weight, 7)) for link in links)

    groups: dict[object, list[str]] = {}
    for neuron in patient.network.neurons[: -len(patient.network.output_neurons)]:
        both = signature(patient.untrained, neuron.name), signature(patient.network, neuron.name)
        groups.setdefault(both, []).append(neuron.name)
    twins = [name for group in groups.values() if len(group) > 1 for name in group]
    if twins:
        yield Finding(
            "twins",
            twins,
            f"{len(twins)} neurons began with a neighbour's weights, and still have them. Equal "
            "neurons get equal gradients, so together they can do no more than one.",
            "Build the network again with random starts: leave out initial_weight and init.",
        )


def _linear(patient: Patient) -> Iterator[Finding]:
    hidden = [neuron.activation.name for neuron in patient.network.neurons if neuron.name[0] == "h"]
    if set(hidden) <= {"linear"} and not checks.has_own_code(patient.network):
        answers, yardstick = patient.best_straight_answers(), patient.yardstick
        if not yardstick.is_learned(answers):
            output = "output='sigmoid'" if patient.is_perceptron else "the same output"
            sizes = [len(patient.network.input_neurons), 16, len(patient.network.output_neurons)]
            yield Finding(
                "linear",
                [neuron.name for neuron in patient.network.neurons],
                "No hidden neuron bends its input, so the network can only draw straight lines, and "
                f"the best straight fit to these rows has {yardstick.describe(answers)}.",
                f"Add a nonlinear hidden layer: NetworkModel({sizes}, activation='tanh'), with {output}.",
            )


def _names(layer: NeuralLayer, chosen: Array) -> list[str]:
    return [layer.neurons[index].name for index in np.nonzero(chosen)[0]]


def _dead(patient: Patient) -> Iterator[Finding]:
    rows, dead, total = probes.some_rows(patient.history.examples, 20_000).inputs, [], 0
    if not any(neuron.activation.name == "relu" for neuron in patient.network.neurons):
        return
    for layer, fired in patient.by_layer(patient.network, rows):
        is_off = (fired.sums <= 0).all(axis=1)
        fatal_share = 0.75 if patient.late_fall > 0.02 else 0.5
        if layer.neurons[0].activation.name == "relu" and is_off.mean() >= fatal_share:
            dead, total = dead + _names(layer, is_off), total + layer.count
    if dead:
        remedy = "activation='tanh'" if dead[-1][0] == "h" else "output='linear'"
        slower = f" The rate drove them there: use {_smaller_rate(patient)}." * patient.has_overshot
        yield Finding(
            "dead",
            dead,
            f"{len(dead)} of {total} ReLUs have z ≤ 0 on all {len(rows):,} rows. Their slope is 0, "
            "so no gradient can ever wake them.",
            f"Build the network again with {remedy}, which is never off, and biases at 0.{slower}",
        )


def _flat_shares(patient: Patient, network: Learner) -> Iterator[tuple[NeuralLayer, Array]]:
    """For each bounded layer, on what share of the rows each neuron has under 10% of its slope."""
    for layer, fired in patient.by_layer(network):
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
            abs(fired.outputs - patient.examples.targets.T) > 0.3 * span
            if is_output
            else is_flat | True
        )
        yield layer, (is_flat & counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)


def _saturated(patient: Patient) -> Iterator[Finding]:
    """A long run grows flat neurons as it settles. They are a cause only if they came at once."""
    history = patient.history
    soon = (
        history.model_at(min(3, history.epochs))
        if not history.replay.first_epoch
        else patient.untrained
    )
    moments = [
        _flat_shares(patient, network) for network in (patient.network, patient.untrained, soon)
    ]
    for (layer, end), (_, start), (_, early) in zip(*moments, strict=True):
        from_start = start.mean() >= 0.5
        if end.mean() >= 0.6 and (from_start or early.mean() >= 0.5 or patient.has_overshot):
            yield Finding(
                "saturated",
                _names(layer, end >= 0.5),
                f"In layer {layer.name!r}, {end.mean():.0%} of the outputs lie at an end of their "
                f"range, where the slope is nearly 0; before training, {start.mean():.0%} did.",
                "Build the network again with the default, small starts, and keep inputs near 1."
                if from_start
                else f"Large steps drove them there. reset(), and train with {_smaller_rate(patient)}.",
            )
            return


def _vanishing(patient: Patient) -> Iterator[Finding]:
    network, examples = patient.network, probes.some_rows(patient.examples, 8)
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


def _overfitting(patient: Patient) -> Iterator[Finding]:
    history, validation = patient.history, patient.history.validation
    if validation is None or history.kept_epoch < 2 or len(validation.inputs) < 5:
        return
    held, losses = Yardstick(probes.some_rows(validation), history.task), history.validation_loss
    best, end = int(np.argmin(losses[: history.kept_epoch])), history.kept_epoch - 1
    last = min(losses[end - end // 20 : end + 1])  # so that one noisy epoch proves nothing
    outputs = held.outputs(patient.network)
    gap = held.error(outputs) * held.variance / patient.yardstick.variance
    gap -= patient.yardstick.error(patient.outputs)
    has_risen = last > 1.2 * losses[best] and history.loss[end] < history.loss[best]
    if (has_risen and gap > 0.12) or gap > 0.5:
        yield Finding(
            "overfitting",
            [],
            f"Validation loss was lowest, {losses[best]:.3g}, in epoch {best}. It ended at "
            f"{losses[end]:.3g}, while training loss ended at {history.loss[end]:.3g}.",
            "reset(), and train with patience=30 and l2=0.01. More rows or fewer neurons help too.",
        )


def _stalled_or_unfinished(patient: Patient) -> Finding:
    """A plateau and a local minimum look alike, so try going on, and see."""
    history, fall, trial = patient.history, patient.late_fall, patient.adam_trial()
    evidence = "No epoch was finished."
    if history.loss:
        evidence = f"The loss ended at {history.loss[-1]:.4g}, having changed by {-fall:+.2%} over "
        evidence += "the last fifth of the run."
    if trial and (trial.has_learned or (trial.has_improved and fall > 0.02)):
        outcome = "learned" if trial.has_learned else "improved much further"
        epochs = trial.epochs * (1 if trial.has_learned else 5)
        return Finding(
            "unfinished" if fall > 0 else "stalled",
            [],
            f"{evidence} A copy that went on with Adam {outcome}.",
            f"Go on with train(X, Y, epochs={epochs}, optimizer='adam', learning_rate={TRIAL_RATE}).",
        )
    if trial is None and (fall > 0.02 or patient.is_perceptron):
        epochs = max(10 * history.epochs, 100)
        return Finding("unfinished", [], evidence, f"Go on with train(X, Y, epochs={epochs}).")
    lighter = " Use a smaller l1 or l2." * bool(history.plan.penalty)
    return Finding(
        "stalled",
        [],
        f"{evidence} It is in a local minimum, or is too small for these rows.",
        "Build it again with hidden layers four times as wide, and train with optimizer='adam', "
        f"learning_rate={TRIAL_RATE}. Another seed may be enough.{lighter}",
    )
