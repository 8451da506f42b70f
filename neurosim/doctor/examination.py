"""A finished run, with the measurements and trials that the doctor may ask for."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurosim.building import checks, own_code
from neurosim.doctor.yardstick import Yardstick
from neurosim.history import History
from neurosim.inputs import Array
from neurosim.maths.optimizers import Adam
from neurosim.maths.penalties import Penalty
from neurosim.network.layer import NeuralLayer
from neurosim.training import probes
from neurosim.training.examples import Examples
from neurosim.training.firing import Fired, fire_rows, outputs_of
from neurosim.training.loop import Run
from neurosim.training.state import Learner

TRIAL_RATE, TRIAL_BATCH, TRIAL_UPDATES = 0.02, 32, 2000
TRIAL_WORK = 20_000_000  # parameters × updates; a larger network gets a shorter trial


class Trial(NamedTuple):
    epochs: int
    has_learned: bool
    has_improved: bool


class Examination:
    """Everything here is measured on copies, and on at most 1,000 of the run's rows."""

    def __init__(self, history: History) -> None:
        self.history, self.rate = history, history.plan.optimizer.rate
        self.network: Learner = history.model_at(history.kept_epoch)
        self.examples = probes.some_rows(history.examples)
        self.yardstick = Yardstick(self.examples, history.task)
        self.outputs = self.yardstick.outputs(self.network)
        self._trials: dict[Penalty, Trial] = {}
        self.is_perceptron = checks.is_perceptron(self.network)

    @cached_property
    def has_learned(self) -> bool:
        reason = self.history.stop_reason
        if reason in ("diverged", "no_errors"):
            return reason == "no_errors"
        if reason == "target_loss" and self.yardstick.error(self.outputs) < 0.6:
            return True
        return self.yardstick.is_learned(self.outputs, self.is_perceptron)

    @cached_property
    def untrained(self) -> Learner:
        """The network before any training, this run's or an earlier one's."""
        network: Learner = self.history.model_at(0)
        network.reset()
        return network

    def by_layer(
        self, network: Learner, rows: Array | None = None
    ) -> list[tuple[NeuralLayer, Fired]]:
        """Each layer after the inputs, with the z and a of its neurons for every row."""
        fired = fire_rows(network, self.examples.inputs if rows is None else rows, everyone=True)
        layers = network.layers[1:]
        ends = np.cumsum([layer.count for layer in layers])[:-1]
        return list(zip(layers, map(Fired, *(np.split(part, ends) for part in fired)), strict=True))

    @cached_property
    def late_fall(self) -> float:
        """By what share the loss fell from the run's last fifth but one to its last fifth."""
        losses = self.history.loss
        span = max(len(losses) // 5, 1)
        if len(losses) < 2:
            return 1.0
        earlier, later = np.mean(losses[-2 * span : -span]), np.mean(losses[-span:])
        return float(1 - later / earlier) if earlier else 0.0

    @cached_property
    def has_overshot(self) -> bool:
        """Whether the loss ever rose well above its start, as it does when the rate is too high."""
        start = probes.mean_loss(self.history.model_at(0), self.examples)
        return max(self.history.loss, default=0) > 1.3 * start

    @property
    def smaller_rate(self) -> str:
        """A rate to suggest in place of one that overshoots."""
        usual = 0.1 if self.history.plan.optimizer.name == "sgd" else 0.01
        is_unbounded = self.network.output_neurons[0].activation.high == np.inf
        return f"learning_rate={min(self.rate / 10, usual / (10 if is_unbounded else 1)):g}"

    def adam_trial(self, penalty: Penalty) -> Trial | None:
        """Go on with Adam, on a copy; None where that cannot be done, or not quickly."""
        if self.is_perceptron or own_code.has_own_code(self.network):
            return None
        if penalty not in self._trials:
            self._trials[penalty] = self._try_adam(penalty)
        return self._trials[penalty]

    def _try_adam(self, penalty: Penalty) -> Trial:
        network = self.network.copy()
        updates = self._train(network, self.examples, TRIAL_RATE, penalty)
        batches = math.ceil(len(self.history.examples.inputs) / TRIAL_BATCH)
        judges = probes.some_rows(self.history.validation or self.examples)
        before, after = (probes.mean_loss(one, judges) for one in (self.network, network))
        # Learning the training rows by heart, at the cost of the validation rows, does not count.
        has_improved = after < 0.7 * before
        is_better = has_improved or self.history.validation is None
        has_learned = is_better and self.yardstick.is_learned(self.yardstick.outputs(network))
        return Trial(math.ceil(updates / batches), has_learned, has_improved)

    def best_straight_answers(self) -> Array:
        """The answers of the best network with no hidden layer. Its loss has one valley."""
        task, (rows, targets) = self.history.task, self.examples
        if task.kind == "regression":
            columns = np.column_stack([self.yardstick.standard_rows, np.ones(len(rows))])
            return np.asarray(columns @ np.linalg.lstsq(columns, targets)[0])
        output = "softmax" if task.kind == "multiclass" else "sigmoid"
        network = Learner([rows.shape[1], targets.shape[1]], output=output, seed=0)
        examples = Examples(self.yardstick.standard_rows, task.truths(targets).astype(float))
        self._train(network, examples, 0.05, Penalty())
        chances = outputs_of(network, examples.inputs)
        return chances if task.cut else 2 * chances - 1

    def _train(self, network: Learner, examples: Examples, rate: float, penalty: Penalty) -> int:
        """Train with Adam for a bounded time, and return the number of updates."""
        updates = min(TRIAL_UPDATES, TRIAL_WORK // max(len(network.parameters()), 1))
        batches = math.ceil(len(examples.inputs) / TRIAL_BATCH)
        plan = replace(
            self.history.plan,
            epochs=max(updates // batches, 1),
            optimizer=Adam(rate),
            penalty=penalty,
            batch_size=TRIAL_BATCH,
            shuffle=True,
            engine="matrices",
            precision="double",
            target_loss=None,
            patience=None,
        )
        Run(network, examples, None, plan, self.history.task, None, False).go()
        return plan.epochs * batches
