"""Name what went wrong in a run: a check for each fault, with causes before symptoms."""

import itertools
from collections.abc import Iterator

import numpy as np

from neurosim.building import own_code
from neurosim.building.parameters import read_parameters
from neurosim.doctor import neuron_faults
from neurosim.doctor.examination import TRIAL_RATE, Examination
from neurosim.doctor.findings import Diagnosis, Finding
from neurosim.doctor.yardstick import Yardstick
from neurosim.maths.penalties import Penalty
from neurosim.training import probes
from neurosim.training.run import Run
from neurosim.training.threads import one_thread


@one_thread()
@np.errstate(all="ignore")
def diagnose(history: Run) -> Diagnosis:
    return _examine(Examination(history))


@one_thread()
@np.errstate(all="ignore")
def shortfall(history: Run) -> str | None:
    """Say how a run ended, if it has not learned. This is quick, since it tries nothing out."""
    exam = Examination(history)
    if exam.has_learned:
        return None
    if history.stop_reason == "diverged":
        return "Not learned"
    return f"Not learned (it ends at training {exam.yardstick.describe(exam.outputs)})"


def _examine(exam: Examination) -> Diagnosis:
    """A dead neuron or a large input is no fault in a run that learned all the same."""
    if exam.has_learned:
        return Diagnosis([*_overfitting(exam)])
    findings = [*_unscaled(exam), *_diverged(exam)]
    if exam.history.stop_reason != "diverged":  # After an overflow, the weights say nothing.
        findings += [
            *neuron_faults.twins(exam),
            *_linear(exam),
            *neuron_faults.dead(exam),
            *neuron_faults.saturated(exam),
        ]
        findings += [*neuron_faults.vanishing(exam), *_overfitting(exam)]
    return Diagnosis(findings or [*_held_back(exam)] or [_stalled_or_unfinished(exam)])


def _unscaled(exam: Examination) -> Iterator[Finding]:
    network = exam.network
    parts = {"X": (network.input_neurons, 10), "Y": (network.output_neurons, 20)}
    for (name, (neurons, too_large)), values in zip(parts.items(), exam.examples, strict=True):
        sizes, spans = np.sqrt(np.mean(values**2, axis=0)), np.ptp(values, axis=0)
        columns = np.nonzero((sizes > too_large) | ((spans > 0) & (spans < 0.02)))[0]
        if columns.size:
            worst = columns[sizes[columns].argmax()]
            yield Finding(
                "unscaled",
                [neurons[column].name for column in columns],
                f"{neurons[worst].name} runs from {values[:, worst].min():.4g} to "
                f"{values[:, worst].max():.4g}, but starts and learning rates suit sizes near 1.",
                f"Standardise with {name} = ({name} - {name}.mean(axis=0)) / "
                f"({name}.std(axis=0) + 1e-9), then reset() and train again.",
            )


def _diverged(exam: Examination) -> Iterator[Finding]:
    history, has_overflowed = exam.history, exam.history.stop_reason == "diverged"
    start = probes.mean_loss(exam.untrained, exam.examples)
    end = probes.mean_loss(exam.network, exam.examples)
    if has_overflowed or end > 10 * start:
        outcome = (
            f"overflowed in epoch {history.epochs}" if has_overflowed else f"ended at {end:.3g}"
        )
        yield Finding(
            "diverged",
            [],
            f"At learning rate {exam.rate:g}, the loss began at {start:.3g} and {outcome}.",
            f"Each step overshoots the valley. reset(), and train with {exam.smaller_rate}.",
        )


def _linear(exam: Examination) -> Iterator[Finding]:
    hidden = [neuron.activation.name for neuron in exam.network.neurons if neuron.name[0] == "h"]
    if set(hidden) <= {"linear"} and not own_code.has_own_code(exam.network):
        answers, yardstick = exam.best_straight_answers(), exam.yardstick
        if not yardstick.is_learned(answers):
            output = "output='sigmoid'" if exam.is_perceptron else "the same output"
            outcome = f"has only {yardstick.describe(answers)}"
            outcome = "is no better than guessing" if yardstick.error(answers) > 0.9 else outcome
            sizes = [len(exam.network.input_neurons), 16, len(exam.network.output_neurons)]
            yield Finding(
                "linear",
                [neuron.name for neuron in exam.network.neurons],
                "No hidden neuron bends its input, so the network can only draw straight lines; "
                f"the best straight fit to these rows {outcome}.",
                f"Add a nonlinear hidden layer: NetworkModel({sizes}, activation='tanh'), "
                f"with {output}.",
            )


