"""A finished run, with the measurements and trials that the doctor may ask for."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurosim.building import checks, own_code
from neurosim.building.blueprint import Blueprint
from neurosim.building.copying import copy_network
from neurosim.building.examples import Examples
from neurosim.doctor.yardstick import Yardstick
from neurosim.inputs import Array
from neurosim.maths.activations import get_activation
from neurosim.maths.losses import loss_for
from neurosim.maths.optimizers import Adam
from neurosim.maths.penalties import Penalty
from neurosim.network.layer import NeuralLayer
from neurosim.network.network import Network
from neurosim.training import probes, state
from neurosim.training.firing import EVERYONE, Fired, fire_rows, outputs_of
from neurosim.training.loop import Loop
from neurosim.training.plan import Plan
from neurosim.training.replay import Replay
from neurosim.training.run import Run

TRIAL_RATE, TRIAL_BATCH, TRIAL_UPDATES = 0.02, 32, 2000
QUICK_WORK = 1_000_000  # parameters × updates that take no time to speak of
MOST_VALUES = 200_000  # rows × inputs; of wide rows, fewer are looked at


class Trial(NamedTuple):
    epochs: int
    has_learned: bool
    has_improved: bool


class Examination:
    """Everything here is measured on copies, and on at most 1,000 of the run's rows."""

    def __init__(self, history: Run) -> None:
        self.history, self.rate = history, history.plan.optimizer.rate
        self.network: Network = history.model_at(history.kept_epoch)
        self.examples = probes.some_rows(history.examples, _most_rows(history.examples))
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
    def untrained(self) -> Network:
        """The network before any training, this run's or an earlier one's."""
        network: Network = self.history.model_at(0)
        state.reset(network)
        return network

    def by_layer(
        self, network: Network, rows: Array | None = None
    ) -> list[tuple[NeuralLayer, Fired]]:
        """Each layer after the inputs, with the z and a of its neurons for every row."""
        fired = fire_rows(network, self.examples.inputs if rows is None else rows, EVERYONE)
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
        network = copy_network(self.network, {})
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
        output = get_activation("softmax" if task.kind == "multiclass" else "sigmoid")
        blueprint = Blueprint(output=output, seed=0)
        for count in (rows.shape[1], targets.shape[1]):
            blueprint.add(count)
        network = Network(blueprint.build(), loss_for(output, None))
        examples = Examples(self.yardstick.standard_rows, task.truths(targets).astype(float))
        self._train(network, examples, 0.05, Penalty())
        chances = outputs_of(network, examples.inputs)
        return chances if task.cut else 2 * chances - 1

    def _train(self, network: Network, examples: Examples, rate: float, penalty: Penalty) -> int:
        """Train with Adam, for no more rows than the run met, and return the number of updates."""
        optimizer, run = Adam(rate), self.history
        start = state.state_of(network, optimizer)
        as_the_run = run.epochs * len(run.examples.inputs) // TRIAL_BATCH
        updates = min(max(as_the_run, QUICK_WORK // len(start.values)), TRIAL_UPDATES)
        batches = math.ceil(len(examples.inputs) / TRIAL_BATCH)
        plan = Plan(max(updates // batches, 1), optimizer, penalty, TRIAL_BATCH, seed=run.plan.seed)
        Loop(network, Run(Replay(network, start, plan, (examples, None)), run.task)).go()
        return plan.epochs * batches


def _most_rows(examples: Examples) -> int:
    return min(max(MOST_VALUES // examples.inputs.shape[1], 100), 1000)
