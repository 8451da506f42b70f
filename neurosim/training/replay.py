"""Go back to any moment of a run, by training again from the nearest checkpoint."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from neurosim.training.engines import Engine, start_engine
from neurosim.training.examples import Examples
from neurosim.training.plan import Plan
from neurosim.training.state import Learner, TrainingState
from neurosim.training.threads import one_thread

MOST_CHECKPOINTS = 64
MOST_NUMBERS_KEPT = 4_000_000  # A large network keeps fewer checkpoints.


@dataclass(frozen=True)
class Checkpoint:
    network: Learner  # a private copy, for its wiring; checkpoints share it
    state: TrainingState
    is_edit: bool  # The start, or a callback's change: no replay could arrive at it.


class Replay:
    """A run's rows, its plan and a few of its moments. Epochs here count from the run's start."""

    def __init__(
        self, model: Learner, state: TrainingState, examples: Examples, plan: Plan
    ) -> None:
        self.examples, self.plan, self.first_epoch = examples, plan, state.epochs
        self._packed = Examples(*(part.astype(plan.dtype, copy=False) for part in examples))
        self.checkpoints: dict[int, Checkpoint] = {}
        self._gap = 1
        size = state.values.size + state.memory.size
        self._most = min(max(MOST_NUMBERS_KEPT // max(size, 1), 4), MOST_CHECKPOINTS)
        self.keep_edit(model, state, is_rewired=True)

    def keep_edit(self, model: Learner, state: TrainingState, is_rewired: bool) -> None:
        """Keep a moment that training did not arrive at by itself."""
        if is_rewired:
            self._network = model.copy()
            self._network.history = None  # or each run would keep every earlier one alive
        self._latest = state.epochs - self.first_epoch
        self.checkpoints[self._latest] = Checkpoint(self._network, state, is_edit=True)

    def offer(self, state: TrainingState, is_last: bool = False) -> None:
        """Keep this moment if one is due. When there are too many, drop every other one."""
        epoch = state.epochs - self.first_epoch
        if epoch < self._latest + (1 if is_last else self._gap):
            return
        self._latest = epoch
        self.checkpoints[epoch] = Checkpoint(self._network, state, is_edit=False)
        ordinary = [epoch for epoch, kept in self.checkpoints.items() if not kept.is_edit]
        if len(ordinary) > self._most:
            self._gap = 2 * max(self._gap, (ordinary[-1] - ordinary[0]) // len(ordinary))
            for dropped in ordinary[-2::-2]:
                del self.checkpoints[dropped]

    def rows_of(self, epoch: int) -> Examples:
        """The rows in the order that this epoch meets them, in the run's precision."""
        order = self.plan.order(self.first_epoch + epoch, len(self._packed.inputs))
        return self._packed if order is None else self._packed.taken(order)

    def moments(self, epochs: Iterable[int], batches: int = 0) -> Iterator[Learner]:
        """Yield the network after each number of epochs, rising, and then so many batches more.

        The same private copy may be yielded again with other weights, so copy what you keep.
        """
        source, reached = None, -1
        for epoch in epochs:
            nearest = max(kept for kept in self.checkpoints if kept <= epoch)
            checkpoint = self.checkpoints[nearest]
            if checkpoint.network is not source:
                source, network = checkpoint.network, checkpoint.network.copy()
                engine = start_engine(network, self.plan, checkpoint.state)
                reached, state = nearest, checkpoint.state
            elif nearest > reached or batches:
                engine.load(checkpoint.state)
                reached, state = nearest, checkpoint.state
            if epoch > reached or batches:
                self._train(engine, range(reached, epoch), batches)
                reached, state = epoch, engine.state(self.first_epoch + epoch)
            network.restore(state)
            yield network

    def _train(self, engine: Engine, epochs: range, batches: int) -> None:
        with one_thread(), np.errstate(all="ignore"):
            for epoch in epochs:
                engine.learn(*self.rows_of(epoch))
                engine.met()
            if batches:
                count = batches * self.plan.batch_size
                engine.learn(*(part[:count] for part in self.rows_of(epochs.stop)))