def _overfitting(exam: Examination) -> Iterator[Finding]:
    history, validation = exam.history, exam.history.validation
    if validation is None or history.kept_epoch < 2 or len(validation.inputs) < 5:
        return
    held, losses = Yardstick(probes.some_rows(validation), history.task), history.validation_loss
    best, end = int(np.argmin(losses[: history.kept_epoch])), history.kept_epoch - 1
    last = min(losses[end - end // 20 : end + 1])  # so that one noisy epoch proves nothing
    outputs = held.outputs(exam.network)
    gap = held.error(outputs) * held.variance / exam.yardstick.variance
    gap -= exam.yardstick.error(exam.outputs)
    has_risen = last > 1.2 * losses[best] and history.loss[end] < history.loss[best]
    if (has_risen and gap > 0.12) or gap > 0.5:
        yield Finding(
            "overfitting",
            [],
            f"Validation loss was lowest, {losses[best]:.3g}, in epoch {best}. It ended at "
            f"{losses[end]:.3g}, while training loss ended at {history.loss[end]:.3g}.",
            "reset(), and train with patience=30 and l2=0.01. More rows or fewer neurons help too.",
        )


def _held_back(exam: Examination) -> Iterator[Finding]:
    """Look for a setting of the user's that stops it: a frozen weight, no bias, or a penalty."""
    network, penalty = exam.network, exam.history.plan.penalty
    numbering, trial = read_parameters(network)[0], exam.adam_trial(penalty)
    is_frozen = numbering.exists & ~numbering.learnable
    by_neuron = np.concatenate([matrix.any(axis=1) for matrix in numbering.split(is_frozen)])
    frozen = [neuron.name for neuron in itertools.compress(network.neurons, by_neuron)]
    unbiased = [neuron.name for neuron in network.neurons if not neuron.has_bias]
    if trial.has_learned or trial.has_improved if trial else exam.late_fall > 0.02:
        return
    if frozen or unbiased:
        yield Finding(
            "stalled",
            list(dict.fromkeys(frozen + unbiased)),
            f"{is_frozen.sum()} of {numbering.exists.sum()} weights and biases are frozen, and "
            f"{len(unbiased)} of {len(network.neurons)} neurons have no bias.",
            "Build it again without learnable=False, learn_bias=False or bias=None.",
        )
    elif penalty and (free := exam.adam_trial(Penalty())) and free.has_learned:
        yield Finding(
            "stalled",
            [],
            f"l1={penalty.l1:g} and l2={penalty.l2:g} hold the weights near 0. A copy that went on "
            "without them learned.",
            "reset(), and train with no penalty, or one a hundred times smaller.",
        )


def _stalled_or_unfinished(exam: Examination) -> Finding:
    """A plateau and a local minimum look alike, so try going on, and see."""
    history = exam.history
    fall = exam.late_fall
    trial = exam.adam_trial(exam.history.plan.penalty)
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
            f"Go on with train(X, Y, epochs={epochs}, optimizer='adam', "
            f"learning_rate={TRIAL_RATE}).",
        )
    if trial is None and (fall > 0.02 or exam.is_perceptron):
        epochs = max(10 * history.epochs, 100)
        return Finding("unfinished", [], evidence, f"Go on with train(X, Y, epochs={epochs}).")
    if exam.yardstick.attainable > 0.85:
        return Finding(
            "stalled",
            [],
            f"{evidence} A straight line, or asking the nearest rows, does little better.",
            "The inputs may say little about the target: find more rows, or better inputs. If "
            "there is a pattern, try much wider layers with optimizer='adam'.",
        )
    is_own = own_code.has_own_code(exam.network)
    also = " But first, check_gradients() on your own code." if is_own else ""
    if trial:
        evidence += " A copy that went on with Adam got little further."
    return Finding(
        "stalled",
        [],
        f"{evidence} It is in a local minimum, or is too small for these rows.",
        "Build it again with hidden layers four times as wide, and train with optimizer='adam', "
        f"learning_rate={TRIAL_RATE}. Another seed may be enough.{also}",
    )
